package tenant

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"berth/provisioner/settings"
)

// guardSettleTime is how long a restored policy may take to apply: the API server reloads them once a second.
const guardSettleTime = 2 * time.Second

// guards knows whether the admission policies stand. No policy can guard another.
type guards struct {
	client client.Client

	mu          sync.Mutex
	probed      bool
	lastMissing time.Time
	lastProblem string
}

// missing says what is wrong with the policies, or returns "" if they all stand.
func (g *guards) missing(ctx context.Context, s *settings.Settings) (string, error) {
	problem, err := MissingPolicy(ctx, g.client, s.Policies)
	if err != nil {
		return "", err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if problem != "" {
		g.probed, g.lastMissing, g.lastProblem = false, time.Now(), problem
		return problem, nil
	}
	if time.Since(g.lastMissing) < guardSettleTime {
		return g.lastProblem, nil
	}
	if g.probed {
		return "", nil
	}
	// A policy that exists does nothing if the admission plugin is off.
	err = g.client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "berth-probe-"}}, client.DryRunAll)
	switch {
	case err == nil:
		return "the API server accepted a forbidden request, so the admission plugin ValidatingAdmissionPolicy may be off", nil
	case strings.Contains(err.Error(), "[U13]"):
		g.probed = true
		return "", nil
	default:
		return "", fmt.Errorf("probing the policies: %w", err)
	}
}

// MissingPolicy describes the first of the named policies that is absent or
// does not deny, or returns "" if there is none.
func MissingPolicy(ctx context.Context, c client.Reader, names []string) (string, error) {
	for _, name := range names {
		var policy admissionv1.ValidatingAdmissionPolicy
		var binding admissionv1.ValidatingAdmissionPolicyBinding
		err := c.Get(ctx, client.ObjectKey{Name: name}, &policy, client.UnsafeDisableDeepCopy)
		if err == nil {
			err = c.Get(ctx, client.ObjectKey{Name: name}, &binding, client.UnsafeDisableDeepCopy)
		}
		switch {
		case apierrors.IsNotFound(err):
			return fmt.Sprintf("the admission policy %s or its binding is missing", name), nil
		case err != nil:
			return "", err
		case binding.Spec.PolicyName != name, binding.Spec.MatchResources != nil,
			!slices.Contains(binding.Spec.ValidationActions, admissionv1.Deny),
			policy.Spec.FailurePolicy != nil && *policy.Spec.FailurePolicy != admissionv1.Fail:
			return fmt.Sprintf("the admission policy %s no longer denies all that it should", name), nil
		}
	}
	return "", nil
}

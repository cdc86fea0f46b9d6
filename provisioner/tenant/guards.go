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

	mu      sync.Mutex
	problem string // The last one seen. It counts until settled.
	settled time.Time
	probed  bool
}

// missing says what is wrong with the policies, or returns "" if they all stand.
// Where no event will announce a change, it also says when to ask again.
func (g *guards) missing(ctx context.Context, s *settings.Settings) (problem string, again time.Duration, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if problem, err = missingPolicy(ctx, g.client, s.Policies); err != nil {
		return "", 0, err
	}
	if problem != "" {
		g.problem, g.settled, g.probed = problem, time.Time{}, false
		return problem, 0, nil
	}
	if g.problem != "" && g.settled.IsZero() {
		g.settled = time.Now().Add(guardSettleTime)
	}
	if left := time.Until(g.settled); left > 0 {
		return g.problem, left, nil
	}
	if g.probed {
		return "", 0, nil
	}
	// A policy that exists does nothing if the admission plugin is off.
	err = g.client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "berth-probe-"}}, client.DryRunAll)
	switch {
	case err == nil:
		g.problem, g.settled = "the API server accepts forbidden requests, so the admission plugin ValidatingAdmissionPolicy may be off", time.Now().Add(guardSettleTime)
		return g.problem, guardSettleTime, nil
	case strings.Contains(err.Error(), "[U13]"):
		g.probed = true
		return "", 0, nil
	default:
		return "", 0, fmt.Errorf("probing the policies: %w", err)
	}
}

// missingPolicy describes the first of the named policies that is absent or
// does not deny, or returns "" if there is none.
func missingPolicy(ctx context.Context, c client.Reader, names []string) (string, error) {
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

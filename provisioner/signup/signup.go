// Package signup grants the right to create Users, which is the last step of
// an installation. Helm installs bindings before admission policies, so the
// chart cannot hold that binding: for a moment anyone could be anyone.
package signup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"berth/provisioner/api"
	"berth/provisioner/settings"
)

// Name is that of the ClusterRole, its binding, and the ServiceAccount that Open runs as.
const Name = "berth-sign-up"

// Open waits until the API server refuses a forged User, then lets the groups of
// every profile create Users. If ctx ends first, it grants nothing.
func Open(ctx context.Context, c client.Client, namespace string) error {
	var last error
	err := wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		err := probe(ctx, c)
		if err == nil {
			err = bind(ctx, c, namespace)
		}
		if ctx.Err() == nil || last == nil {
			last = err
		}
		return err == nil, nil
	})
	if err != nil {
		return fmt.Errorf("sign-up was not opened: %w", last)
	}
	return nil
}

func probe(ctx context.Context, c client.Client) error {
	forged := &api.User{
		ObjectMeta: metav1.ObjectMeta{Name: "berth-probe"},
		Spec:       api.UserSpec{Subject: "somebody-else", Profile: "any"},
	}
	switch err := c.Create(ctx, forged, client.DryRunAll); {
	case err == nil:
		return errors.New("the API server accepted a forged User; check that the policy berth-users is installed and the admission plugin ValidatingAdmissionPolicy is on")
	case strings.Contains(err.Error(), "[U4]"):
		return nil
	default:
		return fmt.Errorf("probing the policy berth-users: %w", err)
	}
}

func bind(ctx context.Context, c client.Client, namespace string) error {
	s, err := settings.Load(ctx, c, namespace)
	if err != nil {
		return err
	}
	var role rbacv1.ClusterRole
	if err := c.Get(ctx, client.ObjectKey{Name: Name}, &role); err != nil {
		return err
	}
	binding := &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: Name}}
	_, err = controllerutil.CreateOrUpdate(ctx, c, binding, func() error {
		binding.RoleRef = rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: Name}
		binding.Subjects = nil
		for _, group := range s.Groups() {
			binding.Subjects = append(binding.Subjects, rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: group})
		}
		// Uninstalling deletes the role, and so closes sign-up again.
		return controllerutil.SetOwnerReference(&role, binding, c.Scheme())
	})
	return err
}

package provisioner_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"berth/provisioner"
	"berth/provisioner/api"
	"berth/sandbox/sandboxtest"
)

// world is a cluster as its administrator sees it, within one test.
type world struct {
	*testing.T
	cluster *sandboxtest.Cluster
	admin   client.Client
}

func init() { log.SetLogger(logr.Discard()) }

func shared(t *testing.T) world {
	t.Parallel()
	return in(t, sandboxtest.Shared(t))
}

func in(t *testing.T, c *sandboxtest.Cluster) world {
	w := world{T: t, cluster: c}
	w.admin = w.client(c.Admin())
	return w
}

func (w world) client(config *rest.Config) client.Client {
	w.Helper()
	config.WarningHandler = rest.NoWarnings{}
	c, err := provisioner.NewClient(config)
	w.must(err)
	return c
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) eventually(check func() error) {
	w.Helper()
	sandboxtest.Eventually(w.T, check)
}

func unique() string { return "test-" + strings.ToLower(rand.Text()[:8]) }

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func newUser(name string) *api.User {
	return &api.User{ObjectMeta: named("", name), Spec: api.UserSpec{Subject: "oidc:" + name, Profile: "student"}}
}

// create makes an object as the administrator, and deletes it when the test ends.
func (w world) create(object client.Object) {
	w.Helper()
	w.must(w.admin.Create(w.Context(), object))
	w.Cleanup(func() { w.must(client.IgnoreNotFound(w.admin.Delete(context.Background(), object))) })
}

func (w world) get(object client.Object) error {
	return w.admin.Get(w.Context(), client.ObjectKeyFromObject(object), object)
}

func mergePatch(format string, args ...any) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
}

func (w world) patch(object client.Object, format string, args ...any) {
	w.Helper()
	w.must(w.admin.Patch(w.Context(), object, mergePatch(format, args...)))
}

// has checks the reason of a current condition of a User or Team. An empty reason means its absence.
func (w world) has(tenant client.Object, kind, reason string) error {
	if err := w.get(tenant); err != nil {
		return err
	}
	var status api.TenantStatus
	switch o := tenant.(type) {
	case *api.User:
		status = o.Status.TenantStatus
	case *api.Team:
		status = o.Status
	}
	c := meta.FindStatusCondition(status.Conditions, kind)
	if status.ObservedGeneration == tenant.GetGeneration() && (c == nil && reason == "" || c != nil && c.Reason == reason) {
		return nil
	}
	return fmt.Errorf("%s of %s is not %q: %+v", kind, tenant.GetName(), reason, status)
}

func (w world) awaitCondition(tenant client.Object, kind, reason string) {
	w.Helper()
	w.eventually(func() error { return w.has(tenant, kind, reason) })
}

func (w world) await(tenant client.Object, reason string) {
	w.Helper()
	w.awaitCondition(tenant, api.ConditionReady, reason)
}

func (w world) awaitEvent(about client.Object, reason string) {
	w.Helper()
	w.eventually(func() error {
		var events corev1.EventList
		w.must(w.admin.List(w.Context(), &events, client.InNamespace("default"), client.MatchingFields{"involvedObject.name": about.GetName(), "reason": reason}))
		if len(events.Items) == 0 {
			return fmt.Errorf("no Event %s about %s", reason, about.GetName())
		}
		return nil
	})
}

func (w world) isGone(object client.Object) error {
	if err := w.get(object); !apierrors.IsNotFound(err) {
		return fmt.Errorf("%T %s is still there (%w)", object, object.GetName(), err)
	}
	return nil
}

func (w world) awaitGone(object client.Object) {
	w.Helper()
	w.eventually(func() error { return w.isGone(object) })
}

// awaitRight waits until the authorizer gives this answer about a verb on a core resource.
func (w world) awaitRight(want bool, username, verb, resource, namespace string, groups ...string) {
	w.Helper()
	w.eventually(func() error {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: username, Groups: groups, ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: verb, Resource: resource},
		}}
		if err := w.admin.Create(w.Context(), review); err != nil || review.Status.Allowed == want {
			return err
		}
		return fmt.Errorf("may %s %s %s in %s: %t", username, verb, resource, namespace, !want)
	})
}

func (w world) wantRefusal(err error, text string) {
	w.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		w.Fatalf("got %v, want a refusal with %q", err, text)
	}
}

// robotBinding gives the ServiceAccount robot the editor's role.
func robotBinding(namespace string) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		ObjectMeta: named(namespace, "robot"), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: api.Editor.ClusterRole()},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: "robot"}},
	}
}

func robot(namespace string) string { return "system:serviceaccount:" + namespace + ":robot" }

func sleeper() corev1.PodSpec {
	return corev1.PodSpec{
		TerminationGracePeriodSeconds: new(int64(0)),
		Containers: []corev1.Container{{
			Name: "main", Image: "busybox", Command: []string{"sh", "-c", "trap exit TERM; sleep 3600 & wait"},
			SecurityContext: &corev1.SecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(1000)), AllowPrivilegeEscalation: new(false),
				Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
		}},
	}
}

package provisioner_test

import (
	"errors"
	"net/http"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"

	"berth/provisioner"
	"berth/provisioner/api"
	"berth/provisioner/tenant"
)

// fuse lets one write through, and loses even the answer to that.
type fuse struct {
	mu    sync.Mutex
	blown string
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (f *fuse) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		if r.Method == http.MethodGet || r.URL.Query().Has("dryRun") || strings.HasSuffix(r.URL.Path, "/events") {
			return next.RoundTrip(r)
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.blown == "" {
			response, err := next.RoundTrip(r)
			if err != nil || response.StatusCode >= 300 {
				return response, err
			}
			response.Body.Close()
			f.blown = r.Method + " " + r.URL.Path
		}
		return nil, errors.New("killed")
	})
}

func (f *fuse) write() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.blown
}

// killedAfterEachWrite takes a User through every state with provisioners that live for one write each.
func killedAfterEachWrite(w world) {
	config := w.as(tenant.ServiceAccount)
	reference := newUser(unique())
	stop := w.run(config, provisioner.Options{})
	w.create(reference)
	w.await(reference, api.ReasonProvisioned)
	stop()
	want, err := w.snapshot(reference)
	w.must(err)

	user := newUser(unique())
	ns := "u-" + user.Name
	limp := func(goal func() error) (writes []string) {
		w.Helper()
		for goal() != nil {
			f, fused := &fuse{}, rest.CopyConfig(config)
			fused.Wrap(f.wrap)
			stop := w.run(fused, provisioner.Options{})
			w.eventually(func() error {
				if f.write() != "" {
					return nil
				}
				return goal()
			})
			stop()
			if writes = append(writes, f.write()); len(writes) > 30 {
				w.Fatalf("it does not settle: %q", writes)
			}
			if err := w.guarded(ns); err != nil {
				w.Fatalf("after %q there are rights without guards: %v", writes, err)
			}
		}
		return writes
	}
	reason := func(reason string) func() error {
		return func() error { return w.has(user, api.ConditionReady, reason) }
	}

	w.create(user)
	if writes := limp(reason(api.ReasonProvisioned)); len(writes) < 9 || !strings.HasSuffix(writes[len(writes)-2], "/rolebindings") {
		w.Errorf("the RoleBinding must come last before the status: %q", writes)
	}
	w.must(w.looksLike(user, want))

	w.create(robotBinding(ns))
	w.patch(user, `{"spec":{"state":"Suspended"}}`)
	limp(reason(api.ReasonSuspended))
	w.awaitRight(false, robot(ns), "get", "secrets", ns)
	w.patch(user, `{"spec":{"state":"Active"}}`)
	limp(reason(api.ReasonProvisioned))
	w.must(w.looksLike(user, want))
	w.awaitRight(true, robot(ns), "get", "secrets", ns)

	// While no provisioner runs, the binding is swapped for one whose role cannot be edited back.
	binding := &rbacv1.RoleBinding{ObjectMeta: named(ns, "berth-tenant-admin")}
	w.must(w.admin.Delete(w.Context(), binding))
	binding.RoleRef = rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}
	w.must(w.admin.Create(w.Context(), binding))
	limp(func() error { return w.looksLike(user, want) })

	w.must(w.admin.Delete(w.Context(), user))
	limp(func() error { return w.isGone(user) })
	w.must(w.isGone(&corev1.Namespace{ObjectMeta: named("", ns)}))
}

// guarded fails if a namespace has its tenant's RoleBinding but lacks a guard.
func (w world) guarded(namespace string) error {
	if w.isGone(&rbacv1.RoleBinding{ObjectMeta: named(namespace, "berth-tenant-admin")}) == nil {
		return nil
	}
	ns, quota := &corev1.Namespace{ObjectMeta: named("", namespace)}, &corev1.ResourceQuota{ObjectMeta: named(namespace, "berth-quota")}
	err := errors.Join(w.get(ns), w.get(quota),
		w.get(&corev1.LimitRange{ObjectMeta: named(namespace, "berth-defaults")}),
		w.get(&networkingv1.NetworkPolicy{ObjectMeta: named(namespace, "berth-isolation")}))
	if ns.Labels["pod-security.kubernetes.io/enforce"] != "restricted" {
		err = errors.Join(err, errors.New("PodSecurity is not restricted"))
	}
	if len(quota.Status.Hard) != len(quota.Spec.Hard) || len(quota.Status.Used) < len(quota.Spec.Hard) {
		err = errors.Join(err, errors.New("the quota has no full status"))
	}
	return err
}

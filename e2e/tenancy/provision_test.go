package tenancy

import (
	"context"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"berth/e2e/measure"
	"berth/provisioner/api"
	"berth/provisioner/settings"
	"berth/sandbox/platform"
	"berth/sandbox/sandboxtest"
)

// signUp creates n Users at once, and returns how long it took until all were Ready.
func (b *bench) signUp(stem string, n int) time.Duration {
	ctx, cancel := context.WithTimeout(b.Context(), 15*time.Minute)
	defer cancel()
	ready := map[string]bool{}
	watch := func() {
		changes, err := b.admin.Watch(ctx, &api.UserList{}, client.MatchingLabels{"batch": stem})
		if err != nil {
			return
		}
		defer changes.Stop()
		for change := range changes.ResultChan() {
			if user, ok := change.Object.(*api.User); ok && meta.IsStatusConditionTrue(user.Status.Conditions, api.ConditionReady) {
				if ready[user.Name] = true; len(ready) == n {
					return
				}
			}
		}
	}
	return measure.Timed(func() {
		var group errgroup.Group
		for i := range n {
			name := fmt.Sprint(stem, "-", i)
			group.Go(func() error {
				err := b.admin.Create(ctx, &api.User{
					ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"batch": stem}},
					Spec:       api.UserSpec{Subject: "oidc:" + name, Profile: "student"},
				})
				if err != nil {
					cancel()
				}
				return err
			})
		}
		// The API server drops a watch that falls behind a burst.
		for len(ready) < n && ctx.Err() == nil {
			watch()
		}
		if b.must(group.Wait()); len(ready) < n {
			b.Fatalf("only %d of %d Users became Ready", len(ready), n)
		}
	})
}

func BenchmarkProvisioner(tb *testing.B) {
	b := start(tb)
	b.signUp("first", 1) // Waits for the provisioner to start.
	singles := 0
	measure.Time(tb, "one User until Ready, median of 19", measure.Repeat(19, func() time.Duration {
		singles++
		return b.signUp(fmt.Sprint("single", singles), 1)
	}), time.Second)
	measure.Time(tb, "300 Users at once until Ready", b.signUp("class", 300), time.Minute)
	b.signUp("school", 340)
	b.signUp("college", 340)

	// Touching the settings makes it look at every tenant again.
	const reconciles, requests = "controller_runtime_reconcile_total", "rest_client_requests_total"
	awaitReconciles := func(atLeast float64) {
		sandboxtest.Eventually(tb, func() error {
			if done, busy := b.metric(reconciles, ""), b.metric("workqueue_depth", "")+b.metric("controller_runtime_active_workers", ""); done < atLeast || busy > 0 {
				return fmt.Errorf("%g reconciles are done, and %g are not", done, busy)
			}
			return nil
		})
	}
	awaitReconciles(0)
	before, writes := b.metric(reconciles, ""), b.metric(requests, `method="GET"`)
	b.must(b.admin.Patch(b.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: platform.Namespace, Name: settings.ConfigMap}},
		client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"annotations":{"touched":"yes"}}}`))))
	awaitReconciles(before + 1000)
	measure.Value(tb, "writes while looking at 1,000 unchanged tenants", b.metric(requests, `method="GET"`)-writes, 0, "writes")
	measure.Value(tb, "peak memory with 1,000 tenants", b.peakMiB(), 150, "MiB")
}

package baseline

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "berth/provisioner/baseline/v1"
)

var errWebhook = errors.New("the Canary lacks its base metrics after admission: check that the API server reaches the webhook " + Name)

// setupCatchUp starts the controller that brings Canaries up to date.
func (b *baselines) setupCatchUp(mgr manager.Manager) error {
	canariesIn := func(namespace func(client.Object) string) handler.EventHandler {
		return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []reconcile.Request) {
			canaries, err := b.list(ctx, "Canary", namespace(changed), nil)
			if err != nil {
				log.FromContext(ctx).Error(err, "Listing Canaries failed")
			}
			for _, canary := range canaries {
				requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&canary)})
			}
			return requests
		})
	}
	events := mgr.GetEventRecorder(Name)
	return builder.ControllerManagedBy(mgr).Named("canary-baseline").
		For(object("Canary")).
		Watches(object("MetricTemplate"), canariesIn(client.Object.GetNamespace)).
		Watches(&v1.Template{}, canariesIn(func(client.Object) string { return "" }), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 8,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](50*time.Millisecond, 30*time.Second),
		}).
		Complete(reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
			canary, err := b.catchUp(ctx, req.NamespacedName)
			if errors.Is(err, errWebhook) {
				events.Eventf(canary, nil, corev1.EventTypeWarning, "BaseMetricsMissing", "Inject", "%v", err)
			}
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}))
}

func (b *baselines) catchUp(ctx context.Context, key client.ObjectKey) (client.Object, error) {
	canary := object("Canary")
	if err := b.cache.Get(ctx, key, canary); err != nil {
		return nil, err
	}
	base, err := b.baseOf(ctx, key.Namespace)
	if err != nil || !inject(canary.DeepCopy(), base, injected(canary)) {
		return nil, err
	}
	// An empty patch passes through admission, owns no field, and stores nothing if the webhook is down.
	if err := b.client.Patch(ctx, canary, client.RawPatch(types.MergePatchType, []byte("{}"))); err != nil {
		return nil, err
	}
	if base, err = b.baseOf(ctx, key.Namespace); err == nil && inject(canary.DeepCopy(), base, injected(canary)) {
		err = errWebhook
	}
	return canary, err
}

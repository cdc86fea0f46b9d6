package baseline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "berth/provisioner/baseline/v1"
)

// The reasons of the Template's condition Ready, and of its Events.
const (
	reasonEnforced    = "Enforced"
	reasonNoFlagger   = "FlaggerMissing"
	reasonUndescribed = "UndescribedMetric"
	reasonSkipping    = "AnalysisSkipped"
)

// setupReport starts the controller that keeps basic in being, and its status true.
// watchFlagger widens it once Flagger's kinds are served.
func (b *baselines) setupReport(mgr manager.Manager) (watchFlagger func() error, err error) {
	request := reconcile.Request{NamespacedName: b.template}
	anyChange := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request { return []reconcile.Request{request} })
	now := source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		queue.Add(request)
		return nil
	})
	recorder := mgr.GetEventRecorder(Name)
	c, err := builder.ControllerManagedBy(mgr).Named("baseline-report").Watches(&v1.Template{}, anyChange).WatchesRawSource(now).
		Build(reconcile.Func(func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
			return reconcile.Result{}, b.report(ctx, recorder)
		}))
	return func() error {
		return errors.Join(
			c.Watch(source.Kind[client.Object](mgr.GetCache(), object("MetricTemplate"), anyChange)),
			c.Watch(source.Kind[client.Object](mgr.GetCache(), object("Canary"), anyChange, predicate.GenerationChangedPredicate{})),
			c.Watch(now),
		)
	}, err
}

func (b *baselines) report(ctx context.Context, recorder events.EventRecorder) error {
	var template v1.Template
	if err := b.cache.Get(ctx, b.template, &template); apierrors.IsNotFound(err) {
		template.Namespace, template.Name = b.template.Namespace, b.template.Name
		return client.IgnoreAlreadyExists(b.client.Create(ctx, &template))
	} else if err != nil {
		return err
	}
	was := *template.Status.DeepCopy()
	if err := b.assess(ctx, &template); err != nil || equality.Semantic.DeepEqual(was, template.Status) {
		return err
	}
	if err := b.client.Status().Update(ctx, &template); apierrors.IsConflict(err) {
		return nil // The newer version is on its way to the cache.
	} else if err != nil {
		return err
	}
	announce := func(now, before []string, reason, format string) {
		for _, name := range now {
			if !slices.Contains(before, name) {
				// Events with the same action would be folded into one.
				recorder.Eventf(&template, nil, corev1.EventTypeWarning, reason, fmt.Sprintf("Check %.120s", name), format, name)
			}
		}
	}
	announce(template.Status.UndescribedMetrics, was.UndescribedMetrics, reasonUndescribed, "The base metric %s is skipped: add it to spec.namespaces.")
	announce(template.Status.CanariesSkippingAnalysis, was.CanariesSkippingAnalysis, reasonSkipping, "The Canary %s skips its analysis, and so its base metrics.")
	return nil
}

// assess fills in the Template's status.
func (b *baselines) assess(ctx context.Context, template *v1.Template) (err error) {
	status := &template.Status
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, ObservedGeneration: template.Generation}
	defer func() { meta.SetStatusCondition(&status.Conditions, ready) }()
	if !b.installed.Load() {
		ready.Reason, ready.Message = reasonNoFlagger, "Flagger's CRDs are not installed."
		return nil
	}
	status.UndescribedMetrics, err = b.names(ctx, "MetricTemplate", func(t *unstructured.Unstructured) bool {
		return t.GetLabels()["base"] == "true" &&
			!slices.ContainsFunc(described(template, t.GetNamespace()), func(m v1.Metric) bool { return m.Name == t.GetName() })
	})
	if err != nil {
		return err
	}
	status.CanariesSkippingAnalysis, err = b.names(ctx, "Canary", func(canary *unstructured.Unstructured) bool {
		skips, _, _ := unstructured.NestedBool(canary.Object, "spec", "skipAnalysis")
		return skips
	})
	switch {
	case len(status.UndescribedMetrics) > 0:
		ready.Reason, ready.Message = reasonUndescribed, "Some base metrics are skipped: see status.undescribedMetrics."
	case len(status.CanariesSkippingAnalysis) > 0:
		ready.Reason, ready.Message = reasonSkipping, "Some Canaries skip their analysis: see status.canariesSkippingAnalysis."
	default:
		ready.Status, ready.Reason, ready.Message = metav1.ConditionTrue, reasonEnforced, "Every base metric is described."
	}
	return err
}

// names returns NAMESPACE/NAME of the objects that match, sorted.
func (b *baselines) names(ctx context.Context, kind string, match func(*unstructured.Unstructured) bool) (names []string, err error) {
	objects, err := b.list(ctx, kind, "", nil)
	for _, o := range objects {
		if match(&o) {
			names = append(names, client.ObjectKeyFromObject(&o).String())
		}
	}
	slices.Sort(names)
	return names, err
}

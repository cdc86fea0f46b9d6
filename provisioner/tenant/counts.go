package tenant

import (
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// countingDelay gives the quota controller time to discover a new kind. It looks every 30 seconds.
const countingDelay = 90 * time.Second

func definition() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
}

// customKind returns the name of the CustomResourceDefinition whose objects a quota's key counts, if any.
func customKind(key corev1.ResourceName) (string, bool) {
	name, ok := strings.CutPrefix(string(key), "count/")
	return name, ok && !clientscheme.Scheme.IsGroupRegistered(schema.ParseGroupResource(name).Group)
}

// dropUncountable removes from t's quota the custom kinds that the cluster cannot
// count yet. Admission would refuse every object of such a kind, for minutes after it is installed.
func (r *reconciler) dropUncountable(ctx context.Context, t *tenant) error {
	for key := range t.quota {
		name, ok := customKind(key)
		if !ok {
			continue
		}
		crd := definition()
		err := r.client.Get(ctx, client.ObjectKey{Name: name}, crd)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if left := time.Until(crd.CreationTimestamp.Add(countingDelay)); err != nil || left > 0 {
			t.lookAgainIn(left)
			delete(t.quota, key)
		}
	}
	return nil
}

package baseline

import (
	"context"
	"net/http"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// Handle implements admission.Handler. It never refuses a Canary.
func (b *baselines) Handle(ctx context.Context, req admission.Request) admission.Response {
	var canary, stored unstructured.Unstructured
	if err := canary.UnmarshalJSON(req.Object.Raw); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	// The record is taken from the stored object, since the writer may have dropped or changed it.
	before := injected(&canary)
	if stored.UnmarshalJSON(req.OldObject.Raw) == nil {
		before = injected(&stored)
	}
	base, err := b.baseOf(ctx, req.Namespace)
	if err != nil {
		return admission.Allowed("").WithWarnings("the base metrics will be added later: " + err.Error())
	}
	if !inject(&canary, base, before) {
		return admission.Allowed("")
	}
	changed, err := canary.MarshalJSON()
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(req.Object.Raw, changed)
}

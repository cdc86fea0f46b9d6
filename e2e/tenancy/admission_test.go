package tenancy

import (
	_ "embed"
	"fmt"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"berth/e2e/measure"
	"berth/provisioner"
	"berth/sandbox/sandboxtest"
)

//go:embed pod.yaml
var podYAML []byte

// BenchmarkAdmission creates pods as a tenant, in rounds that alternate between all policies and none.
func BenchmarkAdmission(tb *testing.B) {
	b := start(tb)
	ctx, person := b.Context(), b.cluster.Tenant(tb)
	b.stop() // It would withdraw the tenant's rights when the policies go.
	c, err := provisioner.NewClient(person.Config())
	b.must(err)
	var pod corev1.Pod
	b.must(yaml.UnmarshalStrict(podYAML, &pod))
	pod.Namespace = person.Namespace
	var bindings admissionv1.ValidatingAdmissionPolicyBindingList
	b.must(b.admin.List(ctx, &bindings))

	stored, dry := map[bool][]time.Duration{}, map[bool][]time.Duration{}
	for round := range 6 {
		guarded := round%2 == 1
		for _, binding := range bindings.Items {
			if binding.ResourceVersion, binding.UID = "", ""; guarded {
				b.must(b.admin.Create(ctx, &binding))
			} else {
				b.must(b.admin.Delete(ctx, &binding))
			}
		}
		sandboxtest.Eventually(tb, func() error {
			canary := pod.DeepCopy()
			canary.Spec.NodeName = "some-node"
			if err := c.Create(ctx, canary, client.DryRunAll); (err != nil) != guarded {
				return fmt.Errorf("the change of policies has not arrived: %w", err)
			}
			return nil
		})
		for range 200 {
			dry[guarded] = append(dry[guarded], measure.Timed(func() { b.must(c.Create(ctx, pod.DeepCopy(), client.DryRunAll)) }))
		}
		for range 60 {
			made := pod.DeepCopy()
			stored[guarded] = append(stored[guarded], measure.Timed(func() { b.must(c.Create(ctx, made)) }))
			b.must(c.Delete(ctx, made))
			// The next pod must not race the controller that gives this one's share back.
			sandboxtest.Eventually(tb, func() error {
				var quota corev1.ResourceQuota
				if b.must(c.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: "berth-quota"}, &quota)); !quota.Status.Used.Pods().IsZero() {
					return fmt.Errorf("%v pods are counted", quota.Status.Used.Pods())
				}
				return nil
			})
		}
	}
	measure.Ratio(tb, "creating a pod", measure.Median(stored[true]), "with no policy", measure.Median(stored[false]), 1.3)
	measure.Ratio(tb, "the same as a dry run, which stores nothing", measure.Median(dry[true]), "with no policy", measure.Median(dry[false]), 1.3)
}

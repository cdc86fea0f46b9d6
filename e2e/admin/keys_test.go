package admin

import (
	"strings"
	"testing"

	"berth/sandbox/sandboxtest"
	"berth/wasm/admin/tenants"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/kube/kubetest"
)

func TestTheFormTakesTheKeysThatAResourceQuotaTakes(t *testing.T) {
	admin := kubetest.Client(t, sandboxtest.Shared(t).Admin())
	keys := strings.Fields(`cpu requests.cpu limits.cpu memory requests.memory limits.memory storage requests.storage limits.storage
		ephemeral-storage requests.ephemeral-storage limits.ephemeral-storage pods Pods services services.nodeports services.loadbalancers
		secrets configmaps persistentvolumeclaims replicationcontrollers resourcequotas deployments gpu requests.gpu
		hugepages-2Mi requests.hugepages-1Gi limits.hugepages-2Mi hugepages- count/jobs.batch count/ /pods count/a/b count/-a count/a_B
		Count/pods count/a!b count/配額 requests.nvidia.com/gpu requests..com/gpu fast.storageclass.storage.k8s.io/requests.storage`)
	for _, key := range append(keys, "bad key", "count/"+strings.Repeat("a", 63), "count/"+strings.Repeat("a", 64)) {
		_, refusal := admin.Create(t.Context(), kube.ResourceQuotas, "default", kube.Encode(map[string]any{
			"metadata": map[string]any{"name": "keys"}, "spec": map[string]any{"hard": map[string]string{key: "0"}},
		}), kube.DryRun())
		if _, err := tenants.SetQuota(nil, nil, key+": 0", false, "why"); (err == nil) != (refusal == nil) {
			t.Errorf("%s: the form says %v, and the API server %v", key, err, refusal)
		}
	}
}

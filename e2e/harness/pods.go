package harness

import (
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"berth/sandbox/sandboxtest"
	"berth/wasm/cluster/kube/kubetest"
)

// PodFarm returns a namespace that holds n pods, named pod-00000 and up, which an
// account may read. No scheduler takes them, so they cost the node nothing.
func PodFarm(t testing.TB, c *sandboxtest.Cluster, reader *sandboxtest.Account, n int) string {
	t.Helper()
	namespace := c.Namespace(t)
	kubetest.Grant(t, kubetest.Client(t, c.Admin()), namespace, reader.Username, "pods", "get", "list", "watch")
	admin := c.Admin()
	admin.QPS = -1
	pods := typedcorev1.NewForConfigOrDie(admin).Pods(namespace)
	var group errgroup.Group
	group.SetLimit(16)
	for i := range n {
		group.Go(func() error {
			_, err := pods.Create(t.Context(), &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("pod-%05d", i), Labels: map[string]string{"app": "farm", "shard": fmt.Sprint(i % 10)}},
				Spec: corev1.PodSpec{
					SchedulerName: "none",
					Containers:    []corev1.Container{{Name: "main", Image: "busybox", Command: []string{"sleep", "3600"}}},
				},
			}, metav1.CreateOptions{})
			return err
		})
	}
	check(t, group.Wait())
	return namespace
}

package provisioner_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"berth/sandbox/platform"
)

// The sandbox's provisioner is no pod, so a web server with its label stands in.
func TestTheControllersTurnAwayATenantWhoseEgressIsOpen(t *testing.T) {
	w := shared(t)
	w.cluster.NeedNetworkPolicy(t)
	start := func(namespace, app, script string) *corev1.Pod {
		pod := &corev1.Pod{ObjectMeta: named(namespace, unique()), Spec: sleeper()}
		pod.Labels = map[string]string{"app.kubernetes.io/name": app}
		pod.Spec.RestartPolicy, pod.Spec.Containers[0].Command = corev1.RestartPolicyNever, []string{"sh", "-c", script}
		w.create(pod)
		return pod
	}
	await := func(pod *corev1.Pod, phase corev1.PodPhase) {
		w.Helper()
		w.eventually(func() error {
			if w.must(w.get(pod)); pod.Status.Phase != phase {
				return fmt.Errorf("the pod that runs %q is %s", pod.Spec.Containers[0].Command[2], pod.Status.Phase)
			}
			return nil
		})
	}
	const serve = "httpd -f -p 8080 -h /etc"
	guarded, plain := start(platform.Namespace, "berth-provisioner", serve), start(platform.Namespace, "other", serve)
	ns := w.cluster.Tenant(t).Namespace
	w.create(&networkingv1.NetworkPolicy{ObjectMeta: named(ns, "open"), Spec: networkingv1.NetworkPolicySpec{Egress: []networkingv1.NetworkPolicyEgressRule{{}}}})
	reach := func(server *corev1.Pod) string {
		await(server, corev1.PodRunning)
		return "nc -w 2 " + server.Status.PodIP + " 8080 </dev/null"
	}
	until := func(condition string) string { return "until " + condition + "; do sleep 1; done" }
	await(start(w.cluster.Namespace(t), "monitoring", until(reach(guarded))), corev1.PodSucceeded)
	await(start(ns, "tenant", until(reach(plain)+" && ! "+reach(guarded))), corev1.PodSucceeded)
}

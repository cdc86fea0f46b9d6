package autoscaling

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedrbacv1 "k8s.io/client-go/kubernetes/typed/rbac/v1"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/kube/kubetest"
	"berth/wasm/cluster/view"
	"berth/wasm/running/autoscale"
	"berth/wasm/running/exec"
)

var (
	//go:embed testdata/workload.yaml
	workloadYAML string
	//go:embed testdata/rich.yaml
	richYAML string
)

type tenant struct {
	*sandboxtest.Account
	t      *testing.T
	client *kube.Client
}

// newTenant makes a tenant with workloads, given as "Kind name".
func newTenant(t *testing.T, c *sandboxtest.Cluster, workloads ...string) tenant {
	account := c.Tenant(t)
	var manifests []string
	for _, workload := range workloads {
		kind, name, _ := strings.Cut(workload, " ")
		manifests = append(manifests, strings.NewReplacer("KIND", kind, "NAME", name).Replace(workloadYAML))
	}
	harness.Apply(t, account.Kubeconfig(), account.Namespace, strings.Join(manifests, "---\n"))
	return tenant{account, t, kubetest.Client(t, account.Config())}
}

func (tn tenant) must(err error) {
	tn.t.Helper()
	if err != nil {
		tn.t.Fatal(err)
	}
}

func (tn tenant) get(r kube.Resource, name string) kube.Object {
	tn.t.Helper()
	o, err := tn.client.Get(tn.t.Context(), r, tn.Namespace, name)
	tn.must(err)
	return o
}

func (tn tenant) patch(r kube.Resource, name string, patch kube.Object) {
	tn.t.Helper()
	_, err := tn.client.Patch(tn.t.Context(), r, tn.Namespace, name, kube.MergePatch, patch)
	tn.must(err)
}

// running waits until an app has exactly n pods, all running, and returns their names.
func (tn tenant) running(app string, n int) (names []string) {
	tn.t.Helper()
	sandboxtest.Eventually(tn.t, func() error {
		pods, err := tn.client.List(tn.t.Context(), kube.Pods, tn.Namespace, kube.Labels("app="+app))
		names = nil
		for _, pod := range pods {
			if pod.Text("status.phase") == "Running" {
				names = append(names, pod.Name())
			}
		}
		if err == nil && (len(names) != n || len(pods) != n) {
			err = fmt.Errorf("%s has %d pods, and %d run", app, len(pods), len(names))
		}
		return err
	})
	return names
}

// burn makes an app's one pod use all the CPU that it may, until stop is called.
func (tn tenant) burn(app string) (stop func()) {
	target := exec.Target{Client: tn.client, Namespace: tn.Namespace, Pod: tn.running(app, 1)[0]}
	var pid strings.Builder
	tn.must(target.Run(tn.t.Context(), []string{"sh", "-c", "yes >/dev/null 2>&1 </dev/null & echo $!"}, nil, &pid))
	return func() {
		tn.must(target.Run(tn.t.Context(), []string{"kill", strings.TrimSpace(pid.String())}, nil, &pid))
	}
}

// scaledTo waits for an autoscaler's decision, and returns its time by the controller's clock.
func (tn tenant) scaledTo(name string, size int) (at time.Time) {
	tn.t.Helper()
	sandboxtest.Eventually(tn.t, func() error {
		events, err := tn.client.List(tn.t.Context(), kube.Events, tn.Namespace, kube.Fields("reason=SuccessfulRescale,involvedObject.name="+name))
		for _, event := range events {
			if strings.HasPrefix(event.Text("message"), fmt.Sprintf("New size: %d;", size)) {
				at = event.Get("firstTimestamp").Time()
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("not scaled to %d: %s", size, tn.get(kube.HorizontalPodAutoscalers, name).Get("status")))
	})
	return at
}

func TestPodsScaleWithinThePolicyAndDisabledHolds(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	c.NeedMetrics(t)
	tn := newTenant(t, c, "Deployment web", "ReplicaSet held")
	stopLoad := tn.burn("web")
	tn.burn("held")
	held := autoscale.New("ReplicaSet", "held")
	held.Rules[0].Select = "Disabled"
	_, err := autoscale.Create(t.Context(), tn.client, tn.Namespace, held)
	tn.must(err)

	p := harness.SignedIn(t, c, tn.Account, "/ns/"+tn.Namespace+"/autoscaling")
	p.Click("button", "New autoscaler")
	p.See("By at most 1 pod per 15 s or 100% per 60 s, whichever is more, at once.")
	p.Select("Workload", "Deployment web")
	p.Fill("CPU target", "40")
	p.Click("button", "Remove up policy 2")
	const period = 6
	p.Fill("Up policy 1 period", fmt.Sprint(period))
	p.See("By at most 1 pod per 6 s, at once.")
	sandboxtest.Eventually(t, func() error { // Otherwise its warnings use up the autoscaler's allowance of events.
		_, err := tn.client.Get(t.Context(), kube.PodMetrics, tn.Namespace, tn.running("web", 1)[0])
		return err
	})
	p.Click("button", "Create")
	p.See("Saved an autoscaler for web.")

	if second, third := tn.scaledTo("web", 2), tn.scaledTo("web", 3); third.Sub(second) < (period-1)*time.Second {
		t.Errorf("the third pod came %v after the second", third.Sub(second))
	}
	p.See("Scaled to 3: CPU use above target")
	p.See("against a target of 40%")
	stopLoad()

	p.Click("link", "Autoscaling")
	p.Click("link", "held")
	p.See("It would scale up, but scaling up is disabled.")
	tn.running("held", 1)
	p.Click("link", "Autoscaling")
	p.See("ReplicaSet held")
	p.See("Deployment web")
	p.Screenshot("autoscaling-list")
	p.Click("tab", "Usage")
	p.Click("button", "web")
	p.See("3 now")
	p.See("30m requested")
	p.See("192Mi limit")
	p.NotSee("no figure yet")
	p.Screenshot("autoscaling-usage")
	p.CheckAccessibility()
	p.Click("tab", "Autoscalers")
	p.Click("link", "web")

	p.See("It scales down only once the metrics have asked for that during the whole window of 300 s.")
	tn.running("web", 3)
	p.Screenshot("autoscaling-detail")
	p.CheckAccessibility()
	p.Click("button", "Edit")
	p.Fill("Down window", "4")
	p.Click("button", "Save")
	p.See("all metrics below target")
	if size := tn.get(kube.Deployments, "web").Get("spec.replicas").Int(); size >= 3 {
		t.Errorf("after the window there are %d pods", size)
	}
}

func TestFormWithoutAMetricsAPI(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	c.NeedNode(t)
	tn := newTenant(t, c, "StatefulSet db", "Deployment web")
	harness.Apply(t, tn.Kubeconfig(), tn.Namespace, richYAML)
	p := harness.Open(t, harness.Serve(t, c, harness.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/apis/metrics.k8s.io/") {
				http.NotFound(w, r)
				return
			}
			next.ServeHTTP(w, r)
		})
	}}))
	p.Enter(tn.Account, "/ns/"+tn.Namespace+"/autoscaling")
	p.See("This cluster has no metrics API")

	t.Log("a new autoscaler starts from Gentle, and the form warns and checks")
	p.Click("button", "New autoscaler")
	p.WaitFor(`() => [...document.querySelectorAll("select")].some(s => s.selectedOptions[0]?.text === "Not used")`)
	p.Fill("Minimum pods", "500")
	p.Click("button", "Create")
	p.See("Enter a whole number, 500 or more.")
	p.Fill("Maximum pods", "900")
	p.See("The maximum of 900 does not fit the quota")
	p.See("The autoscaler will undo that, and set it to 500.")
	p.Screenshot("autoscaling-form")
	p.CheckAccessibility()
	p.Resize(390, 800)
	p.Screenshot("autoscaling-form-narrow")
	p.Resize(1440, 900)
	p.Fill("Minimum pods", "1")
	p.Fill("Maximum pods", "2")
	p.Click("button", "Create")
	p.See("Last decision")
	const gentle = `{"scaleUp":{"stabilizationWindowSeconds":0,"selectPolicy":"Max","policies":[{"type":"Pods","value":1,"periodSeconds":15},{"type":"Percent","value":100,"periodSeconds":60}]},` +
		`"scaleDown":{"stabilizationWindowSeconds":300,"selectPolicy":"Min","policies":[{"type":"Percent","value":100,"periodSeconds":15}]}}`
	if got := tn.get(kube.HorizontalPodAutoscalers, "web").Get("spec.behavior|@ugly").Raw; got != gentle {
		t.Errorf("Gentle is %s", got)
	}

	t.Log("an edit keeps what the form does not show, and what another changed meanwhile")
	p.Click("link", "Autoscaling")
	p.Click("link", "rich")
	p.Click("button", "Edit")
	p.See("2 other metrics")
	p.WaitFor(`() => [...document.querySelectorAll("select")].some(s => s.selectedOptions[0]?.text === "Kubernetes defaults")`)
	tn.patch(kube.HorizontalPodAutoscalers, "rich", `{"spec": {"maxReplicas": 4}}`)
	p.Select("CPU metric", "Average value")
	p.Select("Memory metric", "Utilisation")
	p.Click("button", "Add down policy")
	p.Fill("Down policy 2 amount", "2")
	p.Select("Down select policy", "Disabled")
	p.Click("button", "Save")
	p.See("Saved the autoscaler rich.")
	rich := tn.get(kube.HorizontalPodAutoscalers, "rich")
	for path, want := range map[string]string{
		"spec.maxReplicas":                         `4`,
		`metadata.annotations.example\.org/note`:   `"keep"`,
		"spec.metrics.#.type":                      `["Pods","Resource","ContainerResource","Resource"]`,
		"spec.metrics.#.resource.target":           `[{"type":"AverageValue","averageValue":"250m"},{"type":"Utilization","averageUtilization":70}]`,
		"spec.behavior.scaleDown.selectPolicy":     `"Disabled"`,
		"spec.behavior.scaleDown.policies.#.value": `[100,2]`,
	} {
		if got := rich.Get(path + "|@ugly").Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	// The API server has now filled in the other direction with its own defaults.
	if got := autoscale.Read(view.Autoscaler(rich)).Rules[0]; !rich.Get("spec.behavior.scaleUp.policies").Exists() || !got.Equal(autoscale.Defaults()[0]) {
		t.Errorf("the server's defaults are %+v", got)
	}
	p.Click("button", "More actions")
	p.Click("menuitem", "Delete")
	p.Click("button", "Delete")
	p.Find("link", "web")
	p.Gone("link", "rich")
}

func TestAReplicaSetReleasesAdoptsAndTrims(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	c.NeedMetrics(t)
	tn := newTenant(t, c, "ReplicaSet herd")
	harness.Run(t, c.Kubeconfig(), "kubectl", "create", "clusterrole", tn.Name, "--verb=list", "--resource=nodes,nodes.metrics.k8s.io")
	harness.Run(t, c.Kubeconfig(), "kubectl", "create", "clusterrolebinding", tn.Name, "--clusterrole", tn.Name, "--user", tn.Username)
	admin := typedrbacv1.NewForConfigOrDie(c.Admin())
	t.Cleanup(func() {
		_ = admin.ClusterRoleBindings().Delete(context.Background(), tn.Name, metav1.DeleteOptions{})
		_ = admin.ClusterRoles().Delete(context.Background(), tn.Name, metav1.DeleteOptions{})
	})
	first := tn.running("herd", 1)[0]
	p := harness.SignedIn(t, c, tn.Account, "/ns/"+tn.Namespace+"/pods/"+first)
	p.Find("link", "ReplicaSet herd")

	t.Log("a relabelled pod is released and replaced")
	tn.patch(kube.Pods, first, `{"metadata": {"labels": {"app": "stray"}}}`)
	p.Gone("link", "ReplicaSet herd")
	p.NotSee("Made by")
	second := tn.running("herd", 1)[0]
	if second == first {
		t.Fatal("the pod was not replaced")
	}

	t.Log("a matching pod is adopted, and the surplus is trimmed")
	tn.patch(kube.Pods, second, `{"metadata": {"annotations": {"controller.kubernetes.io/pod-deletion-cost": "-1"}}}`)
	tn.patch(kube.Pods, first, `{"metadata": {"labels": {"app": "herd"}}}`)
	p.Click("link", "ReplicaSet herd")
	if left := tn.running("herd", 1); left[0] != first {
		t.Errorf("%s is left, and not %s", left[0], first)
	}
	p.Find("link", first)
	p.Gone("link", second)

	t.Log("nodes are shown to someone who may see them")
	p.Click("link", "Autoscaling")
	p.Click("tab", "Usage")
	p.See("allocatable")
}

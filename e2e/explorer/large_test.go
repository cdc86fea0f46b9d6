package explorer

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"berth/e2e/harness"
	"berth/e2e/measure"
	"berth/sandbox/sandboxtest"
)

func TestOnlyTheRowsInViewAreRendered(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	tenant := c.Tenant(t)
	p := harness.SignedIn(t, c, tenant, "/ns/"+harness.PodFarm(t, c, tenant, 300)+"/resources/pods")
	p.WaitFor(`() => document.querySelector("table")?.ariaRowCount === "301"`)
	p.Screenshot("resources-pods")
	p.Eval(`() => { document.querySelector(".table").scrollTop = 1e6 }`)
	p.Click("checkbox", "Select pod-00299")
	if rendered := p.Eval(`() => document.querySelectorAll("tr[data-row]").length`).Int(); rendered > 40 {
		t.Errorf("%d rows are in the document", rendered)
	}

	// The clock gains at each reading, so that on no machine can all rows be read in one render.
	p.Eval(`() => {
		const now = performance.now.bind(performance), table = document.querySelector("table");
		let gained = 0;
		performance.now = () => now() + (gained += 0.2);
		new MutationObserver(() => {
			window.heldBack ||= table.ariaBusy === "true" && table.querySelector("thead input").disabled;
		}).observe(table, { attributes: true });
	}`)
	p.Fill("Filter", "00007")
	seeRows(p, "pod-00007")
	if !p.Eval(`() => !!window.heldBack`).Bool() {
		t.Error("Select all was on offer while the rows that the filter hides were still on show")
	}
}

// openList clicks a link, and times the first painted row and the last loaded one.
const openList = `(href, total) => new Promise(done => {
	const link = Object.assign(document.createElement("a"), { href });
	document.body.append(link);
	const result = {}, start = performance.now();
	link.click();
	const look = () => {
		if (document.querySelector("tr[data-row] a[href*=pod-]")) result.first ??= performance.now() - start;
		if (document.querySelector("table")?.ariaRowCount != total + 1) return requestAnimationFrame(look);
		done({ first: result.first, all: performance.now() - start });
	};
	look();
})`

const awaitStatus = `status => {
	window.painted = new Promise(done => {
		const look = () => document.querySelector("tr[data-row]").textContent.includes(status) ? done(Date.now()) : requestAnimationFrame(look);
		look();
	});
}`

func BenchmarkPodLists(b *testing.B) {
	c := sandboxtest.Shared(b)
	measure.ShareCoresEqually(b)
	tenant := c.Tenant(b)
	admin := typedcorev1.NewForConfigOrDie(c.Admin())
	for _, n := range []int{500, 5000} {
		namespace := harness.PodFarm(b, c, tenant, n)
		for _, list := range []struct{ name, path string }{{"explorer", "/resources/pods"}, {"Pods page", "/pods"}} {
			name := fmt.Sprintf("%s, %d pods: ", list.name, n)
			p := harness.SignedIn(b, c, tenant, "/help")
			var first, all, kubectl []time.Duration
			var longest float64
			stopTrace := p.Trace(name)
			for range 5 {
				measure.Settle(b)
				kubectl = append(kubectl, measure.Timed(func() { harness.Run(b, tenant.Kubeconfig(), "kubectl", "get", "pods", "-n", namespace) }))
				p.Goto("/ns/" + namespace + "/resources") // A fresh page, which holds no pods yet.
				p.Find("link", "Pod")
				measure.Settle(b)
				p.WatchLongTasks()
				times := p.Eval(openList, p.Site.URL+"/ns/"+namespace+list.path, n)
				first = append(first, time.Duration(times.Get("first").Num()*1e6))
				all = append(all, time.Duration(times.Get("all").Num()*1e6))
				longest = max(longest, p.LongestTask())
			}
			measure.Settle(b)
			change := measure.Repeat(9, func() time.Duration {
				reason := fmt.Sprint("R", time.Now().UnixNano())
				p.Eval(awaitStatus, reason)
				patch := []byte(`{"status":{"reason":"` + reason + `"}}`)
				start := time.Now()
				if _, err := admin.Pods(namespace).Patch(b.Context(), "pod-00000", types.MergePatchType, patch, metav1.PatchOptions{}, "status"); err != nil {
					b.Fatal(err)
				}
				return time.UnixMilli(int64(p.Eval(`() => painted`).Num())).Sub(start)
			})
			measure.Time(b, name+"first rows", measure.Median(first), 400*time.Millisecond)
			if n == 5000 {
				p.Click("button", "Status")
				p.Fill(p.Eval(`() => document.querySelector("[type=search]").labels[0].textContent`).Str(), "04999")
				seeRows(p, "pod-04999")
				measure.Ratio(b, name+"all loaded", measure.Median(all), "kubectl get", measure.Median(kubectl), 1)
			}
			stopTrace()
			measure.Value(b, name+"longest task (0 if under 50 ms)", max(longest, p.LongestTask()), 100, "ms")
			measure.Time(b, name+"from a write to its paint", change, 50*time.Millisecond)
			heap, err := proto.RuntimeGetHeapUsage{}.Call(p.Rod)
			if err != nil {
				b.Fatal(err)
			}
			measure.Value(b, name+"memory, wasm and JS", (heap.UsedSize+p.Eval(`() => berth.memory.buffer.byteLength`).Num())/1e6, 100, "MB")
			p.Rod.MustClose()
		}
	}
}

package faults

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
)

// watchForMarkup notes each element that hostile text has become, however briefly it is there.
const watchForMarkup = `window.planted = new Set();
new MutationObserver(() => {
	const hostile = '.planted, img[src], iframe, body script, [href^="javascript:" i], [href^="data:text" i]';
	for (const element of document.querySelectorAll(hostile)) planted.add(location.pathname + ": " + element.outerHTML);
}).observe(document, { childList: true, subtree: true, attributes: true })`

func TestMarkupStaysTextOnEveryPage(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	c.NeedNode(t)
	v := newVisit(t, c, c.Tenant(t, "faculty"), harness.Options{Charts: catalogue(t)})
	group := "g" + strings.ToLower(rand.Text()[:8]) + ".example.org"
	fill := strings.NewReplacer("GROUP", group, "NAMESPACE", v.tenant.Namespace, "USERNAME", v.tenant.Username).Replace
	harness.Apply(t, c.Kubeconfig(), v.tenant.Namespace, fill(testdata(t, "marked-kind.yaml")))
	t.Cleanup(func() { harness.Run(t, c.Kubeconfig(), "kubectl", "delete", "crd", "signs."+group, "--wait=false") })
	harness.Run(t, c.Kubeconfig(), "kubectl", "wait", "--for=condition=Established", "crd/signs."+group)
	harness.Apply(t, c.Kubeconfig(), v.tenant.Namespace, fill(testdata(t, "marked.yaml")))
	uid := v.kubectl("get", "pod", "talker", "-o", "jsonpath={.metadata.uid}")
	harness.Apply(t, c.Kubeconfig(), v.tenant.Namespace, strings.ReplaceAll(fill(testdata(t, "marked-event.yaml")), "UID", uid))
	v.Rod.MustEvalOnNewDocument(watchForMarkup)
	v.signInAt("")

	markedChart(v)
	role := "resources/roles.rbac.authorization.k8s.io"
	for _, stop := range []struct{ page, fields string }{
		{"", "image message"},
		{"apps/marked", "appVersion"},
		{"apps/marked?tab=values", "value"},
		{"apps/marked?tab=notes", "notes"},
		{"apps/marked?tab=manifest", "value"},
		{"workloads/deployments/broken", "image"},
		{"pods/talker?tab=logs", "log"},
		{"pods/talker?tab=events", "reason message"},
		{"resources/events", "reason message"},
		{"resources/signs." + group, "column cell"},
		{"resources/signs." + group + "/sign", "cell annotation"},
		{"resources/signs." + group + "/sign?tab=details", "annotation condition why"},
		{role, "name"},
		{role + "/" + url.PathEscape(mark("name")), "name"},
		{"resources/configmaps/" + url.PathEscape(mark("address")), "address"},
		{"autoscaling/broken", "metric"},
	} {
		v.show(stop.page)
		for field := range strings.FieldsSeq(stop.fields) {
			v.See(mark(field))
		}
	}

	harness.Run(t, v.tenant.Kubeconfig(), "helm3", "uninstall", "marked", "--keep-history", "--description", mark("revision"))
	v.show("apps/marked?tab=history", mark("revision"))

	v.show("pods")
	v.Click("link", v.kubectl("get", "pods", "-l", "app=broken", "-o", "jsonpath={.items[0].metadata.name}"))
	v.Find("article", "Container main")
	v.See(mark("image"))
	v.show("pods/talker?tab=files")
	v.Click("button", "Browse files")
	v.Click("button", "data")
	v.See(mark("file"))
	v.Press(input.ControlLeft, input.KeyK)
	v.Fill("Page, kind or object", "planted")
	v.See(mark("name"))
	v.Click("button", "Close")

	t.Log("a label cannot hold markup, but the refusal quotes it")
	v.show("resources/new")
	v.Fill("Manifest", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n    k: '"+mark("label")+"'\n")
	v.Click("button", "Review")
	v.See(`Invalid value: "\` + mark("label"))

	v.show("tokens")
	v.Click("button", "New token")
	v.Fill("Note", mark("note"))
	v.Click("button", "Issue")
	v.Click("button", "Done")
	v.See(mark("note"))

	// The one element that the test plants itself shows that the watch works.
	v.Eval(`() => { document.body.append(Object.assign(document.createElement("b"), { className: "planted" })) }`)
	if planted := v.Eval(`() => [...planted]`).Arr(); len(planted) != 1 || !strings.HasSuffix(planted[0].Str(), `<b class="planted"></b>`) {
		t.Errorf("text became elements: %v", planted)
	}
}

// markedChart installs the chart, by way of an error in its template.
func markedChart(v visit) {
	v.show("apps/new?chart=marked", mark("description"), mark("appVersion"))
	v.Click("button", "Next")
	v.See(mark("readme"))
	v.Click("tab", "Form")
	for _, field := range []string{"title", "help", "option"} {
		v.See(mark(field))
	}
	v.Screenshot("markup-chart")
	v.Click("tab", "YAML")
	v.Fill("Values", "fail: true\n")
	v.Click("button", "Next")
	v.See(mark("failure"))
	v.Click("button", "Back")
	v.Fill("Values", "text: '"+mark("value")+"'\n")
	v.Click("button", "Next")
	v.Fill("Release name", "marked")
	v.Click("button", "Install")
	v.See("marked is installed")
	v.See(mark("notes"))
	v.Click("button", "Done")
}

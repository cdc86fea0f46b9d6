package explorer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
	"berth/wasm/cluster/kube/kubetest"
)

const shownNames = `[...document.querySelectorAll("tr[data-row] a")].map(a => a.textContent).join(" ")`

func seeRows(p *harness.Page, names string) {
	p.Until(func() error {
		if got := p.Eval(`() => ` + shownNames).Str(); got != names {
			return fmt.Errorf("the rows are %q, want %q", got, names)
		}
		return nil
	})
}

func TestAKindThatArrivesIsListedInItsOwnColumns(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	tenant := c.Tenant(t)
	p := harness.SignedIn(t, c, tenant, "/ns/"+tenant.Namespace+"/resources")
	p.Find("link", "Deployment")
	p.Screenshot("resources")
	p.CheckAccessibility()
	p.Fill("Find a kind", "nodes")
	p.See("Your roles do not let you list nodes")

	p.Fill("Find a kind", "fleet")
	p.See("No such kind")
	harness.Run(t, c.Kubeconfig(), "kubectl", "apply", "-f", "testdata/ships.yaml")
	defer harness.Run(t, c.Kubeconfig(), "kubectl", "delete", "-f", "testdata/ships.yaml")
	kubetest.Grant(t, kubetest.Client(t, c.Admin()), tenant.Namespace, tenant.Username, "ships.explorer.berth.test", "get", "list", "watch")
	p.See("explorer.berth.test/v1")
	sandboxtest.Eventually(t, func() error {
		_, err := harness.Try(t, c.Kubeconfig(), "", "kubectl", "apply", "-n", tenant.Namespace, "-f", "testdata/fleet.yaml")
		return err
	})

	p.Goto("/ns/" + tenant.Namespace + "/resources/shp")
	seeRows(p, "barge canoe dhow")
	titles := p.Eval(`() => [...document.querySelectorAll("th[scope]")].map(th => th.textContent.toUpperCase()).join(" ")`).Str()
	header, _, _ := strings.Cut(harness.Run(t, tenant.Kubeconfig(), "kubectl", "get", "ships", "-n", tenant.Namespace), "\n")
	if want := strings.Join(strings.Fields(header), " "); titles != want {
		t.Errorf("the columns are %q, and kubectl's are %q", titles, want)
	}
	p.WaitFor(`() => !!document.querySelector("th[title='How much the ship carries']")`)
	p.Click("button", "Hold")
	seeRows(p, "canoe dhow barge")
	p.Click("button", "Crew")
	seeRows(p, "barge dhow canoe")
	p.Click("button", "Crew")
	seeRows(p, "canoe dhow barge")
	p.Click("checkbox", "All columns")
	p.See(`<img src=x onerror="throw 1">`)
	p.Screenshot("resources-custom")

	p.Click("button", "Actions for dhow")
	p.WaitFor(`() => document.querySelector("[role=menuitem][aria-disabled]")?.title.includes("do not let you delete")`)
	p.Press(input.Escape)
	p.WaitFor(`() => document.querySelector("header button[aria-disabled]")?.title.includes("do not let you create")`)
}

func TestFilterSelectAndDelete(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	tenant := c.Tenant(t)
	create := func(name, tier string) {
		harness.Apply(t, tenant.Kubeconfig(), tenant.Namespace,
			fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s, labels: {tier: %s}}}", name, tier))
	}
	for name, tier := range map[string]string{"m-1": "web", "m-2": "db", "n-1": "web", "p-1": "db", "q-1": "db"} {
		create(name, tier)
	}
	p := harness.SignedIn(t, c, tenant, "/ns/"+tenant.Namespace+"/resources/secrets")
	seeRows(p, "m-1 m-2 n-1 p-1 q-1")
	p.Click("checkbox", "Select m-1")
	p.Click("checkbox", "Select q-1")
	p.Fill("Filter", "M-")
	seeRows(p, "m-1 m-2")
	p.Find("button", "Delete 1 selected") // The hidden row is no longer among them.
	p.Click("checkbox", "Select m-1")
	p.Fill("Filter", "")
	p.Fill("Labels", "tier in (")
	p.Press(input.Enter)
	p.See("Could not list secrets")
	p.Fill("Labels", "tier=web")
	p.Press(input.Enter)
	seeRows(p, "m-1 n-1")
	p.Reload()
	seeRows(p, "m-1 n-1")
	p.Fill("Labels", "")
	seeRows(p, "m-1 m-2 n-1 p-1 q-1")

	// Rows arrive above the chosen ones at each moment of an action.
	p.Click("checkbox", "Select m-2")
	create("a-1", "db")
	seeRows(p, "a-1 m-1 m-2 n-1 p-1 q-1")
	p.WaitFor(`() => document.activeElement.ariaLabel === "Select m-2" && document.querySelectorAll("td :checked").length === 1 && document.activeElement.checked`)
	p.Find("checkbox", "Select n-1").MustHover()
	p.Rod.Mouse.MustDown(proto.InputMouseButtonLeft)
	create("b-1", "db")
	p.WaitFor(`() => document.querySelector(".page-title .muted").textContent === "7"`)
	// A frame that is due is drawn at any event, also between the release and its click.
	p.Eval(`() => addEventListener("pointerup", () => {
		for (const due = performance.now() + 50; performance.now() < due; );
		dispatchEvent(new Event("resize"));
	}, { once: true })`)
	p.Rod.Mouse.MustUp(proto.InputMouseButtonLeft)
	seeRows(p, "a-1 b-1 m-1 m-2 n-1 p-1 q-1")
	p.WaitFor(`() => [...document.querySelectorAll("td :checked")].map(box => box.ariaLabel).join() === "Select m-2,Select n-1"`)
	p.Click("button", "Delete 2 selected")
	p.Find("dialog", "Delete 2 Secrets?")
	p.Screenshot("resources-delete")
	p.CheckAccessibility()
	p.Click("button", "Delete")
	seeRows(p, "a-1 b-1 m-1 p-1 q-1")

	p.Click("button", "Actions for p-1")
	create("c-1", "db")
	seeRows(p, "a-1 b-1 c-1 m-1 p-1 q-1")
	p.Screenshot("resources-menu")
	p.Click("menuitem", "Delete")
	p.Find("dialog", "Delete Secret p-1?")
	p.Click("button", "Delete")
	seeRows(p, "a-1 b-1 c-1 m-1 q-1")

	// A row that goes while its box is pressed is not counted.
	p.Click("checkbox", "Select a-1")
	p.Find("checkbox", "Select c-1").MustHover()
	p.Rod.Mouse.MustDown(proto.InputMouseButtonLeft)
	harness.Run(t, tenant.Kubeconfig(), "kubectl", "delete", "secret", "c-1")
	p.WaitFor(`() => document.querySelector(".page-title .muted").textContent === "4"`)
	p.Rod.Mouse.MustUp(proto.InputMouseButtonLeft)
	seeRows(p, "a-1 b-1 m-1 q-1")
	p.Find("button", "Delete 1 selected")
	p.Eval(`() => document.querySelector("th label").click()`)
	p.Find("button", "Delete 4 selected")
	p.Screenshot("resources-all-selected")

	p.Goto("/ns/kube-system/resources/secrets")
	p.See("You may not list secrets here")
}

func TestThePaletteLeadsToAnObjectAndItsRelatives(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	tenant := c.Tenant(t)
	harness.Run(t, tenant.Kubeconfig(), "kubectl", "apply", "-n", tenant.Namespace, "-f", "testdata/workload.yaml")
	p := harness.SignedIn(t, c, tenant, "/ns/"+tenant.Namespace+"/")
	jump := func(query, first, path string) {
		t.Helper()
		p.Press(input.ControlLeft, input.KeyK)
		p.Fill("Page, kind or object", query)
		p.WaitFor(`first => document.querySelector("[role=option]")?.textContent === first`, first)
		p.Screenshot("palette")
		p.Press(input.Enter)
		p.WaitFor(`path => location.pathname.endsWith(path) && !document.querySelector("dialog")`, path)
	}
	jump("quota", "QuotaPage", "/quota")
	jump("cm", "ConfigMapsv1", "/resources/configmaps")
	jump("svc light", "lighthouseService", "/resources/services/lighthouse")
	jump("lighthouse", "lighthouseDeployment", "/resources/deployments.apps/lighthouse")

	p.See("kind: Deployment")
	p.Screenshot("object-yaml")
	p.Click("tab", "Details")
	p.See("note=<script>throw 1</script>")
	p.Screenshot("object-details")
	p.CheckAccessibility()
	p.Click("tab", "Events")
	p.See("ScalingReplicaSet")

	replicaSet := harness.Run(t, tenant.Kubeconfig(), "kubectl", "get", "rs", "-n", tenant.Namespace, "-o", "jsonpath={.items[0].metadata.name}")
	p.Click("tab", "Related")
	p.Click("link", replicaSet)
	p.Find("heading", replicaSet)
	p.Click("tab", "Related")
	p.See(replicaSet + "-")
	p.Theme("light")
	p.Resize(390, 800)
	p.Screenshot("object-related-narrow")
	p.CheckAccessibility()
	p.Click("link", "lighthouse")
	p.Find("heading", "lighthouse")

	p.Click("button", "Delete")
	p.Find("dialog", "Delete Deployment lighthouse?")
	p.Click("button", "Delete")
	p.See("No Deployments yet")

	// An event is printed once, and its age must go on.
	const lastSeen = `() => [...document.querySelectorAll("tr[data-row]")].find(tr => tr.textContent.includes("ScalingReplicaSet"))?.cells[1].textContent`
	p.Goto("/ns/" + tenant.Namespace + "/resources/events")
	p.See("ScalingReplicaSet")
	p.WaitFor(`first => (`+lastSeen+`)() !== first`, p.Eval(lastSeen).Str())
}

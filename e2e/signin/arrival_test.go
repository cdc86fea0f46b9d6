package signin

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/kube/kubetest"
)

func TestAFirstSignInShowsItsStepsAndLandsWithTheBestProfile(t *testing.T) {
	w := newWorld(t)
	account := w.Account(t, "students", "faculty")
	// The provisioner is too quick to watch, so the page's view of the User is held back.
	seen := make(chan struct{})
	p := w.visit(harness.Options{Wrap: intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == "GET" && strings.HasSuffix(r.URL.Path, "/users") {
			select {
			case <-seen:
			case <-r.Context().Done():
			}
		}
		return false
	})}, "/")
	p.Find("heading", "Sign in to Berth")
	p.CheckAccessibility()
	p.Screenshot("signin")
	p.Authenticate(account.Name, account.Password)
	p.Find("heading", "Preparing your namespace")
	p.WaitFor(`() => document.querySelector("[data-state=done]")?.innerText.includes("profile faculty")`)
	p.CheckAccessibility()
	p.Screenshot("signin-preparing")
	close(seen)

	landsIn(p, account.Namespace)
	user, err := w.admin.Get(t.Context(), kube.Users, "", account.Name)
	if err != nil || user.Text("spec.profile") != "faculty" || user.Text("spec.subject") != account.Username {
		t.Errorf("the User is %s, %v", user, err)
	}
}

func TestADeepLinkUnderASubPathSurvivesSignInAndReload(t *testing.T) {
	w := newWorld(t)
	tenant := w.Tenant(t)
	var strays atomic.Int32
	link := "/ns/" + tenant.Namespace + "/pods?a=b%20c&state=x#part"
	p := w.visit(harness.Options{Prefix: "/lab/console", Wrap: intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if !strings.HasPrefix(r.URL.Path, "/lab/console/") {
			strays.Add(1)
		}
		return false
	})}, link)
	p.SignIn(tenant.Name, tenant.Password)
	p.Reload()
	landsIn(p, tenant.Namespace)
	if p.URL() != p.Site.URL+link {
		t.Errorf("the address is %s", p.URL())
	}
	worker := p.Eval(`async () => {
		const response = await fetch(berth.asset("worker.js"));
		return response.url + " " + response.status + " " + response.headers.get("Content-Security-Policy");
	}`).Str()
	if !strings.HasPrefix(worker, p.Site.URL+"/assets/") || !strings.Contains(worker, " 200 default-src 'none'") || strays.Load() > 0 {
		t.Errorf("the worker is %q, and %d requests lost the prefix", worker, strays.Load())
	}

	// Every JWT begins with eyJ.
	left := p.Eval(`async () => JSON.stringify([{...localStorage}, document.cookie, navigation.entries().map(e => e.url),
		performance.getEntriesByType("resource").map(e => e.name)])`).Str()
	if strings.Contains(left, "eyJhb") || strings.Contains(left, "code=") {
		t.Errorf("a token or code is in localStorage, a cookie or a URL: %s", left)
	}
}

func TestAReloadAsksForTheUserAtOnceAndOutlastsItsDeletion(t *testing.T) {
	w := newWorld(t)
	tenant := w.Tenant(t)
	var reloading atomic.Bool
	askedFor := make(chan struct{})
	asked := sync.OnceFunc(func() { close(askedFor) })
	defer asked()
	p := w.visit(harness.Options{Wrap: intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		switch {
		case !reloading.Load():
		case strings.HasSuffix(r.URL.Path, "/users/"+tenant.Name):
			asked()
		case strings.HasSuffix(r.URL.Path, "/selfsubjectreviews"):
			<-askedFor
		}
		return false
	})}, "/")
	p.SignIn(tenant.Name, tenant.Password)
	reloading.Store(true)
	p.Reload()
	landsIn(p, tenant.Namespace)

	harness.Run(t, w.Kubeconfig(), "kubectl", "delete", "users.tenancy.berth.dev", tenant.Name, "--timeout=2m")
	p.Reload()
	landsIn(p, tenant.Namespace)
	harness.Run(t, w.Kubeconfig(), "kubectl", "wait", "users.tenancy.berth.dev/"+tenant.Name, "--for=condition=Ready")
}

func TestTheBrowserEnforcesThePolicy(t *testing.T) {
	p := newWorld(t).visit(harness.Options{}, "/")
	p.Excuse("Content Security Policy")
	p.Excuse("Trusted")
	p.Find("button", "Sign in")
	for _, attempt := range []string{
		`document.createElement("script").text = "void 0"`,
		`document.createElement("div").innerHTML = "<b>markup</b>"`,
		`new Worker("/config.json")`,
		`await fetch(location.origin.replace("127.0.0.1", "localhost") + "/config.json", {mode: "no-cors"})`,
	} {
		if p.Eval(`async () => { try { ` + attempt + `; return true } catch { return false } }`).Bool() {
			t.Errorf("the page may do this: %s", attempt)
		}
	}
}

func TestWithoutAProfileOneCanStillOpenASharedNamespace(t *testing.T) {
	w := newWorld(t)
	account, shared := w.Account(t, "visitors"), w.Namespace(t)
	kubetest.Grant(t, w.admin, shared, account.Username, "pods", "list", "watch")
	p := w.visit(harness.Options{}, "/")
	p.Authenticate(account.Name, account.Password)
	p.Find("heading", "No profile applies to you")
	p.See("Your groups are: oidc:visitors.")
	p.Resize(390, 800)
	p.Screenshot("signin-no-profile-narrow")
	p.Resize(1440, 900)
	p.Click("button", "Open another namespace")
	p.Fill("Namespace", shared)
	p.Click("button", "Open")
	landsIn(p, shared)
}

func TestASuspendedPersonGetsInOnceItIsLifted(t *testing.T) {
	w := newWorld(t)
	tenant := w.Tenant(t)
	w.setState(tenant.Name, "Suspended")
	sandboxtest.Eventually(t, func() error {
		user, err := w.admin.Get(t.Context(), kube.Users, "", tenant.Name)
		if ready := user.Condition("Ready"); err == nil && ready.Reason != "Suspended" {
			return fmt.Errorf("the User is %v", ready)
		}
		return err
	})
	p := w.visit(harness.Options{}, "/")
	p.Authenticate(tenant.Name, tenant.Password)
	p.Find("heading", "Your account is suspended")
	p.Screenshot("signin-suspended")
	w.setState(tenant.Name, "Active")
	landsIn(p, tenant.Namespace)
}

func TestTheProvisionersFailureShowsOnTheWaitingScreen(t *testing.T) {
	w := newWorld(t)
	account := w.Account(t, "students")
	w.create(kube.Namespaces, "", `{"metadata":{"name":%q}}`, account.Namespace)
	team := w.team(account, "viewer")
	p := w.visit(harness.Options{}, "/")
	p.Authenticate(account.Name, account.Password)
	p.Find("heading", "Your namespace cannot be prepared")
	p.WaitFor(`name => document.querySelector("[role=alert]").innerText.includes(name)`, account.Namespace)
	p.Screenshot("signin-failed")

	t.Log("the person's teams are offered, so that no name need be remembered")
	p.Click("button", "Open another namespace")
	p.See("Robotics lab")
	p.Inspect("signin-choose")
	p.Click("button", team)
	landsIn(p, team)
	p.Eval(`() => { window.beforeReload = true }`)
	p.Reload()
	p.WaitFor(`() => !window.beforeReload`)
	landsIn(p, team)
}

func TestThePickerOffersATenantsTeams(t *testing.T) {
	w := newWorld(t)
	tenant := w.Tenant(t)
	w.team(tenant, "viewer")
	p := harness.Open(t, harness.Serve(t, w.Cluster, harness.Options{}))
	p.Goto("/")
	p.SignIn(tenant.Name, tenant.Password)
	p.Click("button", "Namespace: "+tenant.Namespace)
	p.See("Robotics lab")
	p.CheckAccessibility()
	p.Screenshot("picker")
	p.Type("robot")
	p.NotSee("Your namespace")
	p.Press(input.Enter)
	landsIn(p, "t-"+tenant.Name)
}

func TestWithoutTheProvisionerARoleBindingIsEnough(t *testing.T) {
	w := newWorld(t)
	account, first, second := w.Account(t), w.Namespace(t), w.Namespace(t)
	kubetest.Grant(t, w.admin, first, account.Username, "pods", "list", "watch")
	kubetest.Grant(t, w.admin, second, account.Username, "configmaps", "list", "watch")
	p := w.visit(harness.Options{Wrap: withoutProvisioner}, "/")
	p.Authenticate(account.Name, account.Password)
	p.Fill("Namespace", "kube-system")
	p.Press(input.Enter)
	p.See("You have no rights in kube-system")
	p.Screenshot("signin-choose")
	p.Fill("Namespace", " "+first)
	p.Press(input.Enter)

	p.Click("button", "Namespace: "+first)
	p.Fill("Find a namespace", second)
	p.See("Open by name")
	p.Press(input.Enter)
	landsIn(p, second)
}

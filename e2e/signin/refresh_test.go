package signin

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"berth/build/siteserver"
	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
	"berth/wasm/account/credentials"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/kube/kubetest"
)

const storedToken = `() => JSON.parse(Object.entries(sessionStorage).find(([key]) => key.startsWith("berth.credentials"))?.[1] ?? "{}").token ?? ""`

const talkingPod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "talker"}, "spec": {
"terminationGracePeriodSeconds": 1,
"securityContext": {"runAsNonRoot": true, "runAsUser": 1000, "seccompProfile": {"type": "RuntimeDefault"}},
"containers": [{"name": "main", "image": "busybox", "command": ["sh", "-c", "echo said $((6*7)); sleep 600"],
"resources": {"requests": {"cpu": "5m"}},
"securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}}]}}`

func TestATabLeftOpenOutlivesItsTokens(t *testing.T) {
	atEachProvider(t, func(t *testing.T, w world, enrol enrolment) {
		tenant := enrol(8*time.Second, harness.Options{})
		p := tenant.signIn(t, configMapsOf(tenant.Namespace))
		p.Eval(`() => { window.samePage = true }`)

		first := tenant.Config()
		first.BearerToken = p.Eval(storedToken).Str()
		sandboxtest.Eventually(t, func() error {
			if _, err := kubetest.Client(t, first).Do(t.Context(), kube.Request{Path: "/api"}); !kube.IsUnauthorized(err) {
				return fmt.Errorf("the first token still works: %w", err)
			}
			return nil
		})
		w.follows(tenant.Namespace, "after-expiry", p)

		p.Show("/ns/" + tenant.Namespace + "/resources/new")
		p.Fill("Manifest", talkingPod)
		p.Click("button", "Review")
		p.Click("button", "Create")
		p.Find("heading", "talker")

		w.NeedNode(t)
		p.Show("/ns/" + tenant.Namespace + "/pods/talker?tab=logs")
		p.See("said 42")
		if !p.Eval(`() => !!window.samePage`).Bool() || p.Has("button", "Sign in") {
			t.Error("the page was reloaded, or prompts")
		}
	})
}

func TestTwoTabsWakingTogetherRefreshOnce(t *testing.T) {
	atEachProvider(t, func(t *testing.T, w world, enrol enrolment) {
		var spent atomic.Value
		tenant := enrol(30*time.Minute, harness.Options{Wrap: intercept(func(w http.ResponseWriter, r *http.Request) bool {
			token, _ := spent.Load().(string)
			refused := token != "" && (r.Header.Get("Authorization") == "Bearer "+token ||
				strings.Contains(r.Header.Get("Sec-Websocket-Protocol"), kube.BearerProtocol(token)))
			if refused {
				siteserver.WriteStatus(w, 401, "Unauthorized")
			}
			return refused
		})})
		first := tenant.signIn(t, configMapsOf(tenant.Namespace))
		second := first.NewTab()
		second.Goto(configMapsOf(tenant.Namespace))
		w.follows(tenant.Namespace, "before", first, second)

		// Both tabs lose their token and reopen all their watches at the same moment.
		const reconnect = `() => dispatchEvent(new Event("online"))`
		second.Eval(`() => { new BroadcastChannel("test").onmessage = ` + reconnect + ` }`)
		old := first.Eval(storedToken).Str()
		// Within the second in which it was issued, a provider may sign the very same token again.
		first.WaitFor(`issued => Date.now() >= (issued + 1) * 1000`, credentials.Claims(old).Get("iat").Int())
		spent.Store(old)
		first.Eval(`() => { new BroadcastChannel("test").postMessage(0); (` + reconnect + `)() }`)

		w.follows(tenant.Namespace, "after", first, second)
		now := first.Eval(storedToken).Str()
		if n := tenant.provider.Refreshes(t); n != 1 || now == old || second.Eval(storedToken).Str() != now {
			t.Errorf("there were %d refreshes, or the tabs do not share a new token", n)
		}
	})
}

func TestARefusedRefreshAsksForOneSignInAndKeepsTheEditorsText(t *testing.T) {
	atEachProvider(t, func(t *testing.T, w world, enrol enrolment) {
		tenant := enrol(8*time.Second, harness.Options{})
		p := tenant.signIn(t, "/ns/"+tenant.Namespace+"/resources/new?kind=configmaps")
		address := p.URL()
		p.Eval(`() => { window.samePage = true }`)
		p.See("kind: ConfigMap")
		p.Eval(`() => document.querySelector(".cm-content").focus()`)
		p.Press(input.ControlLeft, input.End)
		p.Type("# not to be lost")
		p.See("# not to be lost")

		p.Until(func() error { // A refresh under way may outrun one revocation.
			tenant.provider.Revoke(t)
			if !p.Has("dialog", "Your sign-in has ended") {
				return errors.New("nothing prompts")
			}
			return nil
		})
		p.Screenshot("signin-expired")
		p.Click("button", "Sign in")
		if !tenant.remembered {
			tenant.submitPassword(p)
		}
		p.WaitFor(`() => !window.samePage && !!document.querySelector("#content")`)
		p.See("# not to be lost")
		if p.URL() != address {
			t.Errorf("the address is %s", p.URL())
		}
	})
}

func TestSigningOutReachesEveryTabAndLeavesNothing(t *testing.T) {
	atEachProvider(t, func(t *testing.T, w world, enrol enrolment) {
		tenant := enrol(time.Hour, harness.Options{})
		first := tenant.signIn(t, "/")
		second := first.NewTab()
		second.Goto("/")
		landsIn(second, tenant.Namespace)
		for _, tab := range []*harness.Page{first, second} {
			tab.Eval(`() => sessionStorage.setItem("berth.draft.x", "a secret")`)
		}

		first.Click("button", "Sign out")
		if tenant.remembered {
			first.See("The ID token is yours.")
			first.Click("button", "Leave")
		}
		first.See("You are signed out.")
		second.See("You signed out in another tab.")
		for _, tab := range []*harness.Page{first, second} {
			tab.Reload()
			tab.Find("button", "Sign in")
			if left := tab.Eval(`() => Object.keys(sessionStorage).join()`).Str(); left != "" {
				t.Errorf("the tab still stores %s", left)
			}
		}
		first.Click("button", "Sign in")
		first.Find("textbox", "Username") // The provider has forgotten the person too.
	})
}

package daily

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
)

// listingPages are the rail's pages that show a namespace's objects.
var listingPages = []string{"Overview", "Apps", "Workloads", "Pods", "Autoscaling", "Quota", "Tokens"}

func TestEveryListingPageHasEveryState(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	tenant := c.Tenant(t)
	var instead atomic.Pointer[http.HandlerFunc] // Answers the namespace's requests, if set.
	p := harness.Open(t, harness.Serve(t, c, harness.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if handler := instead.Load(); handler != nil && strings.Contains(r.URL.Path, "/namespaces/"+tenant.Namespace+"/") {
				(*handler)(w, r)
				return
			}
			next.ServeHTTP(w, r)
		})
	}}))
	p.Goto("/help")
	p.SignIn(tenant.Name, tenant.Password)
	tour := func(state, shown string, look func(*harness.Page, string)) {
		t.Helper()
		for _, title := range listingPages {
			p.Click("link", title)
			p.WaitFor(`(title, shown) => document.querySelector("h1")?.textContent === title && !!document.querySelector("main " + shown)`, title, shown)
			look(p, state+"-"+strings.ToLower(title))
			p.Click("link", "Help")
		}
	}
	picture := func(p *harness.Page, name string) { p.Screenshot("daily-" + name) }

	instead.Store(new(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })))
	tour("loading", ".spinner", picture)

	instead.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "etcdserver: leader changed", http.StatusInternalServerError)
	})))
	tour("failed", ".banner.bad", inspect)

	instead.Store(nil)
	p.Goto("/ns/" + tenant.Namespace + "/")
	tour("empty", ":is(.empty > .icon, .welcome, .ring-track)", inspectNarrow)

	p.Goto("/ns/kube-system/")
	tour("forbidden", ".icon-lock", picture)
}

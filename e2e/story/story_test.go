package story

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
)

func kubeconfigOf(t *testing.T, c *sandboxtest.Cluster, account string) string {
	t.Helper()
	content, err := exec.Command(sandboxtest.Berth(t), "sandbox", "kubeconfig", account, "--dir", c.Dir()).Output()
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), account)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// holdUsers keeps back the answers about Users until release, so that the waiting screen stays.
func holdUsers() (wrap func(http.Handler) http.Handler, release func()) {
	released := make(chan struct{})
	var created sync.Map
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/v1alpha1/users") {
				if _, ok := created.Load("user"); ok && r.Method == http.MethodGet {
					<-released
				}
				if r.Method == http.MethodPost {
					created.Store("user", true)
				}
			}
			next.ServeHTTP(w, r)
		})
	}, sync.OnceFunc(func() { close(released) })
}

// TestTheMainJobByKeyboardAlone does the same with CORS, and in Firefox.
func TestTheMainJob(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	c.NeedNode(t)
	forget := func() {
		harness.Run(t, c.Kubeconfig(), "kubectl", "delete", "users.tenancy.berth.dev", "student1", "student2", "--ignore-not-found", "--timeout=2m")
	}
	forget()
	defer forget()
	wrap, release := holdUsers()
	defer release()
	site := harness.Serve(t, c, harness.Options{Wrap: wrap})
	p := harness.Open(t, site)
	step := func(name string) {
		p.Screenshot("story-" + name)
		p.CheckAccessibility()
	}

	p.Goto("/")
	p.Find("button", "Sign in")
	step("1-welcome")
	p.Authenticate("student1", "berth")
	p.See("Preparing your namespace")
	step("2-preparing")
	release()
	p.WaitFor(`() => location.pathname === "/ns/u-student1/"`)
	p.See("Install an app")
	step("3-overview")
	if early := p.Eval(`() => performance.getEntriesByType("resource").map(r => r.name).filter(n => /assets\/(editor|terminal|worker)/.test(n))`).Arr(); len(early) > 0 {
		t.Errorf("loaded before they were needed: %v", early)
	}

	// A second tab watches the pods, and is never reloaded.
	p.Click("link", "Apps")
	pods := p.NewTab()
	pods.Goto("/ns/u-student1/pods")
	pods.See("No pods")

	p.Rod.MustActivate()
	p.Click("link", "Install an app")
	p.Click("button", "hello")
	step("4-catalogue")
	p.Click("button", "Next")
	p.Fill("Values", "message: Ahoy from the story\n")
	step("5-values")
	p.Click("button", "Next")
	p.Fill("Release name", "greeter")
	p.WaitFor(`() => !document.querySelector("dialog .spinner")`)
	step("6-name")
	p.Click("button", "Install")
	p.See("greeter is installed")
	step("7-installed")
	p.Click("button", "Done")
	pods.Rod.MustActivate()
	pods.See("Running")

	student1 := kubeconfigOf(t, c, "student1")
	pod := harness.Run(t, student1, "kubectl", "get", "pods", "-n", "u-student1", "-o", "jsonpath={.items[0].metadata.name}")
	p.Rod.MustActivate()
	p.Click("link", "Pods")
	p.See("Running")
	step("8-pods")
	p.Click("link", pod)
	p.Click("tab", "Logs")
	p.See("serving on port 8080: Ahoy from the story")
	step("9-log")
	p.Click("button", "Terminal")
	p.WaitFor(`() => document.querySelector(".xterm-rows")?.textContent.includes("$")`)
	p.Type("echo $((6 * 7)) from $(hostname)")
	p.Press(input.Enter)
	p.See("42 from " + pod)
	step("10-terminal")

	if list := harness.Run(t, student1, "helm3", "list", "-n", "u-student1", "-o", "json"); !strings.Contains(list, `"name":"greeter"`) || !strings.Contains(list, `"status":"deployed"`) {
		t.Errorf("helm list: %s", list)
	}
	p.Click("link", "Apps") // While the replaced pod goes, a page with its log might ask for that once more, and get a 404.
	p.Find("link", "Install an app")
	harness.Run(t, student1, "helm3", "upgrade", "greeter", "hello", "--repo", c.URL()+"/charts", "-n", "u-student1",
		"--reuse-values", "--set", "message=Upgraded by helm", "--wait")
	harness.Run(t, student1, "kubectl", "wait", "--for=delete", "pod/"+pod, "-n", "u-student1", "--timeout=2m")
	p.Click("link", "greeter")
	p.Click("tab", "Values")
	p.See("Upgraded by helm")
	step("11-upgraded")
	for _, line := range append(p.ConsoleErrors(), pods.ConsoleErrors()...) {
		t.Errorf("in the browser's console: %s", line)
	}

	other := harness.Open(t, site)
	other.Goto("/ns/u-student1/pods")
	other.SignIn("student2", "berth")
	other.See("You may not list pods here")
	other.Click("link", "Apps")
	other.See("You may not")
	if text := other.Text(); strings.Contains(text, "greeter") {
		t.Errorf("student2 sees student1's app:\n%s", text)
	}
	student2 := kubeconfigOf(t, c, "student2")
	for _, command := range [][]string{{"helm3", "list"}, {"kubectl", "get", "pods"}, {"kubectl", "logs", pod}, {"kubectl", "exec", pod, "--", "true"}} {
		if _, err := harness.Try(t, student2, "", command[0], append([]string{"-n", "u-student1"}, command[1:]...)...); err == nil || !strings.Contains(err.Error(), "forbidden") {
			t.Errorf("student2 ran %v: %v", command, err)
		}
	}
}

package apps

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	chartsrepo "berth/charts-repo"
	"berth/e2e/harness"
	"berth/internal/workerapi"
)

func TestThePreflightSaysWhatWouldGoWrong(t *testing.T) {
	t.Parallel()
	u := newUser(t, harness.Options{})
	u.run("kubectl", "create", "configmap", "app-copy-0")
	u.signIn("apps/new?chart=probe").press("Next", "Next")
	u.Fill("Release name", "My App")
	u.See("takes only lower-case letters")
	u.Fill("Release name", "app")
	for i, c := range []struct {
		values string
		says   []string
	}{
		{"deployment: {enabled: true, replicas: 40, memory: 256Mi, root: true}", []string{"runs as root", "10 GiB of memory"}},
		{"broken: true", []string{"probe/templates/faults.yaml, line 2", ".Values.no.such.value"}},
		{"peek: kube-system", []string{"forbidden", "kube-system"}},
		{"copies: 1", []string{"ConfigMap app-copy-0 already exists"}},
	} {
		u.press("Back")
		u.review(c.values)
		u.WaitFor(`() => !!document.querySelector("[aria-label=Pre-flight] [role=alert]")`)
		u.Screenshot(fmt.Sprint("apps-preflight-", i))
		for _, text := range c.says {
			if !strings.Contains(u.Text(), text) {
				t.Errorf("with %s, the pre-flight does not say %q:\n%s", c.values, text, u.Text())
			}
		}
		if i > 0 { // The person may go on regardless, and these are refused before any change.
			u.press("Install")
			u.See("Could not install app")
			u.press("Back")
			u.Find("textbox", "Release name")
		}
	}
	u.wantNoReleases()
	u.NotSee("Skip hooks")
	u.press("Take over existing objects")
	u.See("More options (1 on)")
	u.Eval(`() => document.querySelector(".apps-options summary").click()`)
	u.Click("checkbox", "Skip hooks")
	u.See("More options (2 on)")
	u.See("Skip hooks")
	u.Screenshot("apps-options")
	u.See("It will run here")
	u.finish("Install", "app is installed")
}

func chartFile(t testing.TB, files map[string]string) string {
	chart := fstest.MapFS{"Chart.yaml": {Data: []byte("apiVersion: v2\nname: odd\nversion: 1.0.0\n")}}
	for name, text := range files {
		chart[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return writeFile(t, "odd.tgz", must(chartsrepo.Pack("odd", chart))(t))
}

func aliasBomb() string {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return bomb
}

func TestBadArchivesAndValuesChangeNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t, harness.Options{})
	good := must(os.ReadFile(u.archive("1.0.0")))(t)
	check(t, os.WriteFile(u.archive("1.1.0"), good, 0o644))
	u.signIn("apps/new?chart=probe").See("but the repository's index says")

	escaping := must(chartsrepo.Pack("odd/../..", fstest.MapFS{"Chart.yaml": {}}))(t)
	for _, c := range []struct{ file, says string }{
		{writeFile(t, "cut.tgz", good[:len(good)/2]), "damaged"},
		{writeFile(t, "huge.tgz", bytes.Repeat([]byte{0}, workerapi.MaxArchiveBytes+1<<20)), "the limit is 20 MiB"},
		{writeFile(t, "escaping.tgz", escaping), "leads out of the chart"},
		{chartFile(t, map[string]string{"large.txt": strings.Repeat("0", workerapi.MaxFileBytes+1)}), "large.txt"},
		{chartFile(t, map[string]string{"values.yaml": aliasBomb()}), "alias"},
	} {
		u.chooseFile(c.file)
		u.See(c.says)
		u.See("Could not open the chart")
	}

	noise := make([]byte, 900_000)
	must(rand.Read(noise))(t)
	u.chooseFile(chartFile(t, map[string]string{"noise.bin": string(noise)}))
	u.See("Chosen: odd 1.0.0")
	u.press("Next", "Next", "Install")
	u.See("Could not install")
	u.See("a Secret has room for")
	u.See("noise.bin")
	u.press("Back")
	u.Find("textbox", "Release name")
	u.press("Back", "Back")

	remote := u.Site.URL + "/elsewhere.json"
	u.chooseFile(chartFile(t, map[string]string{"values.schema.json": `{"properties": {"a": {"$ref": "` + remote + `"}}}`, "README.md": "The second odd chart."}))
	u.press("Next")
	u.See("The second odd chart.")
	u.Fill("Values", aliasBomb())
	u.press("Next")
	u.See("The values cannot be read")
	u.review("a: 1")
	u.See(remote)
	u.wantNoReleases()
	u.press("Skip schema validation")
	u.See("It will run here")
	u.finish("Install", " is installed")
}

func TestATemplateThatNeverEndsIsStopped(t *testing.T) {
	t.Parallel()
	var looping atomic.Bool
	u := newUser(t, harness.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r)
			if strings.HasSuffix(r.URL.Path, "/secrets/any") { // The template's last lookup before its loop.
				looping.Store(true)
			}
		})
	}}).signIn("apps/new?chart=probe")
	u.press("Next")
	u.review("endless: true\npeek: " + u.account.Namespace)
	u.until("the template loops", &looping)
	// The page's clock is put forward, which spares the machine half a minute of that loop.
	u.Eval(`ms => { const now = performance.now.bind(performance); performance.now = () => now() + ms; }`, (workerapi.RenderLimit - time.Second).Milliseconds())
	u.See("did not finish rendering within 30 seconds")
	u.wantNoReleases()
	u.press("Back")
	u.review("endless: false")
	u.finish("Install", " is installed")
}

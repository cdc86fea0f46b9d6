package apps

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"berth/e2e/harness"
	"berth/e2e/measure"
	"berth/internal/release"
)

// prose returns text that compresses about as well as a chart's README.
func prose(seed uint64, bytes int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	words := rand.NewZipf(random, 1.3, 1, 2000)
	var text strings.Builder
	for text.Len() < bytes {
		fmt.Fprintf(&text, "word%x ", words.Uint64())
	}
	return text.String()
}

// largeChart has the proportions of Bitnami's postgresql: 700 values, 300 named
// templates, eight objects that call tpl throughout, and a record of about 190 kB.
func largeChart(t testing.TB) string {
	var values, helpers strings.Builder
	for i := range 700 {
		fmt.Fprintf(&values, "# %s\nvalue%d: \"{{ .Release.Name }}-%[2]d\"\n", prose(uint64(i), 100), i)
	}
	for i := range 300 {
		fmt.Fprintf(&helpers, "{{/* %s */}}\n{{- define \"part%d\" -}}\n{{- if .Values.value%[2]d }}{{ tpl .Values.value%[2]d . | trunc 63 | trimSuffix \"-\" | quote }}{{ end -}}\n{{- end -}}\n", prose(uint64(i), 300), i)
	}
	files := map[string]string{"values.yaml": values.String(), "templates/_helpers.tpl": helpers.String(), "README.md": prose(1, 570_000)}
	for i := range 8 {
		object := fmt.Sprintf("apiVersion: v1\nkind: %s\nmetadata:\n  name: {{ .Release.Name }}-%d\n  annotations:\n", []string{"ConfigMap", "Secret", "ServiceAccount"}[i%3], i)
		for key := range 10 {
			object += fmt.Sprintf("    key%d: {{ include \"part%d\" . }}\n", key, i*10+key)
		}
		files[fmt.Sprintf("templates/%d.yaml", i)] = object
	}
	return chartFile(t, files)
}

// inPlainNamespace moves the user to a namespace with no quota, and returns the CLI's flag for it.
func (u *user) inPlainNamespace() string {
	u.account.Namespace = u.cluster.Namespace(u.t)
	u.run("kubectl", "--kubeconfig", u.cluster.Kubeconfig(), "-n", u.account.Namespace, "create", "rolebinding", "bench", "--clusterrole=admin", "--user", u.account.Username)
	return "--namespace=" + u.account.Namespace
}

// timeClick clicks a control, and returns the time until the frame in which each condition first holds.
func (u *user) timeClick(selector, text string, conditions ...string) []time.Duration {
	var times []time.Duration
	for _, ms := range u.Eval(`async (selector, text) => {
		const control = [...document.querySelectorAll(selector)].find(e => e.textContent.trim() === text);
		const rows = () => [...document.querySelectorAll("tr[data-row]")];
		const start = performance.now(), times = [];
		control.click();
		for (const holds of [() => `+strings.Join(conditions, ", () => ")+`]) {
			while (!holds()) await new Promise(requestAnimationFrame);
			times.push(performance.now() - start);
		}
		return times;
	}`, selector, text).Arr() {
		times = append(times, milliseconds(ms.Num()))
	}
	return times
}

func BenchmarkReleaseList(b *testing.B) {
	u := newUser(b, harness.Options{})
	namespace := u.inPlainNamespace()
	u.run("helm3", namespace, "install", "model", largeChart(b))
	secrets := typedcorev1.NewForConfigOrDie(u.cluster.Admin()).Secrets(u.account.Namespace)
	model := must(secrets.Get(b.Context(), release.SecretName("model", 1), metav1.GetOptions{}))(b).Data[release.DataKey]
	record := must(release.Decode(base64.StdEncoding.EncodeToString(model)))(b)
	u.run("helm3", namespace, "uninstall", "model")
	for i := range 200 {
		record.Name, record.Version, record.Info.Status = fmt.Sprintf("app-%02d", i/4), i%4+1, release.Superseded
		if record.Version == 4 {
			record.Info.Status = release.Deployed
		}
		must(secrets.Create(b.Context(), &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: release.SecretName(record.Name, record.Version), Labels: record.SecretLabels()},
			Type:       release.SecretType, Data: map[string][]byte{release.DataKey: must(release.Encode(record))(b)},
		}, metav1.CreateOptions{}))(b)
	}

	measure.Settle(b)
	cli := measure.Repeat(3, func() time.Duration { return measure.Timed(func() { u.run("helm3", namespace, "list") }) })
	u.signIn("resources").Find("link", "Apps")
	var names, all []time.Duration
	for range 3 {
		// The page would keep the list for a while after leaving it, so each round has a new one.
		u.visit("resources")
		u.Find("link", "Apps")
		measure.Settle(b)
		times := u.timeClick("nav a", "Apps",
			`rows().length > 15 && rows().every(r => /^app-.*deployed/.test(r.textContent))`,
			`rows().every(r => /odd1\.0\.0.*No workloads/.test(r.textContent))`)
		names, all = append(names, times[0]), append(all, times[1])
	}
	what := fmt.Sprintf("50 releases of 4 revisions, %d kB records: ", len(model)/1000)
	const baseline = "helm list, a new process against a page that is running"
	measure.Ratio(b, what+"names and status", measure.Median(names), baseline, cli, 0.1)
	measure.Ratio(b, what+"all columns in view", measure.Median(all), baseline, cli, 0.25)
}

// dialogSteps begins a script that goes through the install dialog as fast as that allows.
const dialogSteps = `
	const until = async (find) => {
		while (!find()) await new Promise(requestAnimationFrame);
		return find();
	};
	const says = (text) => until(() => document.querySelector("dialog").textContent.includes(text));
	const ready = (label) => [...document.querySelectorAll("dialog button")].find(b => b.textContent === label && b.ariaDisabled !== "true");
	const press = async (label) => (await until(() => ready(label))).click();
	const chooser = (packed) => {
		const chosen = new DataTransfer(), input = document.querySelector("input[type=file]");
		chosen.items.add(new File([Uint8Array.from(atob(packed), c => c.charCodeAt(0))], "chart.tgz"));
		return () => {
			input.files = chosen.files;
			input.dispatchEvent(new Event("change"));
			return says("Chosen: ");
		};
	};`

// timeInstall returns the milliseconds from choosing the file to the end of the install.
const timeInstall = `async (packed, values) => {` + dialogSteps + `
	const choose = chooser(packed), clipboardData = new DataTransfer();
	clipboardData.setData("text/plain", values);

	const start = performance.now();
	await choose();
	await press("Next");
	const editor = await until(() => document.querySelector("dialog .cm-content[aria-label=Values]"));
	editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
	await press("Next");
	await says("It will run here");
	await press("Install");
	await says(" is installed");
	return performance.now() - start;
}`

func milliseconds(n float64) time.Duration { return time.Duration(n * float64(time.Millisecond)) }

func BenchmarkInstall(b *testing.B) {
	what, archive, values := "Bitnami's postgresql", bitnami(b, "postgresql"), bitnamiValues["postgresql"]
	if archive == "" {
		what, archive, values = "a chart of postgresql's size", largeChart(b), "value0: changed\n"
	}
	u := newUser(b, harness.Options{})
	namespace, valuesFile := u.inPlainNamespace(), writeFile(b, "values.yaml", []byte(values))
	u.signIn("apps")
	packed := base64.StdEncoding.EncodeToString(must(os.ReadFile(archive))(b))
	var cli, browser []time.Duration
	for i := range 5 {
		cli = append(cli, measure.Timed(func() { u.run("helm3", namespace, "install", fmt.Sprint("cli-", i), archive, "-f", valuesFile) }))
		u.Click("link", "Install an app")
		u.Find("button", "probe")
		browser = append(browser, milliseconds(u.Eval(timeInstall, packed, values).Num()))
		u.press("Done")
	}
	for _, name := range strings.Fields(u.run("helm3", namespace, "list", "--short")) {
		got, want := u.run("helm3", namespace, "get", "values", name), u.run("helm3", namespace, "get", "values", "cli-0")
		u.want("the values of "+name, got, want)
	}
	name := "install " + what + ", from choosing the file through the pre-flight, worker loaded"
	measure.Ratio(b, name, measure.Median(browser), "helm install, a new process with no pre-flight", measure.Median(cli), 1.5)
}

// BenchmarkLargeIndex reports the longest time for which the page takes no input.
func BenchmarkLargeIndex(b *testing.B) {
	measure.ShareCoresEqually(b)
	u := withRepositories(b, "large").signIn("apps")
	u.See("No apps yet")
	u.Eval(`() => {
		window.longest = 0;
		let last = performance.now();
		setInterval(() => { longest = Math.max(longest, performance.now() - last); last = performance.now(); }, 4);
	}`)
	loaded := u.timeClick("a", "Install an app", `document.querySelector(".apps-chart")`)[0]
	name := fmt.Sprintf("a %d MB index: ", len(largeIndex())/1e6)
	measure.Time(b, name+"catalogue shown", loaded, 3*time.Second)
	measure.Value(b, name+"longest pause", u.Eval(`() => longest`).Num(), 200, "ms")
}

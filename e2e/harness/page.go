package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
	"github.com/ysmood/gson"

	"berth/sandbox/sandboxtest"
)

// Page is one tab. Its methods fail the test when they cannot do their step.
type Page struct {
	// Rod is the tab itself, for what the methods do not cover.
	Rod  *rod.Page
	Site Site

	t       testing.TB
	profile *rod.Browser
	mu      sync.Mutex
	console []string
	faults  []string
	excused []string
	// complaints are the browser's own errors, which most tests provoke on purpose.
	complaints []string
}

// Open returns a blank tab in a browser profile that knows neither the person nor the site. The test fails if the page
// throws, panics or breaks its Content-Security-Policy.
func Open(t testing.TB, site Site) *Page {
	t.Helper()
	if sandboxtest.Timed(t) {
		return OpenAlone(t, site)
	}
	return newTab(t, borrowProfile(t, browserFor(t, site), site), site)
}

// OpenAlone is Open in a process that no other tab has used, for a test that counts what the tab holds.
func OpenAlone(t testing.TB, site Site) *Page {
	t.Helper()
	profile, err := browserFor(t, site).Incognito()
	check(t, err)
	t.Cleanup(func() { _ = profile.Close() })
	return newTab(t, profile, site)
}

// OpenOnDisk is Open in the browser's one lasting profile. A fresh one keeps a site's storage in memory, and allows it little.
func OpenOnDisk(t testing.TB, site Site) *Page {
	t.Helper()
	var p *Page
	t.Cleanup(func() { // After the tab's own report.
		if p != nil {
			_ = proto.StorageClearCookies{}.Call(p.profile)
			_, _ = proto.TargetCloseTarget{TargetID: p.Rod.TargetID}.Call(p.profile)
		}
	})
	p = newTab(t, browserFor(t, site), site)
	return p
}

func browserFor(t testing.TB, site Site) *rod.Browser {
	t.Helper()
	sandboxtest.Slow(t)
	var flags []string
	if site.pin != "" {
		flags = append(flags, "--ignore-certificate-errors-spki-list="+site.pin)
	}
	if !sandboxtest.Timed(t) {
		// The tests are over before optimising any but their hottest code has paid off, and no core is free to collect garbage on.
		// V8 ignores all flags after one that it does not know, so the one that only older versions have comes last.
		flags = append(flags, "--js-flags=--wasm-tiering-budget=200000000 --no-turbofan --single-threaded-gc --wasm-lazy-validation")
		// One process for each profile: see profiles.go.
		flags = append(flags, "--renderer-process-limit=1", "--disable-site-isolation-trials")
		// Fewer processes pass fewer messages.
		flags = append(flags, "--enable-features=NetworkServiceInProcess2", "--in-process-gpu")
	}
	get := launch
	if dir := sandboxtest.RunDir(); dir != "" && site.pin == "" {
		get = func(flags []string) (*rod.Browser, error) { return takeOver(dir, flags) }
	}
	browser, err := oneBrowser(flags, get)
	check(t, err)
	return browser
}

// SignedIn serves the console, and enters it at a path such as "/ns/u-ada/pods".
func SignedIn(t testing.TB, c *sandboxtest.Cluster, account *sandboxtest.Account, path string) *Page {
	t.Helper()
	p := Open(t, Serve(t, c, Options{}))
	p.Enter(account, path)
	return p
}

// NewTab opens a blank tab in the same profile.
func (p *Page) NewTab() *Page { p.t.Helper(); return newTab(p.t, p.profile, p.Site) }

func newTab(t testing.TB, profile *rod.Browser, site Site) *Page {
	t.Helper()
	tab, err := profile.Page(proto.TargetCreateTarget{})
	check(t, err)
	p := &Page{Rod: tab, Site: site, t: t, profile: profile}
	p.Resize(1440, 900)
	p.Theme("dark")
	check(t, proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(tab))
	ctx, stop := context.WithCancel(context.Background())
	go tab.Context(ctx).EachEvent(p.onConsole, p.onException, p.onLog)()
	t.Cleanup(func() {
		p.report()
		stop()
	})
	return p
}

func (p *Page) note(line string, fault bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.console, line) {
		p.console = append(p.console, line)
	}
	if fault {
		p.faults = append(p.faults, line)
	}
}

func (p *Page) onConsole(e *proto.RuntimeConsoleAPICalled) {
	var words []string
	for _, arg := range e.Args {
		words = append(words, arg.Description+strings.TrimSuffix(arg.Value.String(), "<nil>"))
	}
	line := strings.Join(words, " ")
	p.note(line, e.Type == proto.RuntimeConsoleAPICalledTypeError || strings.HasPrefix(line, "panic:") || strings.HasPrefix(line, "fatal error:"))
}

func (p *Page) onException(e *proto.RuntimeExceptionThrown) {
	line := e.ExceptionDetails.Text
	if thrown := e.ExceptionDetails.Exception; thrown != nil {
		line += " " + thrown.Description
	}
	p.note(line, true)
}

func (p *Page) onLog(e *proto.LogEntryAdded) {
	p.note(e.Entry.Text+" "+e.Entry.URL, strings.Contains(e.Entry.Text, "Content Security Policy"))
	if e.Entry.Level == proto.LogLogEntryLevelError {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.complaints = append(p.complaints, e.Entry.Text+" "+e.Entry.URL)
	}
}

// ConsoleErrors returns what the browser's console shows in red, failed requests included.
func (p *Page) ConsoleErrors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Concat(p.faults, p.complaints)
}

// Excuse lets a fault that contains text pass, for a test that causes it on purpose.
func (p *Page) Excuse(text string) { p.excused = append(p.excused, text) }

func (p *Page) report() {
	p.mu.Lock()
	faults, console := p.faults, p.console
	p.mu.Unlock()
faults:
	for _, fault := range faults {
		for _, text := range p.excused {
			if strings.Contains(fault, text) {
				continue faults
			}
		}
		p.t.Errorf("in the browser: %s", fault)
	}
	if p.t.Failed() {
		file, _ := p.capture("failed-" + p.t.Name())
		p.t.Logf("screenshot: %s\nbrowser console:\n%s", file, strings.Join(console[max(0, len(console)-40):], "\n"))
	}
}

// Goto loads a path of the site.
func (p *Page) Goto(path string) {
	p.t.Helper()
	check(p.t, p.Rod.Timeout(patience).Navigate(p.Site.URL+path))
}

// Show goes to a path of the site as a link in the console would, with no new document.
func (p *Page) Show(path string) {
	p.t.Helper()
	p.Eval(`url => {
		window.oldPage = new URL(url).pathname === location.pathname ? null : document.querySelector("#content > *");
		history.pushState(null, "", url);
		dispatchEvent(new PopStateEvent("popstate"));
	}`, p.Site.URL+path)
	p.WaitFor(`() => !oldPage?.isConnected && delete window.oldPage`)
}

// Reload loads the page again.
func (p *Page) Reload() { p.t.Helper(); check(p.t, p.Rod.Timeout(patience).Reload()) }

// Eval calls a JavaScript function in the page, and awaits its result.
func (p *Page) Eval(function string, args ...any) gson.JSON {
	p.t.Helper()
	result, err := p.Rod.Timeout(patience).Eval(function, args...)
	check(p.t, err)
	return result.Value
}

// Try is Eval for a page that may be on its way to another.
func (p *Page) Try(function string, args ...any) (gson.JSON, error) {
	result, err := p.tab().Eval(function, args...)
	if err != nil {
		return gson.JSON{}, err
	}
	return result.Value, nil
}

// URL returns the tab's address.
func (p *Page) URL() string { p.t.Helper(); return p.Eval(`() => location.href`).Str() }

// Resize sets the window's size.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	check(p.t, p.Rod.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
}

// Theme sets the system's colour scheme to "dark" or "light".
func (p *Page) Theme(scheme string) {
	p.t.Helper()
	features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if !sandboxtest.Timed(p.t) { // With no GPU, a turning spinner takes a good part of a core.
		features = append(features, &proto.EmulationMediaFeature{Name: "prefers-reduced-motion", Value: "reduce"})
	}
	check(p.t, proto.EmulationSetEmulatedMedia{Features: features}.Call(p.Rod))
}

// Screenshot saves the window as dist/screenshots/NAME.png, unless only those of failures are wanted.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	if onlyFailureScreenshots() {
		return
	}
	_, err := p.capture(name)
	check(p.t, err)
}

func onlyFailureScreenshots() bool { return os.Getenv("BERTH_SCREENSHOTS") == "failures" }

func (p *Page) capture(name string) (string, error) {
	image, err := p.Rod.Timeout(30*time.Second).Screenshot(false, &proto.PageCaptureScreenshot{OptimizeForSpeed: true})
	if err != nil {
		return "", fmt.Errorf("taking a screenshot: %w", err)
	}
	return saveScreenshot(name, image)
}

func saveScreenshot(name string, image []byte) (string, error) {
	return save(filepath.Join("screenshots", fileName(name)+".png"), image)
}

var unsafeInFileName = regexp.MustCompile(`[^\w-]+`)

func fileName(name string) string { return unsafeInFileName.ReplaceAllString(name, "_") }

// save writes a file below dist, and returns its path.
func save(name string, content []byte) (string, error) {
	file := filepath.Join(Root(), "dist", name)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, content, 0o644)
}

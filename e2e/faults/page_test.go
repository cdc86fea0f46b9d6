package faults

import (
	"errors"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"berth/e2e/harness"
	"berth/internal/config"
	"berth/sandbox/sandboxtest"
)

func TestACrashShowsAMessageAndAWayBack(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	v := newVisit(t, c, c.Tenant(t), harness.Options{})
	v.Excuse("on purpose")
	v.Excuse("Go program has already exited")
	// The harness gives up on a page that has crashed, so this test waits for one by itself.
	await := func(function string) {
		t.Helper()
		sandboxtest.Eventually(t, func() error {
			answer, err := v.Try(function)
			if err == nil && !answer.Bool() {
				err = errors.New("still false: " + function)
			}
			return err
		})
	}
	crash := func(sabotage string) {
		t.Helper()
		v.Eval(sabotage)
		v.Press(input.ControlLeft, input.KeyK)
		await(`() => document.body.innerText.trim().startsWith("The console has stopped") && document.activeElement.textContent === "Reload"`)
	}
	leave := func(keys ...input.Key) {
		t.Helper()
		for _, key := range keys {
			v.Press(key)
		}
		await(`() => !document.documentElement.dataset.failed`)
	}
	v.signInAt("resources/new?kind=configmaps")
	v.See("kind: ConfigMap")
	v.Fill("Manifest", configMap("typed"))

	t.Log("a panic, with a dialog on its way")
	crash(`() => { HTMLDialogElement.prototype.showModal = () => { throw new Error("on purpose") } }`)
	v.Screenshot("crash")
	v.CheckAccessibility()
	leave(input.Enter)
	v.See("k: precious")

	t.Log("an exception that Go never sees")
	crash(`() => { Object.defineProperty(document, "activeElement", { configurable: true, get() {
		if (!new Error().stack.includes("wasm-function")) return Reflect.get(Document.prototype, "activeElement", document);
		delete document.activeElement;
		throw new Error("on purpose");
	} }) }`)
	leave(input.Tab, input.Enter)
	v.See("Install an app")
}

func TestAVastFormDoesNotFreezeThePage(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	v := newVisit(t, c, c.Tenant(t), harness.Options{Charts: catalogue(t)})
	v.signInAt("apps/new?chart=vast")
	v.See("Chosen: vast")
	v.Click("button", "Next")
	v.Click("tab", "Form")
	v.See("more fields than can be shown")
	v.Eval(`() => {
		const list = document.querySelector(".schema-form select");
		list.value = "o4199";
		list.dispatchEvent(new Event("input"));
	}`)
	v.Click("tab", "YAML")
	v.See("choice: o4199")
}

// blockStorage does what a browser does to a site whose data it blocks.
const blockStorage = `for (const name of ["localStorage", "sessionStorage"]) {
	Object.defineProperty(window, name, { configurable: true, get() { throw new DOMException("Access is denied", "SecurityError") } });
}`

func TestWithStorageBlockedThePageWorksAndSaysWhatItCannotKeep(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	v := newVisit(t, c, c.Tenant(t), harness.Options{Config: func(c *config.Config) { c.Auth = config.Auth{} }})
	v.Rod.MustEvalOnNewDocument(blockStorage)
	v.Goto(v.path("resources/new"))
	v.Fill("Bearer token", v.tenant.Token())
	v.Click("button", "Sign in")
	v.Click("button", "Use the light theme")
	v.Click("button", "Use the dark theme")
	v.Theme("light")
	v.Find("button", "Use the dark theme")
	v.Fill("Manifest", configMap("unkept"))
	v.See("a reload would lose this text")
	v.Click("button", "Review")
	v.Click("button", "Create")
	v.See("Saved ConfigMap unkept.")

	t.Log("single sign-on cannot work, and says why")
	v.Site = harness.Serve(t, c, harness.Options{})
	v.Goto("/")
	v.Click("button", "Sign in")
	v.See("allow site data")
}

func TestThePaletteKeyFollowsTheKeyboardLayout(t *testing.T) {
	t.Parallel()
	c := sandboxtest.Shared(t)
	v := newVisit(t, c, c.Tenant(t), harness.Options{})
	v.signInAt("pods")
	v.See("No pods")
	v.Eval(`() => addEventListener("keydown", e => { window.taken = e.defaultPrevented })`)
	for _, layout := range []struct {
		name, key, code string
		opens           bool
	}{
		{"Dvorak's K", "k", "KeyV", true},
		{"Dvorak's T, where others have K", "t", "KeyK", false},
		{"Caps Lock", "K", "KeyK", true},
		{"Russian", "л", "KeyK", true},
	} {
		const control = 2
		check(t, proto.InputDispatchKeyEvent{Type: "rawKeyDown", Modifiers: control, Key: layout.key, Code: layout.code}.Call(v.Rod))
		if taken := v.Eval(`() => taken`).Bool(); taken != layout.opens {
			t.Fatalf("%s: the page took the key: %t", layout.name, taken)
		}
		if layout.opens {
			v.Click("button", "Close")
			v.Gone("dialog", "Go to")
		}
	}
}

package harness

import (
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/go-rod/rod/lib/input"
	"github.com/tidwall/gjson"
	"github.com/ysmood/gson"

	"berth/build/toolchain"
	"berth/sandbox/sandboxtest"
)

//go:embed firefox.prefs
var firefoxPreferences string

// Firefox is the one tab of a headless Firefox, driven over WebDriver BiDi. Its methods are
// those of [Page] that the keyboard needs.
type Firefox struct {
	t      testing.TB
	site   Site
	socket *websocket.Conn
	tab    string
	lastID int64
}

type object = map[string]any

// OpenFirefox starts a browser that ends with the test. The test fails if the page logs an error.
func OpenFirefox(t testing.TB, site Site) *Firefox {
	t.Helper()
	address := launchFirefox(t)
	socket, _, err := websocket.Dial(t.Context(), address+"/session", nil) //nolint:bodyclose // The library closes it.
	check(t, err)
	socket.SetReadLimit(32 << 20) // A screenshot is one message.
	f := &Firefox{t: t, site: site, socket: socket}
	t.Cleanup(func() {
		// The call also takes in the errors that were logged since the last one.
		if _, err := f.Try(`() => true`); err == nil && t.Failed() {
			f.Screenshot("failed-" + t.Name())
		}
		_ = socket.CloseNow()
	})
	f.must("session.new", object{"capabilities": object{}})
	f.must("session.subscribe", object{"events": []string{"log.entryAdded"}})
	f.tab = f.must("browsingContext.create", object{"type": "tab"}).Get("context").Str
	f.must("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": 1440, "height": 900}})
	return f
}

// launchFirefox returns the address of a new browser's remote control.
func launchFirefox(t testing.TB) (address string) {
	t.Helper()
	program, err := toolchain.Program(t.Context(), "firefox")
	check(t, err)
	// Whatever Firefox wants from its maker goes to this proxy, and no further.
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(deadEnd.Close)
	proxy, err := url.Parse(deadEnd.URL)
	check(t, err)
	profile := t.TempDir()
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, proxy.Port()), 0o600))

	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It may have crashed already.
		_ = cmd.Wait()
	})
	sandboxtest.Eventually(t, func() error {
		data, _ := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		if !gjson.ValidBytes(data) {
			return errors.New("there is no remote control of Firefox yet")
		}
		address = fmt.Sprintf("ws://%s:%d", gjson.GetBytes(data, "ws_host").Str, gjson.GetBytes(data, "ws_port").Int())
		return nil
	})
	return address
}

// call sends one command, and reads events until its answer comes.
func (f *Firefox) call(method string, params object) (gjson.Result, error) {
	limit := patience
	if f.tab == "" { // Firefox is still starting, which takes far more work than any step.
		limit *= 4
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	f.lastID++
	err := wsjson.Write(ctx, f.socket, object{"id": f.lastID, "method": method, "params": params})
	for err == nil {
		var data []byte
		_, data, err = f.socket.Read(ctx)
		switch message := gjson.ParseBytes(data); {
		case message.Get("params.level").Str == "error":
			f.t.Errorf("in Firefox, before or during %s: %s", method, message.Get("params").Raw)
		case message.Get("id").Int() != f.lastID:
		case message.Get("type").Str == "error":
			err = errors.New(message.Get("message").Str)
		default:
			return message.Get("result"), nil
		}
	}
	return gjson.Result{}, fmt.Errorf("%s: %w", method, err)
}

func (f *Firefox) must(method string, params object) gjson.Result {
	f.t.Helper()
	result, err := f.call(method, params)
	check(f.t, err)
	return result
}

// Goto loads a path of the site.
func (f *Firefox) Goto(path string) {
	f.t.Helper()
	f.must("browsingContext.navigate", object{"context": f.tab, "url": f.site.URL + path, "wait": "interactive"})
}

// Try calls a JavaScript function in the page, and awaits its result.
func (f *Firefox) Try(function string, args ...any) (gson.JSON, error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return gson.JSON{}, err
	}
	result, err := f.call("script.evaluate", object{
		"expression":   fmt.Sprintf("(async () => JSON.stringify(await (%s)(...%s) ?? null))()", function, encoded),
		"target":       object{"context": f.tab},
		"awaitPromise": true,
	})
	if thrown := result.Get("exceptionDetails.text"); thrown.Exists() {
		err = errors.New(thrown.Str)
	}
	return gson.NewFrom(result.Get("result.value").Str), err
}

// webDriverKeys are the protocol's characters for the keys that type none.
var webDriverKeys = map[input.Key]string{
	input.Tab: "\ue004", input.Enter: "\ue006", input.ShiftLeft: "\ue008", input.ControlLeft: "\ue009",
	input.Escape: "\ue00c", input.ArrowRight: "\ue014",
}

// Press presses keys together.
func (f *Firefox) Press(keys ...input.Key) {
	f.t.Helper()
	var down, up []object
	for _, key := range keys {
		value, named := webDriverKeys[key]
		if !named {
			value = key.Info().Key
		}
		down, up = append(down, object{"type": "keyDown", "value": value}), append([]object{{"type": "keyUp", "value": value}}, up...)
	}
	f.perform(append(down, up...))
}

// Type enters text where the focus is, key by key.
func (f *Firefox) Type(text string) {
	f.t.Helper()
	var actions []object
	for _, r := range text {
		actions = append(actions, object{"type": "keyDown", "value": string(r)}, object{"type": "keyUp", "value": string(r)})
	}
	f.perform(actions)
}

func (f *Firefox) perform(actions []object) {
	f.t.Helper()
	f.must("input.performActions", object{"context": f.tab, "actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}})
}

// Screenshot saves the window as dist/screenshots/NAME.png, unless only those of failures are wanted.
func (f *Firefox) Screenshot(name string) {
	f.t.Helper()
	if onlyFailureScreenshots() && !f.t.Failed() {
		return
	}
	image, err := base64.StdEncoding.DecodeString(f.must("browsingContext.captureScreenshot", object{"context": f.tab}).Get("data").Str)
	check(f.t, err)
	_, err = saveScreenshot(name, image)
	check(f.t, err)
}

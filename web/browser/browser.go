// Package browser wraps the few browser functions that pages share. It is built
// on go-app's Value, so it compiles natively too, where it does nothing.
package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// loader is the object that web/js/boot.ts leaves for the page.
func loader() app.Value { return app.Window().Get("berth") }

// Base returns the site's absolute URL, with a final slash.
func Base() string { return loader().Get("base").String() }

// Asset returns the URL of a bundled file by its plain name, such as "worker.js".
func Asset(name string) string { return loader().Call("asset", name).String() }

// Module loads web/js/lazy/NAME.ts with its styles, once, and returns its exports.
// It blocks, so call it from a goroutine.
func Module(ctx context.Context, name string) (app.Value, error) {
	module, err := Await(ctx, loader().Call("module", name))
	if err != nil {
		return nil, fmt.Errorf("loading the %s: %w", name, err)
	}
	return module, nil
}

// Await blocks until a promise settles or ctx ends. Call it from a goroutine.
func Await(ctx context.Context, promise app.Value) (app.Value, error) {
	settled := make(chan app.Value, 1)
	app.Window().Get("Promise").Call("allSettled", []any{promise}).Then(func(all app.Value) { settled <- all.Index(0) })
	select {
	case outcome := <-settled:
		if outcome.Get("status").String() == "fulfilled" {
			return outcome.Get("value"), nil
		}
		reason := outcome.Get("reason")
		if reason.Type() == app.TypeObject {
			reason = reason.Get("message")
		}
		return nil, errors.New(app.Window().Call("String", reason).String())
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Document returns the page's document.
func Document() app.Value { return app.Window().Get("document") }

// Listen adds an event listener. The handler runs inside the event, so it may
// cancel it and must not block.
func Listen(target app.Value, event string, handle func(app.Event)) (stop func()) {
	listener := app.FuncOf(func(_ app.Value, args []app.Value) any {
		handle(app.Event{Value: args[0]})
		return nil
	})
	target.Call("addEventListener", event, listener)
	return func() {
		target.Call("removeEventListener", event, listener)
		listener.Release()
	}
}

// Download offers data to the person as a file.
func Download(filename string, data []byte) {
	blob := Blob{pending: data}
	blob.Save(filename)
}

// ReadFile returns the content of a File, and refuses one over limit bytes unread. It blocks.
func ReadFile(ctx context.Context, file app.Value, limit int) ([]byte, error) {
	name := file.Get("name").String()
	if size := file.Get("size").Float(); size > float64(limit) {
		return nil, fmt.Errorf("%s has %.1f MiB, and the limit is %.4g MiB", name, size/(1<<20), float64(limit)/(1<<20))
	}
	buffer, err := Await(ctx, file.Call("arrayBuffer"))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	bytes := app.Window().Get("Uint8Array").New(buffer)
	data := make([]byte, bytes.Length())
	app.CopyBytesToGo(data, bytes)
	return data, nil
}

// Copy puts text on the clipboard. It blocks.
func Copy(ctx context.Context, text string) error {
	clipboard := app.Window().Get("navigator").Get("clipboard")
	if !clipboard.Truthy() {
		return errors.New("the browser offers the clipboard only to https pages: select the text and copy it by hand")
	}
	_, err := Await(ctx, clipboard.Call("writeText", text))
	return err
}

// WarnOnLeave makes the browser ask before the tab is closed or reloaded, until stop is called.
func WarnOnLeave() (stop func()) {
	return Listen(app.Window(), "beforeunload", func(e app.Event) { e.PreventDefault() })
}

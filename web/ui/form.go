package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/wasm/editing/form"
	"berth/web/browser"
)

// Action is a request that a person has asked for.
type Action = form.Action

// Form is the one way to send what a person has asked for: it is busy, has failed, or is done.
// Keep one in an unexported field, and Attach it in OnMount. Its dialog stays closable while it is busy:
// a component that outlasts the dialog calls Leave when that closes.
type Form struct {
	form.Form
	ctx app.Context
}

// Attach makes the form render its component, and leaves it when the scope closes.
func (f *Form) Attach(ctx app.Context, s *Scope) {
	f.ctx = ctx
	s.Defer(f.Leave)
}

// Submit starts an action, unless one is under way.
func (f *Form) Submit(a Action) {
	f.Form.Submit(form.Host{Announce: announce, Dispatch: func(finish func()) {
		// The overlays outlast every dialog, whose own context would drop the function.
		overlays.change(func() {
			finish()
			f.render()
		})
	}}, a)
	f.render()
}

func (f *Form) attached() bool { return f.ctx.Context != nil }

func (f *Form) render() {
	if f.attached() {
		f.ctx.Update()
	}
}

// Fail shows a failure that the page found by itself, and gives the focus to the first field that is marked.
func (f *Form) Fail(title i18n.Message, err error) {
	f.Form.Fail(title, err)
	if err != nil && f.attached() {
		f.ctx.Defer(focusMarkedField)
	}
}

func focusMarkedField(app.Context) {
	// What lies behind a dialog cannot take the focus.
	const marked = "dialog:modal [aria-invalid=true], body:not(:has(dialog:modal)) [aria-invalid=true]" //i18n:ignore CSS.
	if field := browser.Document().Call("querySelector", marked); field.Truthy() {
		field.Call("focus")
	}
}

// Banner shows the last failure, and otherwise keeps its place.
func (f *Form) Banner(remedies ...Button) app.UI {
	failure := f.Failure()
	if failure.Lost {
		advice := i18n.T("Look at what is there now before you try again. The cause: {cause}", "cause", failure.Err)
		return Banner{Tone: Bad, Title: failure.Title.String(), Text: advice, Actions: remedies}.UI()
	}
	return Error(failure.Title.String(), failure.Err, remedies...)
}

// Button is the form's main button.
func (f *Form) Button(label string, submit func(app.Context)) Button {
	return Button{Label: label, Kind: Primary, Busy: f.Busy(), OnClick: submit}
}

// CancelButton leaves the dialog. It does not promise to cancel what has been sent already.
func (f *Form) CancelButton(leave func(app.Context)) Button {
	if f.Busy() {
		return Button{Label: i18n.T("Continue in the background"), Kind: Quiet, OnClick: leave}
	}
	return Button{Label: i18n.T("Cancel"), OnClick: leave}
}

// Run does an action that has no dialog, and reports its end in a toast.
func Run(a Action) {
	var f Form
	f.Submit(a)
	f.Leave()
}

func announce(o form.Outcome) {
	switch {
	case o.Err != nil:
		Toast(Bad, i18n.T("{attempt}: {cause}", "attempt", o.Title, "cause", o.Err))
	case o.Doubtful:
		Toast(Warn, o.Title.String())
	default:
		Toast(Good, o.Title.String())
	}
}

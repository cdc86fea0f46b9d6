// Package oversight holds what the pages of teachers and of operators share.
package oversight

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/wasm/account/session"
	"berth/web/ui"
)

// Prompt is a dialog with a few fields and one button. Its functions share what is typed.
type Prompt struct {
	Title, Text string
	// Button is the main button's label, and Danger makes it red.
	Button string
	Danger bool
	// Fields is called at each render. It may be nil.
	Fields func(submit func(app.Context)) []app.UI
	// Action returns the work, or what is wrong with the fields. Without it the dialog is only for reading.
	Action func() (ui.Action, error)
}

// Prompts shows one Prompt at a time for a page. Keep it in an unexported field, and Attach it in OnMount.
type Prompts struct {
	current *Prompt
	form    ui.Form
	update  func()
}

// Attach connects it to the page.
func (p *Prompts) Attach(ctx app.Context, scope *ui.Scope) {
	p.update = ctx.Update
	p.form.Attach(ctx, scope)
}

// Button is one that opens a prompt, which is made at the click.
func (p *Prompts) Button(label string, prompt func() Prompt) ui.Button {
	return ui.Button{Label: label, OnClick: func(app.Context) {
		p.current = new(prompt())
		p.update() // A menu's click renders only the menu.
	}}
}

// Failure is why the open prompt's last action failed, or nil.
func (p *Prompts) Failure() error { return p.form.Failure().Err }

// Fault is what that failure says about a field, or "".
func (p *Prompts) Fault(field string) string { return session.FaultOf(field, p.Failure()) }

func (p *Prompts) close() {
	p.form.Leave()
	p.current = nil
}

func (p *Prompts) submit(app.Context) {
	action, err := p.current.Action()
	if err != nil {
		p.form.Fail(i18n.M("Nothing was changed"), err)
		return
	}
	then := action.Then
	action.Failure, action.Then = i18n.M("That did not work"), func() {
		p.close()
		if then != nil {
			then()
		}
	}
	p.form.Submit(action)
}

// UI renders the open prompt, and otherwise keeps its place.
func (p *Prompts) UI() app.UI {
	prompt, leave := p.current, func(app.Context) { p.close() }
	if prompt == nil {
		return ui.None()
	}
	dialog := &ui.Dialog{Title: prompt.Title, OnClose: leave}
	dialog.Body = []app.UI{ui.When(prompt.Text != "", func() app.UI { return app.P().Text(prompt.Text) })}
	if prompt.Fields != nil {
		dialog.Body = append(dialog.Body, prompt.Fields(p.submit)...)
	}
	dialog.Body = append(dialog.Body, p.form.Banner())
	if prompt.Action != nil {
		button := p.form.Button(prompt.Button, p.submit)
		if prompt.Danger {
			button.Kind = ui.Danger
		}
		dialog.Actions = []app.UI{p.form.CancelButton(leave).UI(), button.UI()}
	}
	return dialog
}

// ReasonField asks why, for the record.
func (p *Prompts) ReasonField(reason *string, submit func(app.Context)) app.UI {
	return ui.Bind(&ui.Field{
		Label: i18n.T("Reason"), Help: i18n.T("It is recorded with your name and the time."), Error: p.Fault(session.ReasonField), OnEnter: submit,
	}, reason)
}

package apps

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/release"
	"berth/internal/workerapi"
	"berth/web/editor"
	"berth/web/ui"
)

const (
	labelWait  = "Wait until it is ready"
	labelForce = "Force the conflicting fields"
	// typingPause keeps a name that is being typed from starting a render at each key.
	typingPause = 400 * time.Millisecond
	// usualOptions counts the first options, which are not folded away.
	usualOptions = 2
)

// option is a switch of the request. One with a code is also offered as the way out of that failure.
type option struct {
	label string
	value *bool
	code  workerapi.Code
}

func (d *deployDialog) options() []option {
	r := &d.request
	options := []option{
		{labelWait, &r.Wait, ""},
		{"Undo it if it fails", &r.RollbackOnFailure, ""},
		{"Wait for Jobs too", &r.WaitForJobs, ""},
		{"Skip hooks", &r.NoHooks, ""},
		{"Skip schema validation", &r.SkipSchemaValidation, workerapi.CodeRemoteSchema},
		{"Take over existing objects", &r.TakeOwnership, workerapi.CodeOwnership},
	}
	if d.Upgrade != nil {
		return append(options, option{labelForce, &r.ForceConflicts, workerapi.CodeFieldConflict})
	}
	return append(options, option{"Skip the chart's CRDs", &r.SkipCRDs, workerapi.CodeCRDs}, option{"Reuse the name", &r.Replace, workerapi.CodeNameInHistory})
}

func (d *deployDialog) remedies(code workerapi.Code) []ui.Button {
	goTo := func(label string, s step) []ui.Button {
		return []ui.Button{{Label: label, OnClick: func(app.Context) { d.goTo(s) }}}
	}
	switch code {
	case "":
		return nil
	case workerapi.CodeBadValues, workerapi.CodeSchema, workerapi.CodeTemplate:
		return goTo("Edit the values", stepValues)
	case workerapi.CodeArchiveMissing, workerapi.CodeBadArchive:
		return goTo("Choose the chart", stepChart)
	}
	for _, o := range d.options() {
		if o.code == code && !*o.value {
			return []ui.Button{{Label: o.label, OnClick: func(app.Context) {
				*o.value = true
				d.goTo(stepReview)
			}}}
		}
	}
	return nil
}

// obstacle says why nothing can be sent yet. What the pre-flight finds is never one.
func (d *deployDialog) obstacle() string {
	if d.stale() {
		return "Someone else changed the release. Start from their revision first."
	}
	if err := release.ValidateName(d.request.Name); err != nil && !d.loading() {
		return err.Error()
	}
	return refusal(d.C)
}

func (d *deployDialog) fullRequest() workerapi.Deploy {
	r, a := d.request, d.archive()
	r.Chart, r.Labels = a.Ref(), release.OriginLabels(a.Source, a.Digest)
	r.Wait = r.Wait || r.WaitForJobs
	r.Replace = r.Replace || r.Name == d.failedName
	return r
}

// check starts the pre-flight if the last step is in view, and otherwise ends it.
func (d *deployDialog) check(delay time.Duration) {
	if d.step != stepReview || d.archive() == nil || release.ValidateName(d.request.Name) != nil {
		d.report.stop()
		return
	}
	d.report.ask(d.ctx, &d.scope, delay, call[workerapi.Report](d.C, workerapi.PathPreflight, d.fullRequest()), nil)
}

func (d *deployDialog) deploy(app.Context) {
	if d.task != nil || d.archive() == nil || d.obstacle() != "" {
		return
	}
	d.report.stop()
	request := d.fullRequest()
	op := operation{attempt: "Could not install " + request.Name, done: request.Name + " is installed", path: workerapi.PathDeploy, request: request}
	if request.Upgrade {
		op.attempt, op.done = "Could not upgrade "+request.Name, request.Name+" is upgraded"
	}
	editor.DropDraft(d.draft())
	d.task = start(d.ctx, &d.scope, d.C, op, func() {
		switch err := d.task.err; {
		case err == nil:
			return
		case err.Revision > 0 && request.Upgrade: // The failed revision is this dialog's own.
			d.request.IfRevision = err.Revision
		case err.Revision > 0:
			d.failedName = request.Name
		}
		editor.SaveDraft(d.draft(), request.Values)
	})
}

func (d *deployDialog) renderTask() app.UI {
	var now app.UI
	if d.task.result != nil || d.task.waited {
		now = &runningView{C: d.C, Name: d.request.Name}
	}
	return d.task.render(now, d.remedies(codeOf(d.task.err))...)
}

func (d *deployDialog) taskButtons() []app.UI {
	var more ui.Button
	switch {
	case d.task.err != nil:
		more = ui.Button{Label: "Back", OnClick: func(app.Context) { d.goTo(stepReview) }}
	case d.task.result != nil && d.Upgrade == nil:
		more = ui.Button{Label: "Manage " + d.task.result.Name, Href: releaseURL(d.C, d.task.result.Name)}
	}
	return append([]app.UI{ui.When(more.Label != "", more.UI)}, d.task.buttons(d.OnClose)...)
}

func (d *deployDialog) renderReviewStep() app.UI {
	name := &ui.Field{
		Label: "Release name", Value: d.request.Name, Disabled: d.Upgrade != nil, OnEnter: d.deploy,
		Help: "In the namespace " + d.C.Namespace,
		OnChange: func(_ app.Context, text string) {
			d.request.Name, d.named = strings.TrimSpace(text), true
			d.check(typingPause)
		},
	}
	if err := release.ValidateName(d.request.Name); err != nil && !d.loading() {
		name.Error = err.Error()
	}
	return app.Div().Class("apps-review").Body(
		ui.Stack(name, app.FieldSet().Class("apps-options").Body(app.Legend().Text("Options"), ui.Stack(d.renderOptions()...))),
		renderPreflight(&d.report, d.remedies),
	)
}

func (d *deployDialog) renderOptions() []app.UI {
	options := d.options()
	controls := ui.Each(options, func(o option) app.UI {
		return ui.Checkbox(o.label, *o.value, func(_ app.Context, on bool) {
			*o.value = on
			d.check(typingPause)
		})
	})
	controls = append(controls, &ui.Field{
		Label: "Longest wait", Value: strconv.Itoa(d.request.TimeoutSeconds), Help: "For readiness, and for each hook",
		Options:  []ui.Option{{Value: "60", Label: "1 minute"}, {Value: "0", Label: "5 minutes"}, {Value: "900", Label: "15 minutes"}, {Value: "3600", Label: "1 hour"}},
		OnChange: func(_ app.Context, seconds string) { d.request.TimeoutSeconds, _ = strconv.Atoi(seconds) },
	})
	// A remedy can turn on an option that is folded away.
	more := "More options"
	if on := slices.DeleteFunc(options[usualOptions:], func(o option) bool { return !*o.value }); len(on) > 0 {
		more += fmt.Sprintf(" (%d on)", len(on))
	}
	return append(controls[:usualOptions:usualOptions], app.Details().Body(app.Summary().Class("muted").Text(more), ui.Stack(controls[usualOptions:]...)))
}

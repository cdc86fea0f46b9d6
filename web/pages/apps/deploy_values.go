package apps

import (
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/web/editor"
	"berth/web/ui"
)

const (
	tabReadme   = "README"
	tabDefaults = "Defaults"
	tabShelved  = "Your earlier text"
)

// draft keys the unsaved values. An upgrade's belong to one revision, so that they never undo a later one.
func (d *deployDialog) draft() string {
	if d.Upgrade != nil {
		return fmt.Sprintf("upgrade/%s/%s/%d", d.C.User.Name, d.Upgrade.Secret.UID, d.request.IfRevision)
	}
	return "install/" + d.C.User.Name + "/" + d.C.Namespace + "/" + d.valuesFor
}

func (d *deployDialog) renderValuesStep() app.UI {
	a := d.archive()
	if a == nil {
		return app.Div().Class("apps-step").Body(ui.Spinner("Opening the chart…"))
	}
	schema := a.Schema
	if d.request.SkipSchemaValidation {
		schema = ""
	}
	tabs := []ui.Tab{{Label: tabReadme}, {Label: tabDefaults}}
	if d.shelved != "" {
		tabs = append(tabs, ui.Tab{Label: tabShelved})
	}
	return app.Div().Class("apps-step").Body(
		ui.Error("The values cannot be read", d.valuesErr),
		app.Div().Class("apps-values").Body(
			app.Div().Class("apps-pane").Body(
				app.P().Class("apps-pane-title").Body(app.Strong().Text("Your values"), app.Span().Class("muted small").Text("Only what differs from the defaults")),
				&editor.Editor{
					Label: "Values", Text: d.request.Values, Values: true, Schema: schema, Defaults: a.Values, Draft: d.draft(),
					OnChange: func(_ app.Context, text string) { d.request.Values, d.edited, d.valuesErr = text, true, nil },
				},
			),
			app.Div().Class("apps-pane").Body(
				ui.Tabs("About the chart", tabs, d.tab, func(_ app.Context, tab string) { d.tab = tab }),
				ui.Keyed(d.tab, d.renderReference()),
			),
		),
	)
}

func (d *deployDialog) renderReference() app.UI {
	a := d.archive()
	switch {
	case d.tab == tabShelved && d.shelved != "":
		return &editor.Editor{Label: tabShelved, Text: d.shelved, ReadOnly: true}
	case d.tab == tabDefaults:
		return &editor.Editor{Label: "The chart's defaults", Text: a.Values, ReadOnly: true}
	case a.Readme == "":
		return ui.Empty("book-open", "The chart has no README", "Its defaults may explain the values.")
	}
	return app.Div().Class("apps-readme").TabIndex(0).Body(ui.Markdown(a.Readme))
}

package ui

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// Option is one choice of a Field. Its Label defaults to its Value.
type Option struct{ Value, Label string }

// Field is a labelled control. It shows Value, so OnChange must store what it is given.
type Field struct {
	app.Compo
	Label string
	// Compact hides the label from sight, for a toolbar.
	Compact bool
	// Type is an input's type, "text" by default, or "textarea". With Options it is a list.
	Type        string
	Options     []Option
	Value       string
	Placeholder string
	// Help stands below the control, and gives way to Error.
	Help, Error string
	Disabled    bool
	// Focus takes the focus when the field appears.
	Focus    bool
	OnChange func(ctx app.Context, value string)
	OnEnter  func(ctx app.Context)

	id string
}

// Bind makes a field show a variable, and store what is typed in it.
func Bind(f *Field, text *string) *Field {
	f.Value, f.OnChange = *text, func(_ app.Context, typed string) { *text = typed }
	return f
}

// Search is the field that filters a list.
func Search(label, value string, change func(app.Context, string)) app.UI {
	return &Field{Label: label, Compact: true, Type: "search", Placeholder: label, Value: value, OnChange: change}
}

// OnInit implements app.Initializer.
func (f *Field) OnInit() { f.id = nextID() }

// OnMount implements app.Mounter.
func (f *Field) OnMount(ctx app.Context) {
	ctx.Defer(f.showValue) // After the options have mounted.
	f.showValue(ctx)
	if f.Focus {
		ctx.Defer(func(app.Context) { f.control().Call("focus") })
	}
}

// OnUpdate implements app.Updater.
func (f *Field) OnUpdate(ctx app.Context) { ctx.Defer(f.showValue) }

func (f *Field) control() app.Value { return f.JSValue().Call("querySelector", ".control") }

// showValue sets the property itself, because go-app cannot clear a value.
func (f *Field) showValue(app.Context) {
	control := f.control()
	if control.Get("composing").Truthy() { // See web/js/composition.ts.
		return
	}
	nothingChosen := f.Options != nil && control.Get("selectedIndex").Int() < 0 // Its value then reads as empty too.
	if nothingChosen || control.Get("value").String() != f.Value {
		control.Set("value", f.Value)
	}
}

func (f *Field) onInput(ctx app.Context, _ app.Event) {
	if f.OnChange != nil {
		f.OnChange(ctx, ctx.JSSrc().Get("value").String())
	}
}

func (f *Field) onKey(ctx app.Context, e app.Event) {
	if f.OnEnter == nil || f.Type == "textarea" || e.Get("key").String() != "Enter" {
		ctx.PreventUpdate()
		return
	}
	e.PreventDefault()
	f.OnEnter(ctx)
}

// Render implements app.Composer.
func (f *Field) Render() app.UI {
	note := f.Help
	if f.Error != "" {
		note = f.Error
	}
	return app.Div().Class("field", classIf(f.Compact, "compact"), classIf(f.Type == "search", "search")).Body(
		app.Label().For(f.id).Class(classIf(f.Compact, "sr-only")).Text(f.Label),
		When(f.Type == "search", func() app.UI { return Icon("search") }),
		f.renderControl(),
		app.P().ID(f.id+"-note").Class("field-note", classIf(f.Error != "", "bad")).Aria("live", "polite").Text(note),
	)
}

func (f *Field) renderControl() app.UI {
	var control app.HTMLElem
	switch {
	case f.Options != nil:
		control = app.Elem("select").Body(Each(f.Options, func(o Option) app.UI {
			if o.Label == "" {
				o.Label = o.Value
			}
			if o.Value != "" {
				// No component here: go-app hangs for good if one frame mounts over 4,096 of them.
				return app.Option().Value(o.Value).Selected(o.Value == f.Value).Text(o.Label)
			}
			// go-app drops an empty value, which would leave the label in its place.
			return &option{Choice: o, Selected: o.Value == f.Value}
		})...)
	case f.Type == "textarea":
		control = app.Elem("textarea").Attr("rows", 4)
	default:
		control = app.Elem("input").Attr("type", f.Type).Attr("autocomplete", "off").Attr("autocapitalize", "off")
	}
	return control.ID(f.id).Class("control").Attr("placeholder", f.Placeholder).Attr("spellcheck", false).
		Attr("disabled", f.Disabled).Aria("invalid", f.Error != "").Aria("describedby", f.id+"-note").
		On("input", f.onInput).On("keydown", f.onKey)
}

type option struct {
	app.Compo
	Choice   Option
	Selected bool
}

func (o *option) OnMount(app.Context)  { o.JSValue().Set("value", o.Choice.Value) }
func (o *option) OnUpdate(app.Context) { o.JSValue().Set("value", o.Choice.Value) }
func (o *option) Render() app.UI       { return app.Option().Selected(o.Selected).Text(o.Choice.Label) }

// Checkbox is a labelled switch.
func Checkbox(label string, checked bool, change func(ctx app.Context, checked bool)) app.UI {
	return app.Label().Class("checkbox").Body(
		app.Input().Type("checkbox").Checked(checked).OnChange(func(ctx app.Context, _ app.Event) {
			change(ctx, ctx.JSSrc().Get("checked").Bool())
		}, Fresh()),
		app.Text(label),
	)
}

// BoundCheckbox is a [Checkbox] that keeps its state in a variable.
func BoundCheckbox(label string, checked *bool) app.UI {
	return Checkbox(label, *checked, func(_ app.Context, on bool) { *checked = on })
}

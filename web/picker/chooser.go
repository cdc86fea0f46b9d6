package picker

import (
	"context"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/wasm/account/places"
	"berth/wasm/account/session"
	"berth/wasm/cluster/informer"
	"berth/wasm/cluster/kube"
	"berth/web/ui"
)

// chooser is the open list. OnDone gets "" if nothing was chosen.
type chooser struct {
	app.Compo
	Session *session.Session
	Current string
	Visited []places.Place
	OnDone  func(app.Context, string)

	life   app.Context
	scope  ui.Scope
	own    ui.Loader[[]places.Place]
	rules  ui.Loader[*kube.Rules]
	all    informer.Snapshot
	text   string
	active int
	form   ui.Form
}

func (c *chooser) OnMount(ctx app.Context) {
	c.life = ctx
	c.form.Attach(ctx, &c.scope)
	s := c.Session
	c.own.Load(ctx, &c.scope, func(ctx context.Context) ([]places.Place, error) { return places.Of(ctx, s) })
	// Asking first keeps a refusal out of the audit log each time a tenant opens this.
	c.rules.Load(ctx, &c.scope, func(ctx context.Context) (*kube.Rules, error) { return s.Rights.In(ctx, "") }, func() {
		c.all.State = informer.Forbidden
		if c.rules.Value.Can("list", kube.Namespaces).Allowed {
			c.scope.Watch(ctx, s.Informers, informer.Query{Resource: kube.Namespaces, Form: informer.Metadata}, &c.all)
		}
	})
}

func (c *chooser) OnDismount() { c.scope.Close() }

// choices returns what to offer, and how many more match.
func (c *chooser) choices() (shown []places.Place, more int) {
	known := slices.Concat(c.own.Value, c.Visited)
	for _, item := range c.all.Items {
		known = append(known, places.Place{Namespace: item.Name})
	}
	return places.Search(c.text, known, c.all.State == informer.Live)
}

func (c *chooser) choose(ctx app.Context, place places.Place) {
	if place.Kind != places.Typed {
		c.OnDone(ctx, place.Namespace)
		return
	}
	s := c.Session
	c.form.Submit(ui.Action{
		ReadOnly: true,
		Run:      func(ctx context.Context) error { return s.CheckNamespace(ctx, place.Namespace) },
		Then:     func() { c.OnDone(c.life, place.Namespace) },
	})
}

func (c *chooser) onInput(ctx app.Context, _ app.Event) {
	c.text, c.active = ctx.JSSrc().Get("value").String(), 0
	c.form.Leave()
}

func (c *chooser) onKey(ctx app.Context, e app.Event) {
	shown, _ := c.choices()
	if len(shown) == 0 {
		return
	}
	c.active = min(c.active, len(shown)-1)
	switch e.Get("key").String() {
	case "ArrowDown":
		c.active = (c.active + 1) % len(shown)
	case "ArrowUp":
		c.active = (c.active + len(shown) - 1) % len(shown)
	case "Enter":
		c.choose(ctx, shown[c.active])
	default:
		return
	}
	e.PreventDefault()
	if option := app.Window().GetElementByID(optionID(c.active)); option.Truthy() {
		option.Call("scrollIntoView", map[string]any{"block": "nearest"})
	}
}

func optionID(index int) string { return "picker-option-" + strconv.Itoa(index) }

func (c *chooser) Render() app.UI {
	shown, more := c.choices()
	active, activeID := min(c.active, len(shown)-1), ""
	options := make([]app.UI, len(shown))
	for i, place := range shown {
		if i == active {
			activeID = optionID(i)
		}
		options[i] = app.Li().ID(optionID(i)).Role("option").Aria("selected", i == active).
			OnClick(func(ctx app.Context, _ app.Event) { c.choose(ctx, place) }, app.EventScope(place.Namespace, place.Kind)).Body(
			app.Span().Class("truncate").Text(place.Namespace),
			app.Span().Class("truncate muted").Text(place.Label().String()),
			ui.When(place.Namespace == c.Current, func() app.UI { return ui.Icon("check") }),
		)
	}
	return &ui.Dialog{
		Title:   i18n.T("Choose a namespace"),
		OnClose: func(ctx app.Context) { c.OnDone(ctx, "") },
		Body: []app.UI{
			app.Input().Class("control").Role("combobox").Aria("label", i18n.T("Find a namespace")).
				Placeholder(i18n.T("Search, or type a name")).
				Aria("expanded", true).Aria("controls", "picker-options").Aria("activedescendant", activeID).
				AutoFocus(true).Attr("autocomplete", "off").Attr("autocapitalize", "off").Attr("spellcheck", false).
				OnInput(c.onInput).OnKeyDown(c.onKey),
			ui.Error("", c.own.Err),
			c.form.Banner(),
			app.Ul().ID("picker-options").Class("picker-options").Role("listbox").Aria("label", i18n.T("Namespaces")).Body(options...),
			app.P().Class("muted small").Role("status").Text(c.note(len(shown), more)),
		},
	}
}

func (c *chooser) note(shown, more int) string {
	switch {
	case c.all.State == informer.Loading:
		return i18n.T("Loading…")
	case more > 0:
		return i18n.T("{count} more. Type to narrow the list.", "count", more)
	case c.all.Err != nil && !kube.IsForbidden(c.all.Err):
		return i18n.T("The list may be incomplete: {cause}", "cause", c.all.Err)
	case shown == 0:
		return i18n.T("No namespace matches.")
	case c.all.State == informer.Forbidden:
		return i18n.T("To open another namespace in which you have a role, type its name.")
	}
	return i18n.T("Choose with the arrow keys and Enter.")
}

package ui

import (
	"strconv"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/wasm/base/pace"
	"berth/web/browser"
)

const (
	rowHeight = 36 // As in table.css.
	overscan  = 4
	// rowsPerFrame are added at a time, since making a whole screen of them would hold up the tab.
	rowsPerFrame = 10
	// clickWait is how long the rows stay in place after a release that no click follows.
	clickWait = time.Second
)

// grid holds a Table's state: its order, its scroll position, and what is on show.
type grid struct {
	app.Compo
	// Model is a function, since go-app would otherwise compare all rows at each render.
	Model func() *gridModel

	arrangement
	ctx   app.Context
	sort  sortOrder
	first int
	// built is how many rows have elements.
	built   int
	pressed bool
	focused string
	scope   Scope
}

type sortOrder struct {
	column     string
	descending bool
}

func (g *grid) OnMount(ctx app.Context) {
	g.ctx = ctx
	g.buildOn()
	g.holdRowsWhilePressed()
}

// holdRowsWhilePressed keeps a row under the pointer until its click has been served. The release is too early
// to let go: a frame can be drawn before the click, which would then hit another row.
func (g *grid) holdRowsWhilePressed() {
	letGo := func() {
		if g.pressed {
			g.pressed = false
			g.ctx.Update()
		}
	}
	noClick := time.AfterFunc(clickWait, letGo)
	noClick.Stop()
	g.scope.Defer(func() { noClick.Stop() })
	g.scope.Defer(browser.Listen(g.JSValue(), "pointerdown", func(e app.Event) {
		noClick.Stop()
		g.pressed = e.Get("target").Call("closest", "tr[data-row]").Truthy()
	}))
	g.scope.Defer(browser.Listen(app.Window(), "pointerup", func(app.Event) {
		if g.pressed {
			noClick.Reset(clickWait)
		}
	}))
	for _, event := range []string{"click", "auxclick", "pointercancel", "contextmenu"} {
		g.scope.Defer(browser.Listen(app.Window(), event, func(e app.Event) {
			if e.Get("target").Get("localName").String() != "label" { // A label passes its click on to the check box.
				letGo()
			}
		}))
	}
}

func (g *grid) OnDismount() { g.scope.Close() }

func (g *grid) OnResize(app.Context) {}

// OnUpdate notes which row has the focus. Row elements are reused by position, so
// the focus must follow its row when others come or go above it.
func (g *grid) OnUpdate(ctx app.Context) {
	active := browser.Document().Get("activeElement")
	if !active.Truthy() || !g.JSValue().Call("contains", active).Bool() {
		return
	}
	if row, ok := g.rowOf(active); ok && g.shown.name != nil {
		g.focused = g.shown.name(row)
		cell := active.Call("closest", "td").Get("cellIndex").Int()
		ctx.Defer(func(app.Context) { g.refocus(active, cell) })
	}
}

func (g *grid) refocus(was app.Value, cell int) {
	if row, ok := g.rowOf(was); ok && g.shown.name(row) == g.focused || !was.Equal(browser.Document().Get("activeElement")) {
		return
	}
	from, to := g.window()
	for _, row := range g.order[from:to] {
		if g.shown.name(row) == g.focused {
			selector := "tr[data-row='" + strconv.Itoa(row) + "'] > :nth-child(" + strconv.Itoa(cell+1) + ") :is(a, button, input)" //i18n:ignore CSS.
			if control := g.JSValue().Call("querySelector", selector); control.Truthy() {
				control.Call("focus")
				return
			}
		}
	}
	g.JSValue().Call("focus") // The row is gone, and the next key must not hit another.
}

// window returns the part of the order that is rendered.
func (g *grid) window() (from, to int) {
	from = max(0, min(g.first-overscan, len(g.order)-g.wanted()))
	return from, min(len(g.order), from+g.built)
}

// wanted is how many rows it takes to fill the window.
func (g *grid) wanted() int {
	_, height := app.Window().Size()
	return min(len(g.order), max(height, 480)/rowHeight+overscan)
}

// buildOn asks for another render, after a frame, while rows are wanting.
func (g *grid) buildOn() {
	if g.ctx.Context != nil && g.built < g.wanted() {
		go func() {
			pace.Breathe()
			g.ctx.Update()
		}()
	}
}

func (g *grid) onScroll(ctx app.Context, _ app.Event) {
	first := g.JSValue().Get("scrollTop").Int() / rowHeight
	if first == g.first {
		ctx.PreventUpdate()
	}
	g.first = first
}

func (g *grid) rowOf(element app.Value) (int, bool) {
	tr := element.Call("closest", "tr[data-row]")
	if !tr.Truthy() {
		return 0, false
	}
	row, err := strconv.Atoi(tr.Get("dataset").Get("row").String())
	return row, err == nil && row < g.shown.rows
}

// onClick serves all rows, by the model that they were rendered from.
func (g *grid) onClick(ctx app.Context, e app.Event) {
	m, target := g.shown, e.Get("target")
	row, ok := g.rowOf(target)
	if !ok {
		return
	}
	control := target.Call("closest", "a, button, input, label")
	switch {
	case !control.Truthy():
		if m.href != nil && m.href(row) != "" && app.Window().Call("getSelection").Get("isCollapsed").Bool() {
			browser.Navigate(m.href(row))
		}
	case control.Call("matches", ".table-select input").Bool():
		g.choose(row, !m.selected[m.name(row)])
		// The browser has turned this box, and go-app cannot know that. After the render it may be another row's.
		ctx.Defer(func(app.Context) { control.Set("checked", control.Call("closest", ".chosen").Truthy()) })
	case control.Call("matches", ".table-actions button").Bool():
		OpenMenu(control, actionsLabel(m.name(row)), m.actions(row))
	}
}

func (g *grid) choose(row int, chosen bool) {
	if name := g.shown.name(row); chosen {
		g.shown.selected[name] = true
	} else {
		delete(g.shown.selected, name)
	}
}

func (g *grid) allChosen() bool {
	if len(g.order) == 0 || len(g.shown.selected) < len(g.order) {
		return false
	}
	for _, row := range g.order {
		if !g.shown.selected[g.shown.name(row)] {
			return false
		}
	}
	return true
}

func (g *grid) onChooseAll(ctx app.Context, _ app.Event) {
	ctx.Defer(func(app.Context) { ctx.JSSrc().Set("checked", g.allChosen()) }) // As in onClick.
	all := g.allChosen()
	clear(g.shown.selected)
	for _, row := range g.order {
		g.choose(row, !all)
	}
}

func (g *grid) sortBy(column string) {
	g.sort = sortOrder{column, g.sort.column == column && !g.sort.descending}
}

package ui

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/plaintext"
	"berth/wasm/cluster/informer"
)

const (
	maxCell      = 500
	controlWidth = 40
	// The least that a column without a width gets, and the least in a narrow window.
	flexibleWidth, narrowWidth = 140, 96
)

func px(n int) string { return strconv.Itoa(n) + "px" }

func (g *grid) Render() app.UI {
	g.refresh()
	g.built = min(g.built+rowsPerFrame, g.wanted())
	g.buildOn()
	m := g.shown
	from, to := g.window()
	rows := make([]app.UI, 0, to-from+2)
	rows = append(rows, gap(from))
	for place := from; place < to; place++ {
		rows = append(rows, g.renderRow(place))
	}
	rows = append(rows, gap(len(g.order)-to))

	controls := 0
	if m.selected != nil {
		controls += controlWidth
	}
	if m.actions != nil {
		controls += controlWidth
	}
	all, required := controls, controls
	for _, c := range m.columns {
		if all += cmp.Or(c.Width, flexibleWidth); !c.Optional {
			required += cmp.Or(c.Width, narrowWidth)
		}
	}
	return app.Div().Class("table", classIf(m.fill, "table-fill"), classIf(m.state == informer.Stale, "stale")).
		TabIndex(-1).DataSet("state", m.state.String()).OnScroll(g.onScroll, app.PassiveEvent()).Body(
		app.Table().Aria("label", m.label).Aria("rowcount", len(g.order)+1).Aria("busy", m.state == informer.Loading || g.reading).
			Style("--all", px(all)).Style("--required", px(required)).Body(
			app.THead().Body(g.renderTitles()),
			app.TBody().OnClick(g.onClick).Body(rows...),
		),
		When(len(g.order) == 0, g.renderAbsence),
	)
}

func gap(rows int) app.UI {
	return app.Tr().Class("table-gap").Aria("hidden", true).Style("height", px(rows*rowHeight))
}

func columnClass(c Column[int]) string {
	return classIf(c.Numeric, "numeric ") + classIf(c.Optional, "optional")
}

func (g *grid) renderTitles() app.UI {
	m := g.shown
	var cells []app.UI
	if m.selected != nil {
		box := app.Input().Type("checkbox").Aria("label", i18n.T("Select all")).Checked(g.allChosen()).Disabled(g.reading).OnClick(g.onChooseAll)
		cells = append(cells, app.Th().Class("table-select").Body(app.Label().Body(box)))
	}
	for _, c := range m.columns {
		th := app.Th().Scope("col").Class(columnClass(c)).Attr("title", c.Help)
		if c.Width > 0 {
			th = th.Style("width", px(c.Width))
		}
		if m.key(c.ID) == nil {
			cells = append(cells, th.Text(c.Title))
			continue
		}
		arrow := None()
		if g.sort == (sortOrder{c.ID, false}) {
			th, arrow = th.Aria("sort", "ascending"), Icon("arrow-up")
		} else if g.sort.column == c.ID {
			th, arrow = th.Aria("sort", "descending"), Icon("arrow-down")
		}
		cells = append(cells, th.Body(app.Button().Type("button").Body(app.Text(c.Title), arrow).
			OnClick(func(app.Context, app.Event) { g.sortBy(c.ID) }, app.EventScope(c.ID))))
	}
	if m.actions != nil {
		cells = append(cells, app.Th().Class("table-actions").Body(app.Span().Class("sr-only").Text(i18n.T("Actions"))))
	}
	return app.Tr().Aria("rowindex", 1).Body(cells...)
}

func (g *grid) renderRow(place int) app.UI {
	m, row := g.shown, g.order[place]
	cells := make([]app.UI, 0, len(m.columns)+2)
	chosen := m.selected != nil && m.selected[m.name(row)]
	if m.selected != nil {
		box := app.Input().Type("checkbox").Aria("label", i18n.T("Select {name}", "name", m.name(row))).Checked(chosen)
		cells = append(cells, app.Td().Class("table-select").Body(app.Label().Body(box)))
	}
	href := ""
	if m.href != nil {
		href = m.href(row)
	}
	for i, c := range m.columns {
		cell := app.Td().Class(columnClass(c))
		var content app.UI
		if c.Cell != nil {
			content = c.Cell(row)
		} else {
			text := plaintext.Clip(c.Text(row), maxCell)
			content = app.Text(text)
			if c.TwoLines {
				content = app.Span().Class("table-two-lines").Text(text)
			}
			if len(text) > 16 {
				cell = cell.Attr("title", text) // It may be cut short.
			}
		}
		if i == 0 && href != "" {
			content = app.A().Href(href).Body(content)
		}
		cells = append(cells, cell.Body(content))
	}
	if m.actions != nil {
		cells = append(cells, app.Td().Class("table-actions").Body(menuButton(actionsLabel(m.name(row)), "ellipsis")))
	}
	return app.Tr().Class(classIf(href != "", "linked"), classIf(chosen, "chosen")).
		DataSet("row", row).Aria("rowindex", place+2).Body(cells...)
}

func actionsLabel(name string) string { return i18n.T("Actions for {name}", "name", name) }

// renderAbsence says why there are no rows.
func (g *grid) renderAbsence() app.UI {
	m := g.shown
	things := strings.ToLower(m.label)
	reason := ""
	if m.err != nil {
		reason = m.err.Error()
	}
	switch {
	case m.state == informer.Loading:
		return app.Div().Class("empty").Body(Spinner(i18n.T("Loading {things}…", "things", things)))
	case m.state == informer.Forbidden:
		return Empty("lock", i18n.T("You may not list {things} here", "things", things), reason)
	case m.state == informer.Failed:
		title := i18n.T("Could not list {things}", "things", things)
		return app.Div().Class("table-error").Body(Banner{Tone: Bad, Title: title, Text: reason}.UI())
	case m.rows > 0:
		return Empty("search", i18n.T("Nothing matches"), i18n.T("None of the {things} has “{filter}” in it.", "things", things, "filter", m.filter))
	case m.empty != nil:
		return m.empty
	default:
		return Empty("inbox", i18n.T("No {things}", "things", things), "")
	}
}

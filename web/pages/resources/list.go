package resources

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/wasm/base/tabulate"
	"berth/wasm/cluster/informer"
	"berth/wasm/cluster/kube"
	"berth/wasm/editing/explorer"
	"berth/web/browser"
	"berth/web/keysview"
	"berth/web/page"
	"berth/web/ui"
)

// labelsParameter holds the label selector in the address.
const labelsParameter = "labels"

// listPage shows the objects of one kind in the server's own columns.
type listPage struct {
	app.Compo
	C    page.Context
	Kind kube.Kind

	data     informer.Snapshot
	widths   []int
	filter   string
	typed    string // The selector in its field, which Enter applies.
	applied  string
	wide     bool
	selected map[string]bool
	// addingLogin is set while the form for a pull secret is open.
	addingLogin bool
	scope       ui.Scope
}

func (p *listPage) OnInit() { p.selected = map[string]bool{} }

func (p *listPage) OnMount(ctx app.Context) {
	p.scope.Close()
	p.applied = p.C.Query.Get(labelsParameter)
	p.typed = p.applied
	p.scope.Tick(ctx, time.Second)
	p.scope.Follow(ctx, p.C.Informers, query(p.C, p.Kind.Resource, informer.Query{Labels: p.applied, Form: informer.Table}), p.take)
}

func (p *listPage) OnUpdate(ctx app.Context) {
	if p.C.Query.Get(labelsParameter) != p.applied {
		p.OnMount(ctx)
	}
}

func (p *listPage) OnDismount() { p.scope.Close() }

// query completes q for a kind in the page's namespace.
func query(c page.Context, r kube.Resource, q informer.Query) informer.Query {
	if q.Resource = r; r.Namespaced {
		q.Namespace = c.Namespace
	}
	return q
}

func (p *listPage) find(data informer.Snapshot, name string) *informer.Item {
	return data.Find(query(p.C, p.Kind.Resource, informer.Query{}).Namespace, name)
}

func (p *listPage) take(data informer.Snapshot) {
	// Widths are set by the first rows and then kept, so that nothing jumps.
	measure := len(p.data.Items) == 0 || !slices.Equal(data.Columns, p.data.Columns)
	before := p.data
	p.data = data
	maps.DeleteFunc(p.selected, func(name string, _ bool) bool {
		was, is := p.find(before, name), p.find(data, name)
		return was == nil || is == nil || was.UID != is.UID
	})
	if measure {
		sheet := explorer.Sheet{Columns: data.Columns}
		p.widths = make([]int, len(data.Columns))
		for i, c := range data.Columns {
			length := max(sheet.Length(data.Items, i), lengthInLetters(i18n.ColumnTitle(c.Name)))
			p.widths[i] = min(max(length*8+48, 88), 480)
		}
	}
}

// lengthInLetters counts a Chinese character, which has three bytes, as two letters.
func lengthInLetters(text string) int { return (len(text) + utf8.RuneCountInString(text)) / 2 }

func (p *listPage) columns() []ui.Column[*informer.Item] {
	// A sheet for each render, since a table keeps its last one while a row is pressed.
	sheet := &explorer.Sheet{Columns: p.data.Columns}
	var columns []ui.Column[*informer.Item]
	inNarrowWindow := 3
	if len(p.data.Columns) > 0 && p.data.Columns[0].Format == "name" {
		inNarrowWindow = 2 // The name needs the room.
	}
	for i, c := range p.data.Columns {
		if c.Priority > 0 && !p.wide {
			continue
		}
		column := ui.Column[*informer.Item]{
			ID: c.Name, Title: i18n.ColumnTitle(c.Name), Help: c.Description, Width: p.widths[i],
			Numeric:  c.Type == "integer" || c.Type == "number" || explorer.IsAge(c),
			Optional: len(columns) >= inNarrowWindow,
			Text:     func(item *informer.Item) string { return sheet.Text(item, i) },
			Sort:     func(item *informer.Item) tabulate.Key { return sheet.Key(item, i) },
		}
		if c.Format == "name" {
			column.Width = 0
		}
		columns = append(columns, column)
	}
	if len(columns) == 0 {
		columns = append(columns, ui.Column[*informer.Item]{ID: "name", Title: i18n.T("Name"), Text: nameOf})
	}
	return columns
}

func nameOf(item *informer.Item) string { return item.Name }

func (p *listPage) href(item *informer.Item) string { return p.C.ObjectURL(p.Kind.Resource, item.Name) }

func (p *listPage) Render() app.UI {
	title := explorer.Plural(p.Kind.Resource)
	create := ui.Button{Label: i18n.T("Create"), Icon: "plus", Kind: ui.Primary,
		Refusal: explorer.Allows(p.C.Rules, "create", p.Kind, "").Refusal.String(),
		Href:    p.C.URL(slug, "new") + "?kind=" + url.QueryEscape(p.Kind.String())}
	table := ui.Table[*informer.Item]{
		Label: title, Rows: p.data.Items, Columns: p.columns(), Source: &p.data, Filter: p.filter, Fill: true,
		Name: nameOf, Href: p.href, Selected: p.selected,
		Empty: ui.Empty("inbox", i18n.T("No {kinds} yet", "kinds", title), i18n.T("Start one from a template, or paste a manifest."),
			ui.Button{Label: i18n.T("Create {kind}", "kind", p.Kind.Kind), Href: create.Href, Refusal: create.Refusal}),
		Actions: func(item *informer.Item) []ui.Button {
			return []ui.Button{
				{Label: i18n.T("Open YAML"), Icon: "file-code", Href: p.href(item) + "?tab=yaml"},
				deleteButton(p.C, p.Kind, nil, item),
			}
		},
	}
	if p.applied != "" {
		table.Empty = ui.Empty("search", i18n.T("Nothing matches"),
			i18n.T("None of the {kinds} has the labels {selector}.", "kinds", title, "selector", p.applied))
	}
	count := ui.When(p.data.Total > 0, func() app.UI { return app.Span().Class("muted").Text(i18n.Count(p.data.Total)) })
	pullSecret := ui.Button{Label: i18n.T("New pull secret"), Icon: "key-round", Refusal: create.Refusal,
		OnClick: func(app.Context) { p.addingLogin = true }}
	actions := []app.UI{ui.When(p.Kind.Resource == kube.Secrets, pullSecret.UI), create.UI()}
	return ui.Page(ui.Header{Trail: trail(p.C), Title: title, Status: count, Actions: actions},
		p.renderTools(), table.UI(), ui.When(p.addingLogin, p.renderPullSecret))
}

func (p *listPage) renderPullSecret() app.UI {
	return &keysview.NewPullSecret{
		C: p.C, Close: func() { p.addingLogin = false },
		Created: func(name string) { browser.Navigate(p.C.ObjectURL(kube.Secrets, name)) },
	}
}

// chosen leaves out a row that was deleted while its box was pressed.
func (p *listPage) chosen() (items []*informer.Item) {
	for name := range p.selected {
		if item := p.find(p.data, name); item != nil {
			items = append(items, item)
		}
	}
	return items
}

func (p *listPage) renderTools() app.UI {
	chosen := p.chosen()
	hasWide := slices.ContainsFunc(p.data.Columns, func(c informer.Column) bool { return c.Priority > 0 })
	return ui.Row(
		ui.Search(i18n.T("Filter"), p.filter, func(_ app.Context, filter string) { p.filter = filter }),
		&ui.Field{Label: i18n.T("Labels"), Compact: true, Type: "search",
			Placeholder: i18n.T("Labels, as app=web, then Enter"), Value: p.typed,
			OnChange: func(_ app.Context, selector string) {
				if p.typed = selector; selector == "" {
					p.C.SetQuery(labelsParameter, "")
				}
			},
			OnEnter: func(app.Context) { p.C.SetQuery(labelsParameter, strings.TrimSpace(p.typed)) }},
		ui.When(hasWide, func() app.UI {
			return ui.BoundCheckbox(i18n.T("All columns"), &p.wide)
		}),
		ui.Spacer(),
		ui.When(len(chosen) > 0, func() app.UI {
			button := deleteButton(p.C, p.Kind, nil, chosen...)
			button.Label = i18n.T("Delete {count} selected", "count", len(chosen))
			return button.UI()
		}),
	)
}

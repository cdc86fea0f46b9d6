package oversight

import (
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/quota"
	"berth/wasm/account/session"
	"berth/wasm/admin/standing"
	"berth/wasm/base/human"
	"berth/wasm/base/route"
	"berth/wasm/base/tabulate"
	"berth/web/browser"
	"berth/web/page"
	"berth/web/ui"
)

// Tone is the colour of a level.
func Tone(level standing.Level) ui.Tone {
	return [...]ui.Tone{
		standing.Broken: ui.Bad, standing.Doubtful: ui.Warn, standing.Changing: ui.Info, standing.Resting: ui.Neutral, standing.Well: ui.Good,
	}[level]
}

// Badge shows a state, and nothing for the zero one.
func Badge(s standing.State) app.UI {
	if s.ID == "" {
		return app.Span()
	}
	return app.Span().Title(s.Detail().String()).Body(ui.Badge(Tone(s.Level), s.Words.String()))
}

// StateColumn sorts the gravest first.
func StateColumn[T any](id, title string, read func(T) standing.State) ui.Column[T] {
	return ui.Column[T]{
		ID: id, Title: title, Width: 168,
		Text: func(row T) string { return read(row).Words.String() },
		Cell: func(row T) app.UI { return Badge(read(row)) },
		Sort: func(row T) tabulate.Key {
			if s := read(row); s.ID != "" {
				return tabulate.Text(string(rune('a'+s.Level)) + s.ID)
			}
			return tabulate.Text("z")
		},
	}
}

// ShareColumn shows how much of a limit is reserved.
func ShareColumn[T any](resource, title string, read func(T) (reserved, limits quota.List)) ui.Column[T] {
	return ui.Column[T]{
		ID: resource, Title: title, Width: 128, Numeric: true, Optional: true,
		Help: i18n.T("What the pods' requests reserve, of the quota"),
		Text: func(row T) string {
			reserved, limits := read(row)
			return standing.Share(resource, reserved, limits).String()
		},
		Sort: func(row T) tabulate.Key {
			reserved, _ := read(row)
			return tabulate.Number(float64(reserved[resource]))
		},
	}
}

// AgeColumn shows the time since a moment.
func AgeColumn[T any](id, title string, read func(T) time.Time) ui.Column[T] {
	return ui.Column[T]{
		ID: id, Title: title, Width: 108, Numeric: true, Optional: true,
		Text: func(row T) string { return human.Age(read(row)) },
		Cell: func(row T) app.UI { return ui.Age(read(row)) },
		Sort: func(row T) tabulate.Key { return tabulate.Age(read(row)) },
	}
}

// AgoColumn is [AgeColumn] for the last time that something happened.
func AgoColumn[T any](id, title string, read func(T) time.Time) ui.Column[T] {
	column := AgeColumn(id, title, read)
	column.Text = nil // Nobody filters by it, and it has its own order.
	column.Cell = func(row T) app.UI { return ui.Ago(read(row)) }
	return column
}

// ExportButton saves a table as NAME-DATE.csv.
func ExportButton(name string, file func() []byte) app.UI {
	return ui.Button{Label: i18n.T("Export CSV"), Icon: "download", OnClick: func(app.Context) {
		browser.Download(name+"-"+time.Now().Format(time.DateOnly)+".csv", file())
	}}.UI()
}

// NamespaceURL is the address of a page in any namespace.
func NamespaceURL(c page.Context, namespace string, path ...string) string {
	return route.Route{Namespace: namespace, Path: path}.URL(c.Base)
}

// CoursesURL is the address of the list of courses, or of one.
func CoursesURL(c page.Context, name ...string) string {
	return route.Route{Path: append([]string{"courses"}, name...)}.URL(c.Base)
}

// Acts lists who did what, when and why.
func Acts(c page.Context, acts []standing.Act, filter string) app.UI {
	return ui.Table[standing.Act]{
		Label: i18n.T("Recorded actions"), Rows: acts, Filter: filter, Fill: true,
		Name: func(a standing.Act) string { return a.When.String() + a.Subject },
		Columns: []ui.Column[standing.Act]{
			{ID: "when", Title: i18n.T("When"), Width: 148, Text: func(a standing.Act) string { return session.Moment(a.When) }},
			{ID: "who", Title: i18n.T("Who"), Width: 140, Text: func(a standing.Act) string { return c.Bare(a.By) }},
			{ID: "what", Title: i18n.T("What"), Width: 180, Text: func(a standing.Act) string { return a.What().String() }},
			{ID: "to", Title: i18n.T("Target"), Width: 200, Text: func(a standing.Act) string { return a.Subject }},
			{ID: "why", Title: i18n.T("Details and reason"), TwoLines: true,
				Text: func(a standing.Act) string { return a.Details().String() }},
		},
		Empty: ui.Empty("history", i18n.T("Nothing is recorded yet"), i18n.T("The last 20 actions on each object appear here.")),
	}.UI()
}

// Package pods is the list of pods and the page of one pod.
package pods

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/wasm/base/tabulate"
	"berth/wasm/cluster/informer"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
	"berth/wasm/editing/explorer"
	"berth/wasm/running/workloads"
	"berth/web/health"
	"berth/web/page"
	"berth/web/ui"
)

// Page is the Pods page.
var Page = page.Page{Slug: "pods", Title: i18n.M("Pods"), Icon: "box", New: func(c page.Context) app.UI {
	if len(c.Path) > 0 {
		return &detail{C: c}
	}
	return &list{C: c}
}}

// list shows the server's own Table, which has kubectl's columns at a tenth of the size of whole pods.
type list struct {
	app.Compo
	C page.Context

	source informer.Snapshot
	filter string
	scope  ui.Scope
}

func (l *list) OnInit() { l.filter = l.C.Query.Get("q") }

func (l *list) OnMount(ctx app.Context) {
	l.scope.Watch(ctx, l.C.Informers, informer.Query{Resource: kube.Pods, Namespace: l.C.Namespace, Form: informer.Table}, &l.source)
	l.scope.Tick(ctx, 5*time.Second)
}

func (l *list) OnDismount() { l.scope.Close() }

// cell reads the server's column of that name.
func cell(sheet *explorer.Sheet, column string) func(*informer.Item) string {
	at := slices.IndexFunc(sheet.Columns, func(c informer.Column) bool { return c.Name == column })
	return func(pod *informer.Item) string {
		if at >= 0 {
			if text := sheet.Text(pod, at); text != "<none>" {
				return text
			}
		}
		return ""
	}
}

func (l *list) Render() app.UI {
	name := func(pod *informer.Item) string { return pod.Name }
	sheet := &explorer.Sheet{Columns: l.source.Columns}
	//i18n:ignore The server's names of its columns.
	status, ready, gates, restarts := cell(sheet, "Status"), cell(sheet, "Ready"), cell(sheet, "Readiness Gates"), cell(sheet, "Restarts")
	total := i18n.T("{count, plural, one {# pod} other {# pods}}", "count", l.source.Total)
	statusWidth := 264 // Enough for CreateContainerConfigError beside its translation, where there is room.
	if width, _ := app.Window().Size(); width < 1280 {
		statusWidth = 160
	}
	return ui.Page(ui.Header{Title: i18n.T("Pods")},
		ui.Row(
			ui.Search(i18n.T("Filter pods"), l.filter, func(_ app.Context, text string) { l.filter = text }),
			ui.When(l.source.Total > 0, func() app.UI { return app.Span().Class("muted").Text(total) }),
		),
		ui.Table[*informer.Item]{
			Label: i18n.T("Pods"), Rows: l.source.Items, Source: &l.source, Filter: l.filter, Fill: true, Name: name,
			Href: func(pod *informer.Item) string { return l.C.URL("pods", pod.Name) },
			Columns: []ui.Column[*informer.Item]{
				{ID: "name", Title: i18n.T("Name"), Text: name},
				{ID: "ready", Title: i18n.T("Ready"), Width: 64, Optional: true, Text: ready,
					Help: i18n.T("How many of its containers can take traffic")},
				{ID: "status", Title: i18n.T("Status"), Width: statusWidth,
					Text: func(pod *informer.Item) string { return i18n.PodStatus(status(pod)) },
					Cell: func(pod *informer.Item) app.UI {
						return health.Badge(workloads.HealthOfRow(status(pod), ready(pod), gates(pod)))
					}},
				{ID: "restarts", Title: i18n.T("Restarts"), Width: 80, Numeric: true, Optional: true, Text: func(pod *informer.Item) string {
					count, _, _ := strings.Cut(restarts(pod), " ") // The "(5m ago)" after it would not tick.
					return count
				}},
				{ID: "ip", Title: i18n.T("IP"), Width: 120, Optional: true, Text: cell(sheet, "IP")},
				{ID: "node", Title: i18n.T("Node"), Width: 104, Optional: true, Text: cell(sheet, "Node")},
				{ID: "age", Title: i18n.T("Age"), Width: 88, Numeric: true, Optional: true,
					Cell: func(pod *informer.Item) app.UI { return ui.Age(pod.Object.Created()) },
					Sort: func(pod *informer.Item) tabulate.Key { return tabulate.Age(pod.Object.Created()) }},
			},
			Actions: func(pod *informer.Item) []ui.Button {
				return []ui.Button{
					{Label: i18n.T("Logs"), Icon: "scroll-text", Href: l.C.URL("pods", pod.Name) + "?tab=logs"},
					terminalButton(l.C, pod.Name, ""),
					deleteButton(l.C, pod.Object, nil),
				}
			},
			Empty: ui.Empty("box", i18n.T("No pods yet"),
				i18n.T("A pod is a running copy of an app. Install one, and its pods appear here."),
				ui.Button{Label: i18n.T("Install an app"), Kind: ui.Primary, Href: l.C.URL("apps", "new")}),
		}.UI(),
	)
}

func deleteButton(c page.Context, pod kube.Object, then func()) ui.Button {
	text := i18n.T("Nothing will start it again. Files outside its volumes are lost.")
	if owner := view.Pod(pod).Metadata().Controller(); owner != "" {
		text = i18n.T("Its {kind} starts another in its place if it still needs one. Files outside its volumes are lost.", "kind", owner.Kind())
	}
	confirm := func(app.Context) {
		ui.Confirm(ui.Confirmation{
			Title: i18n.T("Delete pod {name}?", "name", pod.Name()), Text: text,
			Action: i18n.T("Delete"), Done: i18n.T("Deleting pod {name}.", "name", pod.Name()), Then: then,
			Run: func(ctx context.Context) error {
				return c.Client.Delete(ctx, kube.Pods, pod.Namespace(), pod.Name(), kube.IfUID(pod.UID()))
			},
		})
	}
	refusal := c.Rules.Can("delete", kube.Pods).Refusal.String()
	return ui.Button{Label: i18n.T("Delete"), Icon: "trash-2", Kind: ui.Danger, Refusal: refusal, OnClick: confirm}
}

package admin

import (
	"slices"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/quota"
	"berth/wasm/account/requests"
	"berth/wasm/account/session"
	"berth/wasm/admin/standing"
	"berth/wasm/admin/tenants"
	"berth/wasm/base/tabulate"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
	"berth/web/oversight"
	"berth/web/ui"
)

// showTroubled stands in the address where a kind's plural can.
const showTroubled = "troubled"

func (p *console) narrow() {
	p.show, p.shown = p.C.Query.Get("show"), p.table.Rows
	if p.show != "" {
		p.shown = slices.DeleteFunc(slices.Clone(p.shown), func(r *tenants.Row) bool {
			return r.Resource.Name != p.show && (p.show != showTroubled || !r.NeedsAttention())
		})
	}
}

func (p *console) chosen() (rows []*tenants.Row) {
	if len(p.selected) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.shown), func(r *tenants.Row) bool { return !p.selected[r.ID()] })
}

func (p *console) renderTenants() []app.UI {
	source, chosen := p.table.Source(), p.chosen()
	exported := p.shown
	if len(chosen) > 0 {
		exported = chosen
	}
	return []app.UI{
		ui.Row(
			ui.Search(i18n.T("Filter tenants"), p.filter, func(_ app.Context, text string) { p.filter = text }),
			&ui.Field{
				Label: i18n.T("Show"), Compact: true, Value: p.show, OnChange: func(_ app.Context, show string) { p.C.SetQuery("show", show) },
				Options: []ui.Option{
					{Label: i18n.T("Everything")}, {Value: kube.Users.Name, Label: i18n.T("Users")}, {Value: kube.Teams.Name, Label: i18n.T("Teams")},
					{Value: kube.Courses.Name, Label: i18n.T("Courses")}, {Value: showTroubled, Label: i18n.T("What needs attention")},
				},
			},
			app.Span().Class("muted").Text(i18n.T("{count} in all", "count", len(p.shown))),
			ui.Spacer(),
			ui.When(len(chosen) > 0, func() app.UI {
				label := i18n.T("Change {count} selected", "count", len(chosen))
				return ui.Button{Label: label, Kind: ui.Primary,
					OnClick: func(ctx app.Context) { ui.OpenMenu(ctx.JSSrc(), label, p.changes(chosen)) }}.UI()
			}),
			oversight.ExportButton("tenants", func() []byte { return tenants.CSV(exported) }),
		),
		// A table that has rows does not say that one of its kinds is missing.
		ui.When(len(p.shown) > 0, func() app.UI { return ui.Error(i18n.T("The table is incomplete"), source.Err) }),
		ui.Table[*tenants.Row]{
			Label: i18n.T("Tenants"), Rows: p.shown, Source: &source, Filter: p.filter, Selected: p.selected, Fill: true,
			Name: (*tenants.Row).ID, Columns: p.columns(), Actions: p.rowActions,
			Empty: ui.Empty("users", i18n.T("Nothing to show"), i18n.T("People appear here when they first sign in.")),
		}.UI(),
		ui.When(p.noUsage != nil, func() app.UI {
			text := i18n.T("What the pods really use is not known: {cause}", "cause", p.noUsage)
			if kube.IsNotFound(p.noUsage) {
				text = i18n.T("To see what the pods really use, install metrics-server in this cluster.")
			}
			return app.P().Class("muted small").Text(text)
		}),
	}
}

func usedColumn[T any](resource, title string, read func(T) quota.List) ui.Column[T] {
	return ui.Column[T]{
		ID: "used-" + resource, Title: title, Width: 92, Numeric: true, Optional: true, Help: i18n.T("What the pods really use now"),
		Text: func(row T) string {
			if amount, known := read(row)[resource]; known {
				return quota.Plain(resource, amount)
			}
			return ""
		},
		Sort: func(row T) tabulate.Key { return tabulate.Number(float64(read(row)[resource])) },
	}
}

func (p *console) columns() []ui.Column[*tenants.Row] {
	type row = *tenants.Row
	share := func(r row) (reserved, limits quota.List) { return r.Facts().Reserved, r.Facts().Quota }
	used := func(r row) quota.List { return r.Used }
	state := oversight.StateColumn("state", i18n.T("State"), func(r row) standing.State { return r.Facts().Foremost() })
	state.Text = func(r row) string { return r.Facts().State.Words.String() + " " + r.Facts().Worst.Words.String() }
	state.Cell = renderState
	seen := oversight.AgoColumn("seen", i18n.T("Last seen"), func(r row) time.Time { return r.Facts().LastSeen })
	cpu, memory := oversight.ShareColumn(standing.CPU, i18n.T("CPU"), share), oversight.ShareColumn(standing.Memory, i18n.T("Memory"), share)
	cpuUsed, memoryUsed := usedColumn(standing.CPU, i18n.T("CPU used"), used), usedColumn(standing.Memory, i18n.T("Memory used"), used)
	// Together they fit a window of 1280 pixels, beside a scroll bar.
	cpu.Width, cpuUsed.Width, memory.Width, memoryUsed.Width, seen.Width = 100, 68, 120, 80, 84
	return []ui.Column[row]{
		{ID: "name", Title: i18n.T("Name"), Text: func(r row) string { return r.Name + " " + r.Facts().Title }, Cell: p.renderName,
			Sort: func(r row) tabulate.Key { return tabulate.Text(r.Name) }},
		{ID: "kind", Title: i18n.T("Kind"), Width: 70, Optional: true, Text: func(r row) string { return r.Resource.Kind }},
		{ID: "profile", Title: i18n.T("Profile"), Width: 78, Optional: true, Text: func(r row) string { return r.Facts().Profile }},
		state, cpu, cpuUsed, memory, memoryUsed, seen,
	}
}

func renderState(r *tenants.Row) app.UI {
	f := r.Facts()
	if f.Foremost().ID == f.State.ID {
		return oversight.Badge(f.State)
	}
	return app.Span().Body(app.Span().Class("sr-only").Text(f.State.Words.String()+" "), oversight.Badge(f.Worst))
}

func (p *console) renderName(r *tenants.Row) app.UI {
	name := app.Text(r.Name)
	if r.IsCourse() {
		name = app.A().Href(oversight.CoursesURL(p.C, r.Name)).Text(r.Name)
	}
	title := p.C.Bare(r.Facts().Title)
	if title == r.Name {
		title = ""
	} else if r.Resource == kube.Users {
		// People are known by their usernames, and such a User's name ends in a hash.
		name, title = app.Text(title), r.Name
	}
	return app.Span().Title(r.Name+" "+r.Facts().Title).Body(name, app.Span().Class("muted").Text(" "+title))
}

func (p *console) rowActions(r *tenants.Row) []ui.Button {
	if r.IsCourse() {
		return append([]ui.Button{{Label: i18n.T("Open the course"), Href: oversight.CoursesURL(p.C, r.Name)}}, p.changes([]*tenants.Row{r})...)
	}
	look := p.prompts.Button(i18n.T("Look in as a viewer"), func() oversight.Prompt { return p.visitPrompt(r) })
	if !p.C.Platform.Visits {
		look.Refusal = i18n.T("The platform's chart does not let administrators look into tenants.")
	}
	return append([]ui.Button{
		p.prompts.Button(i18n.T("Details"), func() oversight.Prompt { return p.details(r) }),
		look,
		{Label: i18n.T("Members"), Href: oversight.NamespaceURL(p.C, r.TenantNamespace(), "members")},
	}, p.changes([]*tenants.Row{r})...)
}

func (p *console) details(r *tenants.Row) oversight.Prompt {
	tenant, f := view.Tenant(r.Object), r.Facts()
	var problems, acts []string
	for _, state := range standing.OfSummary(tenant.Summary()) {
		problems = append(problems, state.Detail().String())
	}
	for _, warning := range tenants.Warnings(r.Object) {
		problems = append(problems, warning.String())
	}
	for _, a := range standing.ActsOf("", tenant.History()) {
		acts = append(acts, i18n.T("{time}, {who}: {what}. {why}",
			"time", session.Moment(a.When), "who", p.C.Bare(a.By), "what", a.What(), "why", a.Reason))
	}
	return oversight.Prompt{Title: r.ID(), Text: tenants.Explain(r.Object).String(), Fields: func(func(app.Context)) []app.UI {
		return []app.UI{
			ui.Facts(
				ui.Fact{Name: i18n.T("Known as"), Text: p.C.Bare(f.Title)},
				ui.Fact{Name: i18n.T("Namespace"), Text: tenant.Namespace()},
				ui.Fact{Name: i18n.T("Profile"), Text: f.Profile},
				ui.Fact{Name: i18n.T("Health"), Text: i18n.List(problems).String()},
				ui.Fact{Name: i18n.T("Storage"), Text: standing.Share(standing.Storage, f.Reserved, f.Quota).String()},
				ui.Fact{Name: i18n.T("Pods"), Text: standing.Share(standing.Pods, f.Reserved, f.Quota).String()},
				ui.Fact{Name: i18n.T("Exceptions to the profile"), Text: i18n.List(requests.Amounts(tenant.Exceptions())).String()},
				ui.Fact{Name: i18n.T("Granted on request"), Text: i18n.List(requests.Amounts(tenant.Granted())).String()},
				ui.Fact{Name: i18n.T("Domains"), Text: strings.Join(tenant.Domains(), ", ")},
			),
			ui.When(len(acts) > 0, func() app.UI {
				return ui.Section(i18n.T("History"), ui.Each(acts, func(act string) app.UI { return app.P().Text(act) })...)
			}),
		}
	}}
}

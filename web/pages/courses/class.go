package courses

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/quota"
	"berth/wasm/account/session"
	"berth/wasm/admin/course"
	"berth/wasm/admin/standing"
	"berth/wasm/base/tabulate"
	"berth/web/asking"
	"berth/web/oversight"
	"berth/web/ui"
)

func (d *detail) renderClass() []app.UI {
	causes := ui.Each(d.class.Causes, d.renderCause)
	empty := ui.Empty("users", i18n.T("No groups"), i18n.T("Paste the class list under Roster."))
	if d.cause != "" {
		all := ui.Button{Label: i18n.T("Show all groups"), Kind: ui.Quiet, OnClick: func(app.Context) { d.C.SetQuery("cause", "") }}
		causes, empty = append(causes, all.UI()), ui.Empty("users", i18n.T("No group is in this state now"), "")
	}
	return []app.UI{
		app.Div().Class("row").Role("group").Aria("label", i18n.T("The class by cause")).Body(causes...),
		ui.Row(
			ui.Search(i18n.T("Find a group or a student"), d.filter, func(_ app.Context, text string) { d.filter = text }),
			ui.Spacer(),
			oversight.ExportButton(d.Name, func() []byte { return course.CSV(d.C.Session, d.shown) }),
		),
		ui.Table[*course.Group]{
			Label: i18n.T("Groups"), Rows: d.shown, Source: &d.source, Filter: d.filter, Selected: d.selected, Fill: true,
			Name: func(g *course.Group) string { return g.Name }, Href: d.groupURL, Columns: d.columns(), Actions: d.groupActions, Empty: empty,
		}.UI(),
	}
}

// renderCause is a switch that narrows the table to the groups that it counts.
func (d *detail) renderCause(c standing.Count) app.UI {
	chosen, icon := c.ID == d.cause, "circle-dashed"
	switch c.Level {
	case standing.Broken:
		icon = "circle-alert"
	case standing.Well:
		icon = "circle-check"
	}
	label := i18n.T("{count, plural, one {# group} other {# groups}}: {cause}",
		"count", c.Tenants, "cause", strings.ToLower(c.Words.String()))
	next := c.ID
	if chosen {
		next = ""
	}
	return app.Button().Type("button").Class("button course-cause", string(oversight.Tone(c.Level))).Aria("pressed", chosen).
		OnClick(func(app.Context, app.Event) { d.C.SetQuery("cause", next) }, ui.Fresh()).Body(ui.Icon(icon), app.Text(label))
}

func (d *detail) groupURL(g *course.Group) string {
	if g.Namespace == "" {
		return ""
	}
	return oversight.NamespaceURL(d.C, g.Namespace)
}

func (d *detail) columns() []ui.Column[*course.Group] {
	share := func(g *course.Group) (reserved, limits quota.List) { return g.Summary.Reserved(), g.Summary.Quota() }
	health := oversight.StateColumn("health", i18n.T("Health"), func(g *course.Group) standing.State { return g.States[0] })
	health.Width, health.Cell = 0, renderHealth
	columns := []ui.Column[*course.Group]{
		{ID: "group", Title: i18n.T("Group"), Width: 120, TwoLines: true, Text: func(g *course.Group) string { return g.Title }},
		{ID: "members", Title: i18n.T("Members"), Optional: true, TwoLines: true, Text: func(g *course.Group) string {
			return cmp.Or(course.People(d.C.Session, g.Members), i18n.T("No members"))
		}},
		health,
		{ID: "address", Title: i18n.T("Address"), Optional: true, Cell: d.renderAddress,
			Text: func(g *course.Group) string { return strings.Join(g.Summary.Hosts(), " ") }},
		oversight.ShareColumn(standing.CPU, i18n.T("CPU"), share),
		oversight.ShareColumn(standing.Memory, i18n.T("Memory"), share),
		oversight.AgoColumn("activity", i18n.T("Last activity"), func(g *course.Group) time.Time { return g.Summary.LastActivity() }),
	}
	if slices.ContainsFunc(d.class.Groups, func(g *course.Group) bool { return !g.Ends.IsZero() }) {
		columns = append(columns, ui.Column[*course.Group]{
			ID: "ends", Title: i18n.T("Last day"), Width: 108,
			Text: func(g *course.Group) string { return i18n.Day(g.End(d.course)) },
			Sort: func(g *course.Group) tabulate.Key { return tabulate.Number(float64(g.End(d.course).Unix())) },
		})
	}
	return columns
}

func renderHealth(g *course.Group) app.UI {
	first := g.States[0]
	note, title := first.Name, g.Health().String()
	if !g.Marking.IsZero() {
		note = i18n.T("marking until {time}", "time", session.Moment(g.Marking))
		title += "\n" + note // A narrow column cuts it.
	}
	return app.Span().Title(title).Body(
		ui.Badge(oversight.Tone(first.Level), first.Words.String()), app.Span().Class("muted").Text(" "+note))
}

func (d *detail) renderAddress(g *course.Group) app.UI {
	hosts := g.Summary.Hosts()
	if len(hosts) == 0 {
		return app.Span()
	}
	address := strings.Replace(cmp.Or(d.C.Platform.AppURL, "https://{host}"), "{host}", hosts[0], 1)
	return app.Span().Title(strings.Join(hosts, "\n")).Body(ui.ExternalLink(hosts[0], address))
}

func (d *detail) groupActions(g *course.Group) []ui.Button {
	reopen := d.prompts.Button(i18n.T("Reopen for marking"), func() oversight.Prompt { return d.reopenPrompt(g) })
	if time.Now().Before(d.course.Ends()) || time.Now().Before(g.Ends) {
		reopen.Refusal = i18n.T("This group has not ended, and you can open it as it is.")
	}
	remove := d.prompts.Button(i18n.T("Delete the group"), func() oversight.Prompt { return d.deleteGroupPrompt(g) })
	remove.Kind, remove.Refusal = ui.Danger, d.teacherOnly()
	return []ui.Button{
		{Label: i18n.T("Open its namespace"), Href: d.groupURL(g), Disabled: g.Namespace == ""},
		d.prompts.Button(i18n.T("Give this group more time"), func() oversight.Prompt { return d.extendGroupPrompt(g) }),
		reopen,
		remove,
	}
}

func (d *detail) reopenPrompt(g *course.Group) oversight.Prompt {
	const day = 24 * time.Hour
	span, reason := day, ""
	return oversight.Prompt{
		Title: i18n.T("Reopen {group} for marking", "group", g.Title), Button: i18n.T("Reopen"),
		Text: i18n.T("Its pods start again, and the staff can work in it. Its members can only look."),
		Fields: func(submit func(app.Context)) []app.UI {
			return []app.UI{asking.SpanField(i18n.T("How long"), &span, time.Hour, 4*time.Hour, day, 7*day), d.prompts.ReasonField(&reason, submit)}
		},
		Action: func() (ui.Action, error) {
			return d.action(course.Reopen(g.Name, session.After(span), reason), i18n.M("{group} is reopening.", "group", g.Title)), nil
		},
	}
}

func (d *detail) extendGroupPrompt(g *course.Group) oversight.Prompt {
	return d.lastDayPrompt(i18n.T("Give {group} more time", "group", g.Title), g.End(d.course),
		func(end time.Time, reason string) course.Change { return course.ExtendGroup(g.Name, end, reason) })
}

func (d *detail) deleteGroupPrompt(g *course.Group) oversight.Prompt {
	return namePrompt(g.Name, oversight.Prompt{
		Title: i18n.T("Delete the group {group}?", "group", g.Title), Button: i18n.T("Delete the group"),
		Text: i18n.T("Its namespace is deleted, with all its apps, volumes and Secrets. This cannot be undone."),
	}, d.action(course.DeleteGroup(g.Name), i18n.M("Deleting {group}.", "group", g.Title)))
}

// chosen are the groups that are ticked and in view, or else all that have members and have not stopped.
func (d *detail) chosen() (groups []*course.Group, ticked bool) {
	groups = slices.DeleteFunc(slices.Clone(d.shown), func(g *course.Group) bool { return !d.selected[g.Name] })
	if len(groups) > 0 {
		return groups, true
	}
	return slices.DeleteFunc(slices.Clone(d.class.Groups), func(g *course.Group) bool { return len(g.Members) == 0 || g.HasStopped() }), false
}

func (d *detail) giveButton() ui.Button {
	groups, ticked := d.chosen()
	button := ui.Button{Label: i18n.T("Give everyone an app"), Icon: "package", Kind: ui.Primary}
	button.OnClick = func(app.Context) { d.receivers = groups }
	if ticked {
		button.Label = i18n.T("Give {count, plural, one {# group} other {# groups}} an app", "count", len(groups))
	}
	if !slices.ContainsFunc(groups, func(g *course.Group) bool { return g.Active }) {
		button.Refusal = i18n.T("None of these groups can run pods now.")
	}
	return button
}

func (d *detail) renderHandout() app.UI {
	// The groups are looked up anew, since those that were still being prepared may be ready by now.
	current := slices.DeleteFunc(slices.Clone(d.class.Groups), func(g *course.Group) bool {
		return !slices.ContainsFunc(d.receivers, func(chosen *course.Group) bool { return chosen.Name == g.Name })
	})
	return &handoutDialog{C: d.C, Course: d.Name, Groups: current, OnClose: func(app.Context) {
		d.receivers = nil
		d.ctx.Update()
	}}
}

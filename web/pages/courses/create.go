package courses

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/quota"
	"berth/wasm/account/requests"
	"berth/wasm/admin/course"
	"berth/wasm/cluster/view"
	"berth/web/asking"
	"berth/web/browser"
	"berth/web/oversight"
	"berth/web/page"
	"berth/web/ui"
)

// termMonths is how far ahead the last day is at first.
const termMonths = 5

// create is the form for a new course.
type create struct {
	app.Compo
	C page.Context

	// name is empty while it follows the title.
	title, name, lastDay string
	roster               rosterForm
	totals               map[string]string
	// courses tell how much of the budget is taken.
	courses ui.Loader[[]view.Course]
	form    ui.Form
	scope   ui.Scope
}

func (p *create) OnInit() {
	p.totals, p.lastDay = map[string]string{}, time.Now().AddDate(0, termMonths, 0).Format(time.DateOnly)
	p.roster.init(p.C, newCourse)
}

func (p *create) OnMount(ctx app.Context) {
	p.form.Attach(ctx, &p.scope)
	p.roster.attach(ctx, &p.scope)
	loadCourses(ctx, &p.scope, p.C, &p.courses)
}

func (p *create) OnDismount() { p.scope.Close() }

func (p *create) shortName() string {
	return cmp.Or(strings.TrimSpace(p.name), course.SuggestName(p.title))
}

func (p *create) rename(title, name string) {
	p.title, p.name = title, name
	p.roster.draft.Against(p.shortName(), nil)
}

func (p *create) submit(app.Context) {
	c, draft := p.C, p.roster.draft
	n := course.New{Name: p.shortName(), Title: p.title, Groups: draft.Difference.Groups}
	amounts, texts, badQuota := requests.ParseTotals(p.totals)
	ends, badDay := course.EndOfDay(p.lastDay, time.Now())
	n.Quota, n.Ends = texts, ends
	overdrawn := course.Overdrawn(course.OwnBudget(c.Session, p.courses.Value).With(len(n.Groups), amounts))
	failure := i18n.M("The course was not created")
	if err := cmp.Or(course.CheckName(n.Name, n.Title), badDay, draft.Obstacle(), badQuota, overdrawn); err != nil {
		p.form.Fail(failure, err)
		return
	}
	p.form.Submit(ui.Action{
		Run:     func(ctx context.Context) error { return course.Create(ctx, c.Session, n) },
		Failure: failure, DoneUnseen: i18n.M("The course {name} is created.", "name", n.Name),
		Then: func() {
			p.roster.clear()
			browser.Navigate(oversight.CoursesURL(c, n.Name))
		},
	})
}

func (p *create) Render() app.UI {
	header := ui.Header{Trail: trail(p.C), Title: i18n.T("New course")}
	if refusal := createRefusal(p.C); refusal != "" {
		return ui.Page(header, ui.Empty("lock", refusal, i18n.T("A teacher can add you to the staff of theirs.")))
	}
	button := p.form.Button(i18n.T("Create the course"), p.submit)
	button.Disabled = !p.courses.Answered()
	var badName error
	if p.title != "" || p.name != "" {
		// A hyphen at the end is on its way to being valid.
		badName = course.CheckName(strings.TrimSuffix(p.shortName(), "-"), "")
	}
	return ui.Page(header, app.Div().Class("stack loose course-form").Body(
		app.Div().Class("columns").Body(
			&ui.Field{
				Label: i18n.T("Title"), Value: p.title, Focus: true,
				OnChange: func(_ app.Context, title string) { p.rename(title, p.name) },
			},
			&ui.Field{
				Label: i18n.T("Short name"), Value: p.name, Placeholder: course.SuggestName(p.title), Error: i18n.Of(badName).String(),
				Help:     i18n.T("It is part of each group's namespace and address, and cannot be changed later."),
				OnChange: func(_ app.Context, name string) { p.rename(p.title, name) },
			},
			ui.Bind(&ui.Field{
				Label: i18n.T("Last day"), Type: "date",
				Help: i18n.T("Pods then stop, and everything can be read for {count, plural, one {# more day} other {# more days}}.",
					"count", p.C.Profile(p.C.User.Profile).Courses.GraceDays),
			}, &p.lastDay),
		),
		p.roster.UI(),
		p.renderBudget(),
		p.form.Banner(),
		ui.Row(button.UI()),
	))
}

func (p *create) renderBudget() app.UI {
	budget := course.OwnBudget(p.C.Session, p.courses.Value)
	amounts, _, err := requests.ParseTotals(p.totals)
	return ui.Section(i18n.T("What each group gets"),
		quotaFields(budget, p.totals, err, nil),
		ui.Error(i18n.T("Could not read what your other courses take of the budget"), p.courses.Err),
		renderBudget(i18n.T("Your budget, with this course:"), budget.With(len(p.roster.draft.Difference.Groups), amounts)),
	)
}

func quotaFields(budget course.Budget, totals map[string]string, failure error, submit func(app.Context)) app.UI {
	return app.Div().Class("field-grid").Body(ui.Each(budget.Resources(), func(resource string) app.UI {
		present := ""
		if amount, known := budget.EachGroup[resource]; known {
			present = quota.Format(resource, amount)
		}
		return asking.AmountField(resource, present, totals, failure, submit)
	})...)
}

func renderBudget(label string, lines []course.Line) app.UI {
	return ui.Row(append([]app.UI{app.Span().Text(label)}, ui.Each(lines, func(line course.Line) app.UI {
		if line.Over {
			return ui.Badge(ui.Bad, i18n.T("{line}, which is too much", "line", line.Words))
		}
		return ui.Badge(ui.Neutral, line.Words.String())
	})...)...)
}

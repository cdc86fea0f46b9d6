package courses

import (
	"context"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/wasm/account/requests"
	"berth/wasm/account/session"
	"berth/wasm/admin/course"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
	"berth/web/browser"
	"berth/web/oversight"
	"berth/web/ui"
)

// teacherOnly is the refusal of what an assistant may not do.
func (d *detail) teacherOnly() string {
	if course.Teaches(d.C.Session, d.course) {
		return ""
	}
	return i18n.T("Only a teacher of the course can do this.")
}

func (d *detail) renderSettings() []app.UI {
	c, budget := d.course, course.BudgetOf(d.C.Session, d.course)
	forTeachers := func(label string, kind ui.Emphasis, prompt func() oversight.Prompt) app.UI {
		button := d.prompts.Button(label, prompt)
		button.Kind, button.Refusal = kind, d.teacherOnly()
		return button.UI()
	}
	extend := d.prompts.Button(i18n.T("Change the last day"), func() oversight.Prompt {
		return d.lastDayPrompt(i18n.T("Change the last day"), c.Ends(), course.Extend)
	})
	end := d.prompts.Button(i18n.T("End the course now"), d.endPrompt)
	end.Kind = ui.Danger
	return []app.UI{app.Div().Class("stack loose course-form").Body(
		ui.Section(i18n.T("Dates"), ui.Card(
			ui.Facts(
				ui.Fact{Name: i18n.T("Pods stop"), Text: session.Moment(c.Ends())},
				ui.Fact{Name: i18n.T("Everything can be read until"), Text: session.Moment(c.ReadableUntil())},
			),
			ui.Row(extend.UI(), ui.When(time.Now().Before(c.Ends()), end.UI)),
		)),
		ui.Section(i18n.T("Staff"), d.renderStaff(), ui.Row(forTeachers(i18n.T("Add staff"), "", d.staffPrompt))),
		ui.Section(i18n.T("What each group gets"), ui.Card(
			app.P().Text(i18n.List(requests.Amounts(budget.EachGroup)).String()),
			renderBudget(i18n.T("The budget of {name}, over all their courses:", "name", d.C.Bare(c.Owner())), budget.With(0, nil)),
			ui.Row(forTeachers(i18n.T("Change the quota"), "", func() oversight.Prompt { return d.quotaPrompt(budget) })),
		)),
		ui.Row(forTeachers(i18n.T("Delete the course"), ui.Danger, d.deletePrompt)),
	)}
}

func (d *detail) renderStaff() app.UI {
	name := func(person view.Staff) string { return d.C.Bare(person.Name()) }
	return ui.Table[view.Staff]{
		Label: i18n.T("Staff"), Rows: d.course.Staff(), Name: name,
		Columns: []ui.Column[view.Staff]{
			{ID: "name", Title: i18n.T("Name"), Text: name},
			{ID: "role", Title: i18n.T("Role"), Text: func(person view.Staff) string {
				if person.Name() == d.course.Owner() {
					return i18n.T("Teacher and owner")
				}
				return roleName(person.Role())
			}},
		},
		Actions: func(person view.Staff) []ui.Button {
			remove := d.prompts.Button(i18n.T("Remove"), func() oversight.Prompt {
				return oversight.Prompt{
					Title: i18n.T("Remove {name} from the staff?", "name", name(person)), Button: i18n.T("Remove"), Danger: true,
					Text: i18n.T("They can then no longer see the course, or enter its groups."),
					Action: func() (ui.Action, error) {
						return d.action(course.SetStaff(person.Name(), ""), i18n.M("Removed {name}.", "name", name(person))), nil
					},
				}
			})
			remove.Kind, remove.Refusal = ui.Danger, d.teacherOnly()
			return []ui.Button{remove}
		},
	}.UI()
}

func roleName(role string) string {
	return i18n.T("{role, select, teacher {Teacher} other {Assistant}}", "role", role)
}

func (d *detail) staffPrompt() oversight.Prompt {
	typed, role := "", names.RoleAssistant
	return oversight.Prompt{
		Title: i18n.T("Add staff"), Button: i18n.T("Add"),
		Text: i18n.T("Staff can enter every group of this course, but no student's own namespace."),
		Fields: func(submit func(app.Context)) []app.UI {
			return []app.UI{
				ui.Bind(&ui.Field{
					Label: i18n.T("Username"), Focus: true, OnEnter: submit,
					Help: i18n.T("Exactly as they sign in, with the same capitals. Yours is {name}.", "name", d.C.DisplayName()),
				}, &typed),
				ui.Bind(&ui.Field{
					Label: i18n.T("Role"), Help: i18n.T("An assistant can change the roster and the dates, and cannot delete a group or the course."),
					Options: []ui.Option{
						{Value: names.RoleAssistant, Label: roleName(names.RoleAssistant)}, {Value: names.RoleTeacher, Label: roleName(names.RoleTeacher)},
					},
				}, &role),
			}
		},
		Action: func() (ui.Action, error) {
			username, err := d.C.Platform.Username(typed)
			return d.action(course.SetStaff(username, role), i18n.M("Added {name}.", "name", d.C.Bare(username))), err
		},
	}
}

func (d *detail) lastDayPrompt(title string, present time.Time, change func(end time.Time, reason string) course.Change) oversight.Prompt {
	day, reason := present.Local().Format(time.DateOnly), ""
	return oversight.Prompt{
		Title: title, Button: i18n.T("Save"), Text: i18n.T("Pods run until the end of that day. Any that were stopped start again."),
		Fields: func(submit func(app.Context)) []app.UI {
			return []app.UI{
				ui.Bind(&ui.Field{Label: i18n.T("Last day"), Type: "date", Focus: true, OnEnter: submit}, &day),
				d.prompts.ReasonField(&reason, submit),
			}
		},
		Action: func() (ui.Action, error) {
			end, err := course.EndOfDay(day, time.Now())
			return d.action(change(end, reason), i18n.M("The last day is now {date}.", "date", i18n.Day(end))), err
		},
	}
}

func (d *detail) endPrompt() oversight.Prompt {
	reason := ""
	return oversight.Prompt{
		Title: i18n.T("End {course} now?", "course", course.Title(d.course)), Button: i18n.T("End the course"), Danger: true,
		Text: i18n.T("The pods of every group stop. No data is deleted: members and staff can read and download everything " +
			"for the grace period, and you can still extend the course or reopen a group."),
		Fields: func(submit func(app.Context)) []app.UI { return []app.UI{d.prompts.ReasonField(&reason, submit)} },
		Action: func() (ui.Action, error) {
			return d.action(course.End(time.Now(), reason), i18n.M("The course has ended.")), nil
		},
	}
}

func (d *detail) quotaPrompt(budget course.Budget) oversight.Prompt {
	totals, reason := map[string]string{}, ""
	return oversight.Prompt{
		Title: i18n.T("Change what each group gets"), Button: i18n.T("Save"), Text: i18n.T("Lowering a limit stops nothing that runs."),
		Fields: func(submit func(app.Context)) []app.UI {
			return []app.UI{quotaFields(budget, totals, d.prompts.Failure(), submit), d.prompts.ReasonField(&reason, submit)}
		},
		Action: func() (ui.Action, error) {
			amounts, texts, err := requests.ParseTotals(totals)
			if err == nil {
				err = course.Overdrawn(budget.Resized(len(d.class.Groups), amounts))
			}
			return d.action(course.SetQuota(texts, reason), i18n.M("The quota is saved.")), err
		},
	}
}

func (d *detail) deletePrompt() oversight.Prompt {
	c, name, uid := d.C, d.Name, d.course.Metadata().UID()
	return namePrompt(name, oversight.Prompt{
		Title: i18n.T("Delete the course {course}?", "course", course.Title(d.course)), Button: i18n.T("Delete the course"),
		Text: d.class.Loss().String(),
	}, ui.Action{
		Run:  func(ctx context.Context) error { return c.Client.Delete(ctx, kube.Courses, "", name, kube.IfUID(uid)) },
		Done: i18n.M("Deleting the course {name}.", "name", name), Then: func() { browser.Navigate(oversight.CoursesURL(c)) },
	})
}

// namePrompt completes a prompt with a field in which the name of what is deleted must be typed.
func namePrompt(name string, prompt oversight.Prompt, action ui.Action) oversight.Prompt {
	typed := ""
	prompt.Danger = true
	prompt.Fields = func(submit func(app.Context)) []app.UI {
		return []app.UI{ui.Bind(&ui.Field{Label: i18n.T("Type {name} to confirm", "name", name), Focus: true, OnEnter: submit}, &typed)}
	}
	prompt.Action = func() (ui.Action, error) {
		if strings.TrimSpace(typed) != name {
			return action, i18n.Error("Type {name} to confirm.", "name", name)
		}
		return action, nil
	}
	return prompt
}

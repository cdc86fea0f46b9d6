package admin

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/quota"
	"berth/wasm/account/requests"
	"berth/wasm/account/session"
	"berth/wasm/admin/tenants"
	"berth/wasm/cluster/view"
	"berth/web/asking"
	"berth/web/browser"
	"berth/web/oversight"
	"berth/web/ui"
)

const day = 24 * time.Hour

// maxNamed is how many chosen tenants a dialog names.
const maxNamed = 12

// changes are the forms, each of which works on all the rows.
func (p *console) changes(rows []*tenants.Row) []ui.Button {
	button := func(label string, forCourses bool, prompt func([]*tenants.Row) oversight.Prompt) ui.Button {
		b := p.prompts.Button(label, func() oversight.Prompt { return prompt(rows) })
		if !forCourses && slices.ContainsFunc(rows, (*tenants.Row).IsCourse) {
			b.Refusal = i18n.T("This is for Users and Teams. Open the course, or choose its Teams.")
		}
		return b
	}
	purge := button(i18n.T("Purge"), false, p.purgePrompt)
	purge.Kind = ui.Danger
	return []ui.Button{
		button(i18n.T("Change the profile"), false, p.profilePrompt),
		button(i18n.T("Change the quota"), false, p.quotaPrompt),
		button(i18n.T("Change the domains"), false, p.domainsPrompt),
		button(i18n.T("Suspend"), true, p.suspendPrompt),
		button(i18n.T("Reactivate"), true, p.reactivatePrompt),
		purge,
	}
}

// whom names the rows in a title.
func whom(rows []*tenants.Row) i18n.Message {
	if len(rows) == 1 {
		return i18n.Verbatim(rows[0].Name)
	}
	return i18n.M("{count} tenants", "count", len(rows))
}

func namesOf(rows []*tenants.Row) (names []string) {
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names
}

// changePrompt completes a prompt with the rows' names, the field for the reason, and the work.
func (p *console) changePrompt(rows []*tenants.Row, prompt oversight.Prompt,
	change func(reason string) (tenants.Change, error)) oversight.Prompt {
	s, fields, reason := p.C.Session, prompt.Fields, ""
	prompt.Fields = func(submit func(app.Context)) []app.UI {
		all := []app.UI{ui.When(len(rows) > 1, func() app.UI {
			return app.P().Class("muted").Text(i18n.T("{names}{more, plural, =0 {} other { and # more}}",
				"names", i18n.List(namesOf(rows[:min(len(rows), maxNamed)])), "more", max(0, len(rows)-maxNamed)))
		})}
		if fields != nil {
			all = append(all, fields(submit)...)
		}
		return append(all, ui.Bind(&ui.Field{
			Label: i18n.T("Reason"), Help: i18n.T("It is recorded with your name, and the people concerned can read it."),
			Error: p.prompts.Fault(session.ReasonField), OnEnter: submit,
		}, &reason))
	}
	prompt.Action = func() (ui.Action, error) {
		c, err := change(reason)
		if err == nil {
			err = session.CheckReason(reason)
		}
		return ui.Action{
			Run:  func(ctx context.Context) error { return c.Apply(ctx, s, rows) },
			Done: i18n.M("Saved for {whom}.", "whom", whom(rows)), Then: func() { clear(p.selected) },
		}, err
	}
	return prompt
}

func (p *console) profileOptions() (options []ui.Option) {
	for _, profile := range p.C.Platform.Profiles {
		options = append(options, ui.Option{Value: profile.Name})
	}
	return options
}

func (p *console) profilePrompt(rows []*tenants.Row) oversight.Prompt {
	profile := rows[0].Facts().Profile
	options := append(p.profileOptions(), ui.Option{Label: i18n.T("The default: by a person's groups")})
	return p.changePrompt(rows, oversight.Prompt{
		Title: i18n.T("Change the profile of {whom}", "whom", whom(rows)), Button: i18n.T("Save"),
		Fields: func(func(app.Context)) []app.UI {
			return []app.UI{ui.Bind(&ui.Field{Label: i18n.T("Profile"), Options: options}, &profile)}
		},
	}, func(reason string) (tenants.Change, error) { return tenants.SetProfile(profile, reason), nil })
}

// amounts is what the form of a quota starts from, which for several tenants is nothing.
func (p *console) amounts(rows []*tenants.Row, reset bool) map[string]string {
	texts := map[string]string{}
	if len(rows) == 1 {
		for resource, amount := range tenants.Limits(p.C.Session, rows[0].Object, reset) {
			texts[resource] = quota.Format(resource, amount)
		}
	}
	return texts
}

func (p *console) quotaPrompt(rows []*tenants.Row) oversight.Prompt {
	totals, others, reset := map[string]string{}, "", false
	return p.changePrompt(rows, oversight.Prompt{
		Title: i18n.T("Change the quota of {whom}", "whom", whom(rows)), Button: i18n.T("Save"),
		Text: i18n.T("What you change replaces that part of the profile's quota. Lowering a limit stops nothing that runs. " +
			"Raising requests above their limits raises those too."),
		Fields: func(submit func(app.Context)) []app.UI {
			present, had := p.amounts(rows, reset), ""
			if entries := tenants.OtherExceptions(rows[0].Object); len(rows) == 1 && len(entries) > 0 && !reset {
				had = i18n.T("Set so far: {entries}", "entries", i18n.List(entries))
			}
			return []app.UI{
				app.Div().Class("field-grid").Body(ui.Each(requests.Usual, func(resource string) app.UI {
					return asking.AmountField(resource, present[resource], totals, p.prompts.Failure(), submit)
				})...),
				ui.Bind(&ui.Field{Label: i18n.T("Other entries, one on each line"), Type: "textarea", Placeholder: tenants.OtherEntry,
					Help: had, Error: p.prompts.Fault(tenants.OtherEntries)}, &others),
				ui.BoundCheckbox(i18n.T("Remove the earlier exceptions to the profile"), &reset),
			}
		},
	}, func(reason string) (tenants.Change, error) {
		present, changed := p.amounts(rows, reset), maps.Clone(totals)
		maps.DeleteFunc(changed, func(resource, text string) bool { return text == present[resource] })
		return tenants.SetQuota(p.C.Session, changed, others, reset, reason)
	})
}

func (p *console) domainsPrompt(rows []*tenants.Row) oversight.Prompt {
	var add, withdraw, had string
	if extra := view.Tenant(rows[0].Object).ExtraDomains(); len(rows) == 1 && len(extra) > 0 {
		had = i18n.T("Added so far: {domains}", "domains", i18n.List(extra))
	}
	return p.changePrompt(rows, oversight.Prompt{
		Title: i18n.T("Change the domains of {whom}", "whom", whom(rows)), Button: i18n.T("Save"),
		Fields: func(submit func(app.Context)) []app.UI {
			return []app.UI{
				ui.Bind(&ui.Field{
					Label: i18n.T("Add"), Help: i18n.T("With spaces between them. *.example.org grants every name below it."),
					Error: p.prompts.Fault(requests.DomainsField), Disabled: len(rows) > 1, OnEnter: submit,
				}, &add),
				ui.Bind(&ui.Field{Label: i18n.T("Withdraw"), Help: had, Error: p.prompts.Fault(tenants.WithdrawField), OnEnter: submit}, &withdraw),
			}
		},
	}, func(reason string) (tenants.Change, error) {
		return tenants.SetDomains(add, withdraw, len(rows), reason)
	})
}

func (p *console) contactField(contact *string, submit func(app.Context)) app.UI {
	return ui.Bind(&ui.Field{
		Label: i18n.T("Whom to contact"), Help: i18n.T("A name, an address or both."),
		Error: p.prompts.Fault(tenants.ContactField), OnEnter: submit,
	}, contact)
}

func (p *console) suspendPrompt(rows []*tenants.Row) oversight.Prompt {
	contact := ""
	return p.changePrompt(rows, oversight.Prompt{
		Title: i18n.T("Suspend {whom}?", "whom", whom(rows)), Button: i18n.T("Suspend"), Danger: true,
		Text: i18n.T("All rights are removed and the pods are deleted. The data is kept. " +
			"The people concerned see the reason, and whom to contact."),
		Fields: func(submit func(app.Context)) []app.UI { return []app.UI{p.contactField(&contact, submit)} },
	}, func(reason string) (tenants.Change, error) { return tenants.Suspend(reason, contact) })
}

func (p *console) reactivatePrompt(rows []*tenants.Row) oversight.Prompt {
	return p.changePrompt(rows, oversight.Prompt{
		Title: i18n.T("Reactivate {whom}?", "whom", whom(rows)), Button: i18n.T("Reactivate"),
		Text: i18n.T("The rights return, and workloads make their pods again. A tenant that was purged gets a new, empty namespace."),
	}, func(reason string) (tenants.Change, error) { return tenants.Reactivate(reason), nil })
}

func (p *console) purgePrompt(rows []*tenants.Row) oversight.Prompt {
	var typed, contact string
	return p.changePrompt(rows, oversight.Prompt{
		Title: i18n.T("Purge {whom}?", "whom", whom(rows)), Button: i18n.T("Purge"), Danger: true,
		Text: i18n.T("{count, plural, one {Its namespace is} other {Their namespaces are}} deleted, with all apps, volumes and Secrets. "+
			"This cannot be undone. The record stays, so that signing in grants nothing.", "count", len(rows)),
		Fields: func(submit func(app.Context)) []app.UI {
			label := i18n.T("Type {name} to confirm", "name", strings.Join(namesOf(rows), " "))
			return []app.UI{
				ui.Bind(&ui.Field{Label: label, Error: p.prompts.Fault(tenants.ConfirmField), Focus: true, OnEnter: submit}, &typed),
				p.contactField(&contact, submit),
			}
		},
	}, func(reason string) (tenants.Change, error) { return tenants.Purge(rows, typed, reason, contact) })
}

func (p *console) visitPrompt(row *tenants.Row) oversight.Prompt {
	c, span, reason := p.C, time.Hour, ""
	return oversight.Prompt{
		Title: i18n.T("Look into {name}", "name", row.TenantNamespace()), Button: i18n.T("Look in"),
		Text: i18n.T("You can read its objects and logs, but no Secrets, and change nothing. Its people can see that you do, and why."),
		Fields: func(submit func(app.Context)) []app.UI {
			return []app.UI{asking.SpanField(i18n.T("How long"), &span, time.Hour, 4*time.Hour, day), p.prompts.ReasonField(&reason, submit)}
		},
		Action: func() (ui.Action, error) {
			until, reason := session.After(span), reason
			return ui.Action{
				Run:  func(ctx context.Context) error { return tenants.Visit(ctx, c.Session, row, until, reason) },
				Then: func() { browser.Navigate(oversight.NamespaceURL(c, row.TenantNamespace())) },
			}, session.CheckReason(reason)
		},
	}
}

func (p *console) teamPrompt() oversight.Prompt {
	s, options := p.C.Session, p.profileOptions()
	var team tenants.NewTeam
	if len(options) > 0 {
		team.Profile = options[len(options)-1].Value
	}
	return oversight.Prompt{
		Title: i18n.T("New team"), Button: i18n.T("Create"),
		Fields: func(submit func(app.Context)) []app.UI {
			return []app.UI{
				ui.Bind(&ui.Field{
					Label: i18n.T("Name"), Help: i18n.T("It is part of the team's namespace and address."), Focus: true, OnEnter: submit,
				}, &team.Name),
				ui.Bind(&ui.Field{Label: i18n.T("Title"), OnEnter: submit}, &team.Title),
				ui.Bind(&ui.Field{Label: i18n.T("Profile"), Options: options}, &team.Profile),
				ui.Bind(&ui.Field{
					Label: i18n.T("Admins"), Help: i18n.T("Usernames, with spaces between them. Others are added under Members."), OnEnter: submit,
				}, &team.Admins),
				p.prompts.ReasonField(&team.Reason, submit),
			}
		},
		Action: func() (ui.Action, error) {
			team := team
			return ui.Action{
				Run:  func(ctx context.Context) error { return team.Create(ctx, s) },
				Done: i18n.M("The team {name} is created.", "name", team.Name),
			}, nil
		},
	}
}

package asking

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/quota"
	"berth/wasm/account/requests"
	"berth/wasm/account/session"
	"berth/web/page"
	"berth/web/ui"
)

type dialog struct {
	app.Compo
	C         page.Context
	Title     string
	Resources []string
	ForDomain bool
	Domain    string
	OnClose   func()

	// name stays the same when a lost answer makes the person send again.
	name   string
	draft  requests.Draft
	limits ui.Loader[quota.List]
	form   ui.Form
	scope  ui.Scope
}

func (d *dialog) OnInit() {
	d.name = "request-" + strings.ToLower(rand.Text()[:6])
	d.draft = requests.Draft{Totals: map[string]string{}, Domains: d.Domain}
}

func (d *dialog) OnMount(ctx app.Context) {
	d.form.Attach(ctx, &d.scope)
	if c := d.C; !d.ForDomain {
		d.limits.Load(ctx, &d.scope, func(ctx context.Context) (quota.List, error) { return requests.Limits(ctx, c.Client, c.Namespace) })
	}
}

func (d *dialog) OnDismount() { d.scope.Close() }

func (d *dialog) submit(app.Context) {
	c, name := d.C, d.name
	spec, err := d.draft.Spec(d.limits.Value)
	failure := i18n.M("The request was not sent")
	if err != nil {
		d.form.Fail(failure, err)
		return
	}
	d.form.Submit(ui.Action{
		Run:     func(ctx context.Context) error { return requests.File(ctx, c.Session, c.Namespace, name, spec) },
		Failure: failure, Done: i18n.M("Your request is sent. Its answer will show under Quota."), Then: d.OnClose,
	})
}

func (d *dialog) Render() app.UI {
	leave := func(app.Context) { d.OnClose() }
	return app.Div().Body(&ui.Dialog{
		Title: d.Title, OnClose: leave,
		Body: []app.UI{
			d.renderWish(),
			&ui.Field{
				Label: i18n.T("Reason"), Type: "textarea", Placeholder: i18n.T("What do you need it for, and for how long?"),
				Error: session.FaultOf(session.ReasonField, d.form.Failure().Err),
				Value: d.draft.Reason, OnChange: func(_ app.Context, text string) { d.draft.Reason = text },
			},
			d.form.Banner(),
		},
		Actions: []app.UI{d.form.CancelButton(leave).UI(), d.form.Button(i18n.T("Send the request"), d.submit).UI()},
	})
}

func (d *dialog) renderWish() app.UI {
	if d.ForDomain {
		return &ui.Field{
			Label: i18n.T("Domain"), Help: i18n.T("Its DNS record must point at this platform."), Focus: true,
			Error: session.FaultOf(requests.DomainsField, d.form.Failure().Err),
			Value: d.draft.Domains, OnChange: func(_ app.Context, text string) { d.draft.Domains = text }, OnEnter: d.submit,
		}
	}
	if !d.limits.Loaded() {
		return d.limits.Absence(ui.Absence{Loading: i18n.T("Loading the quota…"), Failed: i18n.T("Could not load the quota")})
	}
	var fields []app.UI
	resources := slices.Concat(requests.Usual, d.Resources)
	for i, resource := range resources {
		if slices.Index(resources, resource) == i {
			present := quota.Format(resource, d.limits.Value[resource])
			fields = append(fields, AmountField(resource, present, d.draft.Totals, d.form.Failure().Err, d.submit))
		}
	}
	return ui.Stack(
		app.P().Text(i18n.T("These are the limits of {namespace} now. Raise those that are too low.", "namespace", d.C.Namespace)),
		app.Div().Class("field-grid").Body(fields...),
	)
}

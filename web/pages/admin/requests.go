package admin

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/internal/quota"
	"berth/wasm/account/requests"
	"berth/wasm/account/session"
	"berth/wasm/admin/tenants"
	"berth/wasm/cluster/informer"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
	"berth/web/asking"
	"berth/web/oversight"
	"berth/web/page"
	"berth/web/ui"
)

// requestList has the requests of all tenants, those that wait first.
type requestList struct {
	app.Compo
	C        page.Context
	OnChange func([]kube.Object)
	// Tenant finds the row of a namespace, or nil.
	Tenant    func(namespace string) *tenants.Row
	Obstacles func(request kube.Object) []i18n.Message

	source  informer.Snapshot
	rows    []kube.Object
	filter  string
	prompts oversight.Prompts
	scope   ui.Scope
}

func (l *requestList) OnMount(ctx app.Context) {
	l.prompts.Attach(ctx, &l.scope)
	l.scope.Follow(ctx, l.C.Informers, informer.Query{Resource: kube.QuotaRequests}, func(s informer.Snapshot) {
		l.source, l.rows = s, s.Objects()
		slices.SortStableFunc(l.rows, func(a, b kube.Object) int {
			return cmp.Or(cmp.Compare(rank(a), rank(b)), b.Created().Compare(a.Created()))
		})
		if s.State == informer.Live {
			l.OnChange(l.rows)
		}
	})
}

func rank(request kube.Object) int {
	if isAnswered(request) {
		return 1
	}
	return 0
}

func (l *requestList) OnDismount() { l.scope.Close() }

func (l *requestList) Render() app.UI {
	next := i18n.T("People ask for quota and domains from their Quota page.")
	if !requests.Offered(l.C.Session) {
		next = i18n.T("The platform's chart does not let people ask.")
	}
	type request = view.QuotaRequest
	return app.Div().Class("admin-tab").Body(
		l.prompts.UI(),
		ui.Row(
			ui.Search(i18n.T("Filter requests"), l.filter, func(_ app.Context, text string) { l.filter = text }),
			ui.Spacer(),
			oversight.ExportButton("requests", func() []byte { return tenants.RequestsCSV(l.rows) }),
		),
		ui.Table[kube.Object]{
			Label: i18n.T("Requests"), Rows: l.rows, Source: &l.source, Filter: l.filter, Fill: true, Name: kube.Object.Key,
			Columns: []ui.Column[kube.Object]{
				{ID: "namespace", Title: i18n.T("Namespace"), Width: 140, Text: kube.Object.Namespace},
				{ID: "by", Title: i18n.T("Asked by"), Width: 120, Optional: true,
					Text: func(o kube.Object) string { return l.C.Bare(request(o).By()) }},
				{ID: "wish", Title: i18n.T("Asks for"), Optional: true, TwoLines: true,
					Text: func(o kube.Object) string { return requests.Wish(request(o)).String() }},
				{ID: "reason", Title: i18n.T("Reason"), Optional: true, TwoLines: true,
					Text: func(o kube.Object) string { return request(o).Reason() }},
				oversight.AgeColumn("age", i18n.T("Age"), kube.Object.Created),
				{ID: "answer", Title: i18n.T("Answer"), Cell: l.renderAnswer,
					Text: func(o kube.Object) string { return requests.Answer(request(o), time.Now()).String() }},
			},
			Actions: l.actions,
			Empty:   ui.Empty("inbox", i18n.T("No requests"), next),
		}.UI(),
	)
}

func (l *requestList) renderAnswer(object kube.Object) app.UI {
	request := view.QuotaRequest(object)
	if requests.Phase(request, time.Now()) == names.PhaseApproved {
		if held := l.Obstacles(object); len(held) > 0 {
			return app.Span().Title(i18n.Sentences(held...).String()).Body(ui.Badge(ui.Warn, i18n.T("Approved, not in effect")))
		}
	}
	return asking.Badge(request)
}

func (l *requestList) actions(object kube.Object) []ui.Button {
	approve := l.prompts.Button(i18n.T("Approve"), func() oversight.Prompt { return l.decisionPrompt(object, true) })
	decline := l.prompts.Button(i18n.T("Decline"), func() oversight.Prompt { return l.decisionPrompt(object, false) })
	if view.QuotaRequest(object).By() == l.C.User.Name {
		approve.Refusal = i18n.T("You cannot answer your own request. Ask another administrator.")
		decline.Refusal = approve.Refusal
	}
	return []ui.Button{approve, decline}
}

func (l *requestList) decisionPrompt(object kube.Object, approved bool) oversight.Prompt {
	s, request, span, note := l.C.Session, view.QuotaRequest(object), time.Duration(0), ""
	prompt := oversight.Prompt{Title: i18n.T("Approve the request of {namespace}?", "namespace", object.Namespace()),
		Button: i18n.T("Approve")}
	if !approved {
		prompt = oversight.Prompt{Title: i18n.T("Decline the request of {namespace}?", "namespace", object.Namespace()),
			Button: i18n.T("Decline")}
	}
	if !approved && requests.Phase(request, time.Now()) == names.PhaseApproved {
		prompt.Text, prompt.Danger = i18n.T("This takes back what was approved."), true
	}
	var present quota.List
	if row := l.Tenant(object.Namespace()); row != nil {
		present = row.Facts().Quota
	}
	var facts []ui.Fact
	for _, step := range requests.Steps(request, present) {
		facts = append(facts, ui.Fact{Name: step.What.Capitalized(), Text: step.Change.String()})
	}
	asked := i18n.T("{name} asked on {time}", "name", s.Bare(request.By()), "time", session.Moment(object.Created()))
	facts = append(facts, ui.Fact{Name: asked, Text: request.Reason()})
	held := l.Obstacles(object)
	prompt.Fields = func(submit func(app.Context)) []app.UI {
		return []app.UI{
			ui.When(len(held) > 0, ui.Banner{Tone: ui.Warn, Text: i18n.Sentences(held...).String()}.UI),
			ui.Facts(facts...),
			ui.When(approved, func() app.UI { return asking.SpanField(i18n.T("How long"), &span, 0, day, 7*day, 30*day, 180*day) }),
			ui.Bind(&ui.Field{
				Label: i18n.T("Your answer"), Help: i18n.T("They see it, with your name."), Error: l.prompts.Fault(session.ReasonField), OnEnter: submit,
			}, &note),
		}
	}
	prompt.Action = func() (ui.Action, error) {
		until, note := session.After(span), note
		return ui.Action{
			Run:  func(ctx context.Context) error { return tenants.Decide(ctx, s, object, approved, until, note) },
			Done: i18n.M("Your answer is saved."),
		}, tenants.CheckAnswer(approved, note)
	}
	return prompt
}

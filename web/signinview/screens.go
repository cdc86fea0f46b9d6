package signinview

import (
	"cmp"
	"context"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/config"
	"berth/internal/i18n"
	"berth/internal/plaintext"
	"berth/wasm/account/places"
	"berth/wasm/account/session"
	"berth/wasm/account/signin"
	"berth/web/ui"
)

// maxDetail caps a text that the cluster or the provider controls.
const maxDetail = 2000

func (s *Screens) title() string { return cmp.Or(s.view.Config.Title, config.DefaultTitle) }

func (s *Screens) renderBrand() app.UI {
	return app.Div().Class("brand").Body(ui.Icon("anchor"), app.Span().Class("truncate").Text(s.title()))
}

// renderFrame looks like index.html, so that nothing moves on the way into the console.
func (s *Screens) renderFrame() app.UI {
	return app.Div().Class("shell frame").Body(
		app.Div().Class("rail").Body(s.renderBrand()),
		app.Div().Class("workspace signin-starting").Body(ui.Spinner(i18n.T("Connecting…"))),
	)
}

func (s *Screens) renderScreen() app.UI {
	var heading string
	var body []app.UI
	switch v := s.view; {
	case v.Screen == signin.SignIn:
		heading, body = i18n.T("Sign in to {title}", "title", s.title()), append(s.renderSignIn(), s.signInButton())
	case v.Screen == signin.ChooseNamespace:
		heading, body = i18n.T("Choose a namespace"), s.renderChoice()
	case v.Problem != nil:
		heading, body = v.Problem.Title.String(), s.renderProblem(v.Problem)
	default:
		heading, body = i18n.T("Preparing your namespace"), s.renderPreparing()
	}
	classes := []string{"signin-card"}
	if s.view.Problem != nil {
		classes = append(classes, "wide")
	}
	return app.Main().Class("signin-screen").Body(
		s.renderBrand(),
		ui.Keyed(heading, app.Div().Class(classes...).Body(append([]app.UI{app.H1().Text(heading)}, body...)...)),
		app.Div().Class("signin-foot").Body(
			ui.When(s.view.User != "", func() app.UI {
				return app.Span().Class("truncate").Text(i18n.T("Signed in as {user}", "user", s.view.User))
			}),
			ui.When(s.view.CanSignOut, ui.Button{
				Label: i18n.T("Sign out"), Icon: "log-out", Kind: ui.Quiet, OnClick: s.do(s.flow.SignOut),
			}.UI),
			ui.LanguageSwitch(),
		),
	)
}

// renderSignIn serves both the first sign-in and the dialog for a later one.
func (s *Screens) renderSignIn() []app.UI {
	v := s.view
	var how app.UI
	switch v.Config.Auth.Mode {
	case config.AuthToken:
		how = &ui.Field{
			Label: i18n.T("Bearer token"), Type: "password", Focus: true, Value: s.typed, Error: v.Failure.String(),
			Help:     i18n.T("For example from kubectl create token. It is forgotten when you close the console's tabs."),
			OnChange: func(_ app.Context, text string) { s.typed = text },
			OnEnter:  s.submit(s.flow.UseToken),
		}
		v.Failure = i18n.Message{}
	case config.AuthLauncher:
		how = app.P().Class("muted").Text(i18n.Sentences(
			i18n.M("Open the whole address that berth serve printed in your terminal."),
			i18n.M("It holds a secret that changes with each launch."),
		).String())
	default:
		how = ui.When(!v.Expired, func() app.UI {
			return app.P().Class("muted").Text(i18n.T("Use your organisation's account. You come straight back here."))
		})
	}
	return []app.UI{
		ui.When(!v.Notice.IsZero(), ui.Banner{Tone: ui.Info, Text: v.Notice.String()}.UI),
		ui.When(!v.Failure.IsZero(), ui.Banner{Tone: ui.Bad, Text: v.Failure.String()}.UI),
		ui.When(v.Problem != nil, func() app.UI {
			return ui.Banner{
				Tone: ui.Bad, Title: v.Problem.Title.String(), Text: v.Problem.Detail.String(), Detail: renderAdvice(v.Problem),
			}.UI()
		}),
		how,
	}
}

func (s *Screens) signInButton() app.UI {
	button := ui.Button{Label: i18n.T("Sign in"), Icon: "log-in", Kind: ui.Primary, Busy: s.view.Busy, OnClick: s.do(s.flow.SignIn)}
	switch s.view.Config.Auth.Mode {
	case config.AuthLauncher:
		return ui.None()
	case config.AuthToken:
		button.OnClick = s.submit(s.flow.UseToken)
	}
	return button.UI()
}

func (s *Screens) renderExpired() app.UI {
	// The text takes the focus, so that somebody in mid-sentence does not press a button.
	lead := app.P().Class("signin-lead").TabIndex(-1).Text(i18n.T("Sign in again to continue. Text in an editor is kept."))
	return &ui.Dialog{
		Title: i18n.T("Your sign-in has ended"),
		Body:  append([]app.UI{lead}, s.renderSignIn()...),
		Actions: []app.UI{
			s.signInButton(),
			ui.When(s.view.CanSignOut, ui.Button{Label: i18n.T("Sign out"), OnClick: s.do(s.flow.SignOut)}.UI),
		},
	}
}

func (s *Screens) renderPreparing() []app.UI {
	return []app.UI{
		app.P().Class("muted").Text(i18n.T("This usually takes a few seconds.")),
		renderSteps(s.view.Progress),
		app.P().Class("muted signin-note").Role("status").Text(plaintext.Clip(s.view.Progress.Note.String(), maxDetail)),
	}
}

func (s *Screens) renderProblem(p *session.Problem) []app.UI {
	waiting := s.view.Screen == signin.Preparing
	return []app.UI{
		ui.When(waiting && p.Optional(), func() app.UI { return renderSteps(s.view.Progress) }),
		ui.Banner{Tone: ui.Bad, Text: plaintext.Clip(p.Detail.String(), maxDetail)}.UI(),
		renderAdvice(p),
		ui.Row(
			ui.When(!waiting, ui.Button{Label: i18n.T("Try again"), Kind: ui.Primary, OnClick: func(app.Context) { s.flow.Retry() }}.UI),
			ui.When(p.Snippet != "", ui.CopyButton(i18n.T("Copy"), p.Snippet).UI),
			ui.When(p.Optional(), ui.Button{Label: i18n.T("Open another namespace"), OnClick: s.do(s.flow.SkipOwnNamespace)}.UI),
			ui.When(p.Passing(), func() app.UI { return ui.Spinner(i18n.T("Still trying…")) }),
		),
	}
}

func renderAdvice(p *session.Problem) app.UI {
	return ui.Stack(
		ui.When(!p.Advice.IsZero(), func() app.UI { return app.P().Text(p.Advice.String()) }),
		ui.When(p.Snippet != "", func() app.UI { return ui.Code(p.Snippet) }),
	)
}

func (s *Screens) renderChoice() []app.UI {
	open := s.submit(s.flow.OpenNamespace)
	return []app.UI{
		app.P().Class("muted").Text(i18n.T("Type the name of a namespace in which you have been given a role.")),
		&ui.Field{
			Label: i18n.T("Namespace"), Focus: true, Value: s.typed, Error: s.view.Failure.String(), OnEnter: open,
			OnChange: func(_ app.Context, text string) { s.typed = text },
		},
		ui.Button{Label: i18n.T("Open"), Kind: ui.Primary, Busy: s.view.Busy, OnClick: open}.UI(),
		ui.When(len(s.view.Teams) > 0, func() app.UI {
			return ui.Section(i18n.T("Your teams and groups"), ui.Each(s.view.Teams, s.renderTeam)...)
		}),
	}
}

func (s *Screens) renderTeam(team places.Place) app.UI {
	open := func(ctx context.Context) { s.flow.OpenNamespace(ctx, team.Namespace) }
	return ui.Row(ui.Button{Label: team.Namespace, OnClick: s.do(open)}.UI(), app.Span().Class("muted truncate").Text(team.Label().String()))
}

package ui

import (
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/plaintext"
	"berth/wasm/base/human"
	"berth/wasm/cluster/kube"
)

// Tone is the state that a colour stands for. It always comes with an icon or a word.
type Tone string

// The tones.
const (
	Neutral Tone = "neutral"
	Info    Tone = "info"
	Good    Tone = "good"
	Warn    Tone = "warn"
	Bad     Tone = "bad"
)

func (t Tone) icon() app.UI {
	switch t {
	case Good:
		return Icon("circle-check")
	case Warn:
		return Icon("triangle-alert")
	case Bad:
		return Icon("circle-alert")
	default:
		return Icon("info")
	}
}

// maxMessage caps a text that the cluster or a chart controls.
const maxMessage = 8000

// Badge shows a state as a coloured word.
func Badge(tone Tone, text string) app.UI {
	return app.Span().Class("badge", string(tone)).Text(text)
}

// Banner is a message in the page.
type Banner struct {
	Tone        Tone
	Title, Text string
	// Detail is shown below the text, and Actions beside it.
	Detail  app.UI
	Actions []Button
}

// UI renders the banner.
func (b Banner) UI() app.UI {
	role := "status"
	if b.Tone == Bad {
		role = "alert"
	}
	return app.Div().Class("banner", string(b.Tone)).Role(role).Body(
		b.Tone.icon(),
		app.Div().Class("banner-text").Body(
			When(b.Title != "", func() app.UI { return app.Strong().Text(b.Title) }),
			When(b.Text != "", func() app.UI { return app.P().Text(plaintext.Clip(b.Text, maxMessage)) }),
			b.Detail,
		),
		When(len(b.Actions) > 0, func() app.UI { return Row(Each(b.Actions, Button.UI)...) }),
	)
}

// Error shows a failure under what was attempted, as in "Could not scale web".
// For nil it shows nothing and keeps its place.
func Error(attempt string, err error, actions ...Button) app.UI {
	if err == nil {
		return None()
	}
	text := err.Error()
	if kube.IsNetwork(err) {
		text = i18n.T("{cause}. Check your connection and try again.", "cause", err)
	}
	return Banner{Tone: Bad, Title: attempt, Text: text, Actions: actions}.UI()
}

// Empty fills the place of a list or page that has nothing, and offers the next step.
func Empty(icon, title, text string, actions ...Button) app.UI {
	return app.Div().Class("empty").Body(
		Icon(icon),
		app.Strong().Text(title),
		app.P().Text(plaintext.Clip(text, maxMessage)),
		Row(Each(actions, Button.UI)...),
	)
}

// Age shows the time since t, with the exact time on hover. Scope.Tick keeps it current.
func Age(t time.Time) app.UI {
	if t.IsZero() {
		return app.Span()
	}
	return app.Span().Attr("title", i18n.ExactTime(t)).Text(human.Age(t))
}

// Ago is [Age] for a moment that is known only to the minute.
func Ago(t time.Time) app.UI {
	if t.IsZero() {
		return app.Span()
	}
	return app.Span().Attr("title", i18n.ExactTime(t)).Text(human.Ago(t, time.Now()).String())
}

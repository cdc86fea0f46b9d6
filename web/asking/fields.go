package asking

import (
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"berth/internal/i18n"
	"berth/internal/quota"
	"berth/wasm/account/session"
	"berth/web/ui"
)

// AmountField is the field for one entry of a quota. It shows present, and keeps in totals whatever else is typed.
// It repeats the form's failure if that is about it.
func AmountField(resource, present string, totals map[string]string, failure error, submit func(app.Context)) app.UI {
	value, typed := totals[resource]
	if !typed {
		value = present
	}
	return &ui.Field{
		Label: quota.Noun(resource).Capitalized(), Value: value, Error: session.FaultOf(resource, failure), OnEnter: submit,
		OnChange: func(_ app.Context, text string) {
			if text == present {
				delete(totals, resource)
			} else {
				totals[resource] = text
			}
		},
	}
}

// SpanField chooses how long something lasts. A span of 0 is for good.
func SpanField(label string, chosen *time.Duration, spans ...time.Duration) app.UI {
	const day = 24 * time.Hour
	var options []ui.Option
	for _, span := range spans {
		text := i18n.T("For {count, plural, one {# hour} other {# hours}}", "count", int(span.Hours()))
		switch {
		case span == 0:
			text = i18n.T("With no end")
		case span >= day:
			text = i18n.T("For {count, plural, one {# day} other {# days}}", "count", int(span/day))
		}
		options = append(options, ui.Option{Value: span.String(), Label: text})
	}
	return &ui.Field{
		Label: label, Options: options, Value: chosen.String(),
		OnChange: func(_ app.Context, span string) { *chosen, _ = time.ParseDuration(span) },
	}
}

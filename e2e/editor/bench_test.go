package editor

import (
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"

	"berth/e2e/harness"
	"berth/e2e/measure"
)

// timeCompletion resolves with the time from the next key press to the frame after the list has appeared.
const timeCompletion = `() => {
	window.completed = new Promise(resolve => addEventListener("keydown", function start(event) {
		if (event.key !== " ") return;
		removeEventListener("keydown", start, true);
		new MutationObserver((_, observer) => {
			if (!document.querySelector(".cm-tooltip-autocomplete li")) return;
			observer.disconnect();
			requestAnimationFrame(() => resolve(performance.now() - event.timeStamp));
		}).observe(document.body, { childList: true, subtree: true });
	}, true));
}`

// BenchmarkCompletion times Ctrl-Space among a container's fields, in a short text and in a long one.
func BenchmarkCompletion(b *testing.B) {
	v := newVisit(b, harness.Options{})
	v.signInAt("new")
	for _, c := range []struct{ name, text string }{
		{"completion in a Deployment", deployment},
		{"completion in the last of 100 Deployments", strings.Repeat(deployment+"---\n", 99) + deployment},
	} {
		v.paste("Manifest", c.text+"          ")
		v.See("No problems")
		measure.Settle(b)
		measure.Time(b, c.name, measure.Repeat(9, func() time.Duration {
			v.Eval(timeCompletion)
			v.Press(input.ControlLeft, input.Space)
			took := v.Eval(`() => window.completed`).Num()
			v.See("livenessProbe")
			v.Press(input.Escape)
			v.Gone("listbox", "Completions")
			return time.Duration(took * float64(time.Millisecond))
		}), 50*time.Millisecond)
	}
}

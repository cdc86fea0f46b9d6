package human

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
)

func TestDurationReadsAsKubectlsDoes(t *testing.T) {
	for d := time.Duration(0); d < 20*year; d += d/50 + 700*time.Millisecond {
		if got, want := Duration(d), duration.HumanDuration(d); got != want {
			t.Fatalf("%v: got %s, want %s", d, got, want)
		}
		if back, ok := ParseDuration(Duration(d)); !ok || Duration(back) != Duration(d) {
			t.Fatalf("%s is read back as %v", Duration(d), back)
		}
	}
	for _, text := range []string{"", "<unknown>", "12", "m", "5m3", "-5m", "1.5h"} {
		if span, ok := ParseDuration(text); ok {
			t.Errorf("%q is read as %v", text, span)
		}
	}
}

func TestAgoHasOneUnitAndNoSeconds(t *testing.T) {
	now := time.Now()
	for span, want := range map[time.Duration]string{
		-time.Minute: "just now", 59 * time.Second: "just now", 148 * time.Second: "2m ago", 7*time.Hour + 59*time.Minute: "7h ago",
		364 * day: "364d ago", 3 * year: "3y ago",
	} {
		if got := Ago(now.Add(-span), now).String(); got != want {
			t.Errorf("%v: got %q, want %q", span, got, want)
		}
	}
}

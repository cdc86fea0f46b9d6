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
	}
}

func TestClipLeavesNoHalfCharacter(t *testing.T) {
	if got := Clip("港口港口", 7); got != "港口…" {
		t.Errorf("got %q", got)
	}
}

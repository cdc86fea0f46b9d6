// Package measure prints the figures of `make bench` in one form. A miss is
// reported and fails nothing, since timings depend on the machine.
package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// Median returns the middle sample.
func Median[T cmp.Ordered](samples []T) T {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// Repeat takes n samples and returns their median.
func Repeat(n int, sample func() time.Duration) time.Duration {
	samples := make([]time.Duration, n)
	for i := range samples {
		samples[i] = sample()
	}
	return Median(samples)
}

// Timed returns how long f took.
func Timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// Time reports a duration and the most that it should be.
func Time(b *testing.B, name string, got, target time.Duration) {
	Value(b, name, milliseconds(got), milliseconds(target), "ms")
}

// Value reports any figure and the most that it should be.
func Value(b *testing.B, name string, got, target float64, unit string) {
	report(b, name, fmt.Sprintf("%.1f %s", got, unit), fmt.Sprintf("%g %s", target, unit), got <= target)
}

// Ratio reports a duration as a multiple of its baseline from the same run.
func Ratio(b *testing.B, name string, got time.Duration, baselineName string, baseline time.Duration, target float64) {
	ratio := float64(got) / float64(baseline)
	figure := fmt.Sprintf("%.1f ms = %.2f × %s (%.1f ms)", milliseconds(got), ratio, baselineName, milliseconds(baseline))
	report(b, name, figure, fmt.Sprintf("%g ×", target), ratio <= target)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func report(b *testing.B, name, figure, target string, met bool) {
	verdict := "met"
	if !met {
		verdict = "MISSED"
	}
	b.ReportMetric(0, "ns/op") // It would count the set-up.
	fmt.Printf("| %s | %s | %s | %s | %s |\n", strings.TrimPrefix(b.Name(), "Benchmark"), name, figure, target, verdict)
}

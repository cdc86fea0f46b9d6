// Package sandbox_test times the sandbox's start.
package sandbox_test

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"berth/e2e/measure"
	"berth/sandbox/control"
	"berth/sandbox/sandboxtest"
)

// BenchmarkStart starts a sandbox in a new folder, and then again, with every program in the cache.
func BenchmarkStart(b *testing.B) {
	sandboxtest.Shared(b).NeedMetrics(b)
	dir := control.Dir(b.TempDir())
	berth := func(args ...string) {
		if out, err := exec.Command(sandboxtest.Berth(b), append([]string{"sandbox", "--dir", string(dir)}, args...)...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	b.Cleanup(func() { berth("down") })
	for _, start := range []string{"first start", "second start"} {
		began := time.Now()
		berth("up", "--detach", "--offline", "--port", "0")
		measure.Time(b, start+", until sign-in", time.Since(began), 20*time.Second)
		sandboxtest.Eventually(b, func() error {
			if status, err := dir.Status(b.Context()); !status.Parts[control.DNS].Ready {
				return fmt.Errorf("the parts are %v (%w)", status.Parts, err)
			}
			return nil
		})
		measure.Time(b, start+", until a pod answers", time.Since(began), 30*time.Second)
		berth("down")
	}
}

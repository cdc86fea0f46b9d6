package sandboxtest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"berth/sandbox/control"
)

// outcome is a test that records how it was ended.
type outcome struct {
	testing.TB
	text string
}

func (o *outcome) Skipf(format string, args ...any)  { o.end("skipped: "+format, args...) }
func (o *outcome) Fatalf(format string, args ...any) { o.end("failed: "+format, args...) }

func (o *outcome) end(format string, args ...any) {
	o.text = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestWithNoNodeATestIsSkippedExceptInCI(t *testing.T) {
	c := &Cluster{status: control.Status{NoNode: "it needs root"}}
	for ci, want := range map[string]string{"": "skipped: ", "true": "failed: "} {
		t.Setenv("CI", ci)
		test, ended := &outcome{TB: t}, make(chan struct{})
		go func() {
			defer close(ended)
			c.NeedNode(test)
		}()
		<-ended
		if !strings.HasPrefix(test.text, want) || !strings.HasSuffix(test.text, "it needs root") {
			t.Errorf("with CI=%q the test was %q", ci, test.text)
		}
	}
}

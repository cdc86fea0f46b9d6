package folder

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/tidwall/gjson"

	"berth/internal/i18n"
	"berth/internal/workerapi"
	"berth/wasm/cluster/kube"
	"berth/wasm/running/exec"
)

// listener is a container whose commands succeed once their input has ended.
type listener struct {
	kube.Transport
	ended chan struct{}
	heard int
}

func (l *listener) Dial(context.Context, string, []string) (kube.Socket, error) { return l, nil }
func (*listener) Protocol() string                                              { return "" }
func (*listener) Close() error                                                  { return nil }

func (l *listener) Write(_ context.Context, frame []byte) error {
	if string(frame) == "\xff\x00" {
		close(l.ended)
	} else if len(frame) > 0 {
		l.heard += len(frame) - 1
	}
	return nil
}

func (l *listener) Read(context.Context) ([]byte, error) {
	<-l.ended
	return []byte("\x03" + `{"status":"Success"}`), nil
}

type unobserved struct{ io.Writer }

func (unobserved) Doing(i18n.Message) {}
func (unobserved) Did(i18n.Message)   {}

func TestNoActionGetsAnEmptyInputWhoseEndTheRuntimeCouldLose(t *testing.T) {
	summed := &summing{done: make(chan struct{}), err: errors.New("the upload stops after the list")}
	close(summed.done)
	observer := unobserved{io.Discard}
	for action, c := range map[string]struct {
		run  func(builder) error
		want error
	}{
		"list":  {func(b builder) error { return b.upload(t.Context(), summed, observer) }, summed.err},
		"build": {func(b builder) error { return b.build(t.Context(), workerapi.Recipe{}, gjson.Result{}, observer) }, nil},
	} {
		pod := &listener{ended: make(chan struct{})}
		err := c.run(builder{Target: exec.Target{Client: kube.NewClient("https://cluster.test", pod, kube.StaticToken(""))}})
		if !errors.Is(err, c.want) || pod.heard == 0 {
			t.Errorf("%s got %d bytes, and ended with %v", action, pod.heard, err)
		}
	}
}

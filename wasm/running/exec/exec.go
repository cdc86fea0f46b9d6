// Package exec runs programs in containers, over the API server's WebSocket
// protocol: a [Terminal] for people, [Target.Run] for one command, and on top of
// those the copying of files, debug containers and the kubectl shell's pod.
// Nothing here knows the DOM.
package exec

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"berth/internal/i18n"
	"berth/wasm/cluster/kube"
)

const (
	// keepAlive is well within the idle timeout of any proxy, and is kubectl's too.
	keepAlive = 5 * time.Second
	// maxFrame matches the buffers on the server's side.
	maxFrame  = 32 << 10
	maxStderr = 4 << 10
)

// Target is a container in which to run something.
type Target struct {
	Client         *kube.Client
	Namespace, Pod string
	// Container may be empty if the pod has only one.
	Container string
}

// stream is one connection to a process.
type stream struct{ socket kube.Socket }

func (t Target) open(ctx context.Context, subresource, version string, query url.Values) (stream, error) {
	query.Set("stdout", "true")
	if t.Container != "" {
		query.Set("container", t.Container)
	}
	socket, err := t.Client.Dial(ctx, kube.Pods.Path(t.Namespace, t.Pod, subresource), query, version)
	return stream{socket}, err
}

// wait passes on the output until the process ends, and closes the stream.
func (s stream) wait(ctx context.Context, output func(channel byte, data []byte) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer s.socket.Close()
	var heard atomic.Bool
	go func() {
		for tick := time.Tick(keepAlive); ; {
			select {
			case <-tick:
				// While output flows the server may have hung up already, and a ping would reset the connection, with the rest.
				if !heard.Swap(false) {
					_ = s.ping(ctx) // The reader meets the same failure.
				}
			case <-ctx.Done():
				return
			}
		}
	}()
	frames := demuxer{output: output}
	for !frames.ended() {
		message, err := s.socket.Read(ctx)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			break
		}
		heard.Store(len(message) > 1)
		if err := frames.frame(message); err != nil {
			return err
		}
	}
	return frames.result()
}

// ping sends an empty message, since a browser cannot send a WebSocket ping.
// The server skips it, so the process sees no input.
func (s stream) ping(ctx context.Context) error { return s.socket.Write(ctx, []byte{}) }

// inputFrames are used again, since an upload would otherwise leave as much garbage as it sends,
// and wasm collects on the thread that draws.
var inputFrames = sync.Pool{New: func() any { return &[1 + maxFrame]byte{channelStdin} }}

func (s stream) input(ctx context.Context, data []byte) error {
	frame := inputFrames.Get().(*[1 + maxFrame]byte)
	defer inputFrames.Put(frame)
	for part := range slices.Chunk(data, maxFrame) {
		if err := s.socket.Write(ctx, append(frame[:1], part...)); err != nil {
			return err
		}
	}
	return nil
}

// Run runs a command with no terminal, so that every byte passes unchanged.
// stdin may be nil; if not, the command must read all of it, or the runtime may
// never report its end. Nor may it end with no byte before the command has written
// something: see [NeverEmpty]. A code other than 0 is an *ExitError.
func (t Target) Run(ctx context.Context, command []string, stdin io.Reader, stdout io.Writer) error {
	query := url.Values{"command": inUTF8(command), "stderr": {"true"}}
	if stdin != nil {
		query.Set("stdin", "true")
	}
	s, err := t.open(ctx, "exec", protocol, query)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if stdin != nil {
		go func() {
			if err := s.copyIn(ctx, stdin); err != nil {
				cancel(err)
			}
		}()
	}
	return s.collect(ctx, stdout)
}

// NeverEmpty puts a blank line before an input. containerd opens a command's input in the background, and loses its
// end if that comes first, about once in a thousand times on a busy node. A byte waits for the opening.
func NeverEmpty(input io.Reader) io.Reader { return io.MultiReader(strings.NewReader("\n"), input) }

// Stream runs a command whose input and output are carry's business, so that in a browser bulk bytes need not pass
// through Go. The command must write nothing before its first input, and tell the end of its input from the data,
// since stdin ends only with the connection. The runtime may then also kill it. Stream returns once both have ended.
//
// carry returns ErrDisconnected if the other side stopped early: the command's own error then says why.
func (t Target) Stream(ctx context.Context, command []string, carry func(context.Context, kube.Socket) error) error {
	s, err := t.open(ctx, "exec", bulkProtocol, url.Values{"command": inUTF8(command), "stderr": {"true"}, "stdin": {"true"}})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	carried := make(chan error, 1)
	go func() {
		err := carry(ctx, s.socket)
		if err != nil && !errors.Is(err, ErrDisconnected) {
			cancel(err)
		}
		carried <- err
	}()
	if err := s.collect(ctx, io.Discard); err != nil {
		cancel(err)
		<-carried
		return err
	}
	return <-carried
}

// collect is wait for a command with no terminal. An ExitError gets the start of stderr.
func (s stream) collect(ctx context.Context, stdout io.Writer) error {
	var stderr bytes.Buffer
	err := s.wait(ctx, func(channel byte, data []byte) error {
		if channel == channelStderr {
			stderr.Write(data[:min(len(data), maxStderr-stderr.Len())])
			return nil
		}
		_, err := stdout.Write(data)
		return err
	})
	if exit, ok := errors.AsType[*ExitError](err); ok {
		exit.Stderr = strings.TrimSpace(stderr.String())
	}
	return err
}

// copyIn fails only if r does. If the process stops listening, its status says why.
func (s stream) copyIn(ctx context.Context, r io.Reader) error {
	for chunk := make([]byte, 8*maxFrame); ; {
		n, err := r.Read(chunk)
		if s.input(ctx, chunk[:n]) != nil {
			return nil
		}
		if errors.Is(err, io.EOF) {
			_ = s.socket.Write(ctx, []byte{channelClose, channelStdin})
			return nil
		} else if err != nil {
			return i18n.Error("cannot read the input: {cause}", "cause", err)
		}
	}
}

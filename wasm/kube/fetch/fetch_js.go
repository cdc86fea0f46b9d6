package fetch

import (
	"context"
	"io"
	"strings"
	"sync/atomic"
	"syscall/js"

	"berth/internal/tunnel"
	"berth/wasm/kube"
	"berth/wasm/promise"
)

var uint8Array = js.Global().Get("Uint8Array")

// Transport is a kube.Transport. The zero value is ready to use.
type Transport struct {
	// tunnels is set once a pass-through has said that it carries long responses over WebSockets.
	tunnels atomic.Bool
}

// RoundTrip implements kube.Transport.
func (t *Transport) RoundTrip(ctx context.Context, req kube.HTTPRequest) (*kube.HTTPResponse, error) {
	if req.Long && req.Method == "GET" && t.tunnels.Load() {
		// A proxy in front may not carry WebSockets, and fetch is then the only way.
		if resp, err := t.openTunnel(ctx, req); err == nil || ctx.Err() != nil {
			return resp, err
		}
	}
	headers := map[string]any{}
	for name, value := range req.Header {
		headers[name] = value
	}
	// Cookies of the site's own origin are kept for a gateway in front of it.
	init := map[string]any{"method": req.Method, "headers": headers, "credentials": "same-origin"}
	if req.Long {
		init["cache"] = "no-store" // The cache makes a second request for one URL wait for the first to end.
	}
	if len(req.Body) > 0 {
		init["body"] = toJS(req.Body)
	}
	response, abort, err := start(ctx, req.URL, init)
	if err != nil {
		return nil, err
	}
	header := func(name string) string {
		if value := response.Get("headers").Call("get", name); !value.IsNull() {
			return value.String()
		}
		return ""
	}
	if !t.tunnels.Load() && header(tunnel.Header) == tunnel.Protocol && !multiplexed() {
		t.tunnels.Store(true)
	}
	return &kube.HTTPResponse{
		Status: response.Get("status").Int(),
		Header: header,
		Body:   &body{ctx: ctx, response: response, abort: abort},
	}, nil
}

// Reachable reports whether anything answers at a URL, even without CORS headers.
// It tells a missing CORS setting from a server that is down.
func Reachable(ctx context.Context, url string) bool {
	_, abort, err := start(ctx, url, map[string]any{"mode": "no-cors", "credentials": "omit", "cache": "no-store"})
	if err == nil {
		abort()
	}
	return err == nil
}

// start begins a fetch that ends with ctx or with abort.
func start(ctx context.Context, url string, init map[string]any) (response js.Value, abort func(), err error) {
	controller := js.Global().Get("AbortController").New()
	init["signal"] = controller.Get("signal")
	unhook := context.AfterFunc(ctx, func() { controller.Call("abort") })
	abort = func() {
		if unhook() {
			controller.Call("abort")
		}
	}
	response, err = promise.Await(ctx, js.Global().Call("fetch", url, init))
	if err != nil {
		abort()
	}
	return response, abort, err
}

// multiplexed reports whether the site came over HTTP/2 or later, where streams cost no connection.
func multiplexed() bool {
	entries := js.Global().Get("performance").Call("getEntriesByType", "navigation")
	if entries.Length() == 0 {
		return false
	}
	protocol := entries.Index(0).Get("nextHopProtocol").String()
	return strings.HasPrefix(protocol, "h2") || strings.HasPrefix(protocol, "h3")
}

type body struct {
	ctx      context.Context
	response js.Value
	abort    func()
	reader   js.Value
	pending  []byte
}

func (b *body) Read(p []byte) (int, error) {
	if b.reader.IsUndefined() {
		if b.response.Get("body").IsNull() {
			return 0, io.EOF
		}
		b.reader = b.response.Get("body").Call("getReader")
	}
	for len(b.pending) == 0 {
		chunk, err := promise.Await(b.ctx, b.reader.Call("read"))
		if err != nil {
			return 0, err
		}
		if chunk.Get("done").Bool() {
			return 0, io.EOF
		}
		b.pending = toGo(chunk.Get("value"))
	}
	n := copy(p, b.pending)
	b.pending = b.pending[n:]
	return n, nil
}

// ReadAll has the browser gather the body, which then crosses into wasm in one copy.
func (b *body) ReadAll() ([]byte, error) {
	buffer, err := promise.Await(b.ctx, b.response.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	return fromBuffer(buffer), nil
}

func (b *body) Close() error {
	b.abort()
	return nil
}

func toJS(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func toGo(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// fromBuffer copies an ArrayBuffer and frees it. Left alone, it would stay until
// Go's collector had let go of it, and then the browser's.
func fromBuffer(buffer js.Value) []byte {
	data := toGo(uint8Array.New(buffer))
	if buffer.Get("transfer").Truthy() {
		buffer.Call("transfer", 0)
	}
	return data
}

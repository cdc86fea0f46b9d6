package bridge

import (
	"context"
	"io"
	"net/http"
)

// Transport makes a response's body end with its request's context, as it does
// natively. Go's fetch heeds the context only until the headers have come, so a
// watch could be neither cancelled nor timed out.
type Transport struct{ Next http.RoundTripper }

// RoundTrip implements http.RoundTripper.
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.Next.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	inner := response.Body
	response.Body = body{inner, r.Context(), context.AfterFunc(r.Context(), func() { inner.Close() })}
	return response, nil
}

type body struct {
	io.ReadCloser
	ctx    context.Context
	unhook func() bool
}

func (b body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && b.ctx.Err() != nil {
		err = b.ctx.Err() // A closed stream reads as a complete one.
	}
	return n, err
}

func (b body) Close() error {
	b.unhook()
	return b.ReadCloser.Close()
}

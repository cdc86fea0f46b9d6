package bridge

import (
	"fmt"
	"io"
	"net/http"

	"berth/internal/jsbytes"
	"berth/internal/jsfetch"
)

// Transport makes requests with the browser's fetch. As it does natively, a response's
// body ends with its request's context, so that a watch can be cancelled or timed out.
type Transport struct{}

// RoundTrip implements http.RoundTripper.
func (Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	var headers []any
	for name, values := range r.Header {
		for _, value := range values {
			headers = append(headers, []any{name, value})
		}
	}
	// Cookies of the site's own origin are kept for a gateway in front of it.
	init := map[string]any{"method": r.Method, "headers": headers, "credentials": "same-origin"}
	if r.Body != nil {
		defer r.Body.Close()
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return nil, err
		}
		if len(body) > 0 {
			init["body"] = jsbytes.Array(body)
		}
	}
	answer, err := jsfetch.Do(r.Context(), r.URL.String(), init)
	if err != nil {
		return nil, err
	}
	code := answer.Status()
	response := &http.Response{
		Status: fmt.Sprint(code, " ", http.StatusText(code)), StatusCode: code,
		Header: http.Header{}, Body: answer, ContentLength: -1, Request: r,
	}
	for name, value := range answer.Headers() {
		response.Header.Add(name, value)
	}
	// These describe the bytes on the line, which the browser has decoded.
	response.Header.Del("Content-Encoding")
	response.Header.Del("Content-Length")
	return response, nil
}

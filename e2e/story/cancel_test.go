package story

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
)

// cancelDownloads has the worker fetch a chart again and again, cancels each time at
// some moment around the answer's arrival, and counts the cancellations that were in time.
const cancelDownloads = `async () => {
	const worker = new Worker(berth.asset("worker.js"));
	let cancelled = 0;
	for (let id = 1; id <= 200; id++) {
		await new Promise(done => {
			worker.onmessage = ({ data: m }) => {
				if (m.type === "chunk" && new TextDecoder().decode(m.data).includes('"cancelled"')) cancelled++;
				if (m.type === "end") done();
			};
			const data = new TextEncoder().encode(JSON.stringify({ url: location.origin + "/slow/" + id }));
			worker.postMessage({ type: "request", id, text: "/helm/inspect", data });
			setTimeout(() => worker.postMessage({ type: "cancel", id }), 16 * Math.random());
		});
	}
	return cancelled;
}`

// In Firefox a fetch can succeed after its abort, with a body that is broken already.
func TestCancellingLeavesNoErrorInFirefoxsConsole(t *testing.T) {
	t.Parallel()
	f := harness.OpenFirefox(t, harness.Serve(t, sandboxtest.Shared(t), harness.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, "/slow/") {
				next.ServeHTTP(w, r)
				return
			}
			time.Sleep(rand.N(8 * time.Millisecond))
			_, _ = w.Write(make([]byte, 8<<10)) // More than the server buffers.
			time.Sleep(rand.N(8 * time.Millisecond))
		})
	}}))
	f.Goto("/")
	typist{f, t}.see("Sign in")
	if cancelled, err := f.Try(cancelDownloads); err != nil || cancelled.Int() == 0 {
		t.Errorf("%d of 200 downloads were cancelled: %v", cancelled.Int(), err)
	}
}

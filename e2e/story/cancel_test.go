package story

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"berth/e2e/harness"
	"berth/sandbox/sandboxtest"
)

// cancelDownloads has the worker fetch a chart 20 times, and cancels each time at some moment
// around the answer's arrival. The very first is left to end, so that the worker has started.
const cancelDownloads = `async () => {
	const worker = (window.worker ??= new Worker(berth.asset("worker.js")));
	for (let i = 0; i < 20; i++) {
		const id = (window.lastID = (window.lastID ?? 0) + 1);
		await new Promise((done, fail) => {
			worker.onmessage = ({ data: m }) => (m.type === "crash" ? fail(new Error(m.error)) : m.type === "end" && done());
			const data = new TextEncoder().encode(JSON.stringify({ url: location.origin + "/slow/" + id }));
			worker.postMessage({ type: "request", id, text: "/helm/inspect", data });
			if (id > 1) setTimeout(() => worker.postMessage({ type: "cancel", id }), 16 * Math.random());
		});
	}
}`

// In Firefox a fetch can succeed after its abort, with a body that is broken already.
func TestCancellingLeavesNoErrorInFirefoxsConsole(t *testing.T) {
	t.Parallel()
	var cutShort atomic.Int32
	f := harness.OpenFirefox(t, harness.Serve(t, sandboxtest.Shared(t), harness.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, "/slow/") {
				next.ServeHTTP(w, r)
				return
			}
			time.Sleep(rand.N(8 * time.Millisecond))
			_, _ = w.Write(make([]byte, 8<<10)) // More than the server buffers.
			time.Sleep(rand.N(8 * time.Millisecond))
			if r.Context().Err() != nil {
				cutShort.Add(1)
			}
		})
	}}))
	f.Goto("/")
	typist{f, t}.see("Sign in")
	for round := 0; round < 10 || cutShort.Load() == 0; round++ {
		if _, err := f.Try(cancelDownloads); err != nil || round == 50 {
			t.Fatalf("after %d rounds, %d downloads were cut short: %v", round, cutShort.Load(), err)
		}
	}
}

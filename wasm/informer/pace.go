package informer

import "time"

// timeSlice leaves room for a render in the same task, well within a frame or three.
const timeSlice = 15 * time.Millisecond

// pacer breaks long work into slices, because in wasm all goroutines share the
// browser's main thread.
type pacer struct{ since time.Time }

func newPacer() *pacer { return &pacer{since: time.Now()} }

func (p *pacer) breathe() {
	if time.Since(p.since) > timeSlice {
		yield()
		p.since = time.Now()
	}
}

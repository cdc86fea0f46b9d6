package measure

import (
	"net/http"
	"slices"
	"sync"
	"time"
)

// Link makes a server seem to lie behind a slow line, which all its responses share.
// The browser's own throttling is no stand-in: it stops the clock whenever the
// browser is busy with a chunk, and so delivers about half of its nominal rate.
type Link struct {
	BitsPerSecond float64
	RoundTrip     time.Duration

	mu   sync.Mutex
	free time.Time // When the line has sent all that it was given.
}

// Wrap puts a handler behind the link. WebSockets pay only for their handshake.
func (l *Link) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(l.RoundTrip)
		next.ServeHTTP(linkWriter{w, l}, r)
	})
}

// carry returns when the line has carried n more bytes.
func (l *Link) carry(n int) {
	const oversleep = 2 * time.Millisecond // A late timer is no idle time on the line.
	l.mu.Lock()
	if now := time.Now(); now.Sub(l.free) > oversleep {
		l.free = now
	}
	l.free = l.free.Add(time.Duration(float64(8*n) / l.BitsPerSecond * float64(time.Second)))
	done := l.free
	l.mu.Unlock()
	time.Sleep(time.Until(done))
}

type linkWriter struct {
	http.ResponseWriter
	link *Link
}

func (w linkWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w linkWriter) Write(p []byte) (written int, err error) {
	for chunk := range slices.Chunk(p, 32<<10) {
		w.link.carry(len(chunk))
		n, err := w.ResponseWriter.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

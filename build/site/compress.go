package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
	"golang.org/x/sync/errgroup"

	"berth/build/toolchain"
)

// keepCompressed is how long an unused result stays in the cache.
const keepCompressed = 3 * 24 * time.Hour

// encoders returns the writer for each encoding of an asset, by file suffix.
func encoders(name string) map[string]func(io.Writer) io.WriteCloser {
	// Brotli's best saves an eighth more and takes ten times as long, which only the
	// page is worth: every visit waits for it.
	quality := 9
	if strings.HasPrefix(path.Base(name), "app-") {
		quality = brotli.BestCompression
	}
	return map[string]func(io.Writer) io.WriteCloser{
		".br": func(w io.Writer) io.WriteCloser {
			return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: quality, LGWin: 24})
		},
		".gz": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
	}
}

// compress adds each asset in each encoding. Results are cached by name, which holds the content's hash.
func (b *bundle) compress(ctx context.Context) error {
	cache := filepath.Join(toolchain.CacheDir(), "compressed")
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	var mu sync.Mutex
	group, _ := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for name, data := range maps.Clone(b.files) {
		for suffix, encoder := range encoders(name) {
			group.Go(func() error {
				packed, err := cached(filepath.Join(cache, path.Base(name)+suffix), data, encoder)
				mu.Lock()
				defer mu.Unlock()
				b.files[name+suffix] = packed
				return err
			})
		}
	}
	defer prune(cache)
	return group.Wait()
}

func cached(file string, data []byte, encoder func(io.Writer) io.WriteCloser) ([]byte, error) {
	if packed, err := os.ReadFile(file); err == nil {
		return packed, os.Chtimes(file, time.Time{}, time.Now())
	}
	var packed bytes.Buffer
	w := encoder(&packed)
	if _, err := w.Write(data); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return packed.Bytes(), writeAtomically(file, packed.Bytes())
}

// prune is housekeeping, so its failures do not fail a build.
func prune(cache string) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepCompressed {
			_ = os.Remove(filepath.Join(cache, entry.Name()))
		}
	}
}

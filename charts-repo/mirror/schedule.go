package mirror

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gofrs/flock"

	chartsrepo "berth/charts-repo"
)

// ImageFolder is where an image holds a catalogue.
const ImageFolder = "/catalogue"

const (
	// retryAfter is the longest pause after a sync in which a source failed.
	retryAfter = 15 * time.Minute
	// readyAfter keeps sources that do not answer from holding up the console.
	readyAfter = 2 * time.Minute
)

// Lists returns the list in file, if one is named, and with builtIn those of Berth's list whose names it leaves free.
func Lists(file string, builtIn bool) (list []Listed, err error) {
	if file != "" {
		if list, err = ReadList(os.DirFS(filepath.Dir(file)), filepath.Base(file)); err != nil {
			return nil, err
		}
	}
	if !builtIn {
		return list, nil
	}
	berths, err := ReadList(chartsrepo.List())
	berths = slices.DeleteFunc(berths, func(c Listed) bool {
		return slices.ContainsFunc(list, func(l Listed) bool { return l.Name == c.Name })
	})
	return append(list, berths...), err
}

// Schedule syncs a folder at intervals. Several may share one folder.
type Schedule struct {
	Dir      string
	List     []Listed
	Every    time.Duration
	Progress io.Writer

	ready atomic.Bool
	// succeeded is when the last sync with no failure ended, in Unix seconds.
	succeeded atomic.Int64
}

// Start returns once the folder is a repository, and goes on syncing until ctx ends.
func (s *Schedule) Start(ctx context.Context) error {
	if s.Every <= 0 {
		return errors.New("the time between syncs must be above zero, such as 6h")
	}
	if _, err := os.Stat(filepath.Join(s.Dir, publishedIndex)); errors.Is(err, fs.ErrNotExist) {
		if err := s.sync(ctx, nil, nil); err != nil {
			return fmt.Errorf("writing Berth's own charts: %w", err)
		}
	}
	time.AfterFunc(readyAfter, func() { s.ready.Store(true) })
	go func() {
		// Public registries ration their pulls, so a retry fetches only what failed, and an exact version is fetched once.
		fresh, due := map[string]bool{}, time.Now()
		for ctx.Err() == nil {
			if !time.Now().Before(due) {
				maps.DeleteFunc(fresh, func(name string, _ bool) bool { return !s.pins(name) })
				due = time.Now().Add(s.Every)
			}
			pause := s.Every
			if err := s.sync(ctx, s.List, fresh); err != nil {
				pause = min(pause, retryAfter)
				fmt.Fprintf(s.Progress, "%v. The next sync is in %s.\n", err, pause)
			} else {
				s.succeeded.Store(time.Now().Unix())
			}
			s.ready.Store(true)
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	}()
	return nil
}

func (s *Schedule) pins(name string) bool {
	return slices.ContainsFunc(s.List, func(l Listed) bool {
		_, err := semver.StrictNewVersion(strings.TrimPrefix(l.Version, "v"))
		return l.Name == name && err == nil
	})
}

// sync with a nil fresh only fills a folder that is still empty.
func (s *Schedule) sync(ctx context.Context, list []Listed, fresh map[string]bool) error {
	lock := flock.New(filepath.Join(s.Dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, time.Second); err != nil {
		return err
	}
	defer lock.Close()
	r, err := Open(s.Dir)
	if err != nil || fresh == nil && len(r.charts) > 0 {
		return err
	}
	return r.Sync(ctx, list, Options{Progress: s.Progress, fresh: fresh})
}

// ServeHTTP answers the kubelet and Prometheus. A new pod is ready only after its first
// sync, so that an upgrade does not replace a full catalogue with an empty one.
func (s *Schedule) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/metrics":
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		fmt.Fprintf(w, "# HELP %[1]s When a sync last ended with no failure.\n# TYPE %[1]s gauge\n%[1]s %d\n", "berth_catalogue_synced_timestamp_seconds", s.succeeded.Load())
	case r.URL.Path == "/readyz" && !s.ready.Load():
		http.Error(w, "the first sync has not ended", http.StatusServiceUnavailable)
	case r.URL.Path == "/readyz" || r.URL.Path == "/healthz":
		fmt.Fprintln(w, "ok")
	default:
		http.NotFound(w, r)
	}
}

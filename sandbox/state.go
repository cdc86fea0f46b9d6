package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"berth/sandbox/control"
	"berth/sandbox/runner"
)

// stateFormat numbers the layout of a sandbox's folder.
const stateFormat = 1

// What a sandbox's folder holds, beside the files that package control names.
const (
	stateFile      = "sandbox.json"
	lockFile       = "sandbox.lock"
	progressFile   = "progress.log"
	logsFolder     = "logs"
	pkiFolder      = "pki"
	etcdFolder     = "etcd"
	nodeFolder     = "node"
	settingsFolder = "settings"
	chartsFolder   = "charts"
	platformFolder = "platform"

	socketsPrefix = "berth-sockets-"
	// lingerTime lets one package's tests hand a sandbox on to the next's.
	lingerTime = time.Minute
)

// state is the content of stateFile.
type state struct {
	Format int   `json:"format"`
	Ports  ports `json:"ports"`
}

// ports are kept across restarts, since kubeconfigs and tokens name them.
type ports struct {
	APIServer int `json:"apiServer"`
	Issuer    int `json:"issuer"`
}

// readState refuses a folder that is not a sandbox's, since a sandbox deletes files in its own.
func readState(dir control.Dir) (state, error) {
	text, err := os.ReadFile(dir.Path(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		entries, _ := os.ReadDir(string(dir))
		early := []string{lockFile, progressFile, filepath.Base(dir.UsersLock()), stateFile + ".new"}
		for _, entry := range entries {
			if !slices.Contains(early, entry.Name()) {
				return state{}, fmt.Errorf("%s holds other files, such as %s: give --dir an empty or new folder", dir, entry.Name())
			}
		}
		return state{Format: stateFormat}, nil
	} else if err != nil {
		return state{}, fmt.Errorf("%w: run as the user who made this sandbox, or give --dir another folder", err)
	}
	var st state
	if err := json.Unmarshal(text, &st); err != nil {
		return st, fmt.Errorf("%s is damaged (%w): delete the folder to start afresh", dir.Path(stateFile), err)
	}
	if st.Format != stateFormat {
		return st, fmt.Errorf("%s has the format %d, and this berth reads %d: use the berth that made it, or give --dir another folder", dir, st.Format, stateFormat)
	}
	return st, nil
}

func (s *sandbox) saveState() error {
	text, err := json.Marshal(state{Format: stateFormat, Ports: s.ports})
	if err != nil {
		return err
	}
	path := s.dir.Path(stateFile)
	if err := os.WriteFile(path+".new", text, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// claimDir locks the folder, clears what a crash left, and lays the folder out.
func (s *sandbox) claimDir(ctx context.Context) error {
	st, err := readState(s.dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(s.dir.Path(lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return alreadyRunning(ctx, s.dir)
	}
	s.onStop(lock.Close)
	if s.WhileUsed {
		s.stopWhenUnused(ctx)
	}
	s.ports = st.Ports
	if err := errors.Join(s.saveState(), cleanUp(s.dir), os.RemoveAll(s.dir.Path(logsFolder))); err != nil {
		return err
	}
	for _, folder := range []string{logsFolder, pkiFolder, settingsFolder, platformFolder} {
		if err := os.MkdirAll(s.dir.Path(folder), 0o700); err != nil {
			return err
		}
	}
	if s.sockets, err = os.MkdirTemp(shortTempDir(), socketsPrefix); err != nil {
		return err
	}
	s.onStop(func() error { return cleanUp(s.dir) })
	return os.Symlink(s.sockets, s.dir.Sockets())
}

// shortTempDir leaves room in a socket's path for its name.
func shortTempDir() string {
	if dir := os.TempDir(); len(dir) < 56 {
		return dir
	}
	return "/tmp"
}

func alreadyRunning(ctx context.Context, dir control.Dir) error {
	where := ""
	if status, err := dir.Status(ctx); err == nil && status.Ready {
		where = ", at " + status.URL
	}
	return fmt.Errorf("a sandbox is already running in %s%s. Stop it with `berth sandbox down`, or give a second one its own --dir and --port", dir, where)
}

// cleanUp removes all that a sandbox has outside its folder. The caller holds the lock.
func cleanUp(dir control.Dir) error {
	err := runner.CleanUp(dir.Path(nodeFolder))
	if sockets, linkErr := os.Readlink(dir.Sockets()); linkErr == nil {
		if strings.HasPrefix(filepath.Base(sockets), socketsPrefix) {
			err = errors.Join(err, os.RemoveAll(sockets))
		}
		err = errors.Join(err, os.Remove(dir.Sockets()))
	}
	return err
}

// stopWhenUnused holds the users' lock from the moment that it decides to stop,
// so a late user waits, and then starts a new sandbox.
func (s *sandbox) stopWhenUnused(ctx context.Context) {
	users := flock.New(s.dir.UsersLock())
	s.onStop(func() error {
		defer users.Close()
		if !users.Locked() {
			return nil
		}
		// Renamed first, so that the name is free at once for the next sandbox.
		spent := fmt.Sprintf("%s.spent-%d", s.Dir, os.Getpid())
		return errors.Join(os.Rename(s.Dir, spent), os.RemoveAll(spent))
	})
	s.background.Go(func() {
		used := time.Now()
		for tick := time.Tick(time.Second); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if free, err := users.TryLock(); err == nil && !free {
				used = time.Now()
			} else if time.Since(used) > lingerTime {
				s.stop(nil)
				return
			}
			_ = users.Unlock() // The next try shows any trouble.
		}
	})
}

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"berth/sandbox/control"
)

// stopTimeout is how long Down waits for a sandbox before it kills it.
const stopTimeout = time.Minute

// ErrReported is returned by Detach when the sandbox has said itself why it failed.
var ErrReported = errors.New("the sandbox did not start")

// Detach runs command, which calls Up for dir, in the background. It shows the
// progress on out, and returns when the sandbox is ready.
func Detach(ctx context.Context, dir string, command []string, out io.Writer) error {
	folder := control.Dir(dir)
	if _, err := readState(folder); err != nil {
		return err
	}
	if _, err := folder.Status(ctx); err == nil {
		return alreadyRunning(ctx, folder)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	progress, err := os.Create(folder.Path(progressFile))
	if err != nil {
		return err
	}
	defer progress.Close()
	tail, err := os.Open(progress.Name())
	if err != nil {
		return err
	}
	defer tail.Close()

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = progress, progress, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	interrupted := ctx.Done()
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-interrupted:
			interrupted = nil
			_ = cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
		case <-ended:
			_, err := io.Copy(out, tail)
			return errors.Join(ErrReported, err)
		case <-tick:
			status, _ := folder.Status(ctx)
			if _, err := io.Copy(out, tail); err != nil || status.Ready && status.PID == cmd.Process.Pid {
				return err
			}
		}
	}
}

// Down stops the sandbox in dir, or clears up after one that crashed. The state is kept.
func Down(ctx context.Context, dir string, out io.Writer) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	folder := control.Dir(dir)
	if _, err := os.Stat(folder.Path(lockFile)); errors.Is(err, os.ErrNotExist) {
		fmt.Fprintf(out, "No sandbox is running in %s.\n", dir)
		return nil
	}
	lock := flock.New(folder.Path(lockFile))
	defer lock.Close()
	message, pid := "No sandbox is running in %s.\n", 0
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if free, err := lock.TryLock(); err != nil {
			return fmt.Errorf("%w: run this as the user who started the sandbox", err)
		} else if free {
			break
		}
		message = "The sandbox has stopped. Its state is kept in %s.\n"
		attempt, cancel := context.WithTimeout(ctx, 5*time.Second)
		var status control.Status
		if folder.Do(attempt, control.Stop, control.Request{}, &status) == nil {
			pid = status.PID
		}
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Since(began) < stopTimeout:
		case pid == 0:
			return fmt.Errorf("the sandbox does not answer: kill the process that holds %s, then run this again", lock.Path())
		default:
			_ = syscall.Kill(pid, syscall.SIGKILL) // The lock tells whether it worked.
		}
	}
	if err := cleanUp(folder); err != nil {
		return err
	}
	fmt.Fprintf(out, message, dir)
	return nil
}

// Kubeconfig returns a kubeconfig for an account of the sandbox in dir.
func Kubeconfig(ctx context.Context, dir, account string) (string, error) {
	var text string
	err := control.Dir(dir).Do(ctx, control.Kubeconfig, control.Request{Account: control.Account{Name: account}}, &text)
	if errors.Is(err, control.ErrNotRunning) {
		err = fmt.Errorf("%w: start one with `berth sandbox up`, or give --dir and run as the user who started it", err)
	}
	return text, err
}

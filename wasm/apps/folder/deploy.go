package folder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"berth/internal/i18n"
	"berth/internal/release"
	"berth/internal/workerapi"
	"berth/wasm/base/pace"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
	"berth/wasm/running/exec"
)

// Observer is told how a deploy goes. What is written to it is the build's log.
type Observer interface {
	io.Writer
	// Doing says what is awaited now, and Did what has been achieved.
	Doing(i18n.Message)
	Did(i18n.Message)
}

// Outcome is what a deploy has left, also one that failed.
type Outcome struct {
	// Released says that the release exists, and so has a page.
	Released bool
	// Stopped says that the app is set to run no pods, so that its start could not be checked.
	Stopped bool
	// URL is where it answers, if it is published.
	URL string
	// Left says, after a failure, what runs now.
	Left i18n.Message
	// Log is the end of what a program wrote that did not start. Port is where it listens, if that is the wrong one.
	Log  string
	Port int
}

// Deploy builds a version and makes it the one that serves. If it does not start, the release goes back to what served before.
func (p Platform) Deploy(ctx context.Context, o Order, observer Observer) (Outcome, error) {
	version := fmt.Sprintf("%s-%04x", time.Now().UTC().Format("20060102-150405"), rand.IntN(1<<16))
	plan, app, err := p.plan(ctx, o, version)
	outcome := Outcome{Released: app.Installed}
	if app.Installed {
		outcome.Left = i18n.M("The app is as it was.")
	}
	if err != nil {
		return outcome, err
	}
	sums := sumMeanwhile(ctx, o)
	b, err := p.startBuilder(ctx, plan, taskBuild, observer.Doing)
	if err != nil {
		return outcome, err
	}
	defer b.stop(ctx)
	if err := b.upload(ctx, sums, observer); err != nil {
		return outcome, err
	}
	pace.Breathe()
	if err := b.build(ctx, o.Recipe, parseValues(plan.Request.Values), observer); err != nil {
		return outcome, err
	}

	observer.Doing(i18n.M("Starting the new version…"))
	// A build takes long enough for someone to have added a variable or a database.
	if plan, app, err = p.plan(ctx, o, version); err != nil {
		return outcome, err
	}
	r := rollout{Platform: p, app: b.app, version: version, observer: observer}
	wasServing := app.Installed && r.serving(ctx)
	// Helm does not wait, so that a tab that closes from here on leaves no release locked.
	result, err := p.Deployer.Run(context.WithoutCancel(ctx), plan, nil)
	revision := result.Revision
	if err != nil {
		revision = workerapi.AsError(err).Revision
	}
	if revision == 0 {
		return outcome, err
	}
	outcome.Released, outcome.Left = true, i18n.M("The code is installed, and its page shows whether it runs.")
	if err == nil {
		r.prune(ctx, b, o.Name)
		b.stop(ctx)
		err = r.await(ctx, &outcome)
	}
	if err != nil && wasServing {
		target := workerapi.Target{Namespace: p.Namespace, Name: o.Name, IfRevision: revision}
		outcome.Left = p.rollBack(ctx, target, app.release.Base().Revision)
	}
	return outcome, err
}

// sumMeanwhile reads the files while the pod starts.
func sumMeanwhile(ctx context.Context, o Order) *summing {
	s := &summing{done: make(chan struct{})}
	go func() {
		defer close(s.done)
		s.sums, s.err = o.Files.Sum(ctx, o.Survey)
	}()
	return s
}

// summing has its result once done is closed.
type summing struct {
	done chan struct{}
	sums Sums
	err  error
}

// Read is an input with no bytes that ends with the summing. It keeps the action list running, and so the pod from ending as idle.
func (s *summing) Read([]byte) (int, error) {
	<-s.done
	return 0, io.EOF
}

func (b builder) upload(ctx context.Context, summed *summing, observer Observer) error {
	observer.Doing(i18n.M("Looking for what has changed…"))
	var list bytes.Buffer
	if err := b.run(ctx, exec.NeverEmpty(summed), &list, "list"); err != nil {
		return err
	}
	<-summed.done
	if summed.err != nil {
		return summed.err
	}
	archive, err := summed.sums.Changes(ctx, list.Bytes())
	if err != nil {
		return err
	}
	if err := b.run(ctx, &announced{Archive: archive, observer: observer}, io.Discard, "receive"); err != nil {
		return i18n.Error("The files did not all arrive: {cause}", "cause", err)
	}
	sent, removed := archive.Files()
	observer.Did(i18n.M("{sent, plural, =0 {No file has changed} one {Sent # file} other {Sent # files}}"+
		"{removed, plural, =0 {} other {, and removed #}}.", "sent", sent, "removed", removed))
	return nil
}

// announced tells how far an archive has been read.
type announced struct {
	Archive
	observer Observer
	told     time.Time
}

// announceEvery spares the page, which draws all of itself for each figure.
const announceEvery = 500 * time.Millisecond

func (a *announced) Read(p []byte) (int, error) {
	pace.Breathe() // Or a chunk, a collection and a frame can share one task.
	if time.Since(a.told) >= announceEvery {
		a.told = time.Now()
		done, total := a.Progress()
		a.observer.Doing(i18n.M("Sending the files: {percent}%", "percent", int(100*done/max(total, 1))))
	}
	return a.Archive.Read(p)
}

// killed is the exit code of a process that the kernel has ended, as it does one that takes too much memory.
const killed = 137

func (b builder) build(ctx context.Context, recipe workerapi.Recipe, values gjson.Result, observer Observer) error {
	observer.Doing(i18n.M("Building…"))
	err := b.run(ctx, exec.NeverEmpty(strings.NewReader(exports(values))), observer, "build")
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil && recipe.Build != "":
		observer.Did(i18n.M("Built it."))
	case !exited:
	case exit.Stderr == "no-index":
		return i18n.Error("The folder {path} has no index.html. Enter the folder that has it as the one to serve.", "path", recipe.Site)
	case exit.Code == killed:
		return i18n.Error("The build was killed. It needed more memory than it may have, or another deploy of this app has begun.")
	case exit.Stderr == "":
		return i18n.Error("The build failed with exit code {code}. Its log says why.", "code", exit.Code)
	}
	return err
}

// prune deletes the versions that neither the history nor a pod names. In doubt it deletes none: the next deploy tries again.
func (r rollout) prune(ctx context.Context, b builder, name string) {
	records, err := r.Client.List(ctx, kube.Secrets, r.Namespace, kube.Labels(release.SelectorFor(name)))
	if err != nil {
		return
	}
	pods, err := r.pods(ctx)
	if err != nil {
		return
	}
	action := []string{"prune", r.version}
	for _, pod := range pods {
		action = append(action, pod.Label(labelVersion))
	}
	for _, secret := range records {
		pace.Breathe()
		record, err := release.Decode(view.Secret(secret).Encoded(release.DataKey))
		if err != nil {
			return
		}
		action = append(action, gjson.GetBytes(record.Config, "version").Str)
	}
	_ = b.run(ctx, nil, io.Discard, action...)
}

// rollBack says what runs afterwards.
func (p Platform) rollBack(ctx context.Context, target workerapi.Target, revision int) i18n.Message {
	request := workerapi.Rollback{Target: target, Revision: revision, MarkFailed: true}
	if err := p.Deployer.Helm.Do(context.WithoutCancel(ctx), workerapi.PathRollback, request, new(workerapi.Result), nil); err != nil {
		return i18n.M("The earlier version serves until a new one starts. Rolling back to it failed: {cause}", "cause", err)
	}
	return i18n.M("The earlier version still serves, and the app is rolled back to it.")
}

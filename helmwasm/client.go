// Package helmwasm is Helm's life cycle on Helm's own loader, values logic and
// engine. It leaves out Helm's action package, which would triple the size of the
// browser's worker, and it also runs natively. Its releases can pass to helm 3 and
// helm 4, and back.
//
// A change to a release has three stages. It is first planned: history is read and
// the chart rendered. The plan is then checked against the cluster. Only then is a
// pending revision stored and the plan carried out. The pre-flight stops after the
// first stage and tries the plan as a dry run.
//
// Requests, results and errors are those of package workerapi. To cancel an
// operation, cancel its context: it marks the revision failed, and then returns.
package helmwasm

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"berth/helmwasm/internal/cluster"
	"berth/internal/i18n"
	"berth/internal/release"
	"berth/internal/workerapi"
)

// Client manages releases in one cluster. Keep it: it caches the cluster's OpenAPI schemas.
// It is safe for concurrent use.
type Client struct {
	kube    *cluster.Client
	records release.Encoder
}

// New returns a client. It sends no request.
func New(config *rest.Config) (*Client, error) {
	kube, err := cluster.New(config)
	if err != nil {
		return nil, err
	}
	return &Client{kube: kube}, nil
}

// Progress hears each step of an operation, one call at a time. It may be nil.
type Progress = func(workerapi.Event)

// operation is one call on one release.
type operation struct {
	workerapi.Target
	workerapi.Options
	kube    *cluster.Client
	apis    *cluster.APIs
	history *history

	progress   Progress
	progressMu sync.Mutex
}

// begin reads the release's history and the cluster's APIs.
func (c *Client) begin(ctx context.Context, target workerapi.Target, options workerapi.Options, progress Progress) (*operation, error) {
	if err := release.ValidateName(target.Name); err != nil {
		return nil, workerapi.Fail(workerapi.CodeInvalid, i18n.Of(err))
	}
	if len(validation.IsDNS1123Label(target.Namespace)) > 0 {
		return nil, workerapi.Fail(workerapi.CodeInvalid,
			i18n.M("{name} is not the name of a namespace.", "name", i18n.Quoted(target.Namespace)))
	}
	op := &operation{Target: target, Options: options, kube: c.kube, progress: progress}
	op.say(workerapi.PhasePrepare, nil, i18n.M("Reading the release and the cluster"))
	var reads errgroup.Group
	reads.Go(func() (err error) {
		op.apis, err = c.kube.Discover(ctx)
		return err
	})
	reads.Go(func() (err error) {
		op.history, err = c.readHistory(ctx, target)
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	if newest := op.history.newestNumber(); target.IfRevision != 0 && newest != target.IfRevision {
		if newest == 0 {
			return nil, workerapi.Fail(workerapi.CodeStale,
				i18n.M("Someone else has removed {release} meanwhile. Nothing was changed.", "release", target.Name))
		}
		return nil, workerapi.Fail(workerapi.CodeStale,
			i18n.M("Someone else has changed {release}: it is at revision {newest}, and you started from revision {seen}. "+
				"Nothing was changed. Look at their change, then try again.",
				"release", target.Name, "newest", newest, "seen", target.IfRevision))
	}
	return op, nil
}

func (op *operation) say(phase workerapi.Phase, o *cluster.Object, message i18n.Message) {
	if op.progress == nil {
		return
	}
	event := workerapi.Event{Phase: phase, Message: message}
	if o != nil {
		event.Object = new(o.Ref())
	}
	op.progressMu.Lock()
	defer op.progressMu.Unlock()
	op.progress(event)
}

func (op *operation) waiter() cluster.Waiter {
	timeout := workerapi.DefaultTimeout
	if op.TimeoutSeconds > 0 {
		timeout = time.Duration(op.TimeoutSeconds) * time.Second
	}
	return cluster.Waiter{Client: op.kube, Timeout: timeout, Report: func(o *cluster.Object, lacks i18n.Message) {
		op.say(workerapi.PhaseWait, o, i18n.M("Waiting for {object}: {lacks}", "object", o, "lacks", lacks))
	}}
}

// objects reads a manifest that is about to be applied.
func (op *operation) objects(manifest, source string) ([]*cluster.Object, error) {
	objects, err := cluster.Parse(manifest, source)
	if err != nil {
		return nil, err
	}
	return objects, op.apis.Resolve(objects, op.Namespace)
}

// storedObjects reads the manifest of a revision that was applied earlier.
func (op *operation) storedObjects(r *release.Record) ([]*cluster.Object, error) {
	objects, err := cluster.Parse(r.Manifest, release.SecretName(r.Name, r.Version))
	if err != nil {
		return nil, err
	}
	objects, gone, err := op.apis.ResolveStored(objects, op.Namespace)
	for _, o := range gone {
		op.say(workerapi.PhaseWarning, o,
			i18n.M("Skipping {object} of revision {revision}: the cluster no longer serves {api}",
				"object", o, "revision", r.Version, "api", o.GetAPIVersion()))
	}
	return objects, err
}

// maxInFlight leaves the page some of the six connections that a browser allows over HTTP/1.1.
const maxInFlight = 4

// each calls do for all objects, several at a time, and returns all failures.
func each(objects []*cluster.Object, do func(i int, o *cluster.Object) error) error {
	errs := make([]error, len(objects))
	var group errgroup.Group
	group.SetLimit(maxInFlight)
	for i, o := range objects {
		group.Go(func() error {
			errs[i] = do(i, o)
			return nil
		})
	}
	_ = group.Wait() // The failures are in errs.
	return workerapi.Join(errs...)
}

// eachByKind is like each, but finishes one kind before it starts the next.
func eachByKind(ctx context.Context, objects []*cluster.Object, do func(o *cluster.Object) error) error {
	var errs []error
	for len(objects) > 0 && ctx.Err() == nil {
		n := 1
		for n < len(objects) && objects[n].GetKind() == objects[0].GetKind() {
			n++
		}
		errs = append(errs, each(objects[:n], func(_ int, o *cluster.Object) error { return do(o) }))
		objects = objects[n:]
	}
	if len(objects) > 0 {
		return ctx.Err()
	}
	return workerapi.Join(errs...)
}

func result(r *release.Record) *workerapi.Result {
	return &workerapi.Result{Name: r.Name, Namespace: r.Namespace, Revision: r.Version, Status: r.Info.Status, Notes: r.Info.Notes}
}

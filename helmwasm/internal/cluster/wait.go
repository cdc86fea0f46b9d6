package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"berth/internal/i18n"
	"berth/internal/workerapi"
)

// Waiter waits for objects, for at most Timeout in each call.
type Waiter struct {
	Client  *Client
	Timeout time.Duration
	// Report hears what is being waited for, whenever that changes.
	Report func(o *Object, lacks i18n.Message)
}

// Ready waits until the objects are ready and, if jobs is set, Jobs have completed.
func (w Waiter) Ready(ctx context.Context, objects []*Object, jobs bool) error {
	return w.poll(ctx, objects, func(ctx context.Context, o *Object) (i18n.Message, error) { return w.Client.unready(ctx, o, jobs) })
}

// Gone waits until the objects no longer exist.
func (w Waiter) Gone(ctx context.Context, objects []*Object) error {
	return w.poll(ctx, objects, func(ctx context.Context, o *Object) (i18n.Message, error) {
		live, err := w.Client.Get(ctx, o)
		return unless(!live.Exists(), i18n.M("it is being deleted")), err
	})
}

// Finished waits until a Job or Pod has ended, and fails if it failed. As in helm 3,
// one that is deleted counts as a success, and other kinds are done at once.
func (w Waiter) Finished(ctx context.Context, o *Object, created gjson.Result) error {
	if !o.Is(Job) && !o.Is(Pod) {
		return nil
	}
	w.Report(o, unfinished)
	limited, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	trouble := outage{wasWell: true} // The server has just created the object.
	// A watch, because a Job that deletes itself could fail and vanish between two polls.
	for live := created; live.Exists(); {
		if done, err := finished(o, live); done {
			return err
		}
		if done, err := w.Client.watchUntilFinished(limited, o, live.Get("metadata.resourceVersion").Str); done {
			return err
		}
		if sleep(limited, time.Second) != nil {
			return w.expired(ctx, o, unfinished)
		}
		again, err := w.Client.Get(limited, o)
		if !trouble.bears(err) && limited.Err() == nil {
			return err
		}
		if err == nil {
			live = again
		}
	}
	return nil
}

// watchUntilFinished reports false when the watch breaks off first.
func (c *Client) watchUntilFinished(ctx context.Context, o *Object, resourceVersion string) (bool, error) {
	stream, err := c.request("GET", o.Resource, o.GetNamespace(), "").Param("watch", "true").
		Param("fieldSelector", "metadata.name="+o.GetName()).Param("resourceVersion", resourceVersion).Stream(ctx)
	if err != nil {
		return false, nil
	}
	defer stream.Close()
	for events := json.NewDecoder(stream); ; {
		var event struct {
			Type   string
			Object json.RawMessage
		}
		if events.Decode(&event) != nil || event.Type == "ERROR" {
			return false, nil
		}
		if done, err := finished(o, gjson.ParseBytes(event.Object)); done || event.Type == "DELETED" {
			return true, err
		}
	}
}

// lackCheck says what an object still lacks.
type lackCheck func(context.Context, *Object) (i18n.Message, error)

// poll ends when one pass finds nothing lacking in any object.
func (w Waiter) poll(ctx context.Context, objects []*Object, check lackCheck) error {
	limited, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()
	var awaited *Object
	var awaitedLacks i18n.Message
	var trouble outage
	for delay := 50 * time.Millisecond; ; delay = min(delay*2, time.Second) {
		o, lacks, err := firstLacking(limited, objects, check)
		if !trouble.bears(err) && limited.Err() == nil {
			return err
		}
		switch {
		case o == nil:
			return nil
		case err != nil && awaited == nil:
			awaited, awaitedLacks = o, i18n.M("it could not be read")
		case err == nil && (o != awaited || lacks.String() != awaitedLacks.String()):
			awaited, awaitedLacks = o, lacks
			w.Report(o, lacks)
		}
		if sleep(limited, delay) != nil {
			return w.expired(ctx, awaited, awaitedLacks)
		}
	}
}

func firstLacking(ctx context.Context, objects []*Object, check lackCheck) (*Object, i18n.Message, error) {
	for _, o := range objects {
		if lacks, err := check(ctx, o); !lacks.IsZero() || err != nil {
			return o, lacks, err
		}
	}
	return nil, nothing, nil
}

// startUp is how long an API server that answers again may still be loading its roles and the provider's keys.
const startUp = 30 * time.Second

// outage remembers when, in one wait, the server may last have been down.
type outage struct {
	last time.Time
	// wasWell says that the last request succeeded. A quick restart can fall between it and the next.
	wasWell bool
}

// bears takes each request's result, and reports whether the wait goes on: after a success,
// a transient failure, or a refusal from a server that may only just have come back.
func (o *outage) bears(err error) bool {
	if o.wasWell || transient(err) {
		o.last = time.Now()
	}
	o.wasWell = err == nil
	refused := apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err)
	return err == nil || transient(err) || refused && time.Since(o.last) < startUp
}

// transient reports whether a wait should outlast the failure: a lost network, or a busy or restarting server.
func transient(err error) bool {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return status.ErrStatus.Code >= 500 || apierrors.IsTooManyRequests(err)
	}
	_, network := errors.AsType[*url.Error](err)
	return network
}

// expired explains the end of a wait. The object's latest warning usually holds the cause.
func (w Waiter) expired(ctx context.Context, o *Object, lacks i18n.Message) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	message := i18n.M("Stopped waiting for {object} after {time}: {lacks}.", "object", o, "time", w.Timeout, "lacks", lacks)
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	about := fmt.Sprintf("type=Warning,involvedObject.kind=%s,involvedObject.name=%s", o.GetKind(), o.GetName())
	if warnings, _ := w.Client.List(ctx, events, o.GetNamespace(), Query{Fields: about}); len(warnings) > 0 {
		message = i18n.Sentences(message, i18n.M("Its last warning: {warning}", "warning", warnings[len(warnings)-1].Get("message").Str))
	}
	return &workerapi.Error{Code: workerapi.CodeTimeout, Object: new(o.Ref()), Message: message}
}

package signup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/wasm/account/session"
	"berth/wasm/cluster/informer"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

const (
	// confirmAfter is how old the last confirmed visit may be before a reload confirms it again.
	confirmAfter = time.Hour
	// lookAgain paces what cannot be watched: a User that is not yet readable, and RBAC's cache.
	lookAgain = 250 * time.Millisecond
	// registerAgain paces new attempts at a name that may be held by a User on its way out.
	registerAgain = 10 * lookAgain
	// takenAfter is how long a User of the person's name may stay unreadable before it counts as
	// somebody else's. Nothing else tells: the API server answers 409 for one's own too.
	takenAfter = 10 * time.Second
	// slowAfter is many times what a healthy provisioner needs.
	slowAfter = 15 * time.Second
)

// arrival takes one person from a sign-in to a ready namespace.
type arrival struct {
	session *session.Session
	entry   Entry
	profile string
	// handle names their User.
	handle string

	started, registered time.Time
	// created is true from making the User until it has been read.
	created bool
}

func readiness(user kube.Object) view.Condition {
	return view.Tenant(user).Condition(names.ConditionReady)
}

func isReady(user kube.Object) bool { return readiness(user).IsTrue() && !user.Deleting() }

// enter is given the person's User, if they have one already.
func (a *arrival) enter(ctx context.Context, user kube.Object) error {
	a.started = time.Now()
	if user == "" {
		return a.signUp(ctx)
	}
	// A refused confirmation matters only once the lease has run out.
	err := a.confirm(ctx, user)
	switch {
	case isReady(user):
		a.land(user)
		return nil
	case err != nil && readiness(user).Reason() == names.ReasonLeaseExpired:
		return err
	}
	if _, problem := a.diagnose(user); a.goElsewhere(ctx, problem) {
		return nil
	}
	err = a.await(ctx, user)
	if errors.Is(err, errGone) || errors.Is(err, errTaken) {
		return a.signUp(ctx)
	}
	return err
}

// goElsewhere makes the wanted namespace home, if the problem only denies the person their own and they have rights in that one.
func (a *arrival) goElsewhere(ctx context.Context, problem *session.Problem) bool {
	wanted := a.entry.Wanted
	if problem == nil || !problem.Optional() || wanted == names.UserPrefix+a.handle || a.session.CheckNamespace(ctx, wanted) != nil {
		return false
	}
	a.session.Home = wanted
	return true
}

// These end a wait, and never leave this file.
//
//i18n:ignore Nobody sees them.
var (
	errTaken = errors.New("the User is somebody else's")
	errGone  = errors.New("the User has been deleted")
)

// signUp tries each of the person's names until one is theirs.
func (a *arrival) signUp(ctx context.Context) error {
	s := a.session
	handles := s.Platform.Names(s.User.Name)
	switch {
	case a.profile == "":
		return noProfile(s)
	case len(handles) == 0:
		return unfitUsername(s, a.profile)
	}
	for i, handle := range handles {
		a.handle, a.started, a.registered = handle, time.Now(), time.Time{}
		err := a.claim(ctx, i == len(handles)-1)
		if err == nil {
			err = a.await(ctx, "")
		}
		if !errors.Is(err, errTaken) {
			return err
		}
	}
	return needsAdministrator(s, a.profile, i18n.M("The name {name} belongs to somebody else.", "name", a.handle))
}

// claim registers, and waits until the provisioner lets the person read their User.
// Asking for that right, and not trying it, keeps refusals out of the browser's console.
func (a *arrival) claim(ctx context.Context, lastName bool) error {
	for {
		if err := a.register(ctx); err != nil {
			return err
		}
		verdict, err := a.session.Rights.Ask(ctx, "", kube.Action{Verb: "list", Resource: kube.Users, Name: a.handle})
		if verdict.Allowed || err != nil {
			return err
		}
		// With no name to spare, waiting on is all that can help.
		if a.handle != a.entry.LastHandle && !lastName && time.Since(a.started) > takenAfter {
			return errTaken
		}
		select {
		case <-time.After(a.patience()):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// register creates the User, unless it has just tried to.
func (a *arrival) register(ctx context.Context) error {
	if a.registered.IsZero() {
		a.report(Registering, "")
	}
	pause := registerAgain
	if a.created {
		pause = slowAfter // It is only waiting its turn, and another attempt would be refused.
	}
	if time.Since(a.registered) > pause {
		_, err := a.session.Client.Create(ctx, kube.Users, "", kube.Encode(map[string]any{
			"apiVersion": kube.Users.APIVersion(), "kind": kube.Users.Kind,
			"metadata": map[string]string{"name": a.handle},
			"spec":     map[string]string{"subject": a.session.User.Name, "profile": a.profile, "signIn": rand.Text()},
		}))
		switch {
		case err == nil:
			a.entry.LastHandle = a.handle
			a.entry.Registered(a.handle)
		case !kube.IsAlreadyExists(err):
			return refused(err)
		}
		a.registered, a.created = time.Now(), err == nil
	}
	a.report(AwaitingProvisioner, "")
	return nil
}

// await follows the User until the person can work in its namespace.
func (a *arrival) await(ctx context.Context, user kube.Object) error {
	sub := a.session.Informers.Subscribe(informer.Query{Resource: kube.Users, Name: a.handle}, nil)
	defer sub.Close()
	for {
		landed, err := a.advance(ctx, user)
		if landed || err != nil {
			return err
		}
		wait, cancel := context.WithTimeout(ctx, a.patience())
		snapshot, _ := sub.Wait(wait, func(s informer.Snapshot) bool { return s.Loaded() && s.First() != user })
		cancel()
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case snapshot.State == informer.Forbidden:
			sub.RetryNow() // The right went with an earlier User, and comes back with the next.
		case snapshot.State == informer.Failed:
			return snapshot.Err
		}
		if snapshot.Loaded() {
			user, a.created = snapshot.First(), false
		} else {
			a.registered = time.Now() // Nothing says that the User is missing.
		}
	}
}

// patience grows with the wait, so that a class which waits for the provisioner does not slow it further.
func (a *arrival) patience() time.Duration {
	waited := time.Since(a.started)
	if waited > slowAfter {
		return 10 * lookAgain
	}
	return min(max(waited/5, lookAgain), 4*lookAgain)
}

// advance does what the User's state calls for, and reports it.
func (a *arrival) advance(ctx context.Context, user kube.Object) (landed bool, err error) {
	switch {
	case user == "" && !slices.Contains(a.session.Platform.Names(a.session.User.Name), a.handle):
		return false, errGone // An administrator had chosen its name.
	case user == "":
		return false, a.register(ctx)
	case view.User(user).Subject() != a.session.User.Name:
		return false, errTaken
	case !isReady(user):
		a.report(Provisioning, user)
		return false, nil
	}
	// The API server's authoriser learns of the new RoleBinding a moment after it is stored.
	a.report(CheckingAccess, "")
	verdict, err := a.session.Rights.Ask(ctx, view.Tenant(user).Namespace(), kube.Action{Verb: "list", Resource: kube.Pods})
	if verdict.Allowed {
		a.land(user)
	}
	return verdict.Allowed, err
}

func (a *arrival) land(user kube.Object) {
	a.session.User.Handle, a.session.Home = a.handle, view.Tenant(user).Namespace()
	// The status may not have followed the confirmation yet.
	a.session.User.Profile = cmp.Or(view.User(user).ProfileOverride(), a.profile, view.Tenant(user).Profile())
}

// confirm tells the provisioner that the person is still here, and which profile
// their groups justify. Only their own request can show that.
func (a *arrival) confirm(ctx context.Context, user kube.Object) error {
	recent := time.Since(view.User(user).LastSeen()) < confirmAfter
	if a.profile == "" || recent && !a.entry.Fresh && isReady(user) && view.User(user).Profile() == a.profile {
		return nil
	}
	patch := kube.Encode(map[string]any{"spec": map[string]string{"profile": a.profile, "signIn": rand.Text()}})
	_, err := a.session.Client.Patch(ctx, kube.Users, "", a.handle, kube.MergePatch, patch)
	return err
}

// Package signin is the state of signing in: it reads config.json, signs the person
// in, has package signup lead them to their namespace, and sees them out again.
// It knows no DOM: it publishes a [View], which package signinview draws.
package signin

import (
	"context"
	"errors"
	"sync"
	"time"

	"berth/internal/config"
	"berth/internal/i18n"
	"berth/wasm/account/credentials"
	"berth/wasm/account/oidc"
	"berth/wasm/account/places"
	"berth/wasm/account/session"
	"berth/wasm/account/signup"
	"berth/wasm/cluster/kube"
)

// Screen is what stands before the console, or Inside if nothing does.
type Screen int

// The screens, in the order in which a person may meet them.
const (
	Starting Screen = iota
	SignIn
	Trouble
	Preparing
	ChooseNamespace
	Inside
)

// View is everything that there is to show.
type View struct {
	Screen Screen
	Config config.Config
	// User is the Kubernetes username, once it is known.
	User       string
	CanSignOut bool
	// Notice is news, such as a sign-out. Failure is why the last action did not work.
	Notice, Failure i18n.Message
	// Busy is true while an action is under way.
	Busy     bool
	Problem  *session.Problem
	Progress signup.Progress
	// Teams are offered on the screen ChooseNamespace.
	Teams []places.Place
	// Session is set Inside. If Expired, Notice says why, and requests wait for a new sign-in.
	Session *session.Session
	Expired bool
}

// Browser is the window that the console runs in.
type Browser interface {
	// Address is the page's whole URL, and SetAddress replaces it without loading anything.
	Address() string
	SetAddress(url string)
	// Load leaves the page for another, or for itself afresh.
	Load(url string)
	// Forget removes what the console has stored in this tab for a person, such as drafts.
	Forget()
	// Reachable reports whether anything answers at a URL, with or without CORS headers.
	Reachable(ctx context.Context, url string) bool
}

const (
	// patience bounds each exchange for which a person is waiting.
	patience = 30 * time.Second
	// retryInterval paces new attempts after a problem that may pass.
	retryInterval = 3 * time.Second
)

// Keys in the tab's storage.
const (
	subjectKey  = "berth.subject"
	farewellKey = "berth.notice"
	homeKey     = "berth.home"
	handleKey   = "berth.handle"
)

// Flow serves one tab. Set the exported fields and call Run. The actions all
// block, and report through the View.
type Flow struct {
	// Base is the site's absolute URL, with a final slash.
	Base      string
	Browser   Browser
	Tab       credentials.Tab
	Transport kube.Transport
	// Changed is called, from any goroutine, after the View has changed.
	Changed func()

	// These are set before the first View that offers an action.
	config   config.Config
	keeper   *credentials.Keeper
	provider *oidc.Provider

	mu      sync.Mutex
	view    View
	fresh   bool // The person has signed in since the page loaded.
	leaving bool
	known   *session.Session   // Identified, but perhaps not yet Inside.
	abandon context.CancelFunc // Ends the attempt to enter.
}

// View returns what to show now.
func (f *Flow) View() View {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.view
}

func (f *Flow) update(edit func(*View)) {
	f.mu.Lock()
	edit(&f.view)
	f.mu.Unlock()
	f.Changed()
}

// Run serves until ctx ends or the page is left.
func (f *Flow) Run(ctx context.Context) {
	if !f.configure(ctx) {
		return
	}
	var refresher credentials.Refresher
	if f.config.Auth.Mode == config.AuthOIDC {
		settings := f.config.Auth
		if settings.DiscoveryURL != "" {
			settings.DiscoveryURL = session.Resolve(f.Base, settings.DiscoveryURL)
		}
		f.provider = &oidc.Provider{Settings: settings, Base: f.Base, Transport: f.Transport, Storage: f.Tab}
		refresher = f.provider
	}
	f.keeper = credentials.NewKeeper(f.Tab, refresher)
	f.update(func(v *View) { v.Notice = farewell(f.Tab.Get(farewellKey)).words() })
	f.Tab.Set(farewellKey, "")

	if !f.takeCredentialsFromAddress(ctx) {
		f.keeper.Resume(ctx)
	}
	go f.keeper.Run(ctx)
	f.follow(ctx)
}

func (f *Flow) accept(tokens credentials.Tokens) {
	f.mu.Lock()
	f.fresh = true
	f.mu.Unlock()
	f.keeper.SignIn(tokens)
}

// follow keeps the View in step with the credentials, whichever tab changes them.
func (f *Flow) follow(ctx context.Context) {
	for previous := credentials.State(-1); ; {
		status := f.keeper.Status()
		switch state := status.State; {
		case state == previous:
		case state == credentials.Replaced, state == credentials.SignedOut && previous >= credentials.SignedIn:
			f.startAfresh(state)
			return
		case state == credentials.SignedIn:
			f.signedIn(ctx, status.Tokens.Subject)
		default:
			f.awaitSignIn(status.Reason)
		}
		previous = status.State
		select {
		case <-status.Changed:
		case <-ctx.Done():
			return
		}
	}
}

// startAfresh loads the page again, which is the sure way to drop one person's data.
func (f *Flow) startAfresh(state credentials.State) {
	leaving := false
	f.update(func(v *View) {
		leaving, *v = f.leaving, View{Config: v.Config}
		if f.abandon != nil {
			f.abandon()
		}
	})
	if leaving {
		return // SignOut knows where to go.
	}
	f.Browser.Forget()
	if state == credentials.SignedOut {
		f.Tab.Set(farewellKey, string(signedOutElsewhere))
	}
	f.Browser.Load(f.Base)
}

func (f *Flow) signedIn(ctx context.Context, subject string) {
	if last := f.Tab.Get(subjectKey); last != "" && last != subject {
		f.Browser.Forget()
	}
	f.Tab.Set(subjectKey, subject)
	f.update(func(v *View) {
		v.Expired, v.Notice, v.Failure, v.Problem = false, i18n.Message{}, i18n.Message{}, nil
		v.CanSignOut = f.config.Auth.Mode != config.AuthLauncher
		if v.Screen != Inside {
			v.Screen = Starting
			ctx, f.abandon = context.WithCancel(ctx)
			go f.enter(ctx)
		}
	})
}

// awaitSignIn leaves an open console as it is, so that nothing typed there is lost.
func (f *Flow) awaitSignIn(reason i18n.Message) {
	f.update(func(v *View) {
		if !reason.IsZero() {
			v.Notice = reason
		}
		if v.Screen == Inside {
			v.Expired = true
			return
		}
		if f.abandon != nil {
			f.abandon()
			v.Problem = nil
		}
		v.Screen, v.User, v.CanSignOut = SignIn, "", false
	})
}

// fail shows why an action did not work, beside the control that tries it again.
func (f *Flow) fail(ctx context.Context, err error) {
	if refusal, ok := errors.AsType[*credentials.Refusal](err); ok {
		f.update(func(v *View) { v.Failure = i18n.M("The provider did not sign you in: {cause}", "cause", refusal) })
		return
	}
	if errors.Is(err, oidc.ErrUnexpectedCallback) {
		f.update(func(v *View) {
			v.Notice = i18n.M("That sign-in was not started in this tab, or has been used already.")
		})
		return
	}
	problem := f.explain(ctx, err)
	f.update(func(v *View) { v.Problem = problem })
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

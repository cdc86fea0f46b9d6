package signin

import (
	"context"
	"slices"
	"strings"
	"time"

	"berth/internal/i18n"
	"berth/wasm/account/credentials"
	"berth/wasm/account/places"
	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
)

// signOutPatience is short, since the person is already signed out here.
const signOutPatience = 10 * time.Second

// act runs one action at a time, with the View busy meanwhile.
func (f *Flow) act(ctx context.Context, action func(context.Context)) {
	busy := false
	f.update(func(v *View) { busy, v.Busy, v.Failure, v.Problem = v.Busy, true, i18n.Message{}, nil })
	if busy {
		return
	}
	defer f.update(func(v *View) { v.Busy = false })
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	action(ctx)
}

// SignIn goes to the provider, and comes back to the present address.
func (f *Flow) SignIn(ctx context.Context) {
	f.act(ctx, func(ctx context.Context) {
		address, err := f.provider.Begin(ctx, f.Browser.Address())
		if err != nil {
			f.fail(ctx, err)
			return
		}
		f.Browser.Load(address)
	})
}

// UseToken signs in with a pasted bearer token, if the cluster accepts it.
func (f *Flow) UseToken(ctx context.Context, pasted string) {
	f.act(ctx, func(ctx context.Context) {
		token, err := credentials.CleanToken(pasted)
		if err != nil {
			f.update(func(v *View) { v.Failure = i18n.Of(err) })
			return
		}
		switch user, err := session.WhoAmI(ctx, f.client(kube.StaticToken(token))); {
		case kube.IsUnauthorized(err):
			f.update(func(v *View) { v.Failure = whyRefused(token) })
		case err != nil:
			f.fail(ctx, err)
		default:
			f.accept(credentials.Static(user.Name, token))
		}
	})
}

func whyRefused(token string) i18n.Message {
	if exp := credentials.Claims(token).Get("exp").Int(); exp != 0 && exp < time.Now().Unix() {
		return i18n.M("This token expired at {time}. Make a new one.", "time", i18n.Time(time.Unix(exp, 0)))
	}
	return i18n.M("The cluster does not accept this token. Check that it is complete, and that it is for this cluster.")
}

// SkipOwnNamespace leaves a problem that only denies the person a namespace of their own, and offers their teams.
func (f *Flow) SkipOwnNamespace(ctx context.Context) {
	var s *session.Session
	f.update(func(v *View) {
		f.abandon()
		v.Screen, v.Problem, s = ChooseNamespace, nil, f.known
	})
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found, _ := places.Of(ctx, s) // Without them, a namespace can still be typed.
	teams := slices.DeleteFunc(found, func(p places.Place) bool { return p.Kind != places.Team })
	f.update(func(v *View) { v.Teams = teams[:min(len(teams), places.MaxShown)] })
}

// OpenNamespace goes Inside with a typed namespace as the person's home.
func (f *Flow) OpenNamespace(ctx context.Context, typed string) {
	f.act(ctx, func(ctx context.Context) {
		f.mu.Lock()
		s := f.known
		f.mu.Unlock()
		namespace := strings.ToLower(strings.TrimSpace(typed))
		if err := s.CheckNamespace(ctx, namespace); err != nil {
			f.update(func(v *View) { v.Failure = i18n.Of(err) })
			return
		}
		f.Tab.Set(homeKey, namespace)
		if linked := f.linkedNamespace(); linked != "" && linked != namespace {
			f.Browser.SetAddress(f.Base)
		}
		s.Home = namespace
		f.update(func(v *View) { v.Screen, v.Session = Inside, s })
	})
}

// Retry starts again from config.json, which may have been corrected too.
func (f *Flow) Retry() { f.Browser.Load(f.Browser.Address()) }

// SignOut ends the session in every tab and, where it can, at the provider.
func (f *Flow) SignOut(ctx context.Context) {
	f.mu.Lock()
	f.leaving = true
	f.mu.Unlock()
	last := f.keeper.SignOut()
	f.Browser.Forget()

	next, how := f.Base, signedOut
	if f.provider != nil {
		ctx, cancel := context.WithTimeout(ctx, signOutPatience)
		defer cancel()
		if endSession := f.provider.EndSession(ctx, last); endSession != "" {
			next = endSession
		} else {
			how = signedOutHereOnly
		}
	}
	f.Browser.Forget() // Again, for a page that saved a draft as it was taken down.
	f.Tab.Set(farewellKey, string(how))
	f.Browser.Load(next)
}

// farewell is how a session ended. The tab keeps it for the page that loads next.
type farewell string

const (
	signedOut          farewell = "signed-out"
	signedOutHereOnly  farewell = "signed-out-here-only"
	signedOutElsewhere farewell = "signed-out-elsewhere"
)

func (f farewell) words() i18n.Message {
	switch f {
	case signedOut:
		return i18n.M("You are signed out.")
	case signedOutHereOnly:
		return i18n.Sentences(
			i18n.M("You are signed out of this console, but it could not sign you out at the provider."),
			i18n.M("On a shared computer, close the browser too."),
		)
	case signedOutElsewhere:
		return i18n.M("You signed out in another tab.")
	}
	return i18n.Message{}
}

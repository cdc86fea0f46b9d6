package signin

import (
	"strings"
	"testing"
	"time"

	"berth/internal/platform"
	"berth/wasm/account/session"
	"berth/wasm/account/session/sessiontest"
	"berth/wasm/cluster/kube"
)

func TestADeepLinkSurvivesSignInAndAReloadNeedsNone(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		const link = site + "ns/t-optics/pods?a=b%20c&state=x#part"
		w.open(link)
		w.want(SignIn)
		w.signIn()
		if s := w.want(Inside).Session; s.Home != "u-ada" || s.User.Handle != "ada" || w.Address() != link {
			w.t.Errorf("%+v is at %s, with the home %s", s.User, w.Address(), s.Home)
		}
		w.open(link)
		w.want(Inside)
	})
}

func TestACallbackFromElsewhereSignsNobodyIn(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		w.open(site + "?code=abc&state=def")
		if notice := w.want(SignIn).Notice.String(); !strings.Contains(notice, "was not started in this tab") || w.Address() != site {
			w.t.Errorf("%s says %q", w.Address(), notice)
		}
	})
}

func TestAnUntrustedTokenIsExplainedWithNoLoop(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		w.faults.Store(sessiontest.Address, distrusting)
		w.open(site)
		w.signIn()
		wait(time.Minute)
		w.wantProblem(Trouble, session.TokenRefused,
			"issuer: https://id.test\naudience: berth\nclaims: aud, email, exp, iat, iss, nonce, sub")
		w.wantProblem(Trouble, session.TokenRefused, "does not say that its address is verified")
		if len(w.loads) != 1 || w.refreshes > 1 {
			w.t.Errorf("it went to %q, and refreshed %d times", w.loads, w.refreshes)
		}
	})
}

func TestATokenWithoutGroupsHasItsClaimsNamed(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		w.Cluster = sessiontest.New()
		w.open(site)
		w.signIn()
		w.wantProblem(Trouble, session.NoProfile, "identity.groupsClaim names.claims: aud, email, exp, iat, iss, nonce, sub")
		w.flow.SkipOwnNamespace(w.t.Context())
		w.want(ChooseNamespace)
	})
}

func TestAnUnreachableAPIServerIsToldFromMissingCORSAndBothPass(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		w.faults.Store(sessiontest.Address, down)
		w.open(site)
		w.signIn()
		w.wantProblem(Trouble, session.APIUnreachable, sessiontest.Address)
		w.faults.Store(sessiontest.Address, withoutCORS)
		wait(retryInterval)
		w.wantProblem(Trouble, session.APILacksCORS, `--cors-allowed-origins=^https://console\.test$`)
		w.faults.Clear()
		wait(retryInterval)
		w.want(Inside)
	})
}

func TestAnUnreachableProviderIsToldFromMissingCORS(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		w.open(site)
		w.faults.Store(issuer, down)
		w.flow.SignIn(w.t.Context())
		w.wantProblem(SignIn, session.ProviderUnreachable, issuer)
		w.faults.Store(issuer, withoutCORS)
		w.flow.SignIn(w.t.Context())
		w.wantProblem(SignIn, session.ProviderLacksCORS, "web.allowedOrigins")
	})
}

func TestABadConfigNamesItsSettingUntilItIsCorrected(t *testing.T) {
	inBubble(t, `{"apiServer": "k8s", "auth": {"clientID": "berth"}}`, func(w *world) {
		w.open(site)
		w.wantProblem(Trouble, session.BadConfig, "auth.clientID is not a setting")
		w.change(func() { w.config = strings.Replace(oidcConfig, issuer, issuer+"/", 1) })
		wait(retryInterval)
		w.want(SignIn)
		w.flow.SignIn(w.t.Context())
		w.wantProblem(SignIn, session.BadConfig, `auth.issuer is "https://id.test/"`)
	})
}

func TestPlainHTTPIsRefusedBeforeAnyRequest(t *testing.T) {
	_, err := (&Flow{Base: "http://console.test/"}).readConfig(t.Context())
	if problem := (&Flow{}).explain(t.Context(), err); problem.Reason != session.NotHTTPS {
		t.Errorf("the problem is %v", problem)
	}
}

func TestAPastedTokenThatFailsSaysWhy(t *testing.T) {
	inBubble(t, tokenConfig, func(w *world) {
		w.faults.Store(sessiontest.Address, distrusting)
		w.open(site)
		for pasted, want := range map[string]string{
			" ":                     "Paste a token first",
			"cut-short":             "does not accept this token",
			jwt(object{"exp": 600}): "This token expired at",
		} {
			w.flow.UseToken(w.t.Context(), pasted)
			if failure := w.want(SignIn).Failure.String(); !strings.Contains(failure, want) {
				w.t.Errorf("%q gets %q", pasted, failure)
			}
		}
	})
}

func TestAnEndedSignInKeepsTheConsoleAndItsRequests(t *testing.T) {
	inBubble(t, tokenConfig, func(w *world) {
		w.open(site)
		w.flow.UseToken(w.t.Context(), "first")
		s := w.want(Inside).Session
		w.faults.Store(sessiontest.Address, distrusting)
		answered := make(chan error, 1)
		go func() {
			_, err := s.Client.Get(w.t.Context(), kube.Users, "", "ada")
			answered <- err
		}()
		if v := w.want(Inside); !v.Expired || len(answered) > 0 {
			w.t.Fatalf("the request did not wait for a sign-in: %+v", v)
		}
		w.faults.Clear()
		w.flow.UseToken(w.t.Context(), "second")
		if v, err := w.want(Inside), <-answered; v.Expired || v.Session != s || err != nil {
			w.t.Errorf("the view is %+v, and the request got %v", v, err)
		}
	})
}

func TestSigningOutLeavesNothingAndSaysHowFarItReached(t *testing.T) {
	for want, signOut := range map[string]func(*world){
		"could not sign you out at the provider": func(w *world) { w.flow.SignOut(w.t.Context()) },
		"You signed out in another tab.":         func(w *world) { w.receive(`{"kind": "out"}`) },
	} {
		inBubble(t, oidcConfig, func(w *world) {
			w.open(site)
			w.signIn()
			w.Set("draft", "a secret")
			signOut(w)
			if v := w.want(Starting); v.Session != nil || w.Get("draft") != "" {
				w.t.Errorf("the draft %q or the session is kept: %+v", w.Get("draft"), v)
			}
			w.open(w.lastLoad())
			if notice := w.want(SignIn).Notice.String(); !strings.Contains(notice, want) {
				w.t.Errorf("the notice is %q, want %q", notice, want)
			}
		})
	}
}

func TestSomebodyElsesSignInStartsThePageAfresh(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		w.open(site + "ns/u-ada/pods")
		w.signIn()
		w.Set("draft", "a secret")
		later := time.Now().Add(time.Second).UnixMilli()
		w.receive(string(kube.Encode(object{
			"kind": "have", "credentials": object{"subject": "bob", "token": "t", "signedIn": later, "obtained": later},
		})))
		if v := w.want(Starting); v.Session != nil || w.Get("draft") != "" || w.lastLoad() != site {
			w.t.Errorf("it went to %s, with the draft %q and %+v", w.lastLoad(), w.Get("draft"), v)
		}
	})
}

func TestWithoutTheProvisionerATypedNamespaceIsCheckedAndRemembered(t *testing.T) {
	inBubble(t, oidcConfig, func(w *world) {
		w.Remove(kube.ConfigMaps, platform.Namespace, platform.Name)
		w.Allow("shared", sessiontest.Reading(kube.Pods))
		w.open(site)
		w.signIn()
		for typed, want := range map[string]string{"kube-system": "You have no rights in kube-system", "a/b": "at most 63"} {
			w.flow.OpenNamespace(w.t.Context(), typed)
			if failure := w.want(ChooseNamespace).Failure.String(); !strings.Contains(failure, want) {
				w.t.Errorf("%s gets %q", typed, failure)
			}
		}
		w.flow.OpenNamespace(w.t.Context(), " Shared ")
		w.want(Inside)
		w.open(site)
		if home := w.want(Inside).Session.Home; home != "shared" {
			w.t.Errorf("the home is %s", home)
		}
	})
}

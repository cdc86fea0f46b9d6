package provider_test

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/zitadel/oidc/v3/pkg/oidc"

	"berth/sandbox/control"
	"berth/sandbox/pki"
	"berth/sandbox/provider"
)

const (
	issuer   = "https://issuer.example"
	callback = "http://localhost:4321/console/callback"
	verifier = "a-verifier-that-is-long-enough-for-the-specification"
)

var ada = control.Account{Name: "ada", Password: "berth", Groups: []string{"students"}}

// browser visits a provider, and follows no redirect by itself.
type browser struct {
	*testing.T
	*provider.Provider
	url string
}

func start(t *testing.T) browser {
	t.Parallel()
	key, err := pki.SigningKey(filepath.Join(t.TempDir(), "key"))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(nil)
	address := "http://" + server.Listener.Addr().String()
	p, err := provider.New(provider.Options{Issuer: issuer, URL: address, Home: "http://localhost/", Key: key, Accounts: []control.Account{ada}})
	if err != nil {
		t.Fatal(err)
	}
	server.Config.Handler = p.Handler
	server.Start()
	t.Cleanup(server.Close)
	return browser{t, p, address}
}

// visit gets a page, or posts a form to it.
func (b browser) visit(address string, form url.Values) (location, body string) {
	request, _ := http.NewRequest(http.MethodGet, address, nil)
	if form != nil {
		request, _ = http.NewRequest(http.MethodPost, address, strings.NewReader(form.Encode()))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		b.Error(err)
		return "", ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.Header.Get("Location"), string(text)
}

func (b browser) authorize(redirect, challenge string) string {
	location, _ := b.visit(b.url+"/authorize?"+url.Values{
		"client_id": {provider.ClientID}, "response_type": {"code"}, "redirect_uri": {redirect}, "scope": {strings.Join(provider.Scopes, " ")},
		"code_challenge": {challenge}, "code_challenge_method": {"S256"}, "nonce": {"once"},
	}.Encode(), nil)
	return location
}

func (b browser) code() string {
	location, _ := b.visit(b.authorize(callback, oidc.NewSHACodeChallenge(verifier)), url.Values{"username": {" ada "}, "password": {"berth"}})
	location, _ = b.visit(location, nil)
	back, err := url.Parse(location)
	if err != nil || !strings.HasPrefix(location, callback+"?") {
		b.Fatalf("came back to %q", location)
	}
	return back.Query().Get("code")
}

func (b browser) exchange(code, verifier string) gjson.Result {
	_, body := b.visit(b.url+"/token", url.Values{
		"client_id": {provider.ClientID}, "grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {callback},
	})
	return gjson.Parse(body)
}

func (b browser) refresh(tokens gjson.Result) gjson.Result {
	_, body := b.visit(b.url+"/token", url.Values{"client_id": {provider.ClientID}, "grant_type": {"refresh_token"}, "refresh_token": {tokens.Get("refresh_token").Str}})
	return gjson.Parse(body)
}

func (b browser) claims(tokens gjson.Result) gjson.Result {
	parts := strings.Split(tokens.Get("id_token").Str, ".")
	if len(parts) != 3 {
		b.Fatalf("no ID token in %s", tokens)
	}
	payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
	return gjson.ParseBytes(payload)
}

func (b browser) wantRefused(what string, answer gjson.Result) {
	b.Helper()
	if answer.Get("error").Str != "invalid_grant" {
		b.Errorf("%s gave %s, want invalid_grant", what, answer)
	}
}

func TestSignInGivesATokenWithNameAndGroups(t *testing.T) {
	b := start(t)
	code := b.code()
	got := b.claims(b.exchange(code, verifier)).Get("[iss,preferred_username,groups,nonce]").Raw
	if want := `["` + issuer + `","ada",["students"],"once"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	b.wantRefused("a used code", b.exchange(code, verifier))
	b.wantRefused("a wrong verifier", b.exchange(b.code(), verifier+"x"))
	if location := b.authorize(callback, ""); !strings.Contains(location, "error=invalid_request") {
		t.Errorf("a request without PKCE went to %q", location)
	}
}

func TestAWrongPasswordShowsTheFormAgain(t *testing.T) {
	b := start(t)
	form := b.authorize(callback, oidc.NewSHACodeChallenge(verifier))
	for _, name := range []string{"ada", `"><b>`} {
		location, page := b.visit(form, url.Values{"username": {name}, "password": {"wrong"}})
		if location != "" || !strings.Contains(page, `role="alert"`) || strings.Contains(page, "<b>") {
			t.Errorf("%s was sent to %q with the page\n%s", name, location, page)
		}
	}
	if _, page := b.visit(b.url+"/sign-in?id=old", nil); !strings.Contains(page, "This sign-in is over") {
		t.Errorf("a stale form shows\n%s", page)
	}
}

func TestOnlyLoopbackPagesGetTheirPeopleBack(t *testing.T) {
	b := start(t)
	for redirect, allowed := range map[string]bool{
		"http://localhost:8000": true, "http://localhost:8080/": true, "http://127.0.0.1:45678/a/b?c=d": true, "http://[::1]:8080/": true,
		"http://example.com/": false, "http://localhost.example.com/": false, "http://localhost:80@example.com/": false, "http://student1.u.localhost:8080/": false,
	} {
		if got := b.authorize(redirect, "challenge") != ""; got != allowed {
			t.Errorf("sign-in from %s allowed: %t", redirect, got)
		}
		location, _ := b.visit(b.url+"/sign-out?"+url.Values{"client_id": {provider.ClientID}, "post_logout_redirect_uri": {redirect}}.Encode(), nil)
		if got := location == redirect; got != allowed {
			t.Errorf("sign-out to %s went to %q", redirect, location)
		}
	}
}

func TestARefreshTokenIsGoodOnceUntilRevoked(t *testing.T) {
	b := start(t)
	first := b.exchange(b.code(), verifier)
	brief := ada
	brief.TokenLifetime = 7 * time.Second
	b.Put(brief)

	var winner atomic.Pointer[gjson.Result]
	var tabs sync.WaitGroup
	for range 8 {
		tabs.Go(func() {
			if answer := b.refresh(first); !answer.Get("id_token").Exists() || winner.Swap(&answer) != nil {
				b.wantRefused("a used refresh token", answer)
			}
		})
	}
	tabs.Wait()
	if n := b.Refreshes("ada"); n != 1 {
		t.Fatalf("the token was used %d times", n)
	}
	claims := b.claims(*winner.Load())
	if life := claims.Get("exp").Int() - claims.Get("iat").Int(); life < 6 || life > 7 {
		t.Errorf("the new token lasts %d s, want 7", life)
	}
	third := b.refresh(*winner.Load())
	b.claims(third)
	b.Revoke("ada")
	b.wantRefused("a revoked refresh token", b.refresh(third))
}

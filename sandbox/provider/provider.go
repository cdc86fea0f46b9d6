// Package provider is the sandbox's OpenID provider, on zitadel/oidc.
//
// It has one public client, which must use PKCE and may return to any loopback
// address. Refresh tokens are good once. It keeps no sign-in cookie, so each
// sign-in shows the form and any account can be tried next.
//
// The API server insists on an https issuer, and a browser would warn about its
// certificate. So tokens name an https issuer, while the endpoints that a
// browser visits are plain http on localhost.
package provider

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"berth/sandbox/control"
)

// ClientID names the one client.
const ClientID = "berth"

// Scopes are those that the console asks for.
var Scopes = []string{oidc.ScopeOpenID, oidc.ScopeProfile, "groups", oidc.ScopeOfflineAccess}

// Options configure a Provider.
type Options struct {
	// Issuer is the https URL at which IssuerHandler is served.
	Issuer string
	// URL is where browsers find Handler, and Home where they go after signing out.
	URL, Home string
	Key       *rsa.PrivateKey
	// Accounts are there from the start, and the form lists them.
	Accounts []control.Account
}

// Provider signs people in.
type Provider struct {
	*store
	// Handler serves browsers, and IssuerHandler the API server and kubelogin.
	Handler, IssuerHandler http.Handler
	// Stopped makes both drop every connection, as a provider that is down would.
	Stopped atomic.Bool
}

// New makes a Provider.
func New(o Options) (*Provider, error) {
	p := &Provider{store: newStore(o)}
	config := &op.Config{
		DefaultLogoutRedirectURI: o.Home, CodeMethodS256: true, GrantTypeRefreshToken: true,
		SupportedScopes: append([]string{oidc.ScopeEmail}, Scopes...),
	}
	rand.Read(config.CryptoKey[:])
	// The two differ in one address: the API server cannot reach the browsers' keys.
	handler := func(keysAt string) (http.Handler, error) {
		at := func(path string) *op.Endpoint { return op.NewEndpointWithURL(path, o.URL+"/"+path) }
		openID, err := op.NewProvider(config, p.store, op.StaticIssuer(o.Issuer), op.WithCustomEndpoints(
			at("authorize"), at("token"), at("userinfo"), at("revoke"), at("sign-out"), op.NewEndpointWithURL("keys", keysAt+"/keys")))
		if err != nil {
			return nil, err
		}
		mux := http.NewServeMux()
		mux.Handle("/", openID)
		mux.HandleFunc("/sign-in", p.serveForm)
		mux.HandleFunc("GET /sign-in.css", serveStyle)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if p.Stopped.Load() {
				panic(http.ErrAbortHandler)
			}
			mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), lifetimeKey{}, new(time.Duration))))
		}), nil
	}
	var err1, err2 error
	p.Handler, err1 = handler(o.URL)
	p.IssuerHandler, err2 = handler(o.Issuer)
	return p, errors.Join(err1, err2)
}

// Token returns an ID token for an account, without a sign-in.
func (p *Provider) Token(ctx context.Context, name string, lifetime time.Duration) (string, error) {
	request := &grant{subject: name, scopes: Scopes, authTime: time.Now()}
	return op.CreateIDToken(ctx, p.options.Issuer, request, lifetime, "", "", p.store, client{})
}

// lifetimeKey holds, for one request, the lifetime of its ID token. The library
// asks the client for that, and only the store learns whose token it is.
type lifetimeKey struct{}

// client is the op.Client for the console and for kubelogin.
type client struct {
	url      string
	lifetime *time.Duration
}

// loopbackGlobs match any port and a path of up to eight parts. They are spelt
// out because sign-out uses path.Match, which has no "**", and because a "*"
// for the port would also match "1@elsewhere".
var loopbackGlobs = func() (globs []string) {
	for _, host := range []string{"localhost", "127.0.0.1", `\[::1\]`} {
		for digits := range 6 {
			port := strings.TrimSuffix(":"+strings.Repeat("[0-9]", digits), ":")
			for depth := range 9 {
				globs = append(globs, "http://"+host+port+strings.Repeat("/*", depth))
			}
		}
	}
	return globs
}()

func (client) GetID() string                        { return ClientID }
func (client) RedirectURIs() []string               { return nil }
func (client) PostLogoutRedirectURIs() []string     { return nil }
func (client) RedirectURIGlobs() []string           { return loopbackGlobs }
func (client) PostLogoutRedirectURIGlobs() []string { return loopbackGlobs }
func (client) ApplicationType() op.ApplicationType  { return op.ApplicationTypeUserAgent }
func (client) AuthMethod() oidc.AuthMethod          { return oidc.AuthMethodNone }
func (client) AccessTokenType() op.AccessTokenType  { return op.AccessTokenTypeBearer }
func (client) DevMode() bool                        { return true } // It allows http.
func (client) IsScopeAllowed(scope string) bool     { return scope == "groups" }
func (client) IDTokenUserinfoClaimsAssertion() bool { return true }
func (client) ClockSkew() time.Duration             { return 0 }
func (c client) IDTokenLifetime() time.Duration     { return *c.lifetime }
func (c client) LoginURL(id string) string          { return c.url + "/sign-in?id=" + url.QueryEscape(id) }

func (client) ResponseTypes() []oidc.ResponseType {
	return []oidc.ResponseType{oidc.ResponseTypeCode}
}

func (client) GrantTypes() []oidc.GrantType {
	return []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeRefreshToken}
}

func (client) RestrictAdditionalIdTokenScopes() func([]string) []string     { return allScopes }
func (client) RestrictAdditionalAccessTokenScopes() func([]string) []string { return allScopes }

func allScopes(scopes []string) []string { return scopes }

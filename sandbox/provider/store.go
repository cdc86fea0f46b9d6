package provider

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"berth/sandbox/control"
)

const (
	defaultLifetime = time.Hour
	// signInLifetime is how long the form may stay open.
	signInLifetime = time.Hour
)

var (
	errUnsupported = errors.New("the sandbox's provider has only a public client")
	errNoSignIn    = errors.New("this sign-in is over; begin again")
)

// store is the op.Storage. It lives in memory: after a restart ID tokens are
// still good, since the key is the same, but refresh tokens are not.
type store struct {
	options Options

	mu        sync.Mutex
	accounts  map[string]control.Account
	signIns   map[string]signIn
	refresh   map[string]grant
	refreshes map[string]int
}

func newStore(o Options) *store {
	s := &store{options: o, accounts: map[string]control.Account{}, signIns: map[string]signIn{}, refresh: map[string]grant{}, refreshes: map[string]int{}}
	for _, account := range o.Accounts {
		s.Put(account)
	}
	return s
}

// Put adds an account, or replaces the one of its name.
func (s *store) Put(account control.Account) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if account.TokenLifetime <= 0 {
		account.TokenLifetime = defaultLifetime
	}
	s.accounts[account.Name] = account
}

// Delete removes an account and its refresh tokens.
func (s *store) Delete(name string) {
	s.Revoke(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.accounts, name)
	delete(s.refreshes, name)
}

// Revoke ends all refresh tokens of an account.
func (s *store) Revoke(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.refresh, func(_ string, g grant) bool { return g.subject == name })
}

// Refreshes counts the refresh tokens that an account has used.
func (s *store) Refreshes(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refreshes[name]
}

// Account looks an account up.
func (s *store) Account(name string) (control.Account, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	account, ok := s.accounts[name]
	return account, ok
}

func (s *store) CreateAuthRequest(_ context.Context, r *oidc.AuthRequest, _ string) (op.AuthRequest, error) {
	if r.CodeChallenge == "" || r.CodeChallengeMethod != oidc.CodeChallengeMethodS256 {
		return nil, oidc.ErrInvalidRequest().WithDescription("PKCE with S256 is required")
	}
	if slices.Contains(r.Prompt, oidc.PromptNone) {
		return nil, oidc.ErrLoginRequired()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.signIns, func(_ string, old signIn) bool { return time.Since(old.began) > signInLifetime })
	in := signIn{id: rand.Text(), began: time.Now(), request: r, grant: grant{scopes: r.Scopes}}
	s.signIns[in.id] = in
	return &in, nil
}

// update changes a sign-in, and returns a copy.
func (s *store) update(id string, change func(*signIn)) (op.AuthRequest, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in, ok := s.signIns[id]
	if !ok {
		return nil, errNoSignIn
	}
	change(&in)
	s.signIns[id] = in
	return &in, nil
}

func (s *store) AuthRequestByID(_ context.Context, id string) (op.AuthRequest, error) {
	return s.update(id, func(*signIn) {})
}

func (s *store) SaveAuthCode(_ context.Context, id, code string) error {
	_, err := s.update(id, func(in *signIn) { in.code = code })
	return err
}

// AuthRequestByCode uses the code up, whether or not the exchange succeeds.
func (s *store) AuthRequestByCode(_ context.Context, code string) (op.AuthRequest, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, in := range s.signIns {
		if code != "" && in.code == code {
			delete(s.signIns, id)
			return &in, nil
		}
	}
	return nil, errNoSignIn
}

func (s *store) DeleteAuthRequest(context.Context, string) error { return nil }

func (s *store) CreateAccessToken(ctx context.Context, r op.TokenRequest) (string, time.Time, error) {
	account, ok := s.Account(r.GetSubject())
	if !ok {
		return "", time.Time{}, oidc.ErrInvalidGrant().WithDescription("the account is gone")
	}
	if lifetime, ok := ctx.Value(lifetimeKey{}).(*time.Duration); ok {
		*lifetime = account.TokenLifetime
	}
	// The id is all that the userinfo endpoint learns of a token, so it holds the expiry.
	expiry := time.Now().Add(account.TokenLifetime)
	return fmt.Sprint(expiry.Unix()), expiry, nil
}

func (s *store) CreateAccessAndRefreshTokens(ctx context.Context, r op.TokenRequest, used string) (string, string, time.Time, error) {
	id, expiry, err := s.CreateAccessToken(ctx, r)
	if err != nil {
		return "", "", expiry, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	next := grant{subject: r.GetSubject(), scopes: r.GetScopes(), authTime: time.Now()}
	if used != "" {
		// Checked again under the lock, so that of two requests at once only one wins.
		old, ok := s.refresh[used]
		if !ok {
			return "", "", expiry, oidc.ErrInvalidGrant()
		}
		delete(s.refresh, used)
		s.refreshes[old.subject]++
		next = old
	}
	token := rand.Text()
	s.refresh[token] = next
	return id, token, expiry, nil
}

func (s *store) TokenRequestByRefreshToken(_ context.Context, token string) (op.RefreshTokenRequest, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g, ok := s.refresh[token]
	if !ok {
		return nil, op.ErrInvalidRefreshToken
	}
	return &g, nil
}

func (s *store) GetRefreshTokenInfo(ctx context.Context, _, token string) (string, string, error) {
	g, err := s.TokenRequestByRefreshToken(ctx, token)
	if err != nil {
		return "", "", err
	}
	return g.GetSubject(), token, nil
}

func (s *store) RevokeToken(_ context.Context, token, _, _ string) *oidc.Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.refresh, token)
	return nil
}

func (s *store) TerminateSession(_ context.Context, name, _ string) error {
	s.Revoke(name)
	return nil
}

func (s *store) GetClientByClientID(ctx context.Context, id string) (op.Client, error) {
	if id != ClientID {
		return nil, oidc.ErrInvalidClient().WithDescription("the only client is %q", ClientID)
	}
	lifetime, _ := ctx.Value(lifetimeKey{}).(*time.Duration)
	return client{url: s.options.URL, lifetime: lifetime}, nil
}

func (s *store) SetUserinfoFromScopes(_ context.Context, info *oidc.UserInfo, name, _ string, _ []string) error {
	account, ok := s.Account(name)
	if !ok {
		return fmt.Errorf("there is no account %q", name)
	}
	info.Subject, info.PreferredUsername, info.Name = name, name, name
	info.AppendClaims("groups", append([]string{}, account.Groups...))
	return nil
}

func (s *store) SetUserinfoFromToken(ctx context.Context, info *oidc.UserInfo, id, name, _ string) error {
	var expiry int64
	if _, err := fmt.Sscan(id, &expiry); err != nil || time.Now().Unix() > expiry {
		return errors.New("the token has expired")
	}
	return s.SetUserinfoFromScopes(ctx, info, name, ClientID, nil)
}

func (s *store) GetPrivateClaimsFromScopes(context.Context, string, string, []string) (map[string]any, error) {
	return nil, nil
}

func (s *store) AuthorizeClientIDSecret(context.Context, string, string) error { return errUnsupported }

func (s *store) SetIntrospectionFromToken(context.Context, *oidc.IntrospectionResponse, string, string, string) error {
	return errUnsupported
}

func (s *store) GetKeyByIDAndClientID(context.Context, string, string) (*jose.JSONWebKey, error) {
	return nil, errUnsupported
}

func (s *store) ValidateJWTProfileScopes(context.Context, string, []string) ([]string, error) {
	return nil, errUnsupported
}

func (s *store) Health(context.Context) error { return nil }

// key is one half of the signing key: an op.SigningKey or an op.Key.
type key struct {
	id   string
	half any
}

func (k key) ID() string                                { return k.id }
func (k key) Key() any                                  { return k.half }
func (key) Use() string                                 { return "sig" }
func (key) Algorithm() jose.SignatureAlgorithm          { return jose.RS256 }
func (key) SignatureAlgorithm() jose.SignatureAlgorithm { return jose.RS256 }

func (s *store) keyID() string { return fmt.Sprintf("%.8x", sha256.Sum256(s.options.Key.N.Bytes())) }

func (s *store) SigningKey(context.Context) (op.SigningKey, error) {
	return key{s.keyID(), s.options.Key}, nil
}

func (s *store) KeySet(context.Context) ([]op.Key, error) {
	return []op.Key{key{s.keyID(), &s.options.Key.PublicKey}}, nil
}

func (s *store) SignatureAlgorithms(context.Context) ([]jose.SignatureAlgorithm, error) {
	return []jose.SignatureAlgorithm{jose.RS256}, nil
}

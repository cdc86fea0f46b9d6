package provider

import (
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
)

// grant is what a person has allowed the client. It is an op.RefreshTokenRequest.
type grant struct {
	subject  string
	scopes   []string
	authTime time.Time
}

func (g *grant) GetAMR() []string                 { return []string{"pwd"} }
func (g *grant) GetAudience() []string            { return []string{ClientID} }
func (g *grant) GetAuthTime() time.Time           { return g.authTime }
func (g *grant) GetClientID() string              { return ClientID }
func (g *grant) GetScopes() []string              { return g.scopes }
func (g *grant) GetSubject() string               { return g.subject }
func (g *grant) SetCurrentScopes(scopes []string) { g.scopes = scopes }

// signIn is a sign-in under way. It is an op.AuthRequest.
type signIn struct {
	grant
	id, code string
	began    time.Time
	request  *oidc.AuthRequest
}

func (s *signIn) GetID() string                      { return s.id }
func (s *signIn) GetACR() string                     { return "" }
func (s *signIn) GetNonce() string                   { return s.request.Nonce }
func (s *signIn) GetRedirectURI() string             { return s.request.RedirectURI }
func (s *signIn) GetResponseType() oidc.ResponseType { return s.request.ResponseType }
func (s *signIn) GetResponseMode() oidc.ResponseMode { return s.request.ResponseMode }
func (s *signIn) GetState() string                   { return s.request.State }
func (s *signIn) Done() bool                         { return s.subject != "" }

func (s *signIn) GetCodeChallenge() *oidc.CodeChallenge {
	return &oidc.CodeChallenge{Challenge: s.request.CodeChallenge, Method: s.request.CodeChallengeMethod}
}

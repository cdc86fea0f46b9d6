package provider

import (
	"crypto/subtle"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"berth/sandbox/control"
)

//go:embed sign-in.html sign-in.css
var files embed.FS

var formPage = template.Must(template.ParseFS(files, "sign-in.html"))

type form struct {
	ID, Username, Home string
	Over, Refused      bool
	Accounts           []control.Account
}

func serveStyle(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "sign-in.css") }

func (p *Provider) serveForm(w http.ResponseWriter, r *http.Request) {
	f := form{ID: r.FormValue("id"), Username: strings.TrimSpace(r.PostFormValue("username")), Home: p.options.Home, Accounts: p.options.Accounts}
	status := http.StatusOK
	if _, err := p.AuthRequestByID(r.Context(), f.ID); err != nil {
		f.Over, status = true, http.StatusGone
	} else if r.Method == http.MethodPost {
		if p.admit(f.ID, f.Username, r.PostFormValue("password")) {
			http.Redirect(w, r, p.options.URL+"/authorize/callback?id="+url.QueryEscape(f.ID), http.StatusSeeOther)
			return
		}
		f.Refused = true
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src data:; frame-ancestors 'none'")
	w.WriteHeader(status)
	if err := formPage.Execute(w, f); err != nil {
		slog.Warn("Could not send the sign-in form", "error", err)
	}
}

// admit completes a sign-in if the password is right.
func (p *Provider) admit(id, name, password string) bool {
	account, ok := p.Account(name)
	if !ok || subtle.ConstantTimeCompare([]byte(password), []byte(account.Password)) != 1 {
		return false
	}
	_, err := p.update(id, func(in *signIn) { in.subject, in.authTime = name, time.Now() })
	return err == nil
}

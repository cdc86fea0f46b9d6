package browser

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// Storage is one of the browser's two stores of text. Either may be full or switched off.
type Storage string

// LocalStorage lasts and is shared by all tabs. SessionStorage goes with its tab.
const (
	LocalStorage   Storage = "localStorage"
	SessionStorage Storage = "sessionStorage"
)

// call relies on web/js/boot.ts, which puts an empty store in the place of one that is switched off.
func (s Storage) call(method string, args ...any) (result app.Value, ok bool) {
	defer func() { ok = recover() == nil }()
	return app.Window().Get(string(s)).Call(method, args...), true
}

// Get returns the text under key, if there is any.
func (s Storage) Get(key string) (string, bool) {
	value, ok := s.call("getItem", key)
	if !ok || value.Type() != app.TypeString {
		return "", false
	}
	return value.String(), true
}

// Set stores text, and reports whether it could. If not, no older text is left under key either.
func (s Storage) Set(key, text string) bool {
	_, ok := s.call("setItem", key, text)
	if !ok {
		s.Remove(key)
	}
	return ok
}

// Remove forgets the text under key.
func (s Storage) Remove(key string) { s.call("removeItem", key) }

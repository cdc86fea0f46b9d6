package editor

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// draftPrefix marks drafts in sessionStorage, so that signing out can remove them.
const draftPrefix = "berth.draft."

// NotKept is what to say when [SaveDraft] fails.
const NotKept = "The browser has no room to keep this text, so a reload would lose it."

// storage calls a method of sessionStorage, which throws when it is full or turned off.
func storage(method string, args ...any) (result app.Value, ok bool) {
	defer func() { ok = recover() == nil }()
	return app.Window().Get("sessionStorage").Call(method, args...), true
}

// SaveDraft keeps text for this tab only, across reloads and sign-ins, and reports whether it could.
// An empty key keeps nothing.
func SaveDraft(key, text string) bool {
	if key == "" {
		return true
	}
	_, ok := storage("setItem", draftPrefix+key, text)
	if !ok {
		DropDraft(key) // An older text must not come back as if it were the last.
	}
	return ok
}

// LoadDraft returns the text that is kept under key.
func LoadDraft(key string) (string, bool) {
	value, ok := storage("getItem", draftPrefix+key)
	if key == "" || !ok || value.Type() != app.TypeString {
		return "", false
	}
	return value.String(), true
}

// DropDraft forgets the text that is kept under key.
func DropDraft(key string) { storage("removeItem", draftPrefix+key) }

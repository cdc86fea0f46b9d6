package editor

import "berth/web/browser"

// draftPrefix marks drafts in sessionStorage, so that signing out can remove them.
const draftPrefix = "berth.draft."

// NotKept is what to say when [SaveDraft] fails.
const NotKept = "The browser's storage is full or switched off, so a reload would lose this text."

// SaveDraft keeps text for this tab only, across reloads and sign-ins, and reports whether it could.
// An empty key keeps nothing.
func SaveDraft(key, text string) bool {
	return key == "" || browser.SessionStorage.Set(draftPrefix+key, text)
}

// LoadDraft returns the text that is kept under key.
func LoadDraft(key string) (string, bool) {
	if key == "" {
		return "", false
	}
	return browser.SessionStorage.Get(draftPrefix + key)
}

// DropDraft forgets the text that is kept under key.
func DropDraft(key string) { browser.SessionStorage.Remove(draftPrefix + key) }

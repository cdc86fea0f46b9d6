// Package editor tests writing objects against the real API server: validation, templates and
// merging natively, and the editor and its pages in a browser.
package editor

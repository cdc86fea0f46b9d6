// Package apps tests the Apps page and the Web Worker in a real browser, on the
// sandbox's API server, with the helm CLI as the witness.
package apps

// Package faults tests, in a real browser, what the console does when things go wrong: outages
// with work under way, a crash, blocked storage, hostile text, and a tab that is never closed.
package faults

// Package signin tests, in a real browser, every way into the console and every
// way in which that can fail.
package signin

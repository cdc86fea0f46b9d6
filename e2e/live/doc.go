// Package live tests, in a real browser, that a list follows the server through
// every fault on the way, and says so while it cannot.
package live

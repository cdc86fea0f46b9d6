//go:build slimapp

// Package app stands in for one file of go-app's package of that name, in the page
// only. go-app's file also serves resources with net/http, whose start-up code
// links TLS and its ciphers. The console's addresses are complete and need no resolving.
package app

func clientResourceResolver(string) func(string) string {
	return func(address string) string { return address }
}

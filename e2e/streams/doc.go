// Package streams tests logs, terminals, files and the kubectl shell on real
// pods: the core natively, and the pages in a browser.
package streams

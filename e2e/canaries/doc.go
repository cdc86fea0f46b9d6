// Package canaries tests the canary baselines on a real API server, and their page in a browser.
package canaries

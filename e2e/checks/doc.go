// Package checks holds the tests of the project's own rules: which part may import
// which, and how large the downloads may be.
package checks

// Package helmcli holds the proof that Berth's Helm is interchangeable with the
// helm CLI. The charts in testdata take the same steps with both, each in its own
// namespace of a real cluster, and after every step the writes that were sent, the
// live objects and the release records must agree.
package helmcli

// Package daily tests the pages for running things day to day, on real pods and
// in a real browser: overview, diagnosis, pods, workloads, quota, tokens and help.
package daily

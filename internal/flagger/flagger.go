// Package flagger holds the names that the baseline controller and the console share.
package flagger

import "strings"

// Flagger's API.
const (
	Group   = "flagger.app"
	Version = "v1beta1"
)

// Injected is the annotation that lists, with commas, the base metrics that were put into a Canary.
const Injected = "flagger.3rd.io/base-metrics"

// Names splits the value of Injected.
func Names(annotation string) []string {
	return strings.FieldsFunc(annotation, func(r rune) bool { return r == ',' })
}

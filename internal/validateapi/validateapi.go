// Package validateapi holds what the editor and the worker's validator send each other.
//
// Schemas are large and text changes often, so a [Request] only names its schemas. The
// [Response] lists those that the worker lacks, and the page posts them and asks again.
package validateapi

import "berth/internal/yamltext"

const (
	// PathText takes a Request and answers a Response.
	PathText = "/validate/text"
	// PathSchema, followed by an ID, takes the document of that ID as it is.
	PathSchema = "/validate/schemas/"
)

// Request asks for the markers of one text.
type Request struct {
	Text string `json:"text"`
	// OpenAPI gives, for each apiVersion in a manifest, the ID of its OpenAPI v3 document.
	OpenAPI map[string]string `json:"openAPI,omitempty"`
	// Values is set instead when the text is Helm values.
	Values *Values `json:"values,omitempty"`
}

// Values gives the IDs of a chart's values.schema.json and values.yaml. Either may be empty.
type Values struct {
	Schema   string `json:"schema,omitempty"`
	Defaults string `json:"defaults,omitempty"`
}

// Response holds either markers, or the IDs that must be posted first.
type Response struct {
	Markers []yamltext.Marker `json:"markers"`
	Missing []string          `json:"missing,omitempty"`
}

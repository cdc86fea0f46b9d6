package validate

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"berth/internal/yamltext"
)

// Manifests returns the markers of a text of Kubernetes objects. apis holds the OpenAPI document
// of each apiVersion. Objects of other versions and kinds are only checked as YAML.
func Manifests(text string, apis map[string]*OpenAPI) []yamltext.Marker {
	src := yamltext.NewSource(text)
	docs, markers := yamltext.Read(src)
	for _, doc := range docs {
		markers = append(markers, checkObject(site{src, doc.Root}, decode(doc.JSON), nil, apis)...)
	}
	return yamltext.Sorted(markers)
}

func checkObject(at site, value any, list map[string]any, apis map[string]*OpenAPI) (markers []yamltext.Marker) {
	object, _ := value.(map[string]any)
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	if apiVersion == "" && kind == "" && list != nil {
		apiVersion, _ = list["apiVersion"].(string)
		kind = strings.TrimSuffix(list["kind"].(string), "List")
	}
	if items, ok := object["items"].([]any); ok && strings.HasSuffix(kind, "List") {
		object["kind"] = kind
		for i, item := range items {
			inner := at
			if e, _ := at.root.Find(yamltext.Path{"items", strconv.Itoa(i)}); e != nil {
				inner.root = e.Value
			}
			markers = append(markers, checkObject(inner, item, object, apis)...)
		}
		return markers
	}
	api := apis[apiVersion]
	if api == nil {
		return nil
	}
	schema := api.schemaOf(apiVersion, kind)
	if schema == nil {
		return nil
	}
	findings := slices.DeleteFunc(schema.check(object), func(f finding) bool {
		// Controllers fill in the status, in their own time and not always to the letter.
		return len(f.path) > 0 && f.path[0] == "status" && !f.onKey
	})
	return at.mark(findings)
}

func decode(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // Anything unreadable is no value.
	return value
}

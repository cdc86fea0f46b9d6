package validate

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"berth/internal/i18n"
	"berth/internal/plaintext"
	"berth/internal/yamltext"
)

// ValuesSchema is a chart's values.schema.json.
type ValuesSchema struct {
	*compiled
	// remote lists the references to other files, which are never fetched.
	remote []string
}

// ReadValuesSchema compiles a schema. One that cannot be used says so in a marker.
func ReadValuesSchema(data []byte) *ValuesSchema {
	root, ok := decode([]byte(plaintext.Decode(data))).(map[string]any)
	if !ok {
		return &ValuesSchema{compiled: &compiled{err: i18n.Error("it is not a JSON object")}}
	}
	s := &ValuesSchema{}
	// Drafts are told apart by their keywords. Without IDs, each reference is relative to the root.
	delete(root, "$schema")
	id, _ := root["$id"].(string)
	var all []map[string]any
	eachSchema(root, func(schema map[string]any) {
		delete(schema, "$id")
		delete(schema, "id")
		delete(schema, "format") // Helm's verdict on formats depends on the draft.
		if ref, ok := schema["$ref"].(string); ok {
			if local := strings.TrimPrefix(ref, strings.TrimSuffix(id, "#")); strings.HasPrefix(local, "#") {
				schema["$ref"] = local
			} else {
				s.remote = append(s.remote, ref)
				delete(schema, "$ref")
			}
		}
		all = append(all, schema)
	})
	slices.Sort(s.remote)
	for _, schema := range all {
		if budget := 10000; schema["$ref"] != nil && loops(root, schema, 0, &budget) {
			return &ValuesSchema{compiled: &compiled{err: i18n.Error("its reference {reference} never ends", "reference", schema["$ref"])}}
		}
	}
	s.compiled = compile(root)
	return s
}

// ReadDefaults reads a chart's values.yaml. Helm reports one that is broken.
func ReadDefaults(data []byte) map[string]any {
	converted, _ := yaml.YAMLToJSON(data)
	defaults, _ := decode(converted).(map[string]any)
	return defaults
}

// Values returns the markers of Helm values, which are checked as Helm sees them: merged over
// the chart's defaults. The schema and the defaults may be nil.
func Values(text string, schema *ValuesSchema, defaults map[string]any) []yamltext.Marker {
	src := yamltext.NewSource(text)
	doc, markers := yamltext.ReadMapping(src)
	if doc.JSON == nil {
		return markers
	}
	values, _ := decode(doc.JSON).(map[string]any)
	var findings []finding
	if schema != nil {
		findings = schema.check(merged(defaults, values))
		if len(schema.remote) > 0 {
			message := i18n.M("The chart's schema refers to {address}, which is not fetched. Those values are not checked here.",
				"address", schema.remote[0])
			findings = append(findings, finding{severity: yamltext.Info, message: message})
		}
	}
	for _, f := range nearMisses(values, defaults, nil) {
		parent, key := f.path[:len(f.path)-1], f.path[len(f.path)-1]
		reported := slices.ContainsFunc(findings, func(other finding) bool { return slices.Equal(other.path, f.path) })
		if !reported && (schema == nil || !slices.Contains(schema.fieldsAt(parent), key)) {
			findings = append(findings, f)
		}
	}
	for _, f := range altered(doc.Root, values, defaults, schema, nil) {
		if !slices.ContainsFunc(findings, func(other finding) bool { return slices.Equal(other.path, f.path) }) {
			findings = append(findings, f)
		}
	}
	return yamltext.Sorted(append(markers, site{src, doc.Root}.mark(findings)...))
}

// merged lays values over defaults. As in Helm, a null removes a default.
func merged(defaults, values map[string]any) map[string]any {
	out := map[string]any{}
	maps.Copy(out, defaults)
	for key, value := range values {
		under, hasDefault := defaults[key]
		fields, isMap := value.(map[string]any)
		switch underFields, _ := under.(map[string]any); {
		case value == nil && hasDefault:
			delete(out, key)
		case isMap:
			out[key] = merged(underFields, fields)
		default:
			out[key] = value
		}
	}
	return out
}

// nearMisses finds keys that are almost one of the chart's. Most charts ignore a misspelt key in silence.
func nearMisses(values, defaults map[string]any, path yamltext.Path) (findings []finding) {
	for key, value := range values {
		if under, known := defaults[key]; known {
			fields, _ := value.(map[string]any)
			underFields, _ := under.(map[string]any)
			findings = append(findings, nearMisses(fields, underFields, path.With(key))...)
		} else if meant := yamltext.Closest(key, slices.Collect(maps.Keys(defaults))); meant != "" {
			findings = append(findings, finding{path: path.With(key), onKey: true, severity: yamltext.Warning, fix: meant,
				message: i18n.M("The chart's defaults have no {key}. Did you mean {meant}?", "key", i18n.Quoted(key), "meant", i18n.Quoted(meant))})
		}
	}
	return findings
}

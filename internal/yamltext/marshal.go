package yamltext

import (
	"encoding/json"
	"fmt"
	"strconv"

	goyaml "go.yaml.in/yaml/v2"
)

// Marshal writes a decoded JSON value as YAML, with sorted keys.
//
// It uses the emitter under sigs.k8s.io/yaml directly. That package's JSONToYAML reads the JSON
// as YAML first, which fails on some control characters and turns U+0085 into a space.
func Marshal(value any) string {
	out, err := goyaml.Marshal(withNumbers(value))
	if err != nil {
		return fmt.Sprintf("# This value cannot be shown: %v\n", err)
	}
	return string(out)
}

func withNumbers(value any) any {
	switch v := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[key] = withNumbers(item)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = withNumbers(item)
		}
		return out
	case json.Number:
		if n, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return n
		}
	}
	return value
}

package yamltext

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	goyaml "go.yaml.in/yaml/v2"
)

// Marshal writes a decoded JSON value as YAML, with sorted keys.
//
// It uses the emitter under sigs.k8s.io/yaml directly. That package's JSONToYAML reads the JSON
// as YAML first, which fails on some control characters and turns U+0085 into a space.
func Marshal(value any) string {
	var quoted standIns
	out, err := goyaml.Marshal(prepare(value, &quoted))
	if err != nil {
		return fmt.Sprintf("# This value cannot be shown: %v\n", err)
	}
	return strings.NewReplacer(quoted...).Replace(string(out))
}

// standIns pairs random words with the quoted strings that they stand for, since the emitter cannot be told to quote.
type standIns []string

// misleads reports a string that, as the emitter writes it, would read as badly pasted text, or has
// line breaks that an editor does not show.
func misleads(s string) bool {
	word, _, _ := strings.Cut(s, " ")
	looksPasted := strings.TrimLeft(s, curlies) != s || strings.TrimRight(s, oddSpaces+invisibles) != s || strings.ContainsAny(word, oddSpaces+invisibles)
	return looksPasted && !strings.Contains(s, "\n") || strings.ContainsAny(s, "\u2028\u2029")
}

func prepare(value any, quoted *standIns) any {
	switch v := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[key] = prepare(item, quoted)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = prepare(item, quoted)
		}
		return out
	case string:
		if misleads(v) {
			word := fmt.Sprintf("q%016x", rand.Uint64())
			*quoted = append(*quoted, word, strconv.Quote(v))
			return word
		}
	case json.Number:
		if n, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return n
		}
	}
	return value
}

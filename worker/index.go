package worker

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"berth/internal/workerapi"
)

// indexEntry is what the page shows of a version.
type indexEntry struct {
	Version     string `json:"version"`
	AppVersion  string `json:"appVersion,omitempty"`
	Description string `json:"description,omitempty"`
	Deprecated  bool   `json:"deprecated,omitempty"`
	Digest      string `json:"digest,omitempty"`
	Icon        string `json:"icon,omitempty"`
	Annotations struct {
		Verified string `json:"berth.dev/verified,omitempty"`
	} `json:"annotations,omitzero"`
	Keywords []string `json:"keywords,omitempty"`
	URLs     []string `json:"urls"`
}

// tidyIndex serves the page for indexes that its quick reader cannot follow,
// such as JSON or YAML with anchors.
func tidyIndex(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(io.LimitReader(r.Body, workerapi.MaxIndexBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var index struct {
		Entries map[string][]indexEntry `json:"entries"`
	}
	// YAML is the more forgiving, as with a number for a version.
	if err = json.Unmarshal(data, &index); err != nil {
		index.Entries = nil
		err = yaml.Unmarshal(data, &index)
	}
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	case index.Entries == nil:
		http.Error(w, "it has no key named entries", http.StatusUnprocessableEntity)
	default:
		_, _ = w.Write(layOut(index.Entries))
	}
}

// word matches the names and versions that can be a chart's.
var word = regexp.MustCompile(`^[\w.+-]+$`)

// layOut writes a line for each key, with its value as JSON. A YAML library takes many times as long.
func layOut(charts map[string][]indexEntry) []byte {
	out := []byte("entries:\n")
	for _, name := range slices.Sorted(maps.Keys(charts)) {
		if !word.MatchString(name) {
			continue
		}
		out = fmt.Appendf(out, "  %q:\n", name)
		for _, e := range charts[name] {
			if !word.MatchString(e.Version) {
				continue // Like Helm, skip a broken entry and keep the rest.
			}
			text, _ := json.Marshal(e) // It holds only strings and a bool.
			lead := "  - "
			gjson.ParseBytes(text).ForEach(func(key, value gjson.Result) bool {
				out = append(out, lead+key.Str+": "+strings.Map(printable, value.Raw)+"\n"...)
				lead = "    "
				return true
			})
		}
	}
	return out
}

// printable drops the characters that JSON leaves as they are, and YAML refuses.
func printable(r rune) rune {
	if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
		return -1
	}
	return r
}

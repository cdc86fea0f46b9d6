package worker

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"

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
	if json.Valid(data) {
		err = json.Unmarshal(data, &index)
	} else {
		err = yaml.Unmarshal(data, &index)
	}
	for name, entries := range index.Entries {
		// Like Helm, skip a broken entry and keep the rest.
		index.Entries[name] = slices.DeleteFunc(entries, func(e indexEntry) bool { return e.Version == "" })
	}
	if err == nil {
		data, err = yaml.Marshal(index)
	}
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	case index.Entries == nil:
		http.Error(w, "it has no key named entries", http.StatusUnprocessableEntity)
	default:
		_, _ = w.Write(data)
	}
}

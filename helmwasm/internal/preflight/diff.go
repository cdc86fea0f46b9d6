package preflight

import (
	"encoding/base64"
	"fmt"

	"sigs.k8s.io/yaml"

	"berth/helmwasm/internal/cluster"
	"berth/internal/workerapi"
)

// mask stands for a Secret's value. It does not tell the length.
const mask = "••••••••"

// change reports false for an object that the release drops and that is gone already.
func (item *Item) change() (workerapi.Change, bool) {
	before, after := item.Before, item.After
	if !item.Live.Exists() && item.Refusal == nil {
		before = nil
	}
	c := workerapi.Change{Before: text(before, after, "old"), After: text(after, before, "new")}
	switch {
	case before == nil && after == nil:
		return c, false
	case after == nil && item.Keep:
		c.Object, c.Action, c.After = before.Ref(), workerapi.Keep, c.Before
	case after == nil:
		c.Object, c.Action = before.Ref(), workerapi.Delete
	case before == nil && !item.Live.Exists():
		c.Object, c.Action = after.Ref(), workerapi.Create
	case c.Before == c.After:
		c.Object, c.Action = after.Ref(), workerapi.Unchanged
	default:
		c.Object, c.Action = after.Ref(), workerapi.Update
	}
	return c, true
}

// text writes one side of a diff. A masked value that differs from the other side's is marked with the side's name.
func text(o, other *cluster.Object, side string) string {
	if o == nil {
		return ""
	}
	if o.Is(cluster.Secret) {
		ours, theirs := secretValues(o), secretValues(other)
		o = o.Copy()
		for _, field := range secretFields {
			entries, isMap := o.Object[field].(map[string]any)
			if !isMap && o.Object[field] != nil {
				o.Object[field] = mask
			}
			for key := range entries {
				entries[key] = mask
				if value, shared := theirs[key]; shared && value != ours[key] {
					entries[key] = mask + " (" + side + ")"
				}
			}
		}
	}
	data, _ := yaml.Marshal(o.Object) // It was read from YAML.
	return string(data)
}

// secretFields is in the order in which the API server merges them.
var secretFields = []string{"data", "stringData"}

// secretValues returns what a Secret would hold.
func secretValues(o *cluster.Object) map[string]string {
	values := map[string]string{}
	if o == nil {
		return values
	}
	for _, field := range secretFields {
		entries, _ := o.Object[field].(map[string]any)
		for key, entry := range entries {
			values[key] = fmt.Sprint(entry)
			if decoded, err := base64.StdEncoding.DecodeString(values[key]); field == "data" && err == nil {
				values[key] = string(decoded)
			}
		}
	}
	return values
}

// Package manifest takes objects from the editor's text to the API server.
//
// [Read] finds the objects in a text. [PlanCreate] asks the server what would become of them, and
// [Plan.Apply] sends them as kubectl apply would. An [Edit] is a change to one live object, merged
// with whatever changed meanwhile. Refusals and warnings come back as markers on the text, and
// [Plan.FixAll] and [Edit.FixAll] cure those that have a cure.
package manifest

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"berth/internal/i18n"
	"berth/internal/yamltext"
	"berth/wasm/cluster/kube"
)

// MaxObjects is how many objects one text may hold.
const MaxObjects = 1000

// Object is one object of a text.
type Object struct {
	Fields map[string]any
	// Root is where it stands in the text.
	Root *yamltext.Node
}

func (o Object) text(path ...string) string { return textAt(o.Fields, path...) }

// Title is the kind and the name, such as "Service web".
func (o Object) Title() string {
	if name := o.text("metadata", "name"); name != "" {
		return o.text("kind") + " " + name
	}
	return o.text("kind") + " " + o.text("metadata", "generateName") + "…"
}

// Read returns the objects of a text, as kubectl would: a List gives its items, and empty documents nothing.
func Read(src *yamltext.Source) ([]Object, []yamltext.Marker) {
	src = ended(src)
	docs, markers := yamltext.Read(src)
	r := reader{src: src, markers: markers}
	for _, doc := range docs {
		r.add(decode(doc.JSON), doc.Root, nil)
	}
	if len(r.objects) > MaxObjects {
		r.refuse(r.objects[MaxObjects].Root.KeySpan(nil),
			i18n.M("This is past the limit of {limit} objects at a time.", "limit", MaxObjects))
	}
	if len(r.objects) == 0 && yamltext.FirstError(r.markers) == nil {
		r.refuse(yamltext.Span{}, i18n.M("There is no object in this text."))
	}
	return r.objects, yamltext.Sorted(r.markers)
}

// ended ends the last line as kubectl does, which matters to a block of text there.
func ended(src *yamltext.Source) *yamltext.Source {
	if strings.HasSuffix(src.Text, "\n") || len(src.Text) >= yamltext.MaxSize {
		return src
	}
	return yamltext.NewSource(src.Text + "\n")
}

type reader struct {
	src      *yamltext.Source
	objects  []Object
	markers  []yamltext.Marker
	refusals int
}

func (r *reader) refuse(span yamltext.Span, message i18n.Message) {
	// Placing a marker on a long line takes time, and a List may have a million wrong items.
	if r.refusals++; r.refusals <= yamltext.MaxMarkers {
		r.markers = append(r.markers, r.src.Mark(span, yamltext.Error, message))
	}
}

func (r *reader) add(value any, root *yamltext.Node, list *Object) {
	fields, ok := value.(map[string]any)
	if !ok {
		r.refuse(root.Span, i18n.M(`This is not a Kubernetes object. An object has lines such as "apiVersion: v1" and "kind: ConfigMap".`))
		return
	}
	o := Object{Fields: fields, Root: root}
	if list != nil && fields["kind"] == nil && fields["apiVersion"] == nil {
		// The server leaves the type out of the items of a typed list.
		fields["apiVersion"], fields["kind"] = list.text("apiVersion"), strings.TrimSuffix(list.text("kind"), "List")
	}
	if fields["kind"] == nil && mapAt(fields, "services") != nil {
		r.refuse(root.KeySpan(yamltext.Path{"services"}),
			i18n.M("This is a Compose file, which Kubernetes cannot read, so use “Deploy an image” for each of its services."))
		return
	}
	for _, name := range []string{"apiVersion", "kind"} {
		if o.text(name) == "" {
			r.refuse(root.ValueSpan(yamltext.Path{name}), i18n.M("This object has no {field}.", "field", name))
			return
		}
	}
	if items, ok := fields["items"]; ok && strings.HasSuffix(o.text("kind"), "List") {
		all, isList := items.([]any)
		if !isList && items != nil {
			r.refuse(root.KeySpan(yamltext.Path{"items"}), i18n.M("The items of a List each begin with a dash."))
		}
		for i, item := range all {
			at := root
			if e, _ := root.Find(yamltext.Path{"items", strconv.Itoa(i)}); e != nil {
				at = e.Value
			}
			r.add(item, at, &o)
		}
		return
	}
	metadata := mapAt(fields, "metadata")
	for _, name := range []string{"name", "namespace"} {
		if _, isText := metadata[name].(string); !isText && metadata[name] != nil {
			r.refuse(root.ValueSpan(yamltext.Path{"metadata", name}),
				i18n.M("{field, select, name {A name is text.} other {A namespace is text.}} Put it in quotes.", "field", name))
			return
		}
	}
	if o.text("metadata", "name") == "" && o.text("metadata", "generateName") == "" {
		if _, hasItems := fields["items"]; hasItems {
			r.refuse(root.ValueSpan(yamltext.Path{"kind"}),
				i18n.M("The kind of a list of objects is List, not {kind}.", "kind", i18n.Quoted(o.text("kind"))))
		} else {
			r.refuse(root.KeySpan(yamltext.Path{"metadata"}), i18n.M("This object has no {field}.", "field", "metadata.name"))
		}
		return
	}
	r.objects = append(r.objects, o)
}

// decode keeps numbers as they are written, since a float64 cannot hold every int64.
func decode(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // What is not JSON is no value.
	return value
}

func decodeObject[T ~string | ~[]byte](data T) map[string]any {
	fields, _ := decode([]byte(data)).(map[string]any)
	return fields
}

func clone(fields map[string]any) map[string]any { return decodeObject(kube.Encode(fields)) }

// mapsIn returns the items of a list as mappings. Any other item is nil.
func mapsIn(list any) (items []map[string]any) {
	all, _ := list.([]any)
	for _, item := range all {
		fields, _ := item.(map[string]any)
		items = append(items, fields)
	}
	return items
}

// mapAt returns the mapping at path, or nil.
func mapAt(fields map[string]any, path ...string) map[string]any {
	for _, key := range path {
		fields, _ = fields[key].(map[string]any)
	}
	return fields
}

func textAt(fields map[string]any, path ...string) string {
	text, _ := mapAt(fields, path[:len(path)-1]...)[path[len(path)-1]].(string)
	return text
}

package manifest

import (
	"context"
	"reflect"

	"berth/internal/i18n"
	"berth/internal/yamltext"
	"berth/wasm/cluster/kube"
)

// Edit is a change to one live object.
type Edit struct {
	Resource        kube.Resource
	Namespace, Name string
	// Base is the object that the text was made from.
	Base kube.Object
	// OwnStatus is as for [Editable].
	OwnStatus bool
	Text      string
	// Attempts are the saves that were sent and not answered. See [Edit.Sending].
	Attempts []Attempt
}

// Overlap says that someone else has changed the same fields differently.
type Overlap struct {
	Fields []string
	// Theirs and Mine are the edit's text with every other change merged, and these fields decided each way.
	Theirs, Mine string
	// Base is what either text is an edit of.
	Base kube.Object
}

// Outcome is the server's answer to an edit. With an Overlap, or a marker that is an error, nothing was or would be saved.
type Outcome struct {
	// Before and After are the object as YAML, for a diff.
	Before, After string
	// Merged is set if the object has changed since the edit began.
	Merged  bool
	Overlap *Overlap
	Markers []yamltext.Marker
	// Verdict is only given on a preview that is accepted.
	Verdict Verdict

	attempt Attempt
	// said is the server's refusal.
	said string
}

// Accepted reports whether the server took the edit.
func (o Outcome) Accepted() bool { return o.Err() == nil }

// ErrGone is the error of an edit whose object has been deleted.
var ErrGone = i18n.Error("the object has been deleted. Your text is still here: copy it to create the object again")

// ErrOverlap is the error of a save that found an [Overlap].
var ErrOverlap = i18n.Error("someone else has changed the same fields")

// Err says why the edit was not taken, or is nil.
func (o Outcome) Err() error {
	if o.Overlap != nil {
		return ErrOverlap
	}
	return yamltext.FirstError(o.Markers)
}

// editManager sets what was edited by hand apart from what a manifest has, as kubectl-edit does.
const editManager = kube.FieldManager + "-edit"

// maxAttempts is how often a write may lose the race against a busy controller.
const maxAttempts = 8

// Preview merges the edit with the live object, and has the server try it without storing it.
func (e Edit) Preview(ctx context.Context, client *kube.Client) (Outcome, error) {
	out, err := e.write(ctx, client, kube.DryRun())
	if err != nil || !out.Accepted() || out.Before == out.After {
		return out, err
	}
	src := yamltext.NewSource(e.Text)
	mine, _ := e.read(src)
	object := tried{mine.Root, e.Resource, e.Namespace, kube.Object(out.attempt.Before), kube.Object(out.attempt.After)}
	out.Verdict = verdictOn(ctx, client, src, []tried{object})
	return out, nil
}

// Save merges the edit with the live object once more, and stores it.
func (e Edit) Save(ctx context.Context, client *kube.Client) (Outcome, error) {
	return e.write(ctx, client)
}

func (e Edit) write(ctx context.Context, client *kube.Client, options ...kube.Option) (Outcome, error) {
	src := yamltext.NewSource(e.Text)
	mine, markers := e.read(src)
	if yamltext.FirstError(markers) != nil {
		return Outcome{Markers: markers}, nil
	}
	options = append(options, kube.Strict(), kube.Param("fieldManager", editManager))
	for attempt := 1; ; attempt++ {
		live, err := client.Get(ctx, e.Resource, e.Namespace, e.Name)
		if kube.IsNotFound(err) {
			return Outcome{}, ErrGone
		} else if err != nil {
			return Outcome{}, err
		}
		// What the server keeps for itself is in neither base nor mine, and so comes from the live object.
		base, wanted := e.rebased(mine.Fields, live)
		var m merger
		merged := kube.Encode(m.merge(base, wanted, decodeObject(live), nil))
		out := Outcome{Before: Editable(live, e.OwnStatus), Markers: markers}
		out.Merged = !reflect.DeepEqual(base, e.fieldsOf(string(live)))
		if len(m.overlaps) > 0 {
			theirs := (&merger{keepTheirs: true}).merge(base, wanted, decodeObject(live), nil)
			out.Overlap = &Overlap{Base: live, Mine: Editable(merged, e.OwnStatus), Theirs: Editable(kube.Encode(theirs), e.OwnStatus)}
			for _, path := range m.overlaps {
				out.Overlap.Fields = append(out.Overlap.Fields, path.String())
			}
			return out, nil
		}
		var warnings []string
		stored, err := client.Update(ctx, e.Resource, e.Namespace, merged, append(options, kube.Warnings(&warnings))...)
		if kube.IsConflict(err) && attempt < maxAttempts {
			continue
		}
		if err != nil && !isRefusal(err) {
			return Outcome{}, err
		}
		out.Markers = yamltext.Sorted(append(markers, Locate(src, mine.Root, err, warnings)...))
		out.said = kube.Status(err).Message
		if err == nil {
			out.After, out.attempt = Editable(stored, e.OwnStatus), Attempt{e.Text, string(live), string(stored)}
		}
		return out, nil
	}
}

// read returns the one object of the text, which must still be the object being edited.
func (e Edit) read(src *yamltext.Source) (Object, []yamltext.Marker) {
	objects, markers := Read(src)
	if yamltext.FirstError(markers) != nil {
		return Object{}, markers
	}
	if len(objects) > 1 {
		message := i18n.M("Only one object can be edited here. Create this one on the page for new objects.")
		return Object{}, append(markers, src.Mark(objects[1].Root.KeySpan(nil), yamltext.Error, message))
	}
	o, base := objects[0], decodeObject(e.Base)
	if namespace := textAt(base, "metadata", "namespace"); namespace != "" && o.text("metadata", "namespace") == "" {
		mapAt(o.Fields, "metadata")["namespace"] = namespace
	}
	for _, path := range []yamltext.Path{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if want := textAt(base, path...); o.text(path...) != want {
			message := i18n.M("{field} cannot be changed from {value}. Create a new object instead.",
				"field", path.String(), "value", i18n.Quoted(want))
			markers = append(markers, src.Mark(o.Root.ValueSpan(path), yamltext.Error, message))
		}
	}
	encodeSecret(editable(o.Fields, e.OwnStatus))
	return o, markers
}

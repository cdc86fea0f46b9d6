package schema

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"berth/internal/i18n"
	"berth/internal/validateapi"
	"berth/internal/yamltext"
	"berth/wasm/cluster/kube"
)

// Worker is the page's connection to the validator.
type Worker interface {
	Post(ctx context.Context, path string, body []byte) ([]byte, error)
}

// CheckValues returns the markers of Helm values.
func CheckValues(ctx context.Context, worker Worker, text string, schema, defaults Upload) ([]yamltext.Marker, error) {
	req := validateapi.Request{Text: text, Values: &validateapi.Values{Schema: schema.ID, Defaults: defaults.ID}}
	return ask(ctx, worker, req, []Upload{schema, defaults})
}

// Check returns the markers of a text of objects.
func (c *Cluster) Check(ctx context.Context, worker Worker, text string) ([]yamltext.Marker, error) {
	kinds, err := c.discovery.Kinds(ctx)
	if err != nil {
		return nil, i18n.Error("could not list the cluster's kinds: {cause}", "cause", err)
	}
	src := yamltext.NewSource(text)
	req := validateapi.Request{Text: text, OpenAPI: map[string]string{}}
	var uploads []Upload
	var own []yamltext.Marker
	refresh := sync.OnceFunc(func() {
		if fresh, err := c.discovery.Refresh(ctx); err == nil {
			kinds = fresh
		}
	})
	for _, object := range objectsIn(src.Text) {
		apiVersion, kind := object.Scalar("apiVersion"), object.Scalar("kind")
		if apiVersion == "" || kind == "" {
			continue
		}
		if _, served := kinds.ForKind(apiVersion, kind); !served {
			refresh() // Its CRD may have come since the last look.
			if _, served = kinds.ForKind(apiVersion, kind); !served {
				own = append(own, Unserved(src, object, kinds, yamltext.Warning))
				continue
			}
		}
		if _, seen := req.OpenAPI[apiVersion]; seen {
			continue
		}
		req.OpenAPI[apiVersion] = ""
		// One API that is down does not keep the other objects from being checked.
		if api, err := c.API(ctx, apiVersion); err != nil {
			message := i18n.M("Fields are not checked: {cause}", "cause", err)
			own = append(own, src.Mark(object.ValueSpan(yamltext.Path{"apiVersion"}), yamltext.Info, message))
		} else if api != nil {
			req.OpenAPI[apiVersion], uploads = api.ID, append(uploads, api.Upload)
		}
	}
	markers, err := ask(ctx, worker, req, uploads)
	return yamltext.Sorted(append(markers, own...)), err
}

func objectsIn(text string) (objects []*yamltext.Node) {
	for _, span := range yamltext.Split(text) {
		root := yamltext.Outline(text, span)
		items := root.Entry("items")
		if items == nil || !strings.HasSuffix(root.Scalar("kind"), "List") {
			objects = append(objects, root)
			continue
		}
		for _, item := range items.Value.Entries {
			objects = append(objects, item.Value)
		}
	}
	return objects
}

// Unserved marks an object whose kind the cluster does not serve, and says what may have been meant.
func Unserved(src *yamltext.Source, object *yamltext.Node, kinds *kube.Kinds, severity yamltext.Severity) yamltext.Marker {
	apiVersion, kind := object.Scalar("apiVersion"), object.Scalar("kind")
	mark := func(field string, message i18n.Message) yamltext.Marker {
		return src.Mark(object.ValueSpan(yamltext.Path{field}), severity, message)
	}
	if slices.Contains(kinds.Unavailable, apiVersion) {
		return mark("apiVersion", i18n.M("The server for {api} is not answering.", "api", apiVersion))
	}
	var names []string
	for _, k := range kinds.Preferred() {
		if k.Kind == kind {
			message := i18n.M("This cluster serves {kind} in {served}, not in {typed}.", "kind", kind, "served", k.APIVersion(), "typed", apiVersion)
			return mark("apiVersion", message).WithFix(k.APIVersion())
		}
		names = append(names, k.Kind)
	}
	if meant := yamltext.Closest(kind, names); meant != "" {
		message := i18n.M("This cluster serves no kind {kind}. Did you mean {meant}?", "kind", i18n.Quoted(kind), "meant", i18n.Quoted(meant))
		return mark("kind", message).WithFix(meant)
	}
	return mark("kind", i18n.M("This cluster serves no kind {kind} in {api}. Its CustomResourceDefinition may not be installed.",
		"kind", i18n.Quoted(kind), "api", apiVersion))
}

func ask(ctx context.Context, worker Worker, req validateapi.Request, uploads []Upload) ([]yamltext.Marker, error) {
	body := []byte(kube.Encode(req))
	// The third try covers a worker that was restarted between the first two.
	for range 3 {
		data, err := worker.Post(ctx, validateapi.PathText, body)
		if err != nil {
			return nil, err
		}
		var answer validateapi.Response
		if err := json.Unmarshal(data, &answer); err != nil || len(answer.Missing) == 0 {
			return answer.Markers, err
		}
		for _, u := range uploads {
			if slices.Contains(answer.Missing, u.ID) {
				if _, err := worker.Post(ctx, validateapi.PathSchema+u.ID, []byte(u.Text)); err != nil {
					return nil, err
				}
			}
		}
	}
	return nil, i18n.Error("the validator keeps losing its schemas")
}

package guardtable

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

var variable = regexp.MustCompile(`\$\{\w+\}`)

// send makes one request as a caller, with variables filled in, and returns the reply's body.
func (t *Tenants) send(ctx context.Context, caller, method, path string, body map[string]any) ([]byte, error) {
	c, ok := t.clients[caller]
	if !ok {
		return nil, fmt.Errorf("the table has no caller %q", caller)
	}
	request := c.Discovery().RESTClient().Verb(method).RequestURI(t.expand(path, url.PathEscape)).SetHeader("Accept", runtime.ContentTypeJSON)
	if body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		contentType := runtime.ContentTypeJSON
		if method == http.MethodPatch {
			contentType = string(types.MergePatchType)
		}
		request = request.SetHeader("Content-Type", contentType).Body([]byte(t.expand(string(data), jsonEscape)))
	}
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	return result.Raw()
}

func (t *Tenants) expand(text string, escape func(string) string) string {
	return variable.ReplaceAllStringFunc(text, func(name string) string { return escape(t.variables[name[2:len(name)-1]]) })
}

func jsonEscape(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted[1 : len(quoted)-1])
}

// object returns a copy of an entry of objects.yaml.
func (t *Tenants) object(name string) map[string]any {
	return runtime.DeepCopyJSON(t.templates[name].Object)
}

// named gives an object a name unless it has one.
func named(object map[string]any, name string) map[string]any {
	return merge(map[string]any{"metadata": map[string]any{"name": name}}, object)
}

// build makes the object that a row creates.
func (t *Tenants) build(name string, row Row) map[string]any {
	object := merge(named(t.object(name), "probe"), row.With)
	for _, path := range [][]string{{"spec"}, {"spec", "template", "spec"}, {"spec", "jobTemplate", "spec", "template", "spec"}} {
		found, _, _ := unstructured.NestedFieldNoCopy(object, path...)
		if spec, _ := found.(map[string]any); spec["containers"] != nil {
			merge(spec, row.Pod)
			merge(spec["containers"].([]any)[0].(map[string]any), row.Container)
		}
	}
	return object
}

// merge applies patch to object as a JSON merge patch would, and shares no map with patch.
func merge(object, patch map[string]any) map[string]any {
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(object, key)
		case map[string]any:
			inner, ok := object[key].(map[string]any)
			if !ok {
				inner = map[string]any{}
			}
			object[key] = merge(inner, value)
		default:
			object[key] = runtime.DeepCopyJSONValue(value)
		}
	}
	return object
}

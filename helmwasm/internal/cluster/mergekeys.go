package cluster

import (
	"context"
	"path"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// schemaCache keeps the OpenAPI schemas of built-in group versions, which change only with the cluster's version.
type schemaCache struct {
	sync.Mutex
	byPath map[string]map[string]gjson.Result
}

// mergeKeys returns how the lists of a built-in kind merge, and nil for any other kind.
func (c *Client) mergeKeys(ctx context.Context, r Resource) (strategicpatch.LookupPatchMeta, error) {
	if strings.Contains(r.Group, ".") && !strings.HasSuffix(r.Group, ".k8s.io") {
		return nil, nil
	}
	schemas, err := c.openAPI(ctx, r)
	if err != nil {
		return nil, err
	}
	for name, schema := range schemas {
		builtIn := strings.HasPrefix(name, "io.k8s.api.") || strings.HasPrefix(name, "io.k8s.apiextensions-apiserver.")
		if builtIn && strings.HasSuffix(name, "."+r.Version+"."+r.Kind) && describes(schema, r) {
			return field{schemas, schema, r.Kind}, nil
		}
	}
	return nil, nil
}

func describes(schema gjson.Result, r Resource) bool {
	for _, gvk := range schema.Get("x-kubernetes-group-version-kind").Array() {
		if gvk.Get("group").Str == r.Group {
			return true
		}
	}
	return false
}

func (c *Client) openAPI(ctx context.Context, r Resource) (map[string]gjson.Result, error) {
	c.schemas.Lock()
	defer c.schemas.Unlock()
	if schemas, ok := c.schemas.byPath[r.apiPath()]; ok {
		return schemas, nil
	}
	document, err := send(ctx, c.rest.Get().AbsPath("/openapi/v3", r.apiPath()).SetHeader("Accept", "application/json"))
	if apierrors.IsNotFound(err) && strings.Contains(r.Group, ".") {
		return nil, nil // A new custom group, not yet published.
	}
	if err != nil {
		return nil, err
	}
	if c.schemas.byPath == nil {
		c.schemas.byPath = map[string]map[string]gjson.Result{}
	}
	// The clone lets go of the rest of the document, which is most of it.
	schemas := gjson.Parse(strings.Clone(document.Get("components.schemas").Raw)).Map()
	c.schemas.byPath[r.apiPath()] = schemas
	return schemas, nil
}

// field is a place in a schema. A field that the schema lacks has no merge key,
// so its maps merge and its lists are replaced.
type field struct {
	schemas map[string]gjson.Result
	schema  gjson.Result
	name    string
}

func (f field) Name() string { return f.name }

func (f field) LookupPatchMetadataForStruct(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	property := f.property(key)
	return f.follow(property, key), patchMeta(property), nil
}

func (f field) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	property := f.property(key)
	return f.follow(property.Get("items"), key), patchMeta(property), nil
}

func (f field) property(key string) gjson.Result {
	if property := f.schema.Get("properties." + gjson.Escape(key)); property.Exists() {
		return property
	}
	return f.schema.Get("additionalProperties")
}

func (f field) follow(schema gjson.Result, name string) field {
	for _, at := range []string{"$ref", "allOf.0.$ref"} {
		if ref := schema.Get(at); ref.Exists() {
			return field{f.schemas, f.schemas[path.Base(ref.Str)], name}
		}
	}
	return field{f.schemas, schema, name}
}

func patchMeta(property gjson.Result) strategicpatch.PatchMeta {
	var meta strategicpatch.PatchMeta
	if strategy := property.Get("x-kubernetes-patch-strategy").Str; strategy != "" {
		meta.SetPatchStrategies(strings.Split(strategy, ","))
	}
	meta.SetPatchMergeKey(property.Get("x-kubernetes-patch-merge-key").Str)
	return meta
}

//go:build slimhelm

// Package engine stands in for one file of Helm's package of that name, in the
// worker only. Helm's file finds kinds with client-go's discovery client, which
// links all of k8s.io/api. Here the caller's ClientProvider finds them.
package engine

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// ClientProvider returns the client for a kind, and whether the kind is namespaced.
type ClientProvider interface {
	GetClientFor(apiVersion, kind string) (dynamic.NamespaceableResourceInterface, bool, error)
}

// clientProviderFromConfig exists because the rest of the package names it.
type clientProviderFromConfig struct{ config *rest.Config }

func (clientProviderFromConfig) GetClientFor(_, _ string) (dynamic.NamespaceableResourceInterface, bool, error) {
	return nil, false, errors.New("this build of Helm has no discovery client: use RenderWithClientProvider")
}

// newLookupFunction returns the templates' lookup. An empty name lists, and what is not found is an empty map.
func newLookupFunction(provider ClientProvider) func(apiVersion, kind, namespace, name string) (map[string]any, error) {
	return func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		nothing := map[string]any{}
		client, namespaced, err := provider.GetClientFor(apiVersion, kind)
		if err != nil {
			return nothing, err
		}
		var scope dynamic.ResourceInterface = client
		if namespaced && namespace != "" {
			scope = client.Namespace(namespace)
		}
		var found runtime.Unstructured
		if name == "" {
			found, err = scope.List(context.Background(), metav1.ListOptions{})
		} else {
			found, err = scope.Get(context.Background(), name, metav1.GetOptions{})
		}
		switch {
		case apierrors.IsNotFound(err):
			return nothing, nil
		case err != nil:
			return nothing, err
		}
		return found.UnstructuredContent(), nil
	}
}

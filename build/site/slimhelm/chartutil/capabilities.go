//go:build slimhelm

// Package chartutil stands in for one file of Helm's package of that name, in
// the worker only. Helm's file lists the API versions that client-go knows,
// which links all of k8s.io/api. The worker always asks the cluster instead.
package chartutil

import (
	"fmt"
	"slices"

	helmversion "helm.sh/helm/v3/internal/version"
	"k8s.io/apimachinery/pkg/util/version"
)

// Capabilities is what templates see as .Capabilities.
type Capabilities struct {
	KubeVersion KubeVersion
	APIVersions VersionSet
	HelmVersion helmversion.BuildInfo
}

// KubeVersion is the cluster's version.
type KubeVersion struct {
	Version, Major, Minor string
}

// VersionSet holds group/version and group/version/Kind names.
type VersionSet []string

var (
	// DefaultVersionSet is empty, since nothing in the worker renders without a cluster.
	DefaultVersionSet VersionSet
	// DefaultCapabilities carries Helm's own version.
	DefaultCapabilities = &Capabilities{KubeVersion: KubeVersion{"v1.20.0", "1", "20"}, HelmVersion: helmversion.Get()}
)

// Copy returns a shallow copy.
func (c *Capabilities) Copy() *Capabilities {
	clone := *c
	return &clone
}

func (v *KubeVersion) String() string { return v.Version }

// GitVersion is the name under which older charts read the version.
func (v *KubeVersion) GitVersion() string { return v.Version }

// Has reports whether the cluster serves name.
func (s VersionSet) Has(name string) bool { return slices.Contains(s, name) }

// ParseKubeVersion reads a version such as "1.34" or "v1.34.2-eks".
func ParseKubeVersion(text string) (*KubeVersion, error) {
	v, err := version.ParseGeneric(text)
	if err != nil {
		return nil, err
	}
	return &KubeVersion{"v" + v.String(), fmt.Sprint(v.Major()), fmt.Sprint(v.Minor())}, nil
}

// Package image assembles container images from files and pushes them, with no
// daemon. The same files always give the same digest.
package image

import (
	"context"
	"fmt"
	"io"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"berth/build/archive"
)

// Layer packs files. One layer may be in several images.
func Layer(files ...archive.File) (v1.Layer, error) {
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		r, w := io.Pipe()
		go func() { w.CloseWithError(archive.Write(w, files...)) }()
		return r, nil
	}, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}

// New makes an image for Linux on arch that holds only these layers, lowest first.
func New(arch string, config v1.Config, layers ...v1.Layer) (v1.Image, error) {
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err := mutate.ConfigFile(base, &v1.ConfigFile{OS: "linux", Architecture: arch, Config: config, RootFS: v1.RootFS{Type: "layers"}})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layers...)
}

// ParseTag reads the name of an image to push. It must state its registry, so that nothing goes to Docker Hub by mistake.
func ParseTag(text string) (name.Tag, error) {
	tag, err := name.NewTag(text, name.StrictValidation)
	if err != nil {
		return tag, fmt.Errorf("%q is not of the form registry.example.org/path/name:tag: %w", text, err)
	}
	return tag, nil
}

// options use the credentials of `docker login`.
func options(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

// CheckPush finds out, before any work is done, whether a registry would take an image.
func CheckPush(tag name.Tag) error {
	if err := remote.CheckPushPermission(tag, authn.DefaultKeychain, remote.DefaultTransport); err != nil {
		return fmt.Errorf("cannot push to %s; check the name, and sign in with `docker login`: %w", tag.Repository, err)
	}
	return nil
}

// Push publishes images for different processors under one tag, and returns the tag with its digest.
func Push(ctx context.Context, tag name.Tag, images ...v1.Image) (string, error) {
	var index v1.ImageIndex = empty.Index
	for _, image := range images {
		config, err := image.ConfigFile()
		if err != nil {
			return "", err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	if err := remote.WriteIndex(tag, index, options(ctx)...); err != nil {
		return "", fmt.Errorf("pushing %s: %w", tag, err)
	}
	digest, err := index.Digest()
	return tag.String() + "@" + digest.String(), err
}

// Extend adds a layer to the image for each processor that Push published as base.
func Extend(ctx context.Context, base string, layer v1.Layer) ([]v1.Image, error) {
	reference, err := name.ParseReference(base, name.StrictValidation)
	if err != nil {
		return nil, err
	}
	index, err := remote.Index(reference, options(ctx)...)
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	images := make([]v1.Image, len(manifest.Manifests))
	for i, entry := range manifest.Manifests {
		if images[i], err = index.Image(entry.Digest); err != nil {
			return nil, err
		}
		if images[i], err = mutate.AppendLayers(images[i], layer); err != nil {
			return nil, err
		}
	}
	return images, nil
}

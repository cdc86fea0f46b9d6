package registry

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"runtime"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"berth/build/archive"
)

// Layer is a tar archive that is written afresh for each pull, uncompressed:
// it never leaves the machine, so neither a copy nor gzip would pay.
type Layer struct {
	files      []archive.File
	descriptor v1.Descriptor
}

// NewLayer makes a layer of files.
func NewLayer(files ...archive.File) (*Layer, error) {
	l := &Layer{files: files}
	hash, size := sha256.New(), new(counter)
	if err := l.writeTo(io.MultiWriter(hash, size)); err != nil {
		return nil, err
	}
	l.descriptor = v1.Descriptor{MediaType: types.OCIUncompressedLayer, Size: int64(*size), Digest: v1.Hash{Algorithm: "sha256", Hex: fmt.Sprintf("%x", hash.Sum(nil))}}
	return l, nil
}

type counter int64

func (c *counter) Write(p []byte) (int, error) { *c += counter(len(p)); return len(p), nil }

func (l *Layer) writeTo(w io.Writer) error { return archive.Write(w, l.files...) }

// Image is an image for this machine's processor.
type Image struct {
	manifest, config []byte
	layers           []*Layer
}

// NewImage makes an image of layers, lowest first.
func NewImage(config v1.Config, layers ...*Layer) (*Image, error) {
	config.Env = append([]string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}, config.Env...)
	file := v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, Config: config, RootFS: v1.RootFS{Type: "layers"}}
	manifest := v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1}
	for _, layer := range layers {
		file.RootFS.DiffIDs = append(file.RootFS.DiffIDs, layer.descriptor.Digest)
		manifest.Layers = append(manifest.Layers, layer.descriptor)
	}
	image := &Image{layers: layers}
	var err error
	if image.config, err = json.Marshal(file); err != nil {
		return nil, err
	}
	manifest.Config = v1.Descriptor{MediaType: types.OCIConfigJSON, Size: int64(len(image.config)), Digest: digestOf(image.config)}
	image.manifest, err = json.Marshal(manifest)
	return image, err
}

func digestOf(data []byte) v1.Hash {
	return v1.Hash{Algorithm: "sha256", Hex: fmt.Sprintf("%x", sha256.Sum256(data))}
}

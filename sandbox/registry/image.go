package registry

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"debug/elf"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"regexp"
	"runtime"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// File is an entry of a layer: a copy of Source, a symbolic Link, a folder if
// Path ends in a slash, or else Content.
type File struct {
	Path                  string
	Source, Link, Content string
	Mode                  int64
}

// Layer is a tar archive that is written afresh for each pull, uncompressed:
// it never leaves the machine, so neither a copy nor gzip would pay.
type Layer struct {
	files      []File
	descriptor v1.Descriptor
}

// NewLayer makes a layer of files.
func NewLayer(files ...File) (*Layer, error) {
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

func (l *Layer) writeTo(w io.Writer) error {
	archive := tar.NewWriter(w)
	for _, f := range l.files {
		if err := f.writeTo(archive); err != nil {
			return fmt.Errorf("putting %s into an image: %w", f.Path, err)
		}
	}
	return archive.Close()
}

func (f File) writeTo(archive *tar.Writer) error {
	header := &tar.Header{Name: strings.TrimPrefix(f.Path, "/"), Mode: f.Mode, Size: int64(len(f.Content)), Linkname: f.Link}
	if f.Mode == 0 {
		header.Mode = 0o755
	}
	var content io.Reader = strings.NewReader(f.Content)
	switch {
	case f.Link != "":
		header.Typeflag = tar.TypeSymlink
	case f.Source != "":
		source, err := os.Open(f.Source)
		if err != nil {
			return err
		}
		defer source.Close()
		info, err := source.Stat()
		if err != nil {
			return err
		}
		content, header.Size = source, info.Size()
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := io.Copy(archive, content)
	return err
}

var libraryLine = regexp.MustCompile(`=> (/\S+)`)

// Program returns the files that put a program of the host at target, with the
// loader and the libraries that it needs.
func Program(ctx context.Context, source, target string) ([]File, error) {
	binary, err := elf.Open(source)
	if err != nil {
		return nil, fmt.Errorf("reading the program %s: %w", source, err)
	}
	defer binary.Close()
	files := []File{{Path: target, Source: source}}
	for _, segment := range binary.Progs {
		if segment.Type == elf.PT_INTERP {
			name, err := io.ReadAll(segment.Open())
			if err != nil {
				return nil, err
			}
			loader := string(bytes.TrimRight(name, "\x00"))
			files = append(files, File{Path: loader, Source: loader})
		}
	}
	if libraries, _ := binary.ImportedLibraries(); len(libraries) > 0 {
		listing, err := exec.CommandContext(ctx, "ldd", source).Output()
		if err != nil {
			return nil, fmt.Errorf("listing the libraries of %s: %w", source, err)
		}
		for _, match := range libraryLine.FindAllStringSubmatch(string(listing), -1) {
			files = append(files, File{Path: match[1], Source: match[1]})
		}
	}
	return files, nil
}

//go:embed wget.sh
var wget string

// Busybox makes a layer laid out like the usual busybox image.
func Busybox(ctx context.Context, program string) (*Layer, error) {
	files, err := Program(ctx, program, "/bin/busybox")
	if err != nil {
		return nil, err
	}
	applets, err := exec.CommandContext(ctx, program, "--list").Output()
	if err != nil {
		return nil, fmt.Errorf("listing the applets of %s: %w", program, err)
	}
	for _, applet := range strings.Fields(string(applets)) {
		if applet != "busybox" && applet != "wget" {
			files = append(files, File{Path: path.Join("/bin", applet), Link: "busybox"})
		}
	}
	return NewLayer(append(files,
		File{Path: "/bin/wget", Content: wget},
		File{Path: "/usr/bin/env", Link: "/bin/env"},
		File{Path: "/tmp/", Mode: 0o1777}, File{Path: "/root/", Mode: 0o700}, File{Path: "/home/"}, File{Path: "/var/www/"},
		File{Path: "/etc/passwd", Mode: 0o644, Content: "root:x:0:0:root:/root:/bin/sh\nwww-data:x:33:33:www-data:/var/www:/bin/false\nnobody:x:65534:65534:nobody:/home:/bin/false\n"},
		File{Path: "/etc/group", Mode: 0o644, Content: "root:x:0:\nwww-data:x:33:\nnogroup:x:65534:\n"},
	)...)
}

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

// Package charts loads and renders charts with Helm's own loader, values logic
// and engine, after checking what those would accept without limit.
package charts

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"berth/internal/i18n"
	"berth/internal/workerapi"
	"berth/internal/yamltext"
)

// maxDepth bounds archives within archives, which can contain themselves.
const maxDepth = 10

// Load reads a chart archive. Rendering alters the chart, so each render needs its own.
func Load(archive []byte) (ch *chart.Chart, err error) {
	defer func() {
		if recover() != nil {
			err = i18n.Error("it is malformed")
		}
		if err != nil {
			ch, err = nil, workerapi.Fail(workerapi.CodeBadArchive, i18n.M("This is not a usable chart archive: {cause}.", "cause", err))
		}
	}()
	if len(archive) > workerapi.MaxArchiveBytes {
		return nil, i18n.Error("it is larger than the limit of {size} MiB", "size", workerapi.MaxArchiveBytes>>20)
	}
	if err := new(screening).archive(archive, 1); err != nil {
		return nil, err
	}
	if ch, err = loader.LoadArchive(bytes.NewReader(archive)); err != nil {
		return nil, plainYAMLError(err).Err()
	}
	return ch, nil
}

// screening applies the limits to an archive and its packed subcharts together.
// Helm's loader applies its own to each archive alone.
type screening struct{ bytes, files int }

var errUnpackedSize = i18n.Error("it unpacks to more than the limit of {size} MiB", "size", workerapi.MaxUnpackedBytes>>20)

func (s *screening) archive(data []byte, depth int) error {
	if depth > maxDepth {
		return i18n.Error("its subcharts are packed more than {depth} deep", "depth", maxDepth)
	}
	zip, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return i18n.Error("it is not a .tgz file, as `helm package` makes")
	}
	unpacked := &meter{zip, s}
	for files := tar.NewReader(unpacked); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return damaged(err)
		}
		if err := s.file(header, files, depth); err != nil {
			return err
		}
	}
	// The checksum comes after the last file.
	zip.Multistream(false)
	_, err = io.Copy(io.Discard, unpacked)
	return damaged(err)
}

func (s *screening) file(header *tar.Header, content io.Reader, depth int) error {
	name := strings.ReplaceAll(header.Name, `\`, "/")
	s.files++
	switch {
	case s.files > workerapi.MaxFiles:
		return i18n.Error("it has more than the limit of {count} files", "count", workerapi.MaxFiles)
	case header.Typeflag == tar.TypeXGlobalHeader:
		return nil
	case path.IsAbs(name) || slices.Contains(strings.Split(name, "/"), ".."):
		return i18n.Error("the path {path} leads out of the chart", "path", i18n.Quoted(header.Name))
	case header.Size > workerapi.MaxFileBytes:
		return i18n.Error("{file} is larger than the limit of {size} MiB for one file", "file", name, "size", workerapi.MaxFileBytes>>20)
	}
	// A sparse file is larger than the bytes that it takes from the stream.
	before := s.bytes
	data := make([]byte, max(header.Size, 0))
	if _, err := io.ReadFull(content, data); err != nil {
		return damaged(err)
	}
	if s.bytes = before + len(data); s.bytes > workerapi.MaxUnpackedBytes {
		return errUnpackedSize
	}
	var err error
	switch dir, base := path.Split(path.Clean(name)); {
	case strings.HasSuffix(dir, "/charts/") && path.Ext(base) == ".tgz" && base[0] != '.' && base[0] != '_':
		err = s.archive(data, depth+1)
	case slices.Contains([]string{"Chart.yaml", "Chart.lock", "values.yaml", "requirements.yaml", "requirements.lock"}, base):
		err = yamltext.CheckAliases(string(data))
	}
	if err != nil {
		return i18n.Error("{file}: {cause}", "file", name, "cause", err)
	}
	return nil
}

func damaged(err error) error {
	if err == nil || errors.Is(err, errUnpackedSize) {
		return err
	}
	if errors.Is(err, gzip.ErrChecksum) {
		return i18n.Error("it is damaged, since its checksum is wrong")
	}
	return i18n.Error("it is damaged or cut short")
}

// meter counts unpacked bytes, headers and padding included.
type meter struct {
	io.Reader
	*screening
}

func (m *meter) Read(p []byte) (int, error) {
	if m.bytes > workerapi.MaxUnpackedBytes {
		return 0, errUnpackedSize
	}
	n, err := m.Reader.Read(p)
	m.bytes += n
	return n, err
}

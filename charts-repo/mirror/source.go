package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/registry"
	"helm.sh/helm/v3/pkg/repo"

	"berth/helmwasm"
)

const fetchTimeout = 2 * time.Minute

// sources fetches archives, and reads each repository's index once.
type sources struct {
	// base is what local folders are relative to.
	base    string
	scratch string
	indexes map[string]fetchedIndex
}

type fetchedIndex struct {
	index *repo.IndexFile
	err   error
}

// fetch returns as soon as ctx ends, though Helm's getters take no context.
func (s *sources) fetch(ctx context.Context, c Listed) ([]byte, error) {
	var archive []byte
	done := make(chan error, 1)
	go func() {
		var err error
		archive, err = s.fetchFrom(c)
		done <- err
	}()
	select {
	case err := <-done:
		return archive, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (s *sources) fetchFrom(c Listed) ([]byte, error) {
	switch scheme, _, isURL := strings.Cut(c.Repository, "://"); {
	case !isURL && filepath.IsAbs(c.Repository):
		return fromFolder(c.Repository, c)
	case !isURL:
		return fromFolder(filepath.Join(s.base, c.Repository), c)
	case scheme == registry.OCIScheme:
		return fromRegistry(strings.TrimSuffix(c.Repository, "/")+"/"+c.Name, c.Version)
	case scheme == "http" || scheme == "https":
		return s.fromRepository(c)
	default:
		return nil, errors.New("the repository must be an http, https or oci address, or a folder")
	}
}

func download(address string) ([]byte, error) {
	client, err := getter.NewHTTPGetter(getter.WithTimeout(fetchTimeout))
	if err != nil {
		return nil, err
	}
	body, err := client.Get(address)
	if err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

func (s *sources) index(repository string) (*repo.IndexFile, error) {
	address, err := repo.ResolveReferenceURL(repository, "index.yaml")
	if err != nil {
		return nil, err
	}
	data, err := download(address)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(s.scratch, "index.yaml") // Helm reads an index only from a file.
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return nil, err
	}
	index, err := repo.LoadIndexFile(file)
	if err != nil {
		return nil, fmt.Errorf("its index.yaml is not a Helm repository's: %w", errors.Unwrap(err))
	}
	return index, nil
}

func (s *sources) fromRepository(c Listed) ([]byte, error) {
	known, ok := s.indexes[c.Repository]
	if !ok {
		known.index, known.err = s.index(c.Repository)
		s.indexes[c.Repository] = known
	}
	if known.err != nil {
		return nil, known.err
	}
	entry, err := known.index.Get(c.Name, c.Version)
	if err != nil || len(entry.URLs) == 0 {
		return nil, missing(c)
	}
	address, err := repo.ResolveReferenceURL(c.Repository, entry.URLs[0])
	if err != nil {
		return nil, err
	}
	var archive []byte
	if registry.IsOCI(address) {
		// Such an entry's digest may be the manifest's, and the registry's client checks the content against that.
		return fromRegistry(strings.TrimSuffix(address, ":"+entry.Version), entry.Version)
	}
	if archive, err = download(address); err != nil {
		return nil, err
	}
	if want, got := strings.TrimPrefix(entry.Digest, "sha256:"), helmwasm.Digest(archive); want != "" && want != got {
		return nil, fmt.Errorf("the archive's digest is %s, and the repository's index says %s", got, want)
	}
	return archive, nil
}

func missing(c Listed) error {
	return fmt.Errorf("it has no chart %s of version %s", c.Name, cmp.Or(c.Version, "any"))
}

// fromRegistry uses the credentials of `helm registry login`.
func fromRegistry(address, version string) ([]byte, error) {
	options := []registry.ClientOption{registry.ClientOptWriter(io.Discard), registry.ClientOptHTTPClient(&http.Client{Timeout: fetchTimeout})}
	if u, err := url.Parse(address); err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return nil, err
	}
	tags, err := client.Tags(strings.TrimPrefix(address, registry.OCIScheme+"://"))
	if err != nil {
		return nil, err
	}
	tag, err := registry.GetTagMatchingVersionOrConstraint(tags, version)
	if err != nil {
		return nil, err
	}
	oci, err := getter.NewOCIGetter(getter.WithRegistryClient(client), getter.WithTagName(tag))
	if err != nil {
		return nil, err
	}
	body, err := oci.Get(address)
	if err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

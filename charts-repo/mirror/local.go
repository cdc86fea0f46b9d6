package mirror

import (
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/repo"

	chartsrepo "berth/charts-repo"
)

// fromFolder takes a chart from a folder that is the chart, holds it as the folder
// NAME, or holds archives called NAME-VERSION.tgz.
func fromFolder(folder string, c Listed) ([]byte, error) {
	for _, dir := range []string{folder, filepath.Join(folder, c.Name)} {
		if _, err := os.Stat(filepath.Join(dir, "Chart.yaml")); err == nil {
			return pack(dir)
		}
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	index := repo.NewIndexFile()
	for _, file := range files {
		rest, named := strings.CutPrefix(file.Name(), c.Name+"-")
		if version, packed := strings.CutSuffix(rest, ".tgz"); named && packed {
			// It refuses the archive of another chart whose name starts alike, which has no version here.
			_ = index.MustAdd(&chart.Metadata{APIVersion: chart.APIVersionV2, Name: c.Name, Version: version}, file.Name(), "", "")
		}
	}
	index.SortEntries()
	entry, err := index.Get(c.Name, c.Version)
	if err != nil {
		return nil, missing(c)
	}
	return os.ReadFile(filepath.Join(folder, entry.URLs[0]))
}

// pack gives the same bytes for the same files, unlike `helm package`, so that a verdict outlasts a sync.
func pack(dir string) ([]byte, error) {
	loaded, err := loader.LoadDir(dir) // It applies .helmignore.
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for _, file := range loaded.Raw {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return chartsrepo.Pack(loaded.Name(), files)
}

// Package assets gives a program the built site: from inside the binary under the
// build tag "release", and otherwise from the checkout, so that a fresh clone compiles.
package assets

import (
	"errors"
	"io/fs"
	"os"
)

// SiteVariable names a folder to serve instead.
const SiteVariable = "BERTH_SITE"

// ErrNotBuilt means that there is no site to serve.
var ErrNotBuilt = errors.New("the console's site is not built: run `make build`")

// Site returns the static site, with index.html at its root.
func Site() (fs.FS, error) {
	site := builtSite()
	if dir := os.Getenv(SiteVariable); dir != "" {
		site = os.DirFS(dir)
	}
	if _, err := fs.Stat(site, "index.html"); err != nil {
		return nil, ErrNotBuilt
	}
	return site, nil
}

//go:build release

package assets

import (
	"embed"
	"io/fs"
)

// The Makefile copies dist/site here.
//
//go:embed site
var embedded embed.FS

func builtSite() fs.FS {
	site, _ := fs.Sub(embedded, "site") // It fails only for a malformed name.
	return site
}

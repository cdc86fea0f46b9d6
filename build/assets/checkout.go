//go:build !release

package assets

import (
	"io/fs"
	"os"
)

func builtSite() fs.FS { return os.DirFS("dist/site") }

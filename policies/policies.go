// Package policies holds what confines a tenant: the admission policies and the
// tenant roles, as a library subchart of the platform's chart. The package
// guardtable tries them against a cluster.
package policies

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed all:chart
var files embed.FS

// Chart returns the subchart's files.
func Chart() fs.FS {
	chart, _ := fs.Sub(files, "chart") // The name is valid.
	return chart
}

// Names returns the name of every admission policy. Each has a binding of the same name.
func Names() []string {
	guards, _ := fs.Glob(files, "chart/guards/*.yaml") // The pattern is valid.
	for i, file := range guards {
		guards[i] = "berth-" + strings.TrimSuffix(path.Base(file), ".yaml")
	}
	return guards
}

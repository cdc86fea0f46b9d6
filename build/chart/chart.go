// Package chart holds the platform's Helm chart.
package chart

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"berth/policies"
	"berth/provisioner/baseline"
)

//go:embed all:berth
var files embed.FS

// Write puts the whole chart, with its subcharts, into dir, which must not hold one yet.
func Write(dir string) error {
	own, err := fs.Sub(files, "berth")
	if err == nil {
		err = os.CopyFS(dir, own)
	}
	if err == nil {
		err = os.CopyFS(filepath.Join(dir, "charts", "policies"), policies.Chart())
	}
	if err == nil {
		err = os.CopyFS(filepath.Join(dir, "charts", "baselines"), baseline.Chart())
	}
	if err != nil {
		return fmt.Errorf("writing the platform's chart: %w", err)
	}
	return nil
}

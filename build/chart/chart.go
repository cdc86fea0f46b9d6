// Package chart holds the platform's Helm chart.
package chart

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"berth/policies"
	"berth/provisioner/baseline"
)

//go:embed all:berth all:console
var files embed.FS

// Console is where Write puts the console's subchart, which can also be installed alone.
const Console = "charts/berth-console"

var appVersion = regexp.MustCompile(`(?m)^appVersion: (\S+)$`)

// Version is Berth's version, which the chart states.
func Version() string {
	text, _ := files.ReadFile("berth/Chart.yaml") // It is embedded.
	return string(appVersion.FindSubmatch(text)[1])
}

// Write puts the whole chart, with its subcharts, into dir, which must not hold one yet.
func Write(dir string) error {
	own, _ := fs.Sub(files, "berth") // It fails only for a malformed name.
	console, _ := fs.Sub(files, "console")
	for folder, chart := range map[string]fs.FS{".": own, Console: console, "charts/policies": policies.Chart(), "charts/baselines": baseline.Chart()} {
		if err := os.CopyFS(filepath.Join(dir, folder), chart); err != nil {
			return fmt.Errorf("writing the platform's chart: %w", err)
		}
	}
	return nil
}

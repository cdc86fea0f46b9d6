// Package notices gathers the licences of what Berth's programs and site bundle.
package notices

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// File is the name under which notices are shipped.
const File = "THIRD-PARTY-NOTICES.txt"

// Set holds the folder of each component, by its name and version.
type Set map[string]string

// AddGo adds Go itself, and the modules that packages link when built with env.
func (s Set) AddGo(ctx context.Context, root string, env []string, packages ...string) error {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}	{{.Dir}}{{end}}{{else}}The Go standard library	{{.Root}}{{end}}`
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", append([]string{"list", "-deps", "-f", format}, packages...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = root, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("listing the modules of %s: %w\n%s", strings.Join(packages, " "), err, &stderr)
	}
	for line := range strings.SplitSeq(string(out), "\n") {
		if name, dir, _ := strings.Cut(line, "\t"); dir != "" {
			s[name] = dir
		}
	}
	return nil
}

// AddNPM adds the installed packages of the lock file in dir, except the tools.
func (s Set) AddNPM(dir string) error {
	data, err := os.ReadFile(filepath.Join(dir, "package-lock.json"))
	if err != nil {
		return err
	}
	var lock struct {
		Packages map[string]struct {
			Version       string
			Dev, Optional bool
		}
	}
	if err := json.Unmarshal(data, &lock); err != nil {
		return fmt.Errorf("reading package-lock.json: %w", err)
	}
	for path, p := range lock.Packages {
		if name, ok := strings.CutPrefix(path, "node_modules/"); ok && !p.Dev && !p.Optional {
			s[name+" "+p.Version] = filepath.Join(dir, path)
		}
	}
	return nil
}

var noticeName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)([-._].*)?$`)

// Text returns every notice. A component without one is an error, since it may not be free to ship.
func (s Set) Text() (string, error) {
	var text strings.Builder
	text.WriteString("Berth is under the MIT licence. It includes the following, each under its own terms.\n")
	for _, name := range slices.Sorted(maps.Keys(s)) {
		entries, err := os.ReadDir(s[name])
		if err != nil {
			return "", err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
			return e.IsDir() || !noticeName.MatchString(e.Name()) || filepath.Ext(e.Name()) == ".go"
		})
		fmt.Fprintf(&text, "\n%s\n%s\n%[1]s\n", strings.Repeat("=", 78), name)
		switch {
		case len(entries) > 0:
		case name == "The Go standard library": // Some distributions move its file.
			text.WriteString("\nCopyright The Go Authors, under the BSD licence at https://go.dev/LICENSE\n")
		default:
			return "", fmt.Errorf("%s has no licence file in %s", name, s[name])
		}
		for _, entry := range entries {
			notice, err := os.ReadFile(filepath.Join(s[name], entry.Name()))
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&text, "\n%s\n", bytes.TrimSpace(notice))
		}
	}
	return text.String(), nil
}

package site

import (
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// index fills in index.html. The styles are inside it, so that the first response paints the frame.
func (b *bundle) index(root string) ([]byte, error) {
	web := os.DirFS(filepath.Join(root, "web"))
	template, err := fs.ReadFile(web, "index.html")
	if err != nil {
		return nil, err
	}
	script, err := esbuild(root, api.BuildOptions{EntryPoints: []string{"web/js/inline.ts"}, Format: api.FormatIIFE})
	if err != nil {
		return nil, err
	}
	source, err := styleSource(web)
	if err != nil {
		return nil, err
	}
	styles, err := esbuild(root, api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: source, Loader: api.LoaderCSS, ResolveDir: filepath.Join(root, "web")},
	})
	if err != nil {
		return nil, err
	}
	favicon, _ := icon(web, "anchor")
	assets, err := json.Marshal(b.paths)
	if err != nil {
		return nil, err
	}
	return []byte(strings.NewReplacer(
		"{{assets}}", html.EscapeString(string(assets)),
		"{{favicon}}", html.EscapeString(strings.Replace(favicon, "currentColor", "%233b8eea", 1)),
		"{{script}}", strings.TrimSpace(string(script[0].Contents)),
		"{{styles}}", string(styles[0].Contents),
	).Replace(string(template))), nil
}

// iconName matches a string literal that could name an icon, or an icon's class.
var iconName = regexp.MustCompile(`"(?:icon icon-)?([a-z][a-z0-9-]*)"`)

// styleSource imports every style sheet under web/, the shared ones first so that a
// page's rules win, and adds a rule for each icon that the code names.
func styleSource(web fs.FS) (string, error) {
	var shared, own, icons strings.Builder
	names := map[string]bool{}
	err := fs.WalkDir(web, ".", func(name string, _ fs.DirEntry, err error) error {
		switch extension := path.Ext(name); {
		case err != nil:
			return err
		case extension == ".css" && path.Dir(name) == "ui":
			fmt.Fprintf(&shared, "@import %q;\n", "./"+name)
		case extension == ".css":
			fmt.Fprintf(&own, "@import %q;\n", "./"+name)
		case extension == ".html" || extension == ".go" && !strings.HasSuffix(name, "_test.go"):
			code, err := fs.ReadFile(web, name)
			for _, match := range iconName.FindAllSubmatch(code, -1) {
				names[string(match[1])] = true
			}
			return err
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if url, ok := icon(web, name); ok {
			fmt.Fprintf(&icons, ".icon-%s { --icon: url(%q) }\n", name, url)
		}
	}
	return shared.String() + own.String() + icons.String(), err
}

var iconClutter = regexp.MustCompile(`(?s)<!--.*?-->|\s(class|width|height)="(lucide[^"]*|24)"`)

// icon returns a Lucide icon as a data URL.
func icon(web fs.FS, name string) (string, bool) {
	svg, err := fs.ReadFile(web, "node_modules/lucide-static/icons/"+name+".svg")
	text := strings.Join(strings.Fields(iconClutter.ReplaceAllString(string(svg), "")), " ")
	return "data:image/svg+xml," + strings.ReplaceAll(text, `"`, "'"), err == nil
}

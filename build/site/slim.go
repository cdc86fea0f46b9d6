package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"berth/build/toolchain"
)

// program is a wasm program that links slimmed copies of some libraries.
type program struct {
	main string
	// tag is the build tag of our stand-in files, and their folder in build/site.
	tag       string
	libraries []library
}

// library is a module, and what is changed in its copy.
type library struct {
	module string
	// replaced lists the files below the library's pkg/ for which we have a stand-in.
	replaced []replacement
	// removed lists further files there that are left out.
	removed []string
}

// replacement names a file, and the checksum of the original that its stand-in was written against.
type replacement struct{ file, sha256 string }

var page = program{
	main: "./web", tag: "slimapp",
	libraries: []library{{
		module:   "github.com/maxence-charriere/go-app/v10",
		replaced: []replacement{{"app/resource.go", "6b52ab4ec2f4171d403384bffe159e9ec22699933e768ef5868f2851a1b84baa"}},
		removed:  []string{"app/http.go", "app/static.go", "app/wasm.go"}, // Its web server and site generator.
	}},
}

var worker = program{
	main: "./worker/cmd", tag: "slimhelm",
	libraries: []library{
		{module: "helm.sh/helm/v3", replaced: []replacement{ // These two link all of k8s.io/api.
			{"chartutil/capabilities.go", "39392e553a30f212b14b09b4515c3311dce1337540ffeabbc1a5600be0c6206c"},
			{"engine/lookup_func.go", "02def89e26fcc3425132112275689981c3c3985951249f403b88104669b59daf"},
		}},
		// Strategic merge imports these packages, whose readers of protobuf are never called but weigh a megabyte.
		{module: "k8s.io/kube-openapi", removed: []string{"util/proto/document.go", "util/proto/document_v3.go", "validation/spec/gnostic.go"}},
	},
}

// build compiles the program from the checkout at root to the file out.
func (p program) build(ctx context.Context, root, out string) error {
	edit := []string{"mod", "edit"}
	for _, l := range p.libraries {
		download, err := goForWasm(ctx, root, "mod", "download", "-json", l.module)
		if err != nil {
			return err
		}
		slim, err := l.slimCopy(gjson.GetBytes(download, "Dir").String(), root, p.tag)
		if err != nil {
			return err
		}
		edit = append(edit, "-replace", l.module+"="+slim)
	}
	// A go.mod of its own keeps the replacement away from every other build.
	work, err := os.MkdirTemp("", "berth-wasm-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := copyFiles(root, work, "go.mod", "go.sum"); err != nil {
		return err
	}
	modfile := filepath.Join(work, "go.mod")
	if _, err := goForWasm(ctx, root, append(edit, modfile)...); err != nil {
		return err
	}
	const link = "-ldflags=-s -w -checklinkname=0" // internal/vitals reads a private map of syscall/js.
	_, err = goForWasm(ctx, root, "build", "-modfile", modfile, "-tags", p.tag, "-trimpath", "-buildvcs=false", link, "-o", out, p.main)
	return err
}

// slimCopy returns a folder in the cache that holds the library at original with our changes.
func (l library) slimCopy(original, root, tag string) (string, error) {
	key := []byte(filepath.Base(original) + strings.Join(l.removed, " "))
	files := map[string][]byte{}
	for _, r := range l.replaced {
		theirs, err := os.ReadFile(filepath.Join(original, "pkg", r.file))
		if err != nil {
			return "", fmt.Errorf("reading the source of %s: %w", l.module, err)
		}
		if sum := fmt.Sprintf("%x", sha256.Sum256(theirs)); sum != r.sha256 {
			return "", fmt.Errorf("pkg/%s of %s has changed: carry the change over to %s, then record the checksum %s in build/site/slim.go",
				r.file, l.module, path.Join("build/site", tag, r.file), sum)
		}
		if files[r.file], err = os.ReadFile(filepath.Join(root, "build/site", tag, r.file)); err != nil {
			return "", err
		}
		key = append(key, files[r.file]...)
	}
	dir := filepath.Join(toolchain.CacheDir(), "slim", tag+"-"+digest(key))
	return dir, makeOnce(dir, func(partial string) error {
		if err := os.CopyFS(partial, os.DirFS(original)); err != nil {
			return fmt.Errorf("copying the source of %s: %w", l.module, err)
		}
		for file, ours := range files {
			if err := os.WriteFile(filepath.Join(partial, "pkg", file), ours, 0o644); err != nil {
				return err
			}
		}
		for _, file := range l.removed {
			if err := os.Remove(filepath.Join(partial, "pkg", file)); err != nil {
				return err
			}
		}
		return nil
	})
}

var forWasm = []string{"GOOS=js", "GOARCH=wasm"}

func goForWasm(ctx context.Context, root string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = root, &stderr, append(os.Environ(), forWasm...)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s for wasm: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}

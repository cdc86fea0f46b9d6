package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"berth/build/toolchain"
)

// program is a wasm program that links a slimmed copy of one library.
type program struct {
	main, module string
	// tag is the build tag of our stand-in files, and their folder in build/site.
	tag string
	// replaced lists the files below the library's pkg/ for which we have a stand-in.
	replaced []replacement
	// removed lists further files there that are left out.
	removed []string
}

// replacement names a file, and the checksum of the original that its stand-in was written against.
type replacement struct{ file, sha256 string }

var page = program{
	main: "./web", module: "github.com/maxence-charriere/go-app/v10", tag: "slimapp",
	replaced: []replacement{{"app/resource.go", "6b52ab4ec2f4171d403384bffe159e9ec22699933e768ef5868f2851a1b84baa"}},
	removed:  []string{"app/http.go", "app/static.go", "app/wasm.go"}, // Its web server and site generator.
}

// build compiles the program from the checkout at root to the file out.
func (p program) build(ctx context.Context, root, out string) error {
	module, err := goForWasm(ctx, root, "mod", "download", "-json", p.module)
	if err != nil {
		return err
	}
	slim, err := p.slimCopy(gjson.GetBytes(module, "Dir").String(), os.DirFS(filepath.Join(root, "build/site", p.tag)))
	if err != nil {
		return err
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
	if _, err := goForWasm(ctx, root, "mod", "edit", "-replace", p.module+"="+slim, modfile); err != nil {
		return err
	}
	_, err = goForWasm(ctx, root, "build", "-modfile", modfile, "-tags", p.tag, "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", out, p.main)
	return err
}

// slimCopy returns a folder in the cache that holds the library at original with our changes.
func (p program) slimCopy(original string, standIns fs.FS) (string, error) {
	key := []byte(filepath.Base(original) + strings.Join(p.removed, " "))
	files := map[string][]byte{}
	for _, r := range p.replaced {
		theirs, err := os.ReadFile(filepath.Join(original, "pkg", r.file))
		if err != nil {
			return "", fmt.Errorf("reading the source of %s: %w", p.module, err)
		}
		if sum := fmt.Sprintf("%x", sha256.Sum256(theirs)); sum != r.sha256 {
			return "", fmt.Errorf("pkg/%s of %s has changed: carry the change over to %s, then record the checksum %s in build/site/slim.go",
				r.file, p.module, path.Join("build/site", p.tag, r.file), sum)
		}
		if files[r.file], err = fs.ReadFile(standIns, r.file); err != nil {
			return "", err
		}
		key = append(key, files[r.file]...)
	}
	dir := filepath.Join(toolchain.CacheDir(), "slim", p.tag+"-"+digest(key))
	return dir, makeOnce(dir, func(partial string) error {
		if err := os.CopyFS(partial, os.DirFS(original)); err != nil {
			return fmt.Errorf("copying the source of %s: %w", p.module, err)
		}
		for file, ours := range files {
			if err := os.WriteFile(filepath.Join(partial, "pkg", file), ours, 0o644); err != nil {
				return err
			}
		}
		for _, file := range p.removed {
			if err := os.Remove(filepath.Join(partial, "pkg", file)); err != nil {
				return err
			}
		}
		return nil
	})
}

func goForWasm(ctx context.Context, root string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = root, &stderr, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s for wasm: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}

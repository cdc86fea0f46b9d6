package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tidwall/gjson"

	"berth/build/toolchain"
)

//go:embed slimhelm
var slimFiles embed.FS

// slimModule is a module that the worker links from an edited copy. Files are named below its pkg/.
type slimModule struct {
	path string
	// replaced has the files that slimhelm/ replaces, each with the checksum of
	// the original that the replacement was written against.
	replaced []struct{ file, sha256 string }
	// dropped needs no checksums: the build fails if anything uses them.
	dropped []string
}

var slimModules = []slimModule{
	{path: "helm.sh/helm/v3", replaced: []struct{ file, sha256 string }{
		{"chartutil/capabilities.go", "39392e553a30f212b14b09b4515c3311dce1337540ffeabbc1a5600be0c6206c"},
		{"engine/lookup_func.go", "02def89e26fcc3425132112275689981c3c3985951249f403b88104669b59daf"},
	}},
	// Strategic merge imports these packages, whose readers of protobuf are never called but weigh a megabyte.
	{path: "k8s.io/kube-openapi", dropped: []string{"util/proto/document.go", "util/proto/document_v3.go", "validation/spec/gnostic.go"}},
}

// buildWorker compiles the worker's wasm from the checkout at root to the file out.
// It links the copies of slimModules, which halves the download.
func buildWorker(ctx context.Context, root, out string) error {
	out, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	edit := []string{"mod", "edit"}
	for _, m := range slimModules {
		download, err := goForWorker(ctx, root, "mod", "download", "-json", m.path)
		if err != nil {
			return err
		}
		dir, err := m.copy(gjson.GetBytes(download, "Dir").String(), toolchain.CacheDir())
		if err != nil {
			return fmt.Errorf("slimming %s: %w", m.path, err)
		}
		edit = append(edit, "-replace", m.path+"="+dir)
	}

	// A go.mod of its own keeps the replacement away from every other build.
	work, err := os.MkdirTemp("", "berth-worker-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(work, name), data, 0o644); err != nil {
			return err
		}
	}
	modfile := filepath.Join(work, "go.mod")
	if _, err := goForWorker(ctx, root, append(edit, modfile)...); err != nil {
		return err
	}
	_, err = goForWorker(ctx, root, "build", "-modfile", modfile, "-tags", "slimhelm", "-trimpath", "-ldflags=-s -w", "-o", out, "./worker/cmd")
	return err
}

// copy returns a folder in cache that holds the module at original, edited.
func (m slimModule) copy(original, cache string) (string, error) {
	key := sha256.New()
	fmt.Fprint(key, filepath.Base(original), m.dropped)
	replacements := map[string][]byte{}
	for _, s := range m.replaced {
		theirs, err := os.ReadFile(filepath.Join(original, "pkg", s.file))
		if err != nil {
			return "", err
		}
		if sum := fmt.Sprintf("%x", sha256.Sum256(theirs)); sum != s.sha256 {
			return "", fmt.Errorf("its pkg/%s has changed: carry the change over to build/site/slimhelm/%[1]s, then record the checksum %s in build/site/worker.go", s.file, sum)
		}
		ours, err := slimFiles.ReadFile("slimhelm/" + s.file)
		if err != nil {
			return "", err
		}
		key.Write(ours)
		replacements[s.file] = ours
	}
	dir := filepath.Join(cache, fmt.Sprintf("slim-%x", key.Sum(nil)[:8]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}

	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(cache, "slim-partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	if err := os.CopyFS(partial, os.DirFS(original)); err != nil {
		return "", err
	}
	for file, ours := range replacements {
		if err := os.WriteFile(filepath.Join(partial, "pkg", file), ours, 0o644); err != nil {
			return "", err
		}
	}
	for _, file := range m.dropped {
		if err := os.Remove(filepath.Join(partial, "pkg", file)); err != nil {
			return "", err
		}
	}
	if err := os.Rename(partial, dir); err != nil {
		// Another build may have made the same folder meanwhile.
		if _, missing := os.Stat(dir); missing != nil {
			return "", err
		}
	}
	return dir, nil
}

func goForWorker(ctx context.Context, root string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = root, &stderr
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("building the worker: go %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}

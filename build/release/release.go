// Package release makes what an operator gets: the packages in dist/, and the images.
package release

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"berth/build/archive"
	"berth/build/notices"
)

// Builder builds from one checkout.
type Builder struct {
	// Root is the checkout, and Site the folder of its built site.
	Root, Site string
	// Platforms are such as "linux/arm64".
	Platforms []string
	// Quick compiles as a plain `go build` does, and so shares its cache. The programs then
	// need this machine's C library, which images bring along, and are not reproducible elsewhere.
	// helm, which would share nothing, is the toolchain's.
	Quick bool
	// Progress gets a line for each step.
	Progress io.Writer
}

// platform is a GOOS and a GOARCH.
type platform struct{ os, arch string }

func (b Builder) platforms() (all []platform, err error) {
	for _, text := range b.Platforms {
		system, arch, _ := strings.Cut(text, "/")
		switch {
		case system != "linux" && system != "darwin" || arch != "amd64" && arch != "arm64":
			return nil, fmt.Errorf("%q is no platform of Berth's: choose among linux/amd64, linux/arm64, darwin/amd64 and darwin/arm64", text)
		case b.Quick && (system != runtime.GOOS || arch != runtime.GOARCH):
			return nil, fmt.Errorf("a quick build is only for this machine, not for %s", text)
		}
		all = append(all, platform{system, arch})
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("name a platform, such as %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	return all, nil
}

func (b Builder) env(p platform) []string {
	if b.Quick {
		return nil
	}
	return []string{"CGO_ENABLED=0", "GOOS=" + p.os, "GOARCH=" + p.arch}
}

// program is a main package, with its build tags and the variables that the linker sets.
type program struct {
	pkg, tags string
	variables []string
	// module is the folder to build it in, where that is not the checkout.
	module string
	// built is a file to take in its place.
	built string
}

func (p program) name() string { return path.Base(p.pkg) }

// compile returns the program's file. It lies in a lasting folder, where the go command skips what is up to date.
func (b Builder) compile(ctx context.Context, p program, target platform) (string, error) {
	if p.built != "" {
		return p.built, nil
	}
	fmt.Fprintf(b.Progress, "Compiling %s for %s/%s\n", p.name(), target.os, target.arch)
	folder, link := "quick", "-ldflags=-s -w"
	for _, variable := range p.variables {
		link += " -X " + variable
	}
	args := []string{"build", "-buildvcs=false", link}
	if p.tags != "" { // The flag replaces the tags in GOFLAGS, and with them the cached packages.
		args = append(args, "-tags="+p.tags)
	}
	if !b.Quick {
		// The linker would drop the debugging information anyway.
		folder, args = target.os+"-"+target.arch, append(args, "-trimpath", "-gcflags=all=-dwarf=false")
	}
	out, err := filepath.Abs(filepath.Join(b.Root, "bin", folder, p.name()))
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", append(args, "-o", out, p.pkg)...)
	cmd.Dir, cmd.Env = cmp.Or(p.module, b.Root), append(os.Environ(), b.env(target)...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("compiling %s: %w\n%s", p.name(), err, output)
	}
	return out, nil
}

// legal returns Berth's licence and the notices of programs, as files in folder. more is added to the notices.
func (b Builder) legal(ctx context.Context, folder string, target platform, more string, programs ...program) ([]archive.File, error) {
	set := notices.Set{}
	for _, p := range programs {
		if p.built != "" {
			continue
		}
		if err := set.AddGo(ctx, cmp.Or(p.module, b.Root), b.env(target), p.pkg); err != nil {
			return nil, err
		}
	}
	text, err := set.Text()
	return []archive.File{b.licence(folder), archive.Text(path.Join(folder, notices.File), text+more)}, err
}

func (b Builder) licence(folder string) archive.File {
	return archive.File{Path: path.Join(folder, "LICENSE"), Source: filepath.Join(b.Root, "LICENSE"), Mode: 0o644}
}

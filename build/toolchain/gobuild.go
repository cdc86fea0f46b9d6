package toolchain

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// HelmVersion is the version of helm3. A test holds it to the engine's, in go.mod.
const HelmVersion = "v3.22.1"

// goBuild is a Go program built in a module of its own, so that its
// dependencies and Berth's never meet.
type goBuild struct{ name, pkg, version string }

func (g goBuild) folder() string { return g.name + "-" + g.version }

func (g goBuild) install(ctx context.Context, dir string) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("it is built from source, and go is not on PATH")
	}
	progress(ctx, "Building %s %s, once; this takes some minutes", g.name, g.version)
	module := filepath.Join(dir, "src")
	if err := os.MkdirAll(module, 0o755); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"go", "mod", "init", "tool"},
		{"go", "get", g.pkg + "@" + g.version},
		// At the lowest priority: the sandbox and the tests run meanwhile.
		{"nice", "-n", "19", "go", "build", "-mod=mod", "-gcflags=all=-dwarf=false", "-ldflags=-s -w", "-o", filepath.Join(dir, "bin", g.name), g.pkg},
	} {
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Dir = module
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOOS=", "GOARCH=")
		if _, err := run(cmd); err != nil {
			return err
		}
	}
	return nil
}

// goTool is a tool of Berth's own go.mod. In a checkout it shares most of its
// compiled packages with Berth; elsewhere it is built like any other.
type goTool goBuild

func (g goTool) folder() string { return goBuild(g).folder() }

func (g goTool) install(ctx context.Context, dir string) error {
	version, err := run(exec.CommandContext(ctx, "go", "list", "-mod=readonly", "-f", "{{.Module.Version}}", g.pkg))
	if err != nil || strings.TrimSpace(version) != g.version {
		return goBuild(g).install(ctx, dir)
	}
	progress(ctx, "Building %s %s, once", g.name, g.version)
	cmd := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", filepath.Join(dir, "bin", g.name), g.pkg)
	cmd.Env = append(os.Environ(), "GOOS=", "GOARCH=")
	_, err = run(cmd)
	return err
}

package site

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"berth/build/toolchain"
)

// InstallPackages installs the npm packages of the lock file into the cache, once,
// and links web/node_modules to them.
func InstallPackages(ctx context.Context, root string) error {
	web := filepath.Join(root, "web")
	lock, err := os.ReadFile(filepath.Join(web, "package-lock.json"))
	if err != nil {
		return err
	}
	dir := filepath.Join(toolchain.CacheDir(), "npm", digest(lock))
	modules := filepath.Join(dir, "node_modules")
	if err := makeOnce(dir, func(partial string) error { return install(ctx, web, partial) }); err != nil {
		return fmt.Errorf("installing the npm packages: %w", err)
	}
	link := filepath.Join(web, "node_modules")
	if target, _ := os.Readlink(link); target == modules {
		return nil
	}
	if err := os.RemoveAll(link); err != nil {
		return err
	}
	return os.Symlink(modules, link)
}

func install(ctx context.Context, web, dir string) error {
	if err := copyFiles(web, dir, "package.json", "package-lock.json"); err != nil {
		return err
	}
	npm, err := toolchain.Program(ctx, "npm")
	if err != nil {
		return err
	}
	cmd, err := NodeCommand(ctx, npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	if err != nil {
		return err
	}
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// NodeCommand prepares a program that needs node on its PATH.
func NodeCommand(ctx context.Context, program string, args ...string) (*exec.Cmd, error) {
	node, err := toolchain.Program(ctx, "node")
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd, nil
}

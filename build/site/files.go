package site

import (
	"fmt"
	"os"
	"path/filepath"
)

// makeOnce fills a folder unless it exists. It works beside it, so that the folder is whole or absent.
func makeOnce(dir string, fill func(partial string) error) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := fill(partial); err != nil {
		return err
	}
	if err := os.Rename(partial, dir); err != nil && !os.IsExist(err) { // Another build may have been first.
		return err
	}
	return nil
}

func copyFiles(from, to string, names ...string) error {
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(to, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func writeAtomically(name string, data []byte) error {
	partial := fmt.Sprintf("%s.%d", name, os.Getpid())
	if err := os.WriteFile(partial, data, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, name)
}

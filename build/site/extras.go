package site

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"berth/build/notices"
)

// writeExtras adds the notices of what is bundled, and a config.json to fill in unless out has one.
func writeExtras(ctx context.Context, root, out string) error {
	web, bundled := filepath.Join(root, "web"), notices.Set{}
	if err := errors.Join(bundled.AddGo(ctx, root, forWasm, page.main, worker.main), bundled.AddNPM(web)); err != nil {
		return err
	}
	text, err := bundled.Text()
	if err != nil {
		return err
	}
	if err := writeAtomically(filepath.Join(out, notices.File), []byte(text)); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(out, "config.json")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return copyFiles(web, out, "config.json")
}

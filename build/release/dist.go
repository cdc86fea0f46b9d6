package release

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"berth/build/archive"
	"berth/build/chart"
	"berth/build/notices"
)

// Dist writes into out an archive of berth for each platform, one of the site, the charts,
// and their checksums. The site must have been copied to where build/assets embeds it from.
func (b Builder) Dist(ctx context.Context, out string) error {
	platforms, err := b.platforms()
	if err != nil {
		return err
	}
	written, err := b.Charts(out)
	if err != nil {
		return err
	}
	made := b.sourceTime(ctx)
	write := func(name string, files []archive.File) error {
		for i := range files {
			files[i].Time = made
		}
		written = append(written, filepath.Join(out, name+".tar.gz"))
		return writeArchive(written[len(written)-1], files)
	}
	name := "berth-site-" + chart.Version()
	site, err := archive.Folder(b.Site, name)
	if err != nil {
		return err
	}
	if err := write(name, append(site, b.licence(name))); err != nil {
		return err
	}
	for _, target := range platforms {
		files, err := b.berth(ctx, target)
		if err != nil {
			return err
		}
		if err := write(fmt.Sprintf("berth-%s-%s-%s", chart.Version(), target.os, target.arch), files); err != nil {
			return err
		}
	}
	return b.writeChecksums(filepath.Join(out, "SHA256SUMS"), written)
}

// berth returns the command with its manual.
func (b Builder) berth(ctx context.Context, target platform) ([]archive.File, error) {
	berth := program{pkg: "./cmd/berth", tags: "release"}
	file, err := b.compile(ctx, berth, target)
	if err != nil {
		return nil, err
	}
	embedded, err := os.ReadFile(filepath.Join(b.Site, notices.File))
	if err != nil {
		return nil, err
	}
	files, err := b.legal(ctx, ".", target, "\nThe notices of the embedded site follow.\n\n"+string(embedded), berth)
	if err != nil {
		return nil, err
	}
	manual, err := archive.Folder(filepath.Join(b.Root, "docs"), "docs")
	files = append(files, archive.File{Path: "berth", Source: file}, archive.File{Path: "README.md", Source: filepath.Join(b.Root, "README.md"), Mode: 0o644})
	return append(files, manual...), err
}

// Charts packages the platform's chart and the console's own, and returns their files in that order.
func (b Builder) Charts(out string) (written []string, err error) {
	scratch, err := os.MkdirTemp("", "berth-chart-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := errors.Join(chart.Write(scratch), os.MkdirAll(out, 0o755)); err != nil {
		return nil, err
	}
	for _, c := range []struct{ name, dir string }{{"berth", scratch}, {"berth-console", filepath.Join(scratch, chart.Console)}} {
		tree, err := archive.Folder(c.dir, c.name)
		if err != nil {
			return nil, err
		}
		files := []archive.File{b.licence(c.name)}
		for _, f := range tree {
			if f.Source != "" { // As helm packages it, with no entries for folders.
				files = append(files, f)
			}
		}
		file := filepath.Join(out, c.name+"-"+chart.Version()+".tgz")
		if err := writeArchive(file, files); err != nil {
			return nil, err
		}
		written = append(written, file)
	}
	return written, nil
}

// sourceTime dates the files. It must differ between releases, since file servers tell a changed index.html by its date.
func (b Builder) sourceTime(ctx context.Context) time.Time {
	text := os.Getenv("SOURCE_DATE_EPOCH")
	if text == "" {
		commit, _ := exec.CommandContext(ctx, "git", "-C", b.Root, "log", "-1", "--format=%ct").Output() // There may be no git.
		text = strings.TrimSpace(string(commit))
	}
	if seconds, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.Unix(seconds, 0)
	}
	return time.Now()
}

func writeArchive(name string, files []archive.File) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	packed := gzip.NewWriter(file)
	if err := errors.Join(archive.Write(packed, files...), packed.Close(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

func (b Builder) writeChecksums(name string, files []string) error {
	var sums strings.Builder
	for _, file := range files {
		content, err := os.Open(file)
		if err != nil {
			return err
		}
		sum := sha256.New()
		_, err = io.Copy(sum, content)
		if err := errors.Join(err, content.Close()); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sum.Sum(nil), path.Base(file))
		fmt.Fprintln(b.Progress, "Wrote", file)
	}
	return os.WriteFile(name, []byte(sums.String()), 0o644)
}

package image

import (
	"bytes"
	"context"
	"debug/elf"
	_ "embed"
	"fmt"
	"io"
	"os/exec"
	"path"
	"regexp"
	"strings"

	"berth/build/archive"
)

var libraryLine = regexp.MustCompile(`=> (/\S+)`)

// Program returns the files that put a program at target. One that is linked
// dynamically must be for this machine, whose loader and libraries come along.
func Program(ctx context.Context, source, target string) ([]archive.File, error) {
	binary, err := elf.Open(source)
	if err != nil {
		return nil, fmt.Errorf("reading the program %s: %w", source, err)
	}
	defer binary.Close()
	files := []archive.File{{Path: target, Source: source}}
	for _, segment := range binary.Progs {
		if segment.Type == elf.PT_INTERP {
			name, err := io.ReadAll(segment.Open())
			if err != nil {
				return nil, err
			}
			loader := string(bytes.TrimRight(name, "\x00"))
			files = append(files, archive.File{Path: loader, Source: loader})
		}
	}
	if libraries, _ := binary.ImportedLibraries(); len(libraries) > 0 {
		listing, err := exec.CommandContext(ctx, "ldd", source).Output()
		if err != nil {
			return nil, fmt.Errorf("listing the libraries of %s: %w", source, err)
		}
		for _, match := range libraryLine.FindAllStringSubmatch(string(listing), -1) {
			files = append(files, archive.File{Path: match[1], Source: match[1]})
		}
	}
	return files, nil
}

//go:embed wget.sh
var wget string

// Busybox returns files laid out like the usual busybox image. native is the
// same busybox for this machine's processor, which is asked for its applets.
func Busybox(ctx context.Context, program, native string) ([]archive.File, error) {
	files, err := Program(ctx, program, "/bin/busybox")
	if err != nil {
		return nil, err
	}
	applets, err := exec.CommandContext(ctx, native, "--list").Output()
	if err != nil {
		return nil, fmt.Errorf("listing the applets of %s: %w", native, err)
	}
	for _, applet := range strings.Fields(string(applets)) {
		if applet != "busybox" && applet != "wget" {
			files = append(files, archive.File{Path: path.Join("/bin", applet), Link: "busybox"})
		}
	}
	return append(files, []archive.File{
		{Path: "/bin/wget", Content: wget},
		{Path: "/usr/bin/env", Link: "/bin/env"},
		{Path: "/tmp/", Mode: 0o1777}, {Path: "/root/", Mode: 0o700}, {Path: "/home/"}, {Path: "/var/www/"},
		archive.Text("/etc/passwd", "root:x:0:0:root:/root:/bin/sh\nwww-data:x:33:33:www-data:/var/www:/bin/false\nnobody:x:65534:65534:nobody:/home:/bin/false\n"),
		archive.Text("/etc/group", "root:x:0:\nwww-data:x:33:\nnogroup:x:65534:\n"),
	}...), nil
}

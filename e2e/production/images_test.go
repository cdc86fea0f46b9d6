package production

import (
	"archive/tar"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

func TestAnImageIsSmallUnprivilegedAndTheSameEachTime(t *testing.T) {
	builder := newBuilder(t)
	builder.Site = t.TempDir()
	push := func() string {
		write(t, builder.Site+"/index.html", "rewritten, and so with a later date")
		images, err := builder.Push(t.Context(), newRegistry(t)+"/berth", "console")
		must(t, err)
		return images["console"]
	}
	first, second := push(), push()
	if _, digest, _ := strings.Cut(first, "@"); !strings.HasSuffix(second, "@"+digest) {
		t.Errorf("two builds gave %s and %s", first, second)
	}
	reference, err := name.ParseReference(second)
	must(t, err)
	image, err := remote.Image(reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	must(t, err)
	must(t, validate.Image(image))
	if config, err := image.ConfigFile(); err != nil || config.Config.User != "65532:65532" {
		t.Errorf("its settings are %+v (%v)", config, err)
	}
	var names []string
	for files := tar.NewReader(mutate.Extract(image)); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		if library := builder.Quick && strings.Contains(header.Name, ".so."); !library && header.Typeflag != tar.TypeDir {
			names = append(names, header.Name)
		}
	}
	if got := strings.Join(names, " "); got != "LICENSE THIRD-PARTY-NOTICES.txt usr/local/bin/berth-console site/index.html" {
		t.Errorf("it holds %s", got)
	}
}

func TestAPushThatCannotWorkSaysSoBeforeBuilding(t *testing.T) {
	registry := newRegistry(t) + "/berth"
	for want, c := range map[string]struct{ registry, platform, image string }{
		"is not of the form":     {"berth", "linux/amd64", "console"},
		"is no platform":         {registry, "amd64", "console"},
		"images are for linux":   {registry, "darwin/arm64", "console"},
		"there is no image call": {registry, "linux/amd64", "kubectl"},
	} {
		builder := newBuilder(t)
		builder.Quick, builder.Root, builder.Platforms = false, t.TempDir(), []string{c.platform}
		if _, err := builder.Push(t.Context(), c.registry, c.image); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: want %q, got %v", c, want, err)
		}
	}
}

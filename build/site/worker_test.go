package site

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAChangedHelmIsNotSlimmedBlindly(t *testing.T) {
	original, cache := t.TempDir(), t.TempDir()
	if err := os.CopyFS(original, fstest.MapFS{"pkg/chartutil/capabilities.go": {Data: []byte("package chartutil")}}); err != nil {
		t.Fatal(err)
	}
	_, err := slimModules[0].copy(original, cache)
	if err == nil || !strings.Contains(err.Error(), "carry the change over to build/site/slimhelm/chartutil/capabilities.go") {
		t.Errorf("got %v", err)
	}
}

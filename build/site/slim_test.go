package site

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAChangedHelmIsNotSlimmedBlindly(t *testing.T) {
	original := t.TempDir()
	if err := os.CopyFS(original, fstest.MapFS{"pkg/chartutil/capabilities.go": {Data: []byte("package chartutil")}}); err != nil {
		t.Fatal(err)
	}
	_, err := worker.libraries[0].slimCopy(original, "../..", worker.tag)
	if err == nil || !strings.Contains(err.Error(), "carry the change over to build/site/slimhelm/chartutil/capabilities.go") {
		t.Errorf("got %v", err)
	}
}

package mirror_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"berth/charts-repo/mirror"
)

func TestASourceThatHangsAndFailsLeavesOurOwnChartsServed(t *testing.T) {
	answer := make(chan struct{})
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		<-answer
		http.NotFound(w, r)
	}))
	defer source.Close()
	s := &mirror.Schedule{Dir: t.TempDir(), List: []mirror.Listed{{Name: "far", Repository: source.URL}}, Every: time.Hour, Progress: io.Discard}
	get := func(path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		s.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		return w
	}
	err := s.Start(t.Context())
	index, _ := os.ReadFile(filepath.Join(s.Dir, "index.yaml"))
	if ready := get("/readyz").Code; err != nil || !strings.Contains(string(index), "hello-") || ready != http.StatusServiceUnavailable {
		t.Errorf("during the first sync: %v, /readyz answers %d, and the index is\n%s", err, ready, index)
	}
	close(answer)
	for deadline := time.Now().Add(time.Minute); get("/readyz").Code != http.StatusOK; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("a failed source keeps the pod from being ready")
		}
	}
	if metrics := get("/metrics").Body.String(); !strings.HasSuffix(metrics, "\nberth_catalogue_synced_timestamp_seconds 0\n") {
		t.Errorf("the failure does not show in\n%s", metrics)
	}
}

func TestAnOperatorsEntryReplacesBerthsOfTheSameName(t *testing.T) {
	file := filepath.Join(t.TempDir(), "list.yaml")
	if err := os.WriteFile(file, []byte("charts: [{name: postgres, repository: ours}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	list, err := mirror.Lists(file, true)
	all := len(list)
	list = slices.DeleteFunc(list, func(l mirror.Listed) bool { return l.Name != "postgres" })
	if err != nil || all < 2 || len(list) != 1 || list[0].Repository != "ours" {
		t.Errorf("of %d charts, postgres is %+v (%v)", all, list, err)
	}
}

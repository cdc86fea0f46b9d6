package cluster

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"berth/internal/i18n"
)

func TestAWaitOutlastsAConnectionThatBreaksWithinAnAnswer(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > 1 {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Length", "100")
		_, _ = w.Write([]byte(`{"kind":`))
	}))
	defer server.Close()
	err := awaitPodGone(t, server.URL)
	if err != nil || requests.Load() != 2 {
		t.Errorf("after %d requests the wait ended with %v", requests.Load(), err)
	}
}

func TestAWaitOutlastsARestartBetweenTwoRequestsButNotALackOfRights(t *testing.T) {
	for name, c := range map[string]struct {
		answers []int
		fails   bool
	}{
		"roles are still loading": {[]int{http.StatusOK, http.StatusForbidden, http.StatusNotFound}, false},
		"it was never allowed":    {[]int{http.StatusForbidden, http.StatusNotFound}, true},
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.answers[requests.Add(1)-1])
			_, _ = w.Write([]byte(`{}`))
		}))
		defer server.Close()
		if err := awaitPodGone(t, server.URL); (err != nil) != c.fails {
			t.Errorf("%s: after %d requests the wait ended with %v", name, requests.Load(), err)
		}
	}
}

func awaitPodGone(t *testing.T, server string) error {
	client, err := New(&rest.Config{Host: server})
	if err != nil {
		t.Fatal(err)
	}
	pod := &Object{Resource: Pods}
	pod.SetName("leaving")
	pod.SetNamespace("default")
	return Waiter{Client: client, Timeout: time.Minute, Report: func(*Object, i18n.Message) {}}.Gone(t.Context(), []*Object{pod})
}

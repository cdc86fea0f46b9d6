package cluster

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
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

func TestAWaitForAHookOutlastsARestartThatEndsItsWatch(t *testing.T) {
	var reads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("watch") || reads.Add(1) == 1 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_, _ = w.Write([]byte(`{"status":{"phase":"Succeeded"}}`))
	}))
	defer server.Close()
	waiter, pod := waiterAndPod(t, server.URL)
	if err := waiter.Finished(t.Context(), pod, gjson.Parse(`{"status":{"phase":"Running"}}`)); err != nil || reads.Load() != 2 {
		t.Errorf("after %d reads the wait ended with %v", reads.Load(), err)
	}
}

func TestRefusalsThatOutlastAStartEndAWait(t *testing.T) {
	refusal := apierrors.NewUnauthorized("")
	trouble := outage{wasWell: true}
	for i := range 2 {
		if !trouble.bears(refusal) {
			t.Fatalf("refusal %d ended it", i+1)
		}
	}
	trouble.last = trouble.last.Add(-startUp)
	if trouble.bears(refusal) {
		t.Error("it goes on")
	}
}

func awaitPodGone(t *testing.T, server string) error {
	waiter, pod := waiterAndPod(t, server)
	return waiter.Gone(t.Context(), []*Object{pod})
}

func waiterAndPod(t *testing.T, server string) (Waiter, *Object) {
	client, err := New(&rest.Config{Host: server})
	if err != nil {
		t.Fatal(err)
	}
	pod := &Object{Resource: Pods}
	pod.SetAPIVersion("v1")
	pod.SetKind("Pod")
	pod.SetName("awaited")
	pod.SetNamespace("default")
	return Waiter{Client: client, Timeout: time.Minute, Report: func(*Object, i18n.Message) {}}, pod
}

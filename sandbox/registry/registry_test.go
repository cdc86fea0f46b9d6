package registry_test

import (
	"archive/tar"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	upstream "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"berth/build/archive"
	"berth/sandbox/registry"
)

// mirror serves reg as containerd uses it, naming the real registry in each request.
func mirror(t *testing.T, reg *registry.Registry, real string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = "ns=" + real
		reg.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return strings.TrimPrefix(server.URL, "http://")
}

func reference(t *testing.T, text string) name.Reference {
	t.Helper()
	ref, err := name.ParseReference(text)
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

// secondRegistry holds one image as public/app:1 and, behind a password, private/app:1.
func secondRegistry(t *testing.T) (host string, image v1.Image, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	store := upstream.New(upstream.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if _, password, _ := r.BasicAuth(); password != "secret" && !strings.HasPrefix(r.URL.Path, "/v2/public/") {
			w.Header().Set("WWW-Authenticate", `Basic realm="second"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	host = strings.TrimPrefix(server.URL, "http://")
	image, err := random.Image(1<<16, 3)
	if err != nil {
		t.Fatal(err)
	}
	for _, repository := range []string{"/public/app:1", "/private/app:1"} {
		if err := remote.Write(reference(t, host+repository), image, remote.WithAuth(&authn.Basic{Username: "me", Password: "secret"})); err != nil {
			t.Fatal(err)
		}
	}
	requests.Store(0)
	return host, image, requests
}

func TestPullsArePassedOnToTheRealRegistry(t *testing.T) {
	real, pushed, _ := secondRegistry(t)
	host := mirror(t, &registry.Registry{}, real)
	pulled, err := remote.Image(reference(t, host+"/public/app:1"))
	if err != nil {
		t.Fatal(err)
	}
	if err := validate.Image(pulled); err != nil {
		t.Error(err)
	}
	want, _ := pushed.Digest()
	if got, _ := pulled.Digest(); got != want {
		t.Errorf("pulled %s, want %s", got, want)
	}
	if head, err := remote.Head(reference(t, host+"/public/app:1")); err != nil || head.Digest != want {
		t.Errorf("HEAD gave %v, %v; want %s", head, err, want)
	}
	if _, err := remote.Image(reference(t, host+"/public/app:2")); err == nil || !strings.Contains(err.Error(), "MANIFEST_UNKNOWN") {
		t.Errorf("an unknown tag gave %v", err)
	}
}

func TestAPrivateImageNeedsThePodsPullSecret(t *testing.T) {
	real, _, _ := secondRegistry(t)
	url := "http://" + mirror(t, &registry.Registry{}, real) + "/v2/private/app/manifests/1"
	for password, want := range map[string]int{"": 401, "wrong": 401, "secret": 200} {
		request, _ := http.NewRequest(http.MethodGet, url, nil)
		if password != "" {
			request.SetBasicAuth("me", password)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if challenged := response.Header.Get("WWW-Authenticate") != ""; response.StatusCode != want || challenged != (password == "") {
			t.Errorf("password %q: got %s, challenged: %t", password, response.Status, challenged)
		}
	}
}

func TestOfflineAsksNoOtherRegistry(t *testing.T) {
	real, _, requests := secondRegistry(t)
	_, err := remote.Image(reference(t, mirror(t, &registry.Registry{Offline: true}, real)+"/public/app:1"))
	if err == nil || requests.Load() != 0 {
		t.Errorf("got error %v after %d requests to the real registry", err, requests.Load())
	}
}

func TestAnOwnImageAnswersToItsUsualTags(t *testing.T) {
	reg := &registry.Registry{Offline: true}
	reg.Add("docker.io/library/busybox", func() (*registry.Image, error) {
		layer, err := registry.NewLayer(archive.File{Path: "/greeting", Content: "hello"})
		if err != nil {
			return nil, err
		}
		return registry.NewImage(v1.Config{}, layer)
	})
	host := mirror(t, reg, "docker.io")
	for tag, exists := range map[string]bool{"latest": true, "stable": true, "1.36.1": true, "1.37-musl": true, "latset": false, "9.9": false} {
		image, err := remote.Image(reference(t, host+"/library/busybox:"+tag))
		if (err == nil) != exists {
			t.Errorf("busybox:%s: got %v", tag, err)
		}
		if err != nil {
			continue
		}
		files := tar.NewReader(mutate.Extract(image))
		if _, err := files.Next(); err != nil {
			t.Fatal(err)
		}
		if content, err := io.ReadAll(files); string(content) != "hello" {
			t.Errorf("busybox:%s holds %q, %v", tag, content, err)
		}
	}
}

//go:build deps

// Package deps pins the modules that the parts of Berth share.
package deps

import (
	_ "github.com/Masterminds/semver/v3"
	_ "github.com/andybalholm/brotli"
	_ "github.com/coder/websocket"
	_ "github.com/evanw/esbuild/pkg/api"
	_ "github.com/go-rod/rod"
	_ "github.com/google/go-cmp/cmp"
	_ "github.com/google/go-containerregistry/pkg/authn"
	_ "github.com/google/go-containerregistry/pkg/registry"
	_ "github.com/google/go-containerregistry/pkg/v1/layout"
	_ "github.com/google/go-containerregistry/pkg/v1/mutate"
	_ "github.com/google/go-containerregistry/pkg/v1/remote"
	_ "github.com/hack-pad/hackpadfs/indexeddb"
	_ "github.com/hack-pad/hackpadfs/mem"
	_ "github.com/klauspost/compress/zstd"
	_ "github.com/maxence-charriere/go-app/v10/pkg/app"
	_ "github.com/microcosm-cc/bluemonday"
	_ "github.com/spf13/cobra"
	_ "github.com/syumai/workers"
	_ "github.com/tidwall/gjson"
	_ "github.com/ulikunitz/xz"
	_ "github.com/vishvananda/netlink"
	_ "github.com/xeipuuv/gojsonschema"
	_ "github.com/yuin/goldmark"
	_ "github.com/zitadel/oidc/v3/pkg/op"
	_ "go.etcd.io/etcd/server/v3/embed"
	_ "golang.org/x/sync/errgroup"
	_ "helm.sh/helm/v3/pkg/action"
	_ "helm.sh/helm/v3/pkg/getter"
	_ "k8s.io/client-go/tools/remotecommand"
	_ "pgregory.net/rapid"
	_ "sigs.k8s.io/controller-runtime"
	_ "sigs.k8s.io/yaml"
)

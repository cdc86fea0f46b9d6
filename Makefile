# Needs only Go and make. Everything else is fetched, pinned, into a cache outside the checkout.

PREFIX ?= /usr/local
# Further flags for `berth sandbox up`, such as --offline or --port 9000.
SANDBOX_FLAGS ?=
# What `make unit` and `make test` run. Those that wait long come first, so that they do not wait alone at the end.
PACKAGES ?= ./provisioner ./e2e/apps ./policies/... ./e2e/volumes ./e2e/daily ./sandbox \
	./wasm/cluster/... ./provisioner/... ./e2e/signin ./e2e/production ./...
TEST_FLAGS ?=
BENCH ?= .
CORES := $(shell getconf _NPROCESSORS_ONLN)
# How many packages are tested at a time: one more than there are cores, since tests often wait for the cluster,
# but at most 6, since they share that cluster and a container may count its host's cores.
TEST_JOBS ?= $(shell echo $$(($(CORES) < 6 ? $(CORES) + 1 : 6)))
# What `make dist` and `make images` build for, with commas between. Each takes some minutes the first time.
PLATFORMS ?= linux/amd64,linux/arm64
# Where `make images` pushes, such as registry.example.org/berth, and what.
REGISTRY ?=
IMAGES ?= console,provisioner,catalogue,shell

# Helm's library brings in Go's plugin loader, which Berth never uses. With it a program is slower to link, and larger.
TAGS := kustomize_disable_go_plugin_support
export GOFLAGS := $(shell go env GOFLAGS) -tags=$(TAGS)

BUILD := go run ./build/cmd/berth-build
# What is compiled for the browser.
BROWSER_PACKAGES := ./internal/jsbytes ./internal/jsfetch ./internal/promise ./internal/vitals ./web/... ./wasm/... ./worker/... ./helmwasm/...

# Runs a command with one offline sandbox for all its tests, and stops that whatever happens.
define with-sandbox
dir=$$(mktemp -d) && trap 'bin/berth sandbox down --dir "$$dir" && rm -rf "$$dir"' EXIT && trap 'exit 130' INT TERM && \
bin/berth sandbox up --detach --offline --port 0 --dir "$$dir" && \
BERTH_SANDBOX_DIR="$$dir" BERTH_SITE="$(CURDIR)/dist/site" $(1)
endef

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help run build site programs unit test bench corpus lint lint-go lint-web lint-generated format install dist images embedded-site

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: build ## Start a local cluster with the console, until Ctrl-C
	bin/berth sandbox up $(SANDBOX_FLAGS)

build: embedded-site ## Build bin/berth and the static site in dist/site
	go build -tags release,$(TAGS) -o bin/berth ./cmd/berth

site:
	$(BUILD) site dist/site

embedded-site: site
	rm -rf build/assets/site && cp -R dist/site build/assets/site

# Compiling these beside the tests would starve both.
programs:
	$(BUILD) fetch helm3 containerd kube-network-policies metrics-server

# These have only benchmarks or helpers, so no run of the tests links them.
BENCH_ONLY = $(foreach dir,$(wildcard e2e/*),$(if $(shell grep -rEls '^func (Test|Fuzz|Example)' $(dir)),,berth/$(dir)))
TESTED = $(filter-out $(BENCH_ONLY),$(shell go list -e $(PACKAGES)))

# Every test in these needs a cluster or a browser, so `make unit` does not spend the time to link them.
CLUSTER_ONLY := admin apps autoscaling canaries catalogue courses daily databases editor explorer faults folder fixes harness helmcli live \
	publishing services signin standins story streams volumes

unit: export GOGC ?= 300
unit: ## Run the tests that need no cluster and no browser
	go test -short -vet=off $(TEST_FLAGS) $(filter-out $(CLUSTER_ONLY:%=berth/e2e/%),$(TESTED))

# Memory for time, in the linker, the tests and the cluster alike. Vetting is left to `make lint`.
test: export GOGC ?= 400
test: export BERTH_SANDBOX_DISPOSABLE := 1
test: export BERTH_SCREENSHOTS ?= failures
# Some hundred programs share the cores, and switching between them is costly. So each keeps a core
# for longer, timers may ring together up to 2 ms late, and the cluster's programs spread over fewer cores.
# The tests' own goroutines still run on all.
test: build programs ## Run all tests, on a real cluster and in a real browser
	@$(BUILD) batch $$$$; test ! -w /proc/self/timerslack_ns || echo 2000000 >/proc/self/timerslack_ns; \
	export GOMAXPROCS=$$((($(CORES) + 1) / 2)); \
	$(call with-sandbox,go test -p $(TEST_JOBS) -cpu $(CORES) -parallel $(CORES) -vet=off -count=1 -timeout 30m $(TEST_FLAGS) $(TESTED))

bench: build programs ## Run the benchmarks, each beside its baseline (BENCH=regexp picks some)
	@$(call with-sandbox,go test -p 1 -timeout 60m -run '^$$' -bench '$(BENCH)' -benchtime 1x ./e2e/...)

corpus: build ## Compare the worker's rendering with helm's for every .tgz below CHARTS=DIR
	@test -d "$(CHARTS)" || { echo "Name a folder of chart archives: make corpus CHARTS=DIR" >&2; exit 2; }
	@$(call with-sandbox,go run ./e2e/corpus "$(CHARTS)")

lint: lint-web lint-generated lint-go ## Run the linters and type checkers

# Its standard linters include go vet. Its cache names files by their full paths, so two checkouts cannot share one.
# Tests run natively, and the first pass has read them all.
lint-go: export GOLANGCI_LINT_CACHE ?= $(CURDIR)/dist/lint-cache
lint-go:
	$(BUILD) exec golangci-lint run ./...
	$(BUILD) exec-for-browser golangci-lint run --tests=false $(BROWSER_PACKAGES)

lint-web:
	$(BUILD) exec biome lint --error-on-warnings .
	$(BUILD) exec biome format .
	$(BUILD) exec tsc --noEmit -p web

lint-generated:
	@sums() { find provisioner build/chart -type f -exec cksum {} + | sort; }; \
	before=$$(sums) && go generate ./... && test "$$before" = "$$(sums)" || \
	{ echo "Generated files were out of date. They are now rewritten: commit them." >&2; exit 1; }

format: ## Format the Go, TypeScript and CSS
	go fmt ./...
	$(BUILD) exec biome format --write .

dist: embedded-site ## Write berth's archives, the site, the charts and checksums to dist/
	$(BUILD) dist --platforms '$(PLATFORMS)' dist

images: ## Push the images to REGISTRY=HOST/PATH, and write the chart and dist/images.yaml
	@test -n "$(REGISTRY)" || { echo "Name your registry: make images REGISTRY=registry.example.org/berth" >&2; exit 2; }
	$(BUILD) site dist/site
	$(BUILD) images --registry '$(REGISTRY)' --only '$(IMAGES)' --platforms '$(PLATFORMS)' dist

install: build ## Put berth in PREFIX/bin
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/berth "$(DESTDIR)$(PREFIX)/bin/berth"

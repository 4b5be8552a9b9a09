# Tools and other engines are installed here, outside the checkout.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/lakesql-tools

GOLANGCI_VERSION := 2.12.2
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
SEAWEEDFS_VERSION := 4.18
SEAWEEDFS := $(TOOLS)/seaweedfs-$(SEAWEEDFS_VERSION)/bin/weed
AZURITE_VERSION := 3.35.0
AZURITE := $(TOOLS)/azurite-$(AZURITE_VERSION)/node_modules/.bin/azurite-blob
VENV := $(TOOLS)/venv-$(firstword $(shell cksum interop/requirements.txt))
JARS := $(TOOLS)/jars-$(firstword $(shell cksum interop/pom.xml))

PEERS := LAKESQL_SPARK_JARS=$(JARS) LAKESQL_SEAWEEDFS=$(SEAWEEDFS) LAKESQL_AZURITE=$(AZURITE) LAKESQL_FAKE_GCS=$(CURDIR)/bin/fake-gcs-server

.PHONY: build release release-check test race proof fuzz vet lint example interop bench tools servers

build:
	CGO_ENABLED=0 go build -o bin/lakesql ./cmd/lakesql

# Archives and checksums in dist/. Narrow it with, for example, PLATFORMS='linux/amd64 darwin/arm64'.
release:
	go run ./cmd/lakesql/internal/release -platforms '$(PLATFORMS)'

# Uses this machine's archive, a binary installed from the last commit, and the driver from another module.
release-check:
	go mod download
	CGO_ENABLED=0 go test -tags installed -run Installed -count 1 -timeout 40m ./cmd/lakesql/internal/release

test:
	go test ./...

# The detector needs cgo and a C compiler; lakesql does not.
race:
	CGO_ENABLED=1 go test -race -short=false -timeout 1h ./...

# Every Iceberg fault and race on each kind of table, of which `make test` takes a sample.
proof:
	go test ./executor -timeout 1h -proof.stride 1 -proof.kinds

# Runs every fuzz target in turn, each for FUZZTIME. `make test` runs only their seeds.
FUZZTIME ?= 30s
fuzz:
	@grep -r -o --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | while IFS=': ' read -r file _ name; do \
		echo "$$name"; \
		go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) "$$(dirname "$$file")" || exit 1; \
	done

vet:
	go vet ./...

lint: $(GOLANGCI) $(VENV)/installed
	$(GOLANGCI) run ./...
	cd interop && $(VENV)/bin/ruff check . && $(VENV)/bin/ruff format --check . && $(VENV)/bin/mypy .

example: build
	bin/lakesql --warehouse example-warehouse -f examples/maintenance.sql

# Choose tests with, for example, make interop PYTEST_FLAGS='-k races'.
interop: build tools servers
	cd interop && $(PEERS) $(VENV)/bin/pytest $(PYTEST_FLAGS)

# Needs a quiet Linux machine and 20 GB of disk. Try BENCH_FLAGS='--cases batch --spark-repeats 0'.
bench: build tools servers
	cd interop && $(PEERS) $(VENV)/bin/python -m bench $(TOOLS)/bench $(BENCH_FLAGS)

servers:
	CGO_ENABLED=0 go build -o bin/ github.com/fsouza/fake-gcs-server ./interop/proxy ./interop/overlay
	CGO_ENABLED=0 go test -c -tags servers -o bin/conformance ./internal/storage/object

tools: $(VENV)/installed $(JARS)/installed $(GOLANGCI) $(SEAWEEDFS) $(AZURITE)

$(GOLANGCI):
	micromamba create --quiet --yes --prefix $(dir $(@D)) --channel conda-forge golangci-lint=$(GOLANGCI_VERSION)

$(SEAWEEDFS):
	micromamba create --quiet --yes --prefix $(dir $(@D)) --channel conda-forge seaweedfs=$(SEAWEEDFS_VERSION)

$(AZURITE):
	npm install --silent --no-fund --no-audit --ignore-scripts --prefix $(TOOLS)/azurite-$(AZURITE_VERSION) azurite@$(AZURITE_VERSION)

$(VENV)/installed:
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --no-compile --requirement interop/requirements.txt
	touch $@

$(JARS)/installed:
	mvn --batch-mode --quiet --file interop/pom.xml dependency:copy-dependencies -DoutputDirectory=$(JARS)
	touch $@

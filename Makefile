# Tools and other engines are installed here, outside the checkout.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/lakesql-tools

GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
VENV := $(TOOLS)/venv-$(firstword $(shell cksum interop/requirements.txt))
JARS := $(TOOLS)/jars-$(firstword $(shell cksum interop/pom.xml))

.PHONY: build test fuzz vet lint example interop bench

build:
	CGO_ENABLED=0 go build -o bin/lakesql ./cmd/lakesql

test:
	go test ./...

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

example:
	go run ./cmd/lakesql --warehouse example-warehouse -f examples/maintenance.sql

# Choose tests with, for example, make interop PYTEST_FLAGS='-k races'.
interop: build $(VENV)/installed $(JARS)/installed
	cd interop && LAKESQL_SPARK_JARS=$(JARS) $(VENV)/bin/pytest $(PYTEST_FLAGS)

# Needs a quiet Linux machine and 20 GB of disk. Try BENCH_FLAGS='--cases batch --spark-repeats 0'.
bench: build $(VENV)/installed $(JARS)/installed
	cd interop && LAKESQL_SPARK_JARS=$(JARS) $(VENV)/bin/python -m bench $(TOOLS)/bench $(BENCH_FLAGS)

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(VENV)/installed:
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement interop/requirements.txt
	touch $@

$(JARS)/installed:
	mvn --batch-mode --quiet --file interop/pom.xml dependency:copy-dependencies -DoutputDirectory=$(JARS)
	touch $@

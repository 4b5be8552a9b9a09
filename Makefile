# Tools and other engines are installed here, outside the checkout.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/lakesql-tools

GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
VENV := $(TOOLS)/venv-$(firstword $(shell cksum interop/requirements.txt))

.PHONY: build test vet lint example interop

build:
	CGO_ENABLED=0 go build -o bin/lakesql ./cmd/lakesql

test:
	go test ./...

vet:
	go vet ./...

lint: $(GOLANGCI) $(VENV)/installed
	$(GOLANGCI) run ./...
	cd interop && $(VENV)/bin/ruff check . && $(VENV)/bin/ruff format --check . && $(VENV)/bin/mypy .

example:
	go run ./cmd/lakesql --warehouse example-warehouse -f examples/maintenance.sql

interop: build $(VENV)/installed
	cd interop && $(VENV)/bin/pytest

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(VENV)/installed:
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement interop/requirements.txt
	touch $@

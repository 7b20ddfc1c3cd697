.DEFAULT_GOAL := help
.DELETE_ON_ERROR:

# Other rules use the variables of tools.mk, so it is included first.
include make/tools.mk $(filter-out make/tools.mk,$(wildcard make/*.mk))

PACKAGES ?= ./...
BENCH ?= .
# Tests need no symbol table, and link in half the time without one.
GO_TEST = go test -ldflags=-s -timeout=30m $(TESTFLAGS)
ARCHIVE = crosstest-$(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH)

.PHONY: help build demo test check-known race bench lint dist clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z][a-z0-9-]*:.*## / { printf "  %-18s %s\n", $$1, $$2 }' Makefile $(wildcard make/*.mk)

build: ## Write bin/crosstest
	go build -ldflags=-s -o bin/crosstest ./cmd/crosstest

demo: build terraform-cli ## Run the bundled bug reports and show what differs
	@bin/crosstest demo

test: tools ## Run the tests (PACKAGES=./schemas TESTFLAGS=-short select a subset)
	$(GO_TEST) $(PACKAGES)

check-known: build terraform-cli ## Check that every catalogue entry still diverges as it says
	bin/crosstest known check

race: tools ## Run the short tests under the race detector
	$(GO_TEST) -race -short $(PACKAGES)

bench: tools ## Run the benchmarks (BENCH=REGEXP selects a subset)
	$(GO_TEST) -p=1 -run='^$$' -bench='$(BENCH)' -benchmem $(PACKAGES)

lint: $(TOOLS)/golangci-lint ## Check formatting and run the linters
	$(TOOLS)/golangci-lint run $(PACKAGES)

dist: build ## Write an archive of the program, its manual and the bundled cases to dist/
	rm -rf dist/$(ARCHIVE)
	mkdir -p dist/$(ARCHIVE)
	cp -R bin/crosstest README.md CHANGELOG.md docs fixtures/cases dist/$(ARCHIVE)
	tar -C dist -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -r dist/$(ARCHIVE)

clean: ## Remove what make has built
	rm -rf bin dist .tools

PROVIDERS := .tools/providers

.PHONY: test-binaries

test-binaries: $(PROVIDERS)/plugins terraform-cli ## Run the real random, tls and local providers (needs micromamba)
	$(GO_TEST) -tags=binaries -run='^TestRealBinaries' ./crosstests

$(PROVIDERS)/plugins:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(PROVIDERS)" --override-channels --channel conda-forge --no-deps \
		terraform-provider-random=3.9.0 terraform-provider-tls=4.3.0 terraform-provider-local=2.9.0

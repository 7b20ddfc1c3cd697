.PHONY: example test-api-cli test-openstack tidy-examples

# With -mod=mod an example follows this module's dependencies when they change.
example: terraform-cli ## Run the tests of examples/provider, a module that uses the Go API
	cd examples/provider && $(GO_TEST) -mod=mod ./...

test-api-cli: tools ## Run the Go API's tests of every kind of step through the real pulumi CLI
	CROSSTEST_PULUMI=cli $(GO_TEST) -run='LifecycleMuxed|Upgrade|Unknowns|Configure|Secrets' ./crosstests/apitest

test-openstack: terraform-cli ## Run the real OpenStack provider against the in-memory cloud
	cd examples/openstack && $(GO_TEST) -mod=mod ./...

tidy-examples: ## Update the example modules to this module's dependency versions
	go mod tidy -C examples/provider
	go mod tidy -C examples/openstack

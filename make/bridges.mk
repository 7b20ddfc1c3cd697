.PHONY: test-bridges

test-bridges: terraform-cli ## Run cases on four older bridges, each of which takes minutes to build once
	$(GO_TEST) -timeout=90m -tags=bridges -run='^TestBridges' ./crosstests

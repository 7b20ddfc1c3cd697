.PHONY: test-graphs test-terraform-module

test-graphs: terraform-cli ## Run 375 generated dependency graphs, twice each
	$(GO_TEST) -v -timeout=30m -run='^TestGeneratedGraphs' ./crosstests/ordertest -graphs=300

test-terraform-module: terraform-cli ## Run module cases on the pulumi-resource-terraform-module at TERRAFORM_MODULE=PATH
	TERRAFORM_MODULE='$(abspath $(TERRAFORM_MODULE))' $(GO_TEST) -v -tags=terraform_module -run='^TestPulumiTerraformModule' ./crosstests/ordertest

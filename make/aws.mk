AWS_VERSION := 6.46.0
AWS := .tools/aws

.PHONY: test-aws

test-aws: testdata/aws/aws-schema.json terraform-cli ## Run a WebACL on the AWS provider's real schema (needs micromamba)
	$(GO_TEST) -tags=aws -run='^TestRealWebACL' ./crosstests

# The provider is only asked for its schema. It is never configured, so it looks for no account.
testdata/aws/aws-schema.json: | terraform-cli
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(AWS)/env" --override-channels --channel conda-forge --no-deps \
		terraform-provider-aws=$(AWS_VERSION)
	printf 'terraform {\n  required_providers {\n    aws = { source = "registry.terraform.io/hashicorp/aws" }\n  }\n}\n' > $(AWS)/main.tf
	cd $(AWS) && cli=$$(command -v terraform || command -v tofu) && : > cli.tfrc && \
		run() { env -i HOME="$$PWD" CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=cli.tfrc "$$cli" "$$@"; } && \
		run init -plugin-dir=env/plugins > /dev/null && run providers schema -json > ../../$@
	rm -rf $(AWS)

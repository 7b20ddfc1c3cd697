.PHONY: test-nodejs

test-nodejs: build terraform-cli ## Run the catalogue and the bundled cases on the generated Node.js SDK
	bin/crosstest known check --pulumi nodejs
	bin/crosstest run --pulumi nodejs fixtures/cases

.PHONY: conformance references

conformance: terraform-cli ## Check the linked bridge against the conformance suite's references
	$(GO_TEST) -count=1 -v -run='^TestConformance$$' ./crosstests -whole-corpus

references: build terraform-cli ## Rewrite the conformance suite's references from the linked bridge
	bin/crosstest conformance --write-references internal/conformance/reference

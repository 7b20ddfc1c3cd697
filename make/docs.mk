.PHONY: docs

docs: ## Write docs/divergences.md from the catalogue
	$(GO_TEST) ./divergences -run='^TestDocumentIsCurrent$$' -write-docs

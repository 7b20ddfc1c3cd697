ACTIONLINT := .tools/actionlint/bin/actionlint

.PHONY: lint-workflows test-browser

lint-workflows: $(ACTIONLINT) ## Check the GitHub Actions workflows (needs micromamba)
	PATH="$(CURDIR)/$(<D):$$PATH" actionlint

test-browser: ## Test the campaign's HTML report in a browser (needs chromium)
	$(GO_TEST) -tags=browser -run='^TestBrowser' ./internal/report

$(ACTIONLINT):
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/actionlint" --override-channels --channel conda-forge actionlint shellcheck

SOAK_CASES ?= 100000

.PHONY: soak fuzz-reader

soak: terraform-cli ## Check that nothing leaks over SOAK_CASES generated cases
	$(GO_TEST) -timeout=0 -v -run='^TestNothingLeaks$$' ./crosstests -leak-cases=$(SOAK_CASES)

fuzz-reader: ## Fuzz the case file parser for a minute
	go test -run='^$$' -fuzz=FuzzParse -fuzztime=1m ./schemas

SEED ?= 1
MUTANTS ?= 200
CORPUS_CASES ?= 5000

.PHONY: mutation corpus bin/mutation/mutation

bin/mutation/mutation:
	@go build -ldflags=-s -o $@ ./internal/mutation/cmd

mutation: bin/mutation/mutation terraform-cli ## Measure the conformance suite's condition coverage, and run MUTANTS mutants from SEED
	@$< measure --seed=$(SEED) --sample=$(MUTANTS)

corpus: bin/mutation/mutation terraform-cli ## Distill the conformance corpus from CORPUS_CASES generated cases (then make references)
	$< distill --seed=$(SEED) --cases=$(CORPUS_CASES) internal/conformance/corpus

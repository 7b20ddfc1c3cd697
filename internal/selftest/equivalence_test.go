package selftest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

var (
	seed  = flag.Uint64("seed", 11, "the seed of the cases that are run in different ways")
	count = flag.Int("cases", 100, "how many of them to run")
)

// summarizeResult returns the parts of r that must not depend on the execution mode. Error text may.
func summarizeResult(r crosstests.Result) []string {
	lines := []string{string(r.Verdict) + " " + r.Error}
	for _, step := range r.Steps {
		lines = append(lines, fmt.Sprint(step.Terraform.Actions, step.Terraform.Error != "", step.Pulumi.Actions, step.Pulumi.Error != ""))
	}
	for _, f := range r.Findings {
		values := fmt.Sprint(f.Terraform, f.Pulumi)
		if f.IsFailure() {
			values = fmt.Sprint(f.Terraform.Kind, f.Pulumi.Kind)
		}
		lines = append(lines, fmt.Sprintln(f.Step, crosstests.Describe(f), values, f.Known))
	}
	return lines
}

func TestFindingsAreIndependentOfExecutionMode(t *testing.T) {
	cases := generateCases(*seed, 0, scaleCount(*count))
	for _, c := range cases[:len(cases)/20] {
		c.Pulumi.RawOutputs = true // Pulumi YAML has no typed outputs.
	}
	expected := map[string][]string{}
	verdicts := map[crosstests.Verdict]int{}
	for result := range newRunner(t, crosstests.Options{}).RunAll(t.Context(), cases) {
		expected[result.Case] = summarizeResult(result)
		verdicts[result.Verdict]++
		assert.Empty(t, result.Error, result.Case)
	}
	t.Log(verdicts)
	assertSameResults := func(t *testing.T, options crosstests.Options, cases []*schemas.Case) {
		for result := range newRunner(t, options).RunAll(t.Context(), cases) {
			assert.Equal(t, expected[result.Case], summarizeResult(result), "%s, with -seed=%d", result.Case, *seed)
		}
	}
	t.Run("shuffled into other batches", func(t *testing.T) {
		shuffled := slices.Clone(cases)
		rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		assertSameResults(t, crosstests.Options{Batch: min(len(cases)/3, 130)}, shuffled)
	})
	t.Run("alone", func(t *testing.T) { assertSameResults(t, crosstests.Options{Batch: 1}, cases[:len(cases)/5]) })
	t.Run("one worker", func(t *testing.T) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		assertSameResults(t, crosstests.Options{}, cases[len(cases)*2/3:])
	})
	t.Run("pulumi CLI", func(t *testing.T) { assertSameResults(t, crosstests.Options{PulumiCLI: true}, cases[:len(cases)/20]) })
}

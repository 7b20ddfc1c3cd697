package selftest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/compare"
)

var passingVerdicts = []crosstests.Verdict{crosstests.Agree, crosstests.Known}

func TestCaseMatrixHasNoFalsePositives(t *testing.T) {
	cases := parseCaseMatrix(t)
	agreed := 0
	results := runAll(t, crosstests.Options{}, cases[:scaleCount(len(cases))])
	for _, result := range results {
		assert.Contains(t, passingVerdicts, result.Verdict, result.Details())
		for _, step := range result.Steps {
			assert.Empty(t, step.Terraform.Error, "%s must succeed under Terraform", result.Case)
		}
		// The display of every computed or secret value has a known fault.
		if !slices.ContainsFunc(result.Findings, func(f crosstests.Finding) bool { return f.Part != compare.PartDisplayed }) {
			agreed++
		}
	}
	assert.Greater(t, agreed, len(results)*9/10, "over 90% of the cases must agree")
}

package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/convert"
	"github.com/crosstest/crosstest/internal/testutil/reports"
	"github.com/crosstest/crosstest/schemas"
)

// The verdicts describe the bridge, not the conversion, so only the actions are checked.
func TestConvertedReportsRun(t *testing.T) {
	all := reports.Load(t, "../../internal/convert/testdata/reports")
	var cases []*schemas.Case
	for _, report := range all {
		_, inputs := report.Extract(t)
		converted, err := convert.Convert(inputs, convert.Options{SchemaFile: "../../internal/convert/testdata/schema.json"})
		require.NoError(t, err)
		c, err := schemas.Parse(report.Name, converted.Text)
		require.NoError(t, err)
		cases = append(cases, c)
	}
	caseRunner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	for i, result := range slices.Collect(caseRunner.RunAll(t.Context(), cases)) {
		assert.Empty(t, result.Error, result.Case)
		var steps []string
		for _, step := range result.Steps {
			assert.Empty(t, step.Terraform.Error+step.Pulumi.Error, result.Case)
			var actions []string
			for _, address := range slices.Sorted(maps.Keys(step.Terraform.Actions)) {
				actions = append(actions, string(step.Terraform.Actions[address]))
			}
			if len(actions) == 0 {
				actions = []string{"-"}
			}
			steps = append(steps, strings.Join(actions, " "))
		}
		assert.Equal(t, all[i].GetHeader("actions"), strings.Join(steps, " | "), result.Case)
	}
}

package crosstests_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

// readCodeBlocks returns the text of a page's code blocks in one language.
func readCodeBlocks(t *testing.T, path, language string) []string {
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	var blocks []string
	for _, found := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
		blocks = append(blocks, string(found[1]))
	}
	require.NotEmpty(t, blocks)
	return blocks
}

func TestCaseFormatExamplesRun(t *testing.T) {
	var cases []*schemas.Case
	for i, source := range readCodeBlocks(t, "../docs/case-format.md", "hcl") {
		c, err := schemas.Parse(fmt.Sprintf("example-%d.hcl", i+1), []byte(source))
		require.NoError(t, err, source)
		cases = append(cases, c)
	}
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	var kinds []schemas.StepKind
	for result := range runner.RunAll(t.Context(), cases) {
		require.Contains(t, []crosstests.Verdict{crosstests.Agree, crosstests.Known}, result.Verdict, result.Details())
		expectFailure := slices.ContainsFunc(result.Tested().Resources, func(t *schemas.Type) bool { return len(t.Failures) > 0 })
		assert.Equal(t, expectFailure, strings.Contains(formatActions(result.Terraform), "fails"), result.Details())
		for _, step := range result.Steps {
			kinds = append(kinds, step.Kind)
		}
	}
	assert.Subset(t, kinds, []schemas.StepKind{
		schemas.Apply, schemas.Plan, schemas.Refresh, schemas.Destroy, schemas.Upgrade, schemas.Existing, schemas.Drift,
		schemas.Get, schemas.ImportStep,
	})
}

func TestReadmeOutputMatchesItsCase(t *testing.T) {
	c, err := schemas.Parse("lamp.hcl", []byte(readCodeBlocks(t, "../README.md", "hcl")[0]))
	require.NoError(t, err)
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	assert.Contains(t, readCodeBlocks(t, "../README.md", "console")[0], runner.Run(t.Context(), c).String())
}

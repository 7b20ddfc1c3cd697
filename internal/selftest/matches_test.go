package selftest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

// readMatchCases returns the cases for the matches that their entry's own case does not need, named ID.TOPIC.hcl.
func readMatchCases(t *testing.T) (cases []*schemas.Case) {
	paths, err := filepath.Glob("../../divergences/testdata/matches/*.hcl")
	require.NoError(t, err)
	for _, path := range paths {
		c, err := schemas.ReadFile(path)
		require.NoError(t, err)
		cases = append(cases, c)
	}
	return cases
}

func removeMatch(catalogue divergences.Catalogue, entryIndex, matchIndex int) divergences.Catalogue {
	catalogue = slices.Clone(catalogue)
	entry := catalogue[entryIndex].Clone()
	entry.Known.Matches = slices.Delete(entry.Known.Matches, matchIndex, matchIndex+1)
	catalogue[entryIndex] = entry
	return catalogue
}

func countNewFindings(catalogue divergences.Catalogue, result crosstests.Result) (count int) {
	for _, form := range []compare.Form{compare.Local, compare.Remote} {
		for _, f := range markFindings(catalogue, result, result.PulumiOf(compare.Finding{Form: form}), form) {
			if f.Known == "" {
				count++
			}
		}
	}
	return count
}

func TestEveryMatchIsNeededByAStoredCase(t *testing.T) {
	catalogue := divergences.Bundled()
	results := runAll(t, crosstests.Options{}, append(slices.Clone(catalogue), readMatchCases(t)...))
	for _, result := range results {
		assert.Equal(t, crosstests.Known, result.Verdict, result.Details())
	}
	for i, entry := range catalogue {
		for j, match := range entry.Known.Matches {
			narrowed := removeMatch(catalogue, i, j)
			needsMatch := func(result crosstests.Result) bool {
				return strings.HasPrefix(filepath.Base(result.Case), entry.Known.ID+".") && countNewFindings(narrowed, result) > countNewFindings(catalogue, result)
			}
			assert.True(t, slices.ContainsFunc(results, needsMatch), "%s: no case needs match %d, on line %d", entry.Known.ID, j, match.Range.Start.Line)
		}
	}
}

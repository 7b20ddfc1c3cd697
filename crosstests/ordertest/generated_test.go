package ordertest_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

var (
	graphCount = flag.Int("graphs", 12, "how many generated graphs to run")
	graphSeed  = flag.Uint64("graph-seed", 1, "the seed to draw them from")
)

// generateGraphs returns the seed's first count graph cases that satisfy predicate.
func generateGraphs(count int, predicate func(*schemas.Case) bool) []*schemas.Case {
	var cases []*schemas.Case
	for n := 0; len(cases) < count; n++ {
		if c := generate.Nth(generate.Options{}, *graphSeed, n); c.Type(false, "node") != nil && predicate(c) {
			c.Name = fmt.Sprint("graph-", n)
			cases = append(cases, c)
		}
	}
	return cases
}

func orderFindings(result crosstests.Result) []crosstests.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f crosstests.Finding) bool { return f.Aspect != compare.Order })
}

func TestGeneratedGraphsAreDeterministicWithoutFalsePositives(t *testing.T) {
	t.Parallel()
	cases := generateGraphs(*graphCount, func(*schemas.Case) bool { return true })
	// The generator rarely draws the registration race, so it is enabled wherever it can occur.
	cases = append(cases, generateGraphs(*graphCount/4, func(c *schemas.Case) bool {
		c.Schedule = &schemas.Schedule{DependentsFirst: true}
		return strings.Contains(string(c.Print()), "depends_on = [module.")
	})...)
	results := slices.Collect(newRunner(t, crosstests.Options{}).RunAll(t.Context(), slices.Concat(cases, cases)))
	counts := map[string]int{}
	for i, result := range results[:len(cases)] {
		text := fmt.Sprintf("%s\n%s", cases[i].Print(), result)
		require.NotEqual(t, crosstests.Error, result.Verdict, text)
		assert.Equal(t, orderFindings(result), orderFindings(results[len(cases)+i]), text)
		counts[string(result.Verdict)]++
		for _, cause := range result.Causes() {
			if f := cause.Finding; f.Aspect == compare.Order {
				assert.NotEmpty(t, f.Known, text)
				counts[f.Known]++
			} else if f.Known == "" {
				t.Log("not about order:", result.Case, cause.Signature, f.Form)
			}
		}
	}
	t.Log(counts)
}

func TestGraphMinimizesToMissingEdge(t *testing.T) {
	t.Parallel()
	// Literal pulumi_inputs have no dependencies.
	plant := func(c *schemas.Case) bool {
		count, planted := 0, false
		for address, r := range c.Steps[0].Config.AllResources() {
			if count++; !planted && !r.Data && schemas.ParseAddress(address).Module != "" && len(r.References()) == 1 {
				r.PulumiInputs, planted = schemas.MustParseExpr("{}"), true
			}
		}
		return planted && count >= 5 && len(c.Steps) >= 3 && len(c.DataSources) == 0 && c.Config == nil
	}
	runner := newRunner(t, crosstests.Options{})
	missingEdge := crosstests.Symptom{Aspect: compare.Order, Terraform: "depends on …", Pulumi: "does not"}
	for _, c := range generateGraphs(5, plant) {
		if _, reproduces := runner.Run(t.Context(), c).Cause(missingEdge); !reproduces {
			continue // Another edge implies the same dependency.
		}
		minimized, err := runner.MinimizeWith(t.Context(), c, crosstests.MinimizeOptions{Keep: &missingEdge})
		require.NoError(t, err)
		require.Len(t, minimized.Case.Steps, 1)
		assert.Empty(t, minimized.Case.Steps[0].Config.Modules, "%s", minimized.Case.Print())
		assert.Len(t, minimized.Case.Steps[0].Config.Resources, 2, "%s", minimized.Case.Print())
		return
	}
	t.Fatal("no planted graph reproduced a missing edge")
}

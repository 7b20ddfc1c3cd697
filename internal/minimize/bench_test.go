package minimize_test

import (
	"bytes"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/schemas"
)

// BenchmarkMinimize minimizes the first generated cases that have a finding, through both real tools.
func BenchmarkMinimize(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(b, err)
	var generated, diverging []*schemas.Case
	for n := range 40 {
		generated = append(generated, generate.Nth(generate.Options{}, 1, n))
	}
	for result := range runner.RunAll(b.Context(), generated) {
		if len(result.Findings) > 0 {
			diverging = append(diverging, result.Tested())
		}
	}
	for _, c := range diverging {
		b.Run(c.Name, func(b *testing.B) {
			for b.Loop() {
				rounds := 0
				found, err := runner.MinimizeWith(b.Context(), c, crosstests.MinimizeOptions{Progress: func(crosstests.Minimized) { rounds++ }})
				require.NoError(b, err)
				b.ReportMetric(float64(found.Candidates), "candidates")
				b.ReportMetric(float64(rounds), "rounds")
				b.ReportMetric(float64(bytes.Count(c.Print(), []byte("\n"))), "lines-before")
				b.ReportMetric(float64(bytes.Count(found.Case.Print(), []byte("\n"))), "lines-after")
			}
		})
	}
}

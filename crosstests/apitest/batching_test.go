package apitest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
)

// newPlanCounter returns options for a Terraform wrapper that logs its commands, and a function that counts the plans.
func newPlanCounter(t *testing.T) (crosstests.Options, func() int) {
	cli, err := exec.LookPath("terraform")
	if err != nil {
		cli, err = exec.LookPath("tofu")
	}
	require.NoError(t, err)
	dir := t.TempDir()
	script, log := filepath.Join(dir, "terraform"), filepath.Join(dir, "runs")
	require.NoError(t, os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\necho \"$1\" >> '%s'\nexec '%s' \"$@\"\n", log, cli), 0o700))
	return crosstests.Options{Terraform: script}, func() int {
		runs, err := os.ReadFile(log)
		require.NoError(t, err)
		return strings.Count(string(runs), "plan\n")
	}
}

func TestParallelTestsAreBatched(t *testing.T) {
	const tests = 60
	options, countPlans := newPlanCounter(t)
	t.Run("all", func(t *testing.T) {
		for i := range tests {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				result := crosstests.Create(t, crosstests.SDKv2(newDisk()), values{"size": i + 1}, options)
				assert.Contains(t, getPulumiState(result, 1, subject), fmt.Sprintf("size = %d ", i+1))
			})
		}
	})
	// Without batching beyond the two parallel slots, there would be 30 plans.
	assert.Less(t, countPlans(), 10)
}

// BenchmarkOneTest is the time from calling Diff to its result, with no other test running.
func BenchmarkOneTest(b *testing.B) {
	for b.Loop() {
		crosstests.Diff(b, crosstests.SDKv2(newDisk()), values{"size": 1}, values{"size": 2, "rule": values{"port": 80}})
	}
}

const subtestsVariable = "CROSSTEST_BENCHMARK_SUBTESTS"

func TestParallelSubtests(t *testing.T) {
	count := 2
	if text := os.Getenv(subtestsVariable); text != "" {
		_, err := fmt.Sscan(text, &count)
		require.NoError(t, err)
	}
	r := crosstests.SDKv2(newDisk())
	for i := range count {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			result := crosstests.Diff(t, r, values{"size": i}, values{"size": i + 1, "rule": values{"port": 80}})
			assert.Equal(t, crosstests.Agree, result.Verdict)
		})
	}
}

// BenchmarkGoTest times a whole test binary, from its start to its exit, as only a real
// testing.T can be parallel.
func BenchmarkGoTest(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint("subtests=", count), func(b *testing.B) {
			for b.Loop() {
				cmd := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^TestParallelSubtests$")
				cmd.Env = append(os.Environ(), fmt.Sprint(subtestsVariable, "=", count))
				output, err := cmd.CombinedOutput()
				require.NoError(b, err, "%s", output)
			}
			b.ReportMetric(float64(count*b.N)/b.Elapsed().Seconds(), "cases/s")
		})
	}
}

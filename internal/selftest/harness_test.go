package selftest

import (
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/testutil/casematrix"
	"github.com/crosstest/crosstest/schemas"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // as the command does
	os.Exit(m.Run())
}

var sdks = []schemas.SDK{schemas.SDKv2, schemas.Framework}

func newRunner(t testing.TB, options crosstests.Options) *crosstests.Runner {
	t.Helper()
	runner, err := crosstests.NewRunner(options)
	require.NoError(t, err)
	return runner
}

func parseCase(t testing.TB, name string, sdk schemas.SDK, text string) *schemas.Case {
	t.Helper()
	c, err := schemas.Parse(name, fmt.Appendf(nil, "sdk = %q\n%s", sdk, text))
	require.NoError(t, err)
	return c
}

func runAll(t testing.TB, options crosstests.Options, cases []*schemas.Case) []crosstests.Result {
	t.Helper()
	return slices.Collect(newRunner(t, options).RunAll(t.Context(), cases))
}

func generateCases(seed uint64, from, count int) []*schemas.Case {
	cases := make([]*schemas.Case, count)
	for i := range cases {
		cases[i] = generate.Nth(generate.Options{}, seed, from+i)
	}
	return cases
}

func parseCaseMatrix(t testing.TB) []*schemas.Case {
	t.Helper()
	files := casematrix.Files()
	var cases []*schemas.Case
	for _, name := range slices.Sorted(maps.Keys(files)) {
		c, err := schemas.Parse(name, []byte(files[name]))
		require.NoError(t, err)
		cases = append(cases, c)
	}
	return cases
}

// scaleCount reduces count under -short.
func scaleCount(count int) int {
	if testing.Short() {
		return count / 5
	}
	return count
}

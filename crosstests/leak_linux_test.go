package crosstests_test

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/schemas"
)

var leakCases = flag.Int("leak-cases", 100, "how many generated cases TestNothingLeaks runs")

// resourceCounts counts the resources that could leak. files includes sockets.
type resourceCounts struct{ goroutines, files, children int }

func countResources() resourceCounts {
	files, _ := os.ReadDir("/proc/self/fd")
	h := resourceCounts{goroutines: runtime.NumGoroutine() - countEngineLeaks(), files: len(files)}
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list) // The thread may have ended.
		h.children += len(strings.Fields(string(children)))
	}
	return h
}

// countEngineLeaks counts the goroutines that Pulumi's engine leaks when it aborts an operation. They block on a
// channel that is private to the engine.
func countEngineLeaks() int {
	var stacks strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&stacks, 2) // A Builder takes everything.
	return strings.Count(stacks.String(), "deploy.(*evalSource).Iterate.func1.1(")
}

func measureLiveHeap() uint64 {
	runtime.GC()
	runtime.GC() // The first only moves what pools hold.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestNothingLeaks(t *testing.T) {
	useEmptyTempDir(t)
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	// The bridge's first warning opens a connection that lasts as long as the process.
	warns := newMemoCase(t, "a")
	warns.SDK = schemas.Framework
	require.Empty(t, runner.Run(t.Context(), warns).Error)
	before := countResources()

	const round = 1000
	for first := 0; first < *leakCases; first += round {
		var cases []*schemas.Case
		for n := first; n < min(first+round, *leakCases); n++ {
			cases = append(cases, generate.Nth(generate.Options{}, 7, n))
		}
		ran := 0
		for result := range runner.RunAll(t.Context(), cases) {
			if result.Verdict != crosstests.Error {
				ran++
			}
		}
		require.Greater(t, ran, len(cases)*3/4)
		t.Logf("after %d cases: %+v, %d parked by the engine, live heap %d KiB", first+len(cases), countResources(), countEngineLeaks(), measureLiveHeap()>>10)
	}

	released := assert.EventuallyWithT(t, func(t *assert.CollectT) {
		const assertionGoroutines = 2
		now := countResources()
		assert.LessOrEqual(t, now.goroutines, before.goroutines+assertionGoroutines, "goroutines")
		assert.LessOrEqual(t, now.files, before.files, "files and sockets")
		assert.LessOrEqual(t, now.children, before.children, "processes")
	}, 30*time.Second, 50*time.Millisecond)
	if !released {
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(t.Output(), 1))
	}
}

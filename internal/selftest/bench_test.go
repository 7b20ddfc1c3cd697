package selftest

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/testutil/casematrix"
	"github.com/crosstest/crosstest/schemas"
)

func cpuTime(b *testing.B, rusageTarget int) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(rusageTarget, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure reports the throughput and CPU time of run, which executes that number of cases.
func measure(b *testing.B, cases int, run func()) (perSecond float64) {
	own, children := cpuTime(b, syscall.RUSAGE_SELF), cpuTime(b, syscall.RUSAGE_CHILDREN)
	for b.Loop() {
		run()
	}
	total := float64(b.N * cases)
	b.ReportMetric((cpuTime(b, syscall.RUSAGE_SELF)-own).Seconds()*1000/total, "own-ms/case")
	b.ReportMetric((cpuTime(b, syscall.RUSAGE_CHILDREN)-children).Seconds()*1000/total, "child-ms/case")
	b.ReportMetric(total/b.Elapsed().Seconds(), "cases/s")
	return total / b.Elapsed().Seconds()
}

func measureCases(b *testing.B, cases []*schemas.Case) (perSecond float64) {
	runner := newRunner(b, crosstests.Options{})
	return measure(b, len(cases), func() {
		for result := range runner.RunAll(b.Context(), cases) {
			require.Empty(b, result.Error, result.Case)
		}
	})
}

func BenchmarkGenerated(b *testing.B) { measureCases(b, generateCases(99, 0, 1000)) }

func BenchmarkCommand(b *testing.B) {
	dir, files := b.TempDir(), casematrix.Files()
	program := filepath.Join(b.TempDir(), "crosstest")
	out, err := exec.Command("go", "build", "-ldflags=-s", "-o", program, "../../cmd/crosstest").CombinedOutput()
	require.NoError(b, err, string(out))
	for name, text := range files {
		require.NoError(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	run := func(path string) func() {
		return func() { require.NoError(b, exec.Command(program, "run", path).Run()) }
	}
	b.Run("one", func(b *testing.B) { measure(b, 1, run(filepath.Join(dir, "sdkv2-set-block-optional-changed.hcl"))) })
	b.Run("directory", func(b *testing.B) { measure(b, len(files), run(dir)) })
}

func BenchmarkStepKinds(b *testing.B) {
	texts := map[string][]string{
		"half-refused": {updated, created + applyStep(`zone = "nowhere"`)},
		"half-failed":  {updated, withFailure("update", updated)},
	}
	for kind, text := range casesByStepKind {
		texts[kind] = []string{text}
	}
	for _, kind := range slices.Sorted(maps.Keys(texts)) {
		for _, sdk := range sdks {
			b.Run(kind+"/"+string(sdk), func(b *testing.B) { measureCases(b, parseCopies(b, sdk, 200, texts[kind]...)) })
		}
	}
}

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i/2)).Replace(format))
	}
	return text.String()
}

// BenchmarkLarge runs each kind of large case at a tenth of its size too, to show how the cost grows.
func BenchmarkLarge(b *testing.B) {
	for _, large := range []struct {
		name string
		size int
		text func(size int) string
	}{
		{"fields", 20_000, func(size int) string {
			block := "block \"b#\" {\n" + strings.ReplaceAll(repeat(99, "attribute \"a#\" { type = string }\n"), "#", "") + "}\n"
			return "resource_type \"thing\" {\n" + repeat(size/100, block) + "}\n" + applyStep(`b0 { a0 = "a" }`) + applyStep(`b0 { a0 = "b" }`)
		}},
		// Terraform's own apply grows with the square of a set, so the largest is only planned.
		{"set-planned", 10_000, func(size int) string { return baseType + planStep("names = ["+repeat(size, `"name-#", `)+"]") }},
		{"set-applied", 1000, func(size int) string {
			names := repeat(size, `"name-#", `)
			return baseType + applyStep("names = ["+names+"]") + applyStep("names = ["+names+`"more"]`)
		}},
		{"linked", 200, func(size int) string {
			tree := strings.Replace(repeat(size, "resource \"thing\" \"r#\" { label = thing.r@.id }\n"), "label = thing.r0.id", "", 1)
			return baseType + "apply {\n" + tree + "}\napply {\n" + tree + "}\ndestroy {}"
		}},
	} {
		for _, size := range []int{large.size / 10, large.size} {
			b.Run(fmt.Sprint(large.name, "/", size), func(b *testing.B) { measureCases(b, parseCopies(b, schemas.SDKv2, 1, large.text(size))) })
		}
	}
}

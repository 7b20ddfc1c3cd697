package selftest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/subprocess"
	"github.com/crosstest/crosstest/schemas"
)

// A set of blocks with one string each has one added or removed, at its front, middle or end.
const (
	bridgeTests    = "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tests/diff_test"
	bridgeTestName = "^TestSDKv2DetailedDiffSetBlock$/^block_no_force_new$/"
	oneEdit        = "^added_end$"
	twelveEdits    = "^(added|removed)_(front|middle|end)"
)

// setEdits returns cases of that kind, no two with the same values.
func setEdits(b *testing.B, count int) []*schemas.Case {
	cases := make([]*schemas.Case, count)
	for i := range cases {
		var all, fewer string
		for j := range 3 {
			block := fmt.Sprintf("rule { name = \"%d-%d\" }\n", i, j)
			if all += block; j != i%3 {
				fewer += block
			}
		}
		steps := applyStep(fewer) + applyStep(all)
		if i%2 == 1 {
			steps = applyStep(all) + applyStep(fewer)
		}
		cases[i] = parseCase(b, fmt.Sprint("edit ", i), schemas.SDKv2, `
resource_type "thing" {
  block "rule" {
    nesting = "set"
    attribute "name" { type = string }
  }
}
`+steps)
	}
	return cases
}

// bridgeCrossTests returns a function that runs some of the bridge's own tests.
func bridgeCrossTests(b *testing.B) func(edits string, count int) {
	dir := b.TempDir()
	// They require additional modules, which are added to a copy of go.mod.
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join("..", "..", name))
		require.NoError(b, err)
		require.NoError(b, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	program := filepath.Join(dir, "bridge.test")
	out, err := exec.Command("go", "test", "-c", "-ldflags=-s", "-vet=off", "-mod=mod", "-modfile="+filepath.Join(dir, "go.mod"),
		"-o", program, bridgeTests).CombinedOutput()
	require.NoError(b, err, string(out))
	require.NoError(b, os.Symlink(terraformPath(), filepath.Join(dir, "terraform")))
	yamlHost, err := exec.LookPath("pulumi-language-yaml")
	require.NoError(b, err)
	plugins := filepath.Join(dir, "home", "plugins", "language-yaml-v1.40.0")
	require.NoError(b, os.MkdirAll(plugins, 0o700))
	require.NoError(b, os.Symlink(yamlHost, filepath.Join(plugins, filepath.Base(yamlHost))))
	return func(edits string, count int) {
		// With -update they write their golden files, which name their own module, and compare none.
		cmd := exec.Command(program, "-test.v", "-update", "-test.run="+bridgeTestName+edits)
		cmd.Dir, cmd.Env = dir, subprocess.Environment(dir, "PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"),
			"PULUMI_HOME="+filepath.Join(dir, "home"), "CHECKPOINT_DISABLE=1",
			"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "GOPROXY=off")
		out, err := cmd.CombinedOutput()
		require.NoError(b, err, string(out))
		require.Equal(b, count, strings.Count(string(out), "--- PASS: TestSDKv2DetailedDiffSetBlock/block_no_force_new/"), string(out))
	}
}

func BenchmarkBesideTheBridge(b *testing.B) {
	runBridgeTests := bridgeCrossTests(b)
	for _, size := range []struct {
		name, edits                 string
		bridgeCount, crosstestCount int
	}{{"one", oneEdit, 1, 1}, {"many", twelveEdits, 12, 1000}} {
		var baseline float64
		b.Run(size.name+"/bridge", func(b *testing.B) {
			baseline = measure(b, size.bridgeCount, func() { runBridgeTests(size.edits, size.bridgeCount) })
		})
		b.Run(size.name+"/crosstest", func(b *testing.B) {
			if rate := measureCases(b, setEdits(b, size.crosstestCount)); baseline > 0 {
				b.ReportMetric(rate/baseline, "times-faster")
			}
		})
		if size.name == "many" {
			b.Run("cached/crosstest", func(b *testing.B) {
				if rate := measureCachedCases(b, setEdits(b, size.crosstestCount)); baseline > 0 {
					b.ReportMetric(rate/baseline, "times-faster")
				}
			})
		}
	}
}

// measureCachedCases runs cases as files, whose Terraform traces an untimed first run has cached.
func measureCachedCases(b *testing.B, cases []*schemas.Case) (perSecond float64) {
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	runner, paths := newRunner(b, crosstests.Options{}), writeCaseFiles(b, cases)
	runFiles := func() {
		for result := range runner.RunFiles(b.Context(), paths) {
			require.Empty(b, result.Error, result.Case)
		}
	}
	runFiles()
	b.ResetTimer()
	return measure(b, len(cases), runFiles)
}

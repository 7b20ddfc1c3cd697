//go:build bridges

package crosstests_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/bisect"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

// newRunnerForBridge also fails when the provider side no longer compiles beside that version.
func newRunnerForBridge(t *testing.T, version string) *crosstests.Runner {
	runner, err := crosstests.NewRunnerContext(t.Context(), crosstests.Options{
		Bridge: version, BuildProgress: crosstests.BuildProgress{Notes: os.Stderr},
	})
	require.NoError(t, err)
	require.Equal(t, version, runner.Bridge())
	return runner
}

func bundledPath(name string) string { return "../fixtures/cases/" + name + ".hcl" }

func TestBridgesHaveTheirOwnBugs(t *testing.T) {
	for _, bug := range []struct {
		name, bad, good   string
		aspect            compare.Aspect
		terraform, pulumi string
	}{
		{"aws-3880", "v3.81.0", "v3.105.0", compare.Action, "none", "update"},
		{"needless-replace", "v3.105.0", "v3.109.0", compare.Action, "update", "replace"},
		{"ignore-missing-index", "v3.133.0", "v3.145.0", compare.State, "q", ""},
	} {
		t.Run(bug.name, func(t *testing.T) {
			result := newRunnerForBridge(t, bug.bad).RunFile(t.Context(), bundledPath(bug.name))
			assert.Equal(t, crosstests.Diverge, result.Verdict)
			var found [][2]string
			for _, f := range result.New() {
				if f.Step == 2 && f.Aspect == bug.aspect {
					found = append(found, [2]string{f.Terraform.Text, f.Pulumi.Text})
				}
			}
			assert.Equal(t, [][2]string{{bug.terraform, bug.pulumi}}, found, result.Details())

			result = newRunnerForBridge(t, bug.good).RunFile(t.Context(), bundledPath(bug.name))
			require.NotEqual(t, crosstests.Error, result.Verdict, result.Error)
			for _, f := range result.Findings {
				assert.NotEqual(t, bug.aspect, f.Aspect, result.Details())
			}
		})
	}
}

func TestBridgesShareKnownDivergences(t *testing.T) {
	result := newRunnerForBridge(t, "v3.133.0").RunFile(t.Context(), bundledPath("default-in-raw-config"))
	assert.Equal(t, crosstests.Known, result.Verdict, result.Details())
}

func TestBridgesLackFeatures(t *testing.T) {
	runner := newRunnerForBridge(t, "v3.81.0")
	result := runner.RunFile(t.Context(), bundledPath("dynamic-type-change"))
	assert.Equal(t, crosstests.Error, result.Verdict)
	assert.Equal(t, `the case uses the feature "framework", which bridge v3.81.0 lacks`, result.Error)

	unsupported, err := runner.UnsupportedFeatures()
	require.NoError(t, err)
	for n := range 30 {
		result := runner.Run(t.Context(), generate.Nth(generate.Options{Avoid: unsupported}, 1, n))
		assert.NotEqual(t, crosstests.Error, result.Verdict, result.String())
	}
}

func TestBridgesRejectUnsupportedVersion(t *testing.T) {
	_, err := crosstests.NewRunner(crosstests.Options{Bridge: "v3.60.0"})
	require.ErrorIs(t, err, crosstests.ErrNoBridge)
	assert.ErrorContains(t, err, "too old")
}

func TestBridgesBisect(t *testing.T) {
	c, err := schemas.ReadFile(bundledPath("needless-replace"))
	require.NoError(t, err)
	found, err := bisect.Run(t.Context(), runner.Options{}, c, bisect.Options{Bad: "v3.105.0", Good: "v3.109.0"})
	require.NoError(t, err)
	assert.True(t, found.Fixed)
	assert.Equal(t, "action of memo.main", crosstests.Describe(found.Result.Findings[0]))
}

func TestBridgesCheckoutIsBuiltWithItsEdits(t *testing.T) {
	goOutput := func(args ...string) []byte {
		out, err := exec.CommandContext(t.Context(), "go", args...).Output()
		require.NoError(t, err)
		return out
	}
	var release struct{ Dir string }
	require.NoError(t, json.Unmarshal(goOutput("mod", "download", "-json", bridges.Module+"@v3.133.0"), &release))
	checkout := filepath.Join(t.TempDir(), "my bridge")
	require.NoError(t, os.CopyFS(checkout, os.DirFS(release.Dir)))
	t.Setenv("GOCACHE", strings.TrimSpace(string(goOutput("env", "GOCACHE"))))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	var builders sync.WaitGroup
	for range 2 {
		builders.Go(func() {
			runner, err := crosstests.NewRunnerContext(t.Context(), crosstests.Options{Bridge: checkout})
			if assert.NoError(t, err) {
				assert.Equal(t, checkout, runner.Bridge())
				assert.Equal(t, crosstests.Diverge, runner.RunFile(t.Context(), bundledPath("ignore-missing-index")).Verdict)
			}
		})
	}
	builders.Wait()

	edit := "package tfgen\n\nfunc init() { panic(\"an uncommitted edit\") }\n"
	require.NoError(t, os.WriteFile(filepath.Join(checkout, "pkg/tfgen/edit.go"), []byte(edit), 0o600))
	_, err := crosstests.NewRunnerContext(t.Context(), crosstests.Options{Bridge: checkout})
	assert.ErrorContains(t, err, "panic: an uncommitted edit")
}

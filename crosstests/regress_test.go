package crosstests_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/regress"
	"github.com/crosstest/crosstest/internal/runner"
)

import pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

// newFaultyRunner returns a runner on which fault edits each reply of the bridge.
func newFaultyRunner(t *testing.T, fault func(reply proto.Message)) *runner.Runner {
	r, err := runner.New(t.Context(), runner.Options{KeepRPCs: true, Intercept: func(_ string, _, reply proto.Message, send func() error) error {
		defer fault(reply)
		return send()
	}})
	require.NoError(t, err)
	return r
}

func injectNoFault(proto.Message) {}

// injectSpuriousDiff is a fault that Terraform contradicts.
func injectSpuriousDiff(reply proto.Message) {
	if diff, ok := reply.(*pulumirpc.DiffResponse); ok && diff.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE {
		diff.Changes = pulumirpc.DiffResponse_DIFF_SOME
	}
}

// injectStableKey is a fault that has no Terraform counterpart.
func injectStableKey(reply proto.Message) {
	if diff, ok := reply.(*pulumirpc.DiffResponse); ok && diff.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE {
		diff.Stables = append(diff.Stables, "planted")
	}
}

func runRegress(t *testing.T, options regress.Options, names ...string) []regress.Change {
	for i, name := range names {
		names[i] = "../fixtures/cases/" + name + ".hcl"
	}
	inputs, err := options.ListFiles(names)
	require.NoError(t, err)
	return slices.Collect(regress.Run(t.Context(), inputs, options))
}

func TestRegressReportsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	unmodified, faulty := newFaultyRunner(t, injectNoFault), newFaultyRunner(t, injectSpuriousDiff)
	changes := runRegress(t, regress.Options{Base: unmodified, Head: faulty}, "get-skips-importer", "suppressed-diff", "no-such-case")
	assert.True(t, changes[0].Same(), "both have this finding: %s", changes[0])
	assert.True(t, slices.ContainsFunc(changes[1].Broken, func(f crosstests.Finding) bool { return f.Aspect == compare.Action }))
	assert.Empty(t, changes[1].Fixed)
	assert.Contains(t, changes[1].String(), "broken ")
	assert.True(t, changes[2].Invalid)

	reversed := runRegress(t, regress.Options{Base: faulty, Head: unmodified}, "suppressed-diff")[0]
	assert.Empty(t, reversed.Broken)
	assert.Len(t, reversed.Fixed, len(changes[1].Broken))
	assert.Contains(t, reversed.String(), "fixed ")
}

func TestRegressComparesRepliesAndTakesABaseline(t *testing.T) {
	t.Parallel()
	options := regress.Options{Base: newFaultyRunner(t, injectNoFault), Head: newFaultyRunner(t, injectStableKey), FindingsOnly: true}
	assert.True(t, runRegress(t, options, "suppressed-diff")[0].Same())

	options.FindingsOnly, options.Baseline, options.Update = false, baseline.Directory(t.TempDir()), true
	change := runRegress(t, options, "suppressed-diff")[0]
	require.True(t, change.IsChangedOnly(), change)
	assert.Equal(t, "Diff stables", change.Changed[0].Topic)

	options.Update = false
	assert.True(t, runRegress(t, options, "suppressed-diff")[0].Same())
	options.Base = options.Head
	assert.True(t, runRegress(t, options, "suppressed-diff")[0].Same(), "the base now has the accepted change")
}

func TestRegressFindsNoChangeBetweenEqualBridgesOnTheCatalogue(t *testing.T) {
	t.Parallel()
	options := regress.Options{Base: newFaultyRunner(t, injectNoFault), Head: newFaultyRunner(t, injectNoFault)}
	inputs, _, err := options.ListCorpus()
	require.NoError(t, err)
	inputs = slices.DeleteFunc(inputs, func(input regress.Input) bool { return !strings.HasPrefix(input.Name, "catalogue/") })
	require.Greater(t, len(inputs), len(divergences.Bundled())/2)
	for change := range regress.Run(t.Context(), inputs, options) {
		assert.True(t, change.Same(), "%s: %s%v", change.Case, change, change.Changed)
	}
}

package crosstests_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/conformance"
)

import pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

var wholeCorpus = flag.Bool("whole-corpus", false, "make TestConformance run every case")

func TestConformance(t *testing.T) {
	if *wholeCorpus {
		crosstests.Conformance(t)
		return
	}
	const sampleInterval = 20
	cases, err := conformance.LoadCorpus()
	require.NoError(t, err)
	var sample []conformance.Case
	for chunk := range slices.Chunk(cases, sampleInterval) {
		sample = append(sample, chunk[0])
	}
	report, err := conformance.Run(t.Context(), newFaultyRunner(t, injectNoFault), sample, conformance.Options{})
	require.NoError(t, err)
	assert.False(t, report.HasDifferences() || report.HasErrors(), "if this is intended, run make references\n%s", report)
}

func TestConformanceCasesAndReferencesCorrespond(t *testing.T) {
	cases, err := conformance.LoadCorpus()
	require.NoError(t, err)
	references := baseline.Directory("../internal/conformance/reference")
	for _, c := range cases {
		assert.NotEmpty(t, c.Source.Description, c.Name)
		assert.FileExists(t, references.GetPath(c.Name), "run make references")
	}
	stale, err := conformance.FindStale(references, cases, false)
	require.NoError(t, err)
	assert.Empty(t, stale, "run make references")
}

func TestConformanceClassifiesPlantedFaults(t *testing.T) {
	t.Parallel()
	cases, err := conformance.LoadCorpus()
	require.NoError(t, err)
	cases = slices.DeleteFunc(cases, func(c conformance.Case) bool { return c.Name != "reports/suppressed-diff" })
	for expected, fault := range map[string]func(proto.Message){
		"broken   finding ":          injectSpuriousDiff,
		"changed  diff Diff stables": injectStableKey,
		"changed  schema GetSchema resources": func(reply proto.Message) {
			if schema, ok := reply.(*pulumirpc.GetSchemaResponse); ok {
				schema.Schema = strings.ReplaceAll(schema.Schema, `"string"`, `"number"`)
			}
		},
		"changed  reply Check inputs": func(reply proto.Message) {
			if check, ok := reply.(*pulumirpc.CheckResponse); ok {
				delete(check.GetInputs().GetFields(), "__defaults")
			}
		},
	} {
		t.Run(expected, func(t *testing.T) {
			t.Parallel()
			report, err := conformance.Run(t.Context(), newFaultyRunner(t, fault), cases, conformance.Options{})
			require.NoError(t, err)
			assert.True(t, report.HasDifferences())
			assert.Contains(t, report.String(), expected)
		})
	}
}

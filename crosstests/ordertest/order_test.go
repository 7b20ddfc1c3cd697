// Package ordertest_test tests modules, components and order, on the real tools.
package ordertest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const moduleDeleteOrder = "../../fixtures/cases/module-delete-order.hcl"

// runWithSeeds runs c once for each schedule seed below seedCount.
func runWithSeeds(t *testing.T, c *schemas.Case, seedCount int) []crosstests.Result {
	cases := make([]*schemas.Case, seedCount)
	for seed := range cases {
		cases[seed] = c.Clone()
		cases[seed].Schedule = &schemas.Schedule{Seed: seed, DependentsFirst: c.Schedule != nil && c.Schedule.DependentsFirst}
	}
	return slices.Collect(newRunner(t, crosstests.Options{}).RunAll(t.Context(), cases))
}

func TestModuleDeleteOrderAgreesFor100Seeds(t *testing.T) {
	t.Parallel()
	for _, result := range runWithSeeds(t, readCase(t, moduleDeleteOrder), 100) {
		require.Equal(t, crosstests.Agree, result.Verdict, result.Details())
		require.Equal(t, []compare.Note{
			{Step: 1, Address: "module.database.node.backup", DependsOn: "node.network", Form: compare.Remote},
			{Step: 1, Address: "node.app", DependsOn: "module.database.node.backup", Form: compare.Remote},
		}, result.Notes)
	}
}

func TestModulesAgreeInBothForms(t *testing.T) {
	t.Parallel()
	for _, result := range crosstests.RunFiles(t, "testdata", crosstests.Options{Strict: true}) {
		assert.Len(t, result.Remote, len(result.Steps), result.Case)
		assert.False(t, slices.ContainsFunc(result.Steps, func(s crosstests.StepResult) bool { return s.Terraform.Error != "" }), result.Case)
	}
}

func TestModulesRunUnderTheCLI(t *testing.T) {
	t.Parallel()
	kept := t.TempDir()
	runner := newRunner(t, crosstests.Options{PulumiCLI: true, Keep: kept})
	results := slices.Collect(runner.RunFiles(t.Context(), []string{"testdata/forms/values.hcl", "testdata/forms/edges.hcl", "testdata/circular.hcl"}))
	assert.Equal(t, crosstests.Agree, results[0].Verdict, results[0].Details())
	assert.Equal(t, crosstests.Agree, results[1].Verdict, results[1].Details())
	assert.Contains(t, results[2].Error, "module.pair, whose inputs come from its own outputs")
	program, err := os.ReadFile(filepath.Join(kept, "values", "step-1-apply", "Pulumi.yaml"))
	require.NoError(t, err)
	assert.Contains(t, string(program), "type: crosstestmodule:index:Module")
}

func TestRegistrationRaceReproducesOnlyWithLocalComponents(t *testing.T) {
	t.Parallel()
	const id = "dependent-registered-before-children"
	for _, result := range runWithSeeds(t, divergences.Bundled().Entry(id), 10) {
		require.Len(t, result.Findings, 2, result.Details())
		encoded, err := json.Marshal(result.Findings[0])
		require.NoError(t, err)
		require.JSONEq(t, `{"step": 1, "aspect": "order", "address": "node.monitor", "path": "", "form": "local", "known": "`+id+`",
			"terraform": "depends on module.database.node.server", "pulumi": "does not", "severity": "high", "effect": "a dependency is lost",
			"edge": {"to": "module.database.node.server", "via": ["module.database"], "overtaken_at": 2}}`, string(encoded))
		require.Equal(t, 1, result.Findings[1].Follows)
	}
}

// A body with pulumi_inputs loses its references in Pulumi, which plants a fault in the real program.
const literalPulumiInputs = `lifecycle { pulumi_inputs = { parent = "node-network-1" } }`

func TestMissingEdgeReportsReorderedDelete(t *testing.T) {
	t.Parallel()
	for via, config := range map[string]string{
		"": "resource \"node\" \"database\" {\nparent = node.network.id\n" + literalPulumiInputs + "\n}",
		"data.lookup.zone": "data \"lookup\" \"zone\" {\nparent = node.network.id\n" + literalPulumiInputs + "\n}\n" +
			`resource "node" "database" { depends_on = [data.lookup.zone] }`,
		"provider.inner": "provider \"crosstest\" {\nalias = \"inner\"\nparent = node.network.id\n" + literalPulumiInputs + "\n}\n" +
			`resource "node" "database" { provider = crosstest.inner }`,
		"module.m.output.id, module.m.var.id": "module \"m\" {\nid = node.network.id\nvariable \"id\" {}\noutput \"id\" { value = var.id }\n}\n" +
			"resource \"node\" \"database\" {\nparent = module.m.id\n" + literalPulumiInputs + "\n}",
	} {
		t.Run(via, func(t *testing.T) {
			t.Parallel()
			const parent = `{
				attribute "parent" { type = string }
			}`
			c, err := schemas.Parse("lost.hcl", fmt.Appendf(nil, "provider_schema %s\nresource_type \"node\" %[1]s\ndata_source \"lookup\" %[1]s\n"+
				"apply {\nprovider \"crosstest\" {}\nresource \"node\" \"network\" {}\n%s\n}\ndestroy {}\n", parent, config))
			require.NoError(t, err)
			c.Pulumi.ExplicitProvider = true // Both resources are then equally deep in the graph, and deleted in one batch.
			for _, result := range runWithSeeds(t, c, 3) {
				found := orderFindings(result)
				require.Len(t, found, 2, result.Details())
				assert.Equal(t, []string{"node.database", "node.network", via, ""},
					[]string{found[0].Address, found[0].Edge.To, strings.Join(found[0].Edge.Via, ", "), found[0].Known})
				assert.Equal(t, c.HasModules(), found[0].Form == compare.BothForms)
				assert.Contains(t, result.Details(), "at step 2 the delete of node.network overtakes that of node.database")
			}
		})
	}
}

func TestMissingReplacementCascadeIsNewFinding(t *testing.T) {
	t.Parallel()
	// The first Diff of a dependent in each operation determines whether it is deleted first. Its reply is cleared.
	var diffSeen atomic.Bool
	clearFirstDiff := func(method string, request, reply proto.Message, send func() error) error {
		err := send()
		if diff, ok := request.(*pulumirpc.DiffRequest); ok && strings.HasSuffix(diff.GetUrn(), "node.app") && !diffSeen.Swap(true) {
			proto.Reset(reply)
		} else if method == "Handshake" {
			diffSeen.Store(false)
		}
		return err
	}
	c := readCase(t, "testdata/forms/cascade.hcl")
	c.Steps = c.Steps[:2]
	result := newRunner(t, crosstests.Options{Intercept: clearFirstDiff}).Run(t.Context(), c)
	assert.True(t, slices.ContainsFunc(orderFindings(result), func(f crosstests.Finding) bool {
		return f.Address == "node.app" && f.Edge.To == "module.database.node.server" && f.Known == ""
	}), result.Details())
}

func TestReorderedCallsAreDetectedDespiteStoredEdges(t *testing.T) {
	t.Parallel()
	c := readCase(t, moduleDeleteOrder)
	result := newRunner(t, crosstests.Options{}).Run(t.Context(), c)
	for step, callback := range []trace.Callback{trace.OnCreate, trace.OnDelete} {
		pulumi := slices.Clone(result.Pulumi)
		pulumi[step].Calls = slices.Clone(pulumi[step].Calls)
		findCall := func(address string) *trace.Call {
			return &pulumi[step].Calls[slices.IndexFunc(pulumi[step].Calls, func(c trace.Call) bool { return c.Callback == callback && c.Address == address })]
		}
		app, server := findCall("node.app"), findCall("module.database.node.server")
		*app, *server = *server, *app
		findings := compare.Traces(c, result.Terraform, pulumi)
		divergences.Bundled().Mark(c, result.Terraform, pulumi, findings)
		assert.True(t, slices.ContainsFunc(findings, func(f compare.Finding) bool {
			return f.Callback == callback && f.Address == "node.app" && f.Edge.To == "module.database.node.server" && f.Edge.Stored && f.Known == ""
		}), "%s: %v", callback, findings)
	}
}

func TestDependencyListOrderIsIgnored(t *testing.T) {
	t.Parallel()
	c := readCase(t, databaseCase)
	result := newRunner(t, withComponents(crosstests.ComponentProvider{Construct: ignoresDependsOn.construct})).Run(t.Context(), c)
	before := compare.Traces(c, result.Terraform, result.Pulumi)
	require.NotEmpty(t, before)
	for _, step := range slices.Concat(result.Terraform, result.Pulumi) {
		for _, r := range step.State {
			slices.Reverse(r.DependsOn)
		}
	}
	assert.Equal(t, before, compare.Traces(c, result.Terraform, result.Pulumi))
}

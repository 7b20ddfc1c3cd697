package selftest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/testutil/faults"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func readCase(t *testing.T, path string) *schemas.Case {
	t.Helper()
	c, err := schemas.ReadFile(path)
	require.NoError(t, err)
	return c
}

func runText(t *testing.T, options crosstests.Options, text string) crosstests.Result {
	t.Helper()
	return runAll(t, options, []*schemas.Case{parseCase(t, t.Name(), schemas.SDKv2, text)})[0]
}

func TestRealPulumiUsageAgrees(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/pulumi/*.hcl")
	require.NoError(t, err)
	var cases, cliCases []*schemas.Case
	for _, path := range paths {
		if cases = append(cases, readCase(t, path)); strings.Contains(path, "top-level") || strings.Contains(path, "upgrades") {
			cliCases = append(cliCases, readCase(t, path))
		}
	}
	require.Len(t, cliCases, 2)
	for _, result := range slices.Concat(runAll(t, crosstests.Options{}, cases), runAll(t, crosstests.Options{PulumiCLI: true}, cliCases)) {
		if assert.Equal(t, crosstests.Agree, result.Verdict, result.Details()) && strings.Contains(result.Case, "upgrades") {
			assert.Equal(t, trace.Replace, result.Pulumi[3].Changes["memo.first"].Action, "refresh finds the drift, which replace_on_changes replaces")
		}
	}
}

func TestRefreshAfterUpgradeRunsEarlierPlugin(t *testing.T) {
	t.Parallel()
	c := readCase(t, "testdata/refresh-after-upgrade.hcl")
	for _, cli := range []bool{false, true} {
		result := runAll(t, crosstests.Options{PulumiCLI: cli}, []*schemas.Case{c})[0]
		assert.True(t, slices.ContainsFunc(result.Findings, func(f compare.Finding) bool {
			return f.Step == 5 && f.Aspect == compare.Action && f.Terraform.Text == "none" && f.Pulumi.Text == "replace" && f.Known == "earlier-plugin-after-upgrade"
		}), result.Details())
	}
	c.Steps[3].RunProgram = true
	result := runAll(t, crosstests.Options{}, []*schemas.Case{c})[0]
	require.Len(t, result.Pulumi, 5, result.Details())
	assert.Equal(t, trace.None, result.Pulumi[4].Changes["volume.main"].Action)
}

func TestAlternativeFormsChangeTheFindings(t *testing.T) {
	t.Parallel()
	for id, setting := range map[string]string{
		"typed-output-unknown-in-preview": "pulumi { raw_outputs = true }",
		"delete-with-old-provider-config": "pulumi { explicit_provider = true }",
		"upgrader-from-zero-skipped":      "bridge {\n raw_state_delta = false\n zero_default_schema_version = true\n}",
	} {
		text, err := os.ReadFile("../../divergences/entries/" + id + ".hcl")
		require.NoError(t, err)
		result := runText(t, crosstests.Options{}, strings.Replace(string(text), "bridge { raw_state_delta = false }", "", 1)+setting+"\n")
		assert.Equal(t, crosstests.Agree, result.Verdict, result.Details())
	}
	c := readCase(t, "testdata/pulumi/top-level-sensitive-map.hcl")
	c.Pulumi.RawResources = true
	result := runAll(t, crosstests.Options{}, []*schemas.Case{c})[0]
	require.NotEmpty(t, result.Findings)
	assert.Equal(t, "sensitive-map-not-secret", result.Findings[0].Known)
}

func TestProviderArgumentEncoding(t *testing.T) {
	t.Parallel()
	const text = `
provider_schema {
  attribute "ports" { type = list(number) }
}
resource_type "memo" {}
apply {
  provider "crosstest" { ports = [1] }
  resource "memo" "main" {}
}
`
	for settings, expected := range map[string][]any{
		"":                         {"default_1_0_0", "[1]"},
		"explicit_provider = true": {"provider", "[1]"},
		"explicit_provider = true\ntyped_provider_arguments = true": {"provider", []any{1.0}},
	} {
		var once sync.Once
		var actual []any
		result := runText(t, crosstests.Options{Intercept: func(_ string, request, _ proto.Message, send func() error) error {
			if check, ok := request.(*rpc.CheckConfigRequest); ok {
				once.Do(func() { actual = []any{check.GetName(), check.GetNewInputs().AsMap()["ports"]} })
			}
			return send()
		}}, text+"pulumi {\n"+settings+"\n}\n")
		assert.Equal(t, crosstests.Agree, result.Verdict, result.Details())
		assert.Equal(t, expected, actual)
	}
}

func TestWrongReplacementOrderIsCaught(t *testing.T) {
	t.Parallel()
	const text = `
resource_type "disk" {
  attribute "zone" {
    type      = string
    force_new = true
  }
}
apply {
  resource "disk" "main" { zone = "a" }
}
apply {
  resource "disk" "main" { zone = "b" }
}
`
	neverDeletesFirst := func(_ string, _, reply proto.Message, send func() error) error {
		err := send()
		if diff, ok := reply.(*rpc.DiffResponse); ok {
			diff.DeleteBeforeReplace = false
		}
		return err
	}
	for settings, fault := range map[string]faults.Fault{
		"": faults.DeletesFirst,
		"bridge {\n resource \"disk\" { delete_before_replace = true }\n}\n": neverDeletesFirst,
	} {
		assert.Equal(t, crosstests.Agree, runText(t, crosstests.Options{}, text+settings).Verdict)
		result := runText(t, crosstests.Options{Intercept: fault}, text+settings)
		require.Equal(t, crosstests.Diverge, result.Verdict, result.Details())
		assert.Equal(t, compare.PartReplaceOrder, result.Findings[0].Part)
	}
}

func TestSecretThatYAMLLosesIsAnError(t *testing.T) {
	t.Parallel()
	result := runText(t, crosstests.Options{PulumiCLI: true}, `
resource_type "memo" {
  attribute "tags" { type = map(string) }
}
apply {
  resource "memo" "first" { tags = { a = sensitive("x") } }
  resource "memo" "second" { tags = memo.first.tags }
}
`)
	assert.Contains(t, result.Error, "Pulumi YAML cannot express a reference to tags of memo.first", result.Details())
}

func TestStepRunsAfterCLICrash(t *testing.T) {
	t.Parallel()
	// The display panics on a map key that ends with a backslash, here during up, when the key becomes known.
	result := runText(t, crosstests.Options{PulumiCLI: true}, `
resource_type "memo" {
  attribute "tags" { type = map(string) }
}
apply {
  resource "memo" "first" {}
  resource "memo" "second" { tags = { "${memo.first.id}\\" = "x" } }
}
apply {
  resource "memo" "third" {}
}
`)
	require.Len(t, result.Pulumi, 2, result.Details())
	assert.NotEmpty(t, result.Pulumi[0].Panics, result.Details())
	assert.NotContains(t, result.Pulumi[1].Error, "lock")
}

func TestCataloguedEngineFaultsOccurUnderCLI(t *testing.T) {
	t.Parallel()
	results := map[string]crosstests.Result{}
	for _, result := range runAll(t, crosstests.Options{PulumiCLI: true}, []*schemas.Case{
		readCase(t, "../../divergences/entries/failed-configure-crashes-engine.hcl"),
		readCase(t, "../../divergences/entries/failed-delete-first-hangs-engine.hcl"),
	}) {
		require.Equal(t, crosstests.Known, result.Verdict, result.Details())
		results[result.Findings[0].Known] = result
	}
	require.Len(t, results, 2)
	assert.NotEmpty(t, results["failed-configure-crashes-engine"].Pulumi[0].Panics)
	assert.Equal(t, trace.EngineHang, results["failed-delete-first-hangs-engine"].Pulumi[1].EngineFault)
}

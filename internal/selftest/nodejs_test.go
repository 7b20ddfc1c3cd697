package selftest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/testutil/faults"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const nodeCase = `
provider_schema {
  attribute "zones" { type = list(string) }
  block "retry" {
    attribute "limit" { type = number }
  }
}
resource_type "memo" {
  attribute "note" { type = string }
  attribute "tags" { type = map(string) }
}
data_source "lookup" {
  attribute "name" { type = string }
}
apply {
  provider "crosstest" { zones = ["a", "b"] }
  provider "crosstest" {
    alias = "other"
    retry { limit = 2 }
  }
  resource "memo" "aliased" { provider = crosstest.other }
  data "lookup" "plain" { name = "a" }
  data "lookup" "lifted" { name = memo.first.id }
  resource "memo" "first" { tags = { "fn::x" = "$${a}\u2028\"", "a b" = sensitive("s3cr3t") } }
  module "inner" {
    text = upper(data.lookup.lifted.name)
    variable "text" { type = string }
    resource "memo" "child" { note = "${var.text}!" }
    output "id" { value = memo.child.id }
  }
  resource "memo" "last" {
    note       = "${module.inner.id}-${data.lookup.plain.name}"
    depends_on = [module.inner]
  }
}
refresh {}
get "memo" "found" { id = "memo-first-1" }
destroy {}
`

func listLocations(result crosstests.Result) (locations []compare.Location) {
	for _, f := range result.Findings {
		locations = append(locations, f.Location())
	}
	return locations
}

func TestNodeJSModeGivesTheSameFindings(t *testing.T) {
	t.Parallel()
	cases := []*schemas.Case{parseCase(t, "sdkv2", schemas.SDKv2, nodeCase), parseCase(t, "framework", schemas.Framework, nodeCase)}
	keptDirectory := t.TempDir()
	expected := runAll(t, crosstests.Options{}, cases)
	for i, actual := range runAll(t, crosstests.Options{PulumiNodeJS: true, Keep: keptDirectory}, cases) {
		require.Empty(t, actual.Error)
		assert.NotEqual(t, crosstests.Diverge, actual.Verdict, actual.Details())
		assert.Equal(t, listLocations(expected[i]), listLocations(actual), actual.Details())
		assert.Equal(t, "MEMO-FIRST-1!", actual.Pulumi[0].State["module.inner.memo.child"].Value.Get("note").Text)
	}
	program, err := os.ReadFile(filepath.Join(keptDirectory, "sdkv2", "step-1-apply", "index.ts"))
	require.NoError(t, err)
	for _, text := range []string{"crosstest.getLookup({", "crosstest.getLookupOutput({", "parent: module_inner"} {
		assert.Contains(t, string(program), text)
	}
}

func TestNodeJSModeDetectsAPlantedFault(t *testing.T) {
	t.Parallel()
	c := parseCase(t, "fault", schemas.SDKv2, `resource_type "memo" {
  attribute "note" { type = string }
}
apply {
  resource "memo" "main" { note = "a" }
}`)
	result := newRunner(t, crosstests.Options{PulumiNodeJS: true, Intercept: faults.WrongInput}).Run(t.Context(), c)
	assert.True(t, slices.ContainsFunc(result.New(), func(f crosstests.Finding) bool { return f.Part == trace.PartConfig }), result.Details())
}

func TestNodeJSProgramEndsWhenTheEngineCancelsIt(t *testing.T) {
	t.Parallel()
	const step = `
apply {
  resource "thing" "main" {
    rule {}
    port {}
    lifecycle { ignore_changes = [rule] }
  }
  output "rules" { value = thing.main.rule }
}`
	// The bridge panics in the second Diff, while the output waits for the resource.
	c := parseCase(t, "cancelled", schemas.SDKv2, `resource_type "thing" {
  block "rule" {
    nesting = "set"
    block "match" {
      nesting = "set"
      attribute "ports" { type = set(string) }
    }
  }
  block "port" {
    nesting = "set"
    attribute "name" { type = string }
  }
}`+step+step)
	result := newRunner(t, crosstests.Options{PulumiNodeJS: true}).Run(t.Context(), c)
	require.Empty(t, result.Error)
	assert.Equal(t, trace.Planning, result.Pulumi[1].Failed, result.Details())
}

package selftest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const memoType = `
resource_type "memo" {
  attribute "note" { type = string }
}
`

func readLanguageCase(t *testing.T, name string) *schemas.Case {
	t.Helper()
	c, err := schemas.ReadFile("testdata/language/" + name + ".hcl")
	require.NoError(t, err)
	return c
}

func TestInstancesAgree(t *testing.T) {
	t.Parallel()
	results := runAll(t, crosstests.Options{}, []*schemas.Case{readLanguageCase(t, "counted-subnets"), readLanguageCase(t, "instance-lifecycle")})
	for _, result := range results {
		require.Equal(t, crosstests.Agree, result.Verdict, result.Details())
		for i, step := range result.Terraform {
			assert.Empty(t, step.Error, "%s, step %d", result.Case, i+1)
		}
		if !strings.Contains(result.Case, "counted-subnets") {
			assert.Equal(t, trace.None, result.Pulumi[2].Changes["memo.single[0]"].Action, "adding count moves the resource")
			continue
		}
		step := result.Pulumi[0]
		assert.Equal(t, []string{`route.named["data"]`, `route.named["web"]`, "subnet.private[0]", "subnet.private[1]"}, slices.Sorted(maps.Keys(step.Changes)))
		assert.Equal(t, "10.0.1.0/24", step.State["subnet.private[1]"].Value.Get("cidr").Text)
		assert.Equal(t, step.State["subnet.private[1]"].Value.Get("id"), step.State[`route.named["data"]`].Value.Get("subnet_id"))
	}
}

// At these depths an exponential cost exhausts memory.
func TestDeepDiamondsAgree(t *testing.T) {
	t.Parallel()
	const variables = "variable \"x\" {}\nvariable \"y\" {}\n"
	module := variables + `output "a" { value = var.x }` + "\n" + `output "b" { value = var.y }`
	for range 30 {
		module = fmt.Sprintf(`%s module "m" {
  x = coalesce(var.x, var.y)
  y = coalesce(var.y, var.x)
  %s
}
output "a" { value = coalesce(module.m.a, module.m.b) }
output "b" { value = coalesce(module.m.b, module.m.a) }`, variables, module)
	}
	modules := parseCase(t, "modules", schemas.SDKv2, memoType+`apply {
resource "memo" "first" {}
resource "memo" "main" { note = module.m.a }
module "m" {
  x = memo.first.id
  y = memo.first.id
`+module+"\n}\n}")
	// Keep renders the Pulumi YAML program too.
	for _, result := range runAll(t, crosstests.Options{Keep: t.TempDir()}, []*schemas.Case{readLanguageCase(t, "locals-diamond"), modules}) {
		require.Equal(t, crosstests.Agree, result.Verdict, result.Details())
		assert.Equal(t, "memo-first-1", result.Pulumi[0].State["memo.main"].Value.Get("note").Text)
	}
}

func TestLanguageErrorIsNotADivergence(t *testing.T) {
	t.Parallel()
	expected := map[string]string{}
	cases := []*schemas.Case{readLanguageCase(t, "short-circuit")}
	for config, quoted := range map[string]string{
		`variable "v" { default = upper("a") }`:                                        `default = upper("a") in variable "v"`,
		`output "o" { value = cidrnetmask("fd00::/8") }`:                               `cidrnetmask("fd00::/8")`,
		"resource \"memo\" \"a\" {}\nresource \"memo\" \"b\" { note = [][memo.a.id] }": `note = [][memo.a.id] in resource "memo" "b"`,
	} {
		expected[config], cases = quoted, append(cases, parseCase(t, config, schemas.SDKv2, memoType+"apply {\n"+config+"\n}"))
	}
	for _, result := range runAll(t, crosstests.Options{}, cases) {
		quoted, ok := expected[result.Case]
		if !ok && result.Verdict == crosstests.Agree {
			continue // This CLI short-circuits.
		} else if !ok {
			quoted = "var.settings == null || var.settings.size > 1"
		}
		assert.Empty(t, result.Findings)
		assert.Contains(t, result.Error, "the CLI cannot evaluate")
		assert.Contains(t, result.Error, quoted)
	}
}

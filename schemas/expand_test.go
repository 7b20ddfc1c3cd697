package schemas_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// repeatedConfig uses Terraform's built-in resource type, so that the CLI can apply it with no provider.
const repeatedConfig = `
variable "sizes" {
  type    = map(object({ count = optional(number, 2), tags = optional(set(string), ["b", "a"]), note = optional(string) }))
  default = { "a.b" = {}, "$${c}" = { count = 0 } }
}
locals { offsets = { low = -1, high = 0.5, "" = null } }
resource "terraform_data" "counted" {
  count = var.sizes["a.b"].count + 1
  input = "item-${count.index}"
}
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "sized" {
  for_each = var.sizes
  input    = [each.key, each.value, [for key, tag in each.value.tags : key], [for each in [{ key = 1 }] : each.key]]
}
resource "terraform_data" "offset" {
  for_each = local.offsets
  input    = try(1 - each.value, "none")
}
resource "terraform_data" "chained" {
  for_each   = terraform_data.offset
  input      = each.value.output
  depends_on = [terraform_data.none, terraform_data.counted[1]]
}
resource "terraform_data" "linked" {
  for_each = { first = terraform_data.counted[0].output, last = terraform_data.counted.2.output }
  input    = "${each.key}: ${each.value}"
}
resource "terraform_data" "filtered" {
  for_each = toset([for item in terraform_data.counted : item.input if item.input != "item-1"])
  input    = each.value
}
resource "terraform_data" "shifted" {
  count = length(terraform_data.counted)
  input = [terraform_data.counted[(count.index + 1) % 3].output, element(terraform_data.counted.*.output, count.index)]
}
output "all" {
  value = [
    terraform_data.counted[*].output, terraform_data.shifted[*].output[0], terraform_data.shifted.*.output[0],
    one(terraform_data.none[*].id), length(terraform_data.none) > 0 ? terraform_data.none[0].id : "none",
    [for i in [2, 0] : terraform_data.counted[i].output], terraform_data.offset["low"].output,
    [for group in [terraform_data.sized, terraform_data.chained, terraform_data.linked, terraform_data.filtered] :
      { for key, item in group : key => item.output }],
  ]
}`

const builtInType = `sdk = "framework"
resource_type "terraform_data" {
  attribute "input" { type = any }
  attribute "output" {
    type     = any
    computed = true
  }
}
`

// applyWithCLI returns the resource addresses and the outputs that the CLI stores for config.
func applyWithCLI(t *testing.T, config string) (addresses []string, outputs string) {
	t.Helper()
	cli, err := exec.LookPath("terraform")
	if err != nil {
		cli, err = exec.LookPath("tofu")
	}
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600))
	var output []byte
	for _, args := range [][]string{{"apply", "-auto-approve", "-no-color"}, {"show", "-json"}} {
		command := exec.CommandContext(t.Context(), cli, args...)
		command.Dir, command.Env = dir, []string{"HOME=" + dir, "CHECKPOINT_DISABLE=1"}
		output, err = command.CombinedOutput()
		require.NoError(t, err, "%s\n%s", output, config)
	}
	var state struct {
		Values struct {
			Outputs    json.RawMessage
			RootModule struct{ Resources []struct{ Address string } } `json:"root_module"`
		}
	}
	require.NoError(t, json.Unmarshal(output, &state))
	for _, r := range state.Values.RootModule.Resources {
		addresses = append(addresses, r.Address)
	}
	return addresses, string(state.Values.Outputs)
}

func TestExpansionMatchesCLI(t *testing.T) {
	c, err := schemas.Parse("case.hcl", []byte(builtInType+"apply {"+repeatedConfig+"\n}"))
	require.NoError(t, err)
	config := c.Steps[0].Config
	expectedAddresses, expectedOutputs := applyWithCLI(t, repeatedConfig)
	assert.ElementsMatch(t, expectedAddresses, slices.Collect(maps.Keys(maps.Collect(config.AllResources()))))

	for _, r := range config.Resources {
		for i, address := range r.DependsOn {
			r.DependsOn[i] = schemas.EncodeKeys(address)
		}
	}
	_, actualOutputs := applyWithCLI(t, strings.TrimSuffix(strings.TrimPrefix(config.Text(), "apply {"), "}\n"))
	assert.JSONEq(t, expectedOutputs, actualOutputs)

	reparsed, err := schemas.Parse("case.hcl", c.Print())
	require.NoError(t, err)
	assert.Equal(t, config.Graph()["output.all"], reparsed.Steps[0].Config.Graph()["output.all"])
}

func TestInvalidRepetition(t *testing.T) {
	doubling := "locals {\na0 = 1\n"
	for i := range 40 {
		doubling += fmt.Sprintf("a%d = [local.a%d, local.a%[2]d]\n", i+1, i)
	}
	withDisk := func(body string) string {
		return "resource \"disk\" \"b\" {}\nresource \"disk\" \"a\" {\n" + body + "\n}"
	}
	for config, expected := range map[string]string{
		withDisk("count = length(disk.b.id)"):                           "7:9: the count of disk.a is not known at plan time",
		withDisk("for_each = toset([disk.b.id])"):                       "is not known at plan time",
		withDisk("count = -1"):                                          "whole number",
		withDisk("count = 1.5"):                                         "whole number",
		withDisk("count = null"):                                        "whole number",
		withDisk("count = 1e9"):                                         "limit of 1000 instances",
		withDisk("count = length(disk.a)"):                              "cycle|depends on itself|not known",
		withDisk("count = var.n"):                                       `no resource.*"var.n"`,
		withDisk("count = 1\nfor_each = {}"):                            "both count and for_each",
		withDisk(`for_each = ["a"]`):                                    "convert a list with toset",
		withDisk(`for_each = toset([1])`):                               "set of strings",
		withDisk(`for_each = sensitive({})`):                            "cannot be sensitive",
		withDisk("count = 1\nzone = each.key"):                          `8:8: .*"each.key"`,
		withDisk("count = 1\n\nzone = [count.index]"):                   "9:8: unsuitable value",
		withDisk("zone = base64gzip(disk.b.id)"):                        "known at plan time",
		withDisk("count = 1") + "\nlocals { a = disk.a.id }":            `needs an index, as in disk.a\[0\].id`,
		withDisk("count = 1") + "\nlocals { a = disk.a[1].id }":         "9:.*Invalid index",
		"module \"m\" {\ncount = 40\n" + withDisk("count = 40") + "\n}": "limit of 1000 instances",
		doubling + "}":                                                  "limit of 1000000 values",
	} {
		_, err := schemas.Parse("case.hcl", []byte(withConfig(config)))
		if assert.Error(t, err, config) {
			assert.Regexp(t, expected, err.Error())
		}
	}
}

func TestMovesOfInstances(t *testing.T) {
	for _, c := range []struct{ before, after, expected string }{
		{"", "count = 2", "disk.a>disk.a[0]"},
		{"count = 2", "", "disk.a[0]>disk.a"},
		{"count = 2", "count = 1", ""},
		{"", `for_each = toset(["0"])`, ""},
		{"", "count = 2 }\nmoved {\nfrom = disk.a\nto = disk.a[1]\n", "disk.a>disk.a[1]"},
		{"count = 1", "count = 2 }\nmoved {\nfrom = disk.old\nto = disk.a\n", "disk.old[0]>disk.a[0] disk.old[1]>disk.a[1]"},
	} {
		parsed, err := schemas.Parse("case.hcl", []byte(withConfig(
			fmt.Sprintf("resource \"disk\" \"a\" { %s }\n}\napply {\nresource \"disk\" \"a\" { %s }", c.before, c.after))))
		require.NoError(t, err)
		var moves []string
		for _, move := range parsed.Steps[1].Config.Moves {
			moves = append(moves, move.From+">"+move.To)
		}
		assert.Equal(t, c.expected, strings.Join(moves, " "))
	}
}

func TestInstanceKeysRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom(append([]string{"--x2e", "--key-", "--index-0", "[", "]"}, unusualTexts...))).Draw(t, "key")
		key := "[" + trace.Quote(strings.Join(parts, "")) + "]"
		address := "module.m" + key + ".data.disk.a" + key
		require.Equal(t, key, schemas.ParseAddress(address).Key)
		encoded := schemas.EncodeKeys(address)
		require.Regexp(t, `^module\.[\w-]+\.data\.disk\.[\w-]+$`, encoded)
		require.Equal(t, address, schemas.DecodeKeys(encoded))
	})
}

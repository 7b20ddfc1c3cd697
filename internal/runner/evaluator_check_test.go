package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func TestCheckEvaluator(t *testing.T) {
	c, err := schemas.Parse("case.hcl", []byte(`resource_type "memo" {
  attribute "note" { type = string }
}
apply {
  resource "memo" "a" { note = upper("a") }
  output "constant" { value = [lower("B")] }
  output "derived" { value = tonumber(memo.a.id) }
}`))
	require.NoError(t, err)
	newStep := func(note, output, id string) trace.Step {
		config := trace.ObjectValue(map[string]trace.Value{"note": trace.StringValue(note)})
		return trace.Step{
			Calls:   []trace.Call{{Callback: trace.OnCreate, Address: "memo.a", Inputs: map[trace.Part]trace.Value{trace.PartConfig: config}}},
			Results: map[string]trace.Value{"output.constant": trace.StringList([]string{output})},
			State:   map[string]trace.Resource{"memo.a": {Value: config.With("id", trace.StringValue(id))}},
		}
	}
	failed := trace.Step{Failed: trace.Applying, Error: `Error in function call: Call to function "tonumber" failed: a number is required.`}
	for name, test := range map[string]struct {
		terraform, pulumi trace.Step
		expected          string
	}{
		"equal values":                  {terraform: newStep("A", "b", "1")},
		"different argument":            {terraform: newStep("x", "b", "1"), expected: `case.hcl:5:32: upper("a"), for memo.a.note, has a different value`},
		"different output":              {terraform: newStep("A", "x", "1"), expected: `[lower("B")], for output.constant,`},
		"error from our evaluator":      {terraform: newStep("A", "b", "x"), pulumi: failed, expected: "only the CLI can evaluate tonumber(memo.a.id)"},
		"error from the bridge's value": {terraform: newStep("A", "b", "1"), pulumi: failed},
	} {
		err := checkEvaluator(c, trace.Trace{test.terraform}, trace.Trace{test.pulumi}, []result.Finding{{Step: 1}})
		if test.expected == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, test.expected, name)
		}
	}
}

func TestCheckEvaluatorSkipsTransformedInputs(t *testing.T) {
	c, err := schemas.Parse("case.hcl", []byte(`resource_type "memo" {
  attribute "note" { type = string }
}
bridge {
  resource "memo" {
    field "note" { transform = upper(value) }
  }
}
apply {
  resource "memo" "a" { note = "a" }
}`))
	require.NoError(t, err)
	config := trace.ObjectValue(map[string]trace.Value{"note": trace.StringValue("A")})
	terraform := trace.Step{Calls: []trace.Call{{Address: "memo.a", Inputs: map[trace.Part]trace.Value{trace.PartConfig: config}}}}
	assert.NoError(t, checkEvaluator(c, trace.Trace{terraform}, trace.Trace{{}}, []result.Finding{{Step: 1}}))
}

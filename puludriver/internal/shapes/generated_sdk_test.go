package shapes

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/trace"
)

func newTestClass(t *testing.T) Class {
	p := &Package{}
	require.NoError(t, json.Unmarshal([]byte(`{
		"types": {"a:index:Rule": {"properties": {"port": {"type": "integer", "default": 80}}}},
		"resources": {"a:index:A": {
			"properties": {"token": {"secret": true}, "note": {}, "tags": {}},
			"inputProperties": {
				"token": {"type": "string", "secret": true}, "rule": {"$ref": "#/types/a:index:Rule"},
				"size": {"type": "integer", "default": 1, "defaultInfo": {"environment": ["CROSSTEST_TEST_SIZE"]}}
			}
		}}
	}`), &p.spec))
	return p.GetClass("a:index:A")
}

func TestClassPreparesInputs(t *testing.T) {
	prepare := func(text string) string {
		return newTestClass(t).PrepareInputs(evalTestValue(t, text, cty.DynamicPseudoType)).String()
	}
	assert.Equal(t, `{ size = 1 }`, prepare(`{}`))
	assert.Equal(t, `{ rule = { port = 80 }, size = 2, token = sensitive("t") }`, prepare(`{ rule = {}, size = 2, token = "t" }`))
	t.Setenv("CROSSTEST_TEST_SIZE", "5")
	assert.Equal(t, `{ size = 5 }`, prepare(`{}`))
	assert.Equal(t, []string{"token"}, newTestClass(t).ListSecretOutputs())
}

func TestTypedOutputsWidenUnknownsInPreview(t *testing.T) {
	outputs := trace.MapValue(map[string]trace.Value{
		"token": trace.StringValue("t"), "tags": trace.ListValue(trace.StringValue("a"), trace.UnknownValue),
	})
	assert.Equal(t, `{ note = (unknown), tags = (unknown), token = "t" }`, newTestClass(t).ToTypedOutputs(outputs, true).String())
	assert.Equal(t, outputs.String(), newTestClass(t).ToTypedOutputs(outputs, false).String())
}

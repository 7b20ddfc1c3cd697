package trace_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

var awkwardText = rapid.Map(rapid.SliceOfN(rapid.OneOf(
	rapid.SampledFrom([]string{"$", "%", "{", "}", "~", `"`, `\`, "\n", "\r", "\x00", "\ufeff", "for", "null", "true", "if", "0"}),
	rapid.StringN(0, 2, -1),
), 0, 5), func(parts []string) string { return cty.NormalizeString(strings.Join(parts, "")) })

func values(depth int) *rapid.Generator[trace.Value] {
	kinds := []*rapid.Generator[trace.Value]{
		rapid.Map(awkwardText, trace.StringValue), rapid.Map(rapid.Bool(), trace.BoolValue),
		rapid.Map(rapid.Int64(), trace.IntValue), rapid.Map(rapid.Float64(), trace.FloatValue),
	}
	if depth > 0 {
		inner := values(depth - 1)
		kinds = append(kinds,
			rapid.Map(rapid.SliceOfN(inner, 0, 3), func(items []trace.Value) trace.Value { return trace.ListValue(items...) }),
			rapid.Map(rapid.MapOfN(awkwardText, inner, 0, 3), trace.ObjectValue))
	}
	return rapid.Custom(func(t *rapid.T) trace.Value {
		v := rapid.OneOf(kinds...).Draw(t, "value")
		v.Secret = rapid.IntRange(0, 5).Draw(t, "secret") == 5
		return v
	})
}

func TestPrintedValuesSurviveParsing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, v := range rapid.SliceOfN(values(2), 10, 10).Draw(t, "values") {
			parsed, err := schemas.Literal(v).EvalAs(schemas.Context(nil), cty.DynamicPseudoType)
			require.NoError(t, err)
			require.Equal(t, v.String(), parsed.String())
			require.True(t, v.Equal(adapt.Untyped(parsed)), "%v became %v", v, parsed)
		}
	})
}

func TestNullEmptyAndUnknownDiffer(t *testing.T) {
	all := []trace.Value{
		{}, trace.UnknownValue, trace.StringValue(""), trace.IntValue(0), trace.BoolValue(false),
		trace.ListValue(), trace.SetValue(), trace.MapValue(nil), trace.MapValue(map[string]trace.Value{"a": {}}),
	}
	for i, a := range all {
		for j, b := range all {
			assert.Equal(t, i == j, a.Equal(b), "%v and %v", a, b)
		}
	}
	text, err := json.Marshal(all)
	require.NoError(t, err)
	assert.JSONEq(t, `[null, {"$unknown": true}, "", 0, false, [], [], {}, {"a": null}]`, string(text))
}

func TestPaths(t *testing.T) {
	rule := trace.Path{}.Attr("rule")
	deep := rule.Element().Attr("tags").Key("a.b").Index(2)
	assert.Equal(t, `rule[*].tags["a.b"][2]`, deep.String())
	assert.Equal(t, rule, deep.CutAtSet())
	assert.True(t, rule.Related(deep))
	assert.False(t, rule.Index(0).Related(rule.Index(1)))

	v := trace.Value{}.With("rule", trace.ListValue(trace.IntValue(1), trace.UnknownValue))
	assert.Equal(t, trace.IntValue(1), v.At(rule.Index(0)))
	assert.Equal(t, trace.UnknownValue, v.At(rule.Index(1).Attr("x")))
	assert.Equal(t, trace.Value{}, v.At(rule.Index(2)))
}

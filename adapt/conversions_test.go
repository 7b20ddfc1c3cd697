package adapt_test

import (
	"math/big"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

type (
	values  = []cty.Value
	entries = map[string]cty.Value
)

var (
	textA, textB = cty.StringVal("a"), cty.StringVal("b")
	pairType     = cty.Object(map[string]cty.Type{"x": cty.String, "y": cty.Number})
)

func decodeJSON(t *testing.T, text string) trace.Value {
	t.Helper()
	decoded, err := adapt.DecodeJSON[any]([]byte(text))
	require.NoError(t, err)
	v, err := adapt.FromGo(decoded)
	require.NoError(t, err)
	return v
}

func TestConversionsRoundTrip(t *testing.T) {
	for _, c := range []struct {
		value    cty.Value
		kind     trace.Kind
		expected string
	}{
		{cty.NullVal(cty.String), trace.Null, "null"},
		{cty.UnknownVal(pairType), trace.Unknown, "(unknown)"},
		{cty.False, trace.Bool, "false"},
		{cty.StringVal(""), trace.String, `""`},
		{cty.MustParseNumberVal("9007199254740993"), trace.Number, "9007199254740993"},
		{cty.MustParseNumberVal("-0.1"), trace.Number, "-0.1"},
		{cty.ListValEmpty(cty.String), trace.List, "[]"},
		{cty.SetValEmpty(cty.String), trace.Set, "[]"},
		{cty.MapValEmpty(cty.String), trace.Map, "{}"},
		{cty.ListVal(values{textB, cty.NullVal(cty.String), cty.UnknownVal(cty.String)}), trace.List, `["b", null, (unknown)]`},
		{cty.SetVal(values{textB, textA}), trace.Set, `["a", "b"]`},
		{cty.TupleVal(values{textA, cty.True}), trace.List, `["a", true]`},
		{cty.MapVal(entries{"k": cty.NullVal(cty.String)}), trace.Map, "{ k = null }"},
		{cty.ObjectVal(entries{"x": textA, "y": cty.NullVal(cty.Number)}), trace.Object, `{ x = "a" }`},
	} {
		t.Run(c.value.GoString(), func(t *testing.T) {
			ty := c.value.Type()
			v, err := adapt.FromCty(c.value, ty)
			require.NoError(t, err)
			assert.Equal(t, c.kind, v.Kind)
			assert.Equal(t, c.expected, v.String())
			actual, err := adapt.ToCty(v, ty)
			require.NoError(t, err)
			assert.True(t, c.value.RawEquals(actual), "ToCty = %#v", actual)
			assert.True(t, v.Equal(adapt.FromTFTypes(adapt.ToTFTypes(v, adapt.TFType(ty)), ty)))
			assert.True(t, ty.Equals(adapt.CtyType(adapt.TFType(ty))))
		})
	}
}

func TestDynamicValueKeepsTypeAndMark(t *testing.T) {
	set := cty.SetVal(values{textA}).Mark(adapt.Sensitive)
	v, err := adapt.FromCty(set, cty.DynamicPseudoType)
	require.NoError(t, err)
	actual, err := adapt.ToCty(v, cty.DynamicPseudoType)
	require.NoError(t, err)
	assert.True(t, set.RawEquals(actual), "ToCty = %#v", actual)
	assert.Equal(t, `["set","string"]`, adapt.FromTFTypes(adapt.ToTFTypes(v, tftypes.DynamicPseudoType), cty.DynamicPseudoType).Type)
	untyped := adapt.Untyped(v)
	assert.Equal(t, trace.Value{Kind: trace.List, Items: untyped.Items, Secret: true}, untyped)
}

func TestConformAndApplyKinds(t *testing.T) {
	for _, c := range []struct {
		json                      string
		ty                        cty.Type
		conformed, withKinds, err string
	}{
		{json: `1`, ty: cty.String, conformed: `"1"`, withKinds: `1`},
		{json: `["b", "a", "b"]`, ty: cty.Set(cty.String), conformed: `["a", "b"]`, withKinds: `["a", "b", "b"]`},
		{json: `{"x": null, "y": "2", "z": 3}`, ty: pairType, conformed: `{ y = 2 }`, withKinds: `{ y = "2", z = 3 }`},
		{json: `{"x": null}`, ty: cty.Map(cty.String), conformed: `{ x = null }`, withKinds: `{ x = null }`},
		{json: `[1]`, ty: cty.Map(cty.String), withKinds: `[1]`, err: "map of string is required, not a list"},
		{json: `{"y": "a"}`, ty: pairType, withKinds: `{ y = "a" }`, err: "y: a number is required"},
		{json: `[1, true]`, ty: cty.List(cty.DynamicPseudoType), withKinds: `[1, true]`, err: "must have one type"},
	} {
		t.Run(c.json, func(t *testing.T) {
			v := decodeJSON(t, c.json)
			assert.Equal(t, c.withKinds, adapt.ApplyKinds(v, c.ty).String())
			if conformed, err := adapt.Conform(v, c.ty); c.err != "" {
				assert.ErrorContains(t, err, c.err)
			} else if assert.NoError(t, err) {
				assert.Equal(t, c.conformed, conformed.String())
			}
		})
	}
}

func TestToTFTypesKeepsSourcePrecision(t *testing.T) {
	source := tftypes.NewValue(tftypes.Number, big.NewFloat(0.1))
	v := adapt.FromTFTypes(source, cty.Number)
	assert.True(t, source.Equal(adapt.ToTFTypes(v, tftypes.Number, source)))
	assert.False(t, source.Equal(adapt.ToTFTypes(v, tftypes.Number)))
}

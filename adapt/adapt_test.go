package adapt_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func TestGeneratedValuesRoundTrip(t *testing.T) {
	checked := 0
	for n := range 1000 {
		c := generate.Nth(generate.Options{}, 1, n)
		if config := c.Steps[0].Config; config == nil || len(config.Resources) == 0 || config.Resources[0].Data {
			continue
		}
		r := c.Steps[0].Config.Resources[0]
		fields := c.Type(false, r.Type).AllFields()
		v, err := r.Eval(schemas.Context(nil), fields)
		if err != nil {
			continue // It refers to something.
		}
		checked++
		ty, expected := fields.ObjectType(), adapt.Canonical(v)
		conformed, err := adapt.Conform(v, ty)
		require.NoError(t, err)
		require.True(t, expected.Equal(conformed), "%v became %v", expected, conformed)
		require.Equal(t, v.HasSecret(), conformed.HasSecret(), "%v became %v", v, conformed)
		back := adapt.FromTFTypes(adapt.ToTFTypes(expected, adapt.TFType(ty)), ty)
		require.True(t, expected.Equal(back), "%v became %v", expected, back)
	}
	assert.Greater(t, checked, 500)
}

func TestGoLiterals(t *testing.T) {
	v, err := adapt.FromGo(map[string]any{
		"big": uint64(math.MaxUint64), "cty": cty.StringVal("a"), "empty": []string{}, "nil": []string(nil), "pointer": new(0.5),
	})
	require.NoError(t, err)
	assert.Equal(t, `{ big = 18446744073709551615, cty = "a", empty = [], nil = null, pointer = 0.5 }`, v.String())
	back, err := adapt.FromGo(adapt.ToGo(v))
	require.NoError(t, err)
	assert.Equal(t, v.String(), back.String())

	_, err = adapt.FromGo(map[string]any{"a": []any{math.NaN()}})
	assert.ErrorContains(t, err, "a: element 0: NaN")
}

func TestUnsuitableValues(t *testing.T) {
	ty := cty.Object(map[string]cty.Type{"sizes": cty.List(cty.Number)})
	for expected, attributes := range map[string]map[string]cty.Value{
		`did you mean "sizes"?`:                  {"size": cty.True},
		"sizes: list of number is required":      {"sizes": cty.True},
		"sizes: element 0: a number is required": {"sizes": cty.TupleVal([]cty.Value{cty.StringVal("a")})},
		"too many digits":                        {"sizes": cty.TupleVal([]cty.Value{cty.StringVal("1e99999999")})},
	} {
		_, err := adapt.FromCty(cty.ObjectVal(attributes), ty)
		assert.ErrorContains(t, err, expected)
	}
}

func TestCanonicalKeepsUnknownDuplicates(t *testing.T) {
	a := trace.StringValue("a")
	set := trace.Value{Kind: trace.Set, Items: []trace.Value{a, trace.UnknownValue, a, trace.UnknownValue}}
	assert.Equal(t, `[(unknown), (unknown), "a"]`, adapt.Canonical(set).String())
}

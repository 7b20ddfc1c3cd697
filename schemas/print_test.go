package schemas_test

import (
	"fmt"
	"slices"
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

var (
	keywords = strings.Fields(`for in if else endif endfor null true false any string object optional content dynamic
		lifecycle provider count for_each depends_on attribute block type from data var local module each self source a z _`)
	unusualTexts = []string{" ", "a b", "a.b", "a-b", "-", "1", "é", "\"", "\\", "\n", "\r", "${a}", "$${a}", "%{if}", "#", "/*", "<<EOT", "\x1b", "\u00a0"}
)

func TestPrintedCaseParsesWithKeywordsAndUnusualNames(t *testing.T) {
	validCount := 0
	rapid.Check(t, func(t *rapid.T) {
		name := func() string { return rapid.SampledFrom(keywords).Draw(t, "name") }
		text := func() string { return rapid.SampledFrom(slices.Concat(keywords[:8], unusualTexts)).Draw(t, "text") }
		key, other, attribute, block, typeName, resourceName := text(), text(), name(), name(), name(), name()
		ty := cty.Object(map[string]cty.Type{key: cty.String, other: cty.String})
		value := trace.MapValue(map[string]trace.Value{key: trace.StringValue(text()), other: trace.StringValue(text())})
		setting := []*schemas.Attribute{{Name: attribute, Expr: schemas.Literal(value)}}
		field := &schemas.Field{Name: attribute, Type: ty, Deprecated: text()}
		c := &schemas.Case{Description: text(), Steps: []*schemas.Step{{Kind: schemas.Apply, Config: &schemas.Config{
			Variables: []*schemas.Variable{{Name: name(), Type: ty, Default: schemas.Literal(value)}},
			Locals:    []*schemas.Attribute{{Name: name(), Expr: schemas.Literal(value)}},
			Resources: []*schemas.Resource{
				{Type: typeName, Name: resourceName, Body: schemas.Body{Attributes: setting}},
				{Type: typeName, Name: "last", DependsOn: []string{typeName + "." + resourceName},
					Body: schemas.Body{Blocks: []*schemas.Block{{Type: block, Body: schemas.Body{Attributes: setting}}}}},
			},
			Outputs: []*schemas.Output{{Name: name(), Value: schemas.Literal(value)}},
		}}}}
		c.SDK, c.Resources = schemas.Framework, []*schemas.Type{{Name: typeName, Private: map[string]string{key: other},
			Fields: schemas.Fields{field, {Name: block, Nesting: schemas.List, Fields: schemas.Fields{field}}}}}
		if c.Validate() != nil {
			return
		}
		validCount++
		parsed, err := schemas.Parse("case.hcl", c.Print())
		require.NoError(t, err, "%s", c.Print())
		require.Equal(t, string(c.Print()), string(parsed.Print()))
		require.True(t, ty.Equals(parsed.Resources[0].Fields[0].Type))
	})
	assert.Greater(t, validCount, 10)
}

func TestOptionalAttributeDefaults(t *testing.T) {
	for _, c := range []struct{ ty, value, expected string }{
		{`object({ a = optional(string) })`, `{}`, `{}`},
		{`object({ a = optional(string, 1), for = optional(bool, true) })`, `{ a = null }`, `{ a = "1", "for" = true }`},
		{`map(object({ a = optional(object({ b = optional(list(number), [1]) }), {}) }))`, `{ k = {} }`, `{ k = { a = { b = [1] } } }`},
		{`tuple([string, object({ a = optional(number, 2) })])`, `["x", {}]`, `["x", { a = 2 }]`},
	} {
		parsed, err := schemas.Parse("case.hcl", []byte(withConfig(fmt.Sprintf("variable \"v\" {\ntype = %s\ndefault = %s\n}", c.ty, c.value))))
		require.NoError(t, err)
		reparsed, err := schemas.Parse("case.hcl", parsed.Print())
		require.NoError(t, err)
		variable := reparsed.Steps[0].Config.Variables[0]
		value, err := variable.Default.Eval(schemas.Context(nil))
		require.NoError(t, err)
		value, err = variable.Convert(value)
		require.NoError(t, err)
		actual, err := adapt.FromCty(value, variable.ValueType())
		require.NoError(t, err)
		assert.Equal(t, c.expected, actual.String())
	}
}

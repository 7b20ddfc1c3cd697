package bridgemodel

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func newObject(name, text string) trace.Value {
	return trace.ObjectValue(map[string]trace.Value{name: trace.StringValue(text)})
}

func TestCheckAppliesDefaults(t *testing.T) {
	fields := schemas.Fields{{Name: "name", Type: cty.String}, {Name: "prefix", Type: cty.String, ConflictsWith: []string{"name"}}}
	autoName := schemas.BridgedField{AutoName: true}
	fromConfig := schemas.BridgedField{Default: &schemas.BridgedDefault{Config: "region"}}
	constant := schemas.BridgedField{Default: &schemas.BridgedDefault{Value: schemas.MustParseExpr(`"value"`), Env: schemas.MustParseExpr(`"env"`)}}
	explicit, defaulted := &storedInput{value: trace.StringValue("old")}, &storedInput{trace.StringValue("old"), true}
	for _, test := range []struct {
		name                     string
		setting                  schemas.BridgedField
		sdk                      schemas.SDK
		config                   trace.Value
		previous                 *storedInput
		validating, skipDefaults bool
		expected                 string
	}{
		{name: "new auto-name", setting: autoName, expected: `"disk.main"`},
		{name: "configured value wins", setting: autoName, config: newObject("name", "a"), expected: `"a"`},
		{name: "auto-name keeps an explicit input", setting: autoName, previous: explicit, expected: `"old"`},
		{name: "conflict", setting: autoName, config: newObject("prefix", "p"), expected: "null"},
		{name: "validation", setting: autoName, validating: true, expected: trace.UnknownValue.String()},
		{name: "skipped for a new object", setting: autoName, skipDefaults: true, expected: "null"},
		{name: "not skipped for an existing object", setting: autoName, skipDefaults: true, previous: defaulted, expected: `"old"`},
		{name: "environment wins", setting: constant, sdk: schemas.SDKv2, previous: defaulted, expected: `"env"`},
		{name: "SDKv2 keeps a default", setting: fromConfig, sdk: schemas.SDKv2, previous: defaulted, expected: `"old"`},
		{name: "SDKv2 drops an explicit input", setting: fromConfig, sdk: schemas.SDKv2, previous: explicit, expected: `"north"`},
		{name: "Framework recomputes a default", setting: fromConfig, sdk: schemas.Framework, previous: defaulted, expected: `"north"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.setting.Path = "name"
			c := &checker{
				model: &Model{skipDefaults: test.skipDefaults}, fields: fields, sdk: test.sdk, address: "disk.main", validating: test.validating,
				settings: &schemas.BridgedResource{Fields: schemas.BridgedFields{&test.setting}},
				provider: fixtures.PlainObject{Value: newObject("region", "north")},
			}
			if test.previous != nil {
				c.prior, c.priorInputs = newObject("name", "old"), storedInputs{"name": *test.previous}
			}
			inputs, err := c.check(trace.ObjectValue(test.config.Entries()))
			require.NoError(t, err)
			assert.Equal(t, test.expected, inputs.Get("name").String())
		})
	}
}

func TestRefreshEndsADefaultThatHasDrifted(t *testing.T) {
	fields, settings := schemas.Fields{{Name: "name", Type: cty.String}}, schemas.BridgedFields{{Path: "name", AutoName: true}}
	stored := storedInputs{"name": {trace.StringValue("a"), true}}
	assert.Equal(t, stored, refreshInputs(fields, settings, stored, newObject("name", "a")))
	assert.Equal(t, storedInputs{"name": {value: trace.StringValue("b")}}, refreshInputs(fields, settings, stored, newObject("name", "b")))
}

package generate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/schemas"
)

func shopSchema(t *testing.T) *schemas.ProviderJSON {
	t.Helper()
	schema, err := schemas.ReadProviderJSON("../schemas/testdata/schema.json")
	require.NoError(t, err)
	return schema
}

func TestSchemaTypesRotateOnACompatibleSDK(t *testing.T) {
	opts := generate.Options{Schema: shopSchema(t)}
	for n := range 200 {
		c := generate.Nth(opts, 1, n)
		requireValid(t, c)
		require.Equal(t, []string{"shop_shelf", "shop_till"}[n%2], c.Resources[0].Name)
		require.Contains(t, generate.Features(c), []generate.Feature{generate.SDKv2, generate.Framework}[n%2])
		for _, step := range c.Steps {
			if step.Config != nil && n%2 == 0 {
				shelf := step.Config.Resources[0]
				require.NotNil(t, shelf.Attribute("name"), "%s", c.Print())
				require.NotEmpty(t, shelf.SelectField("slot").Blocks, "%s", c.Print())
			}
		}
	}
}

func TestAvoidedFieldsAreRemovedFromSchemaType(t *testing.T) {
	opts := generate.Options{Schema: shopSchema(t), TypeName: "shop_till", Avoid: []generate.Feature{generate.Framework, generate.WriteOnly}}
	c := generate.Nth(opts, 1, 0)
	requireValid(t, c)
	require.Len(t, c.Resources[0].Fields, 1)
	assert.Equal(t, "label", c.Resources[0].Fields[0].Name)

	opts.TypeName = "shop_til"
	assert.ErrorContains(t, opts.Validate(), `did you mean "shop_till"?`)
}

func TestSchemaSuppliesProviderConfiguration(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"provider_schemas": {
		"example.com/a/shop": {
			"provider": {"block": {"attributes": {"shop_region": {"type": "string", "required": true}}}},
			"resource_schemas": {"shop_item": {"block": {"attributes": {"name": {"type": "string", "optional": true}}}}}},
		"example.com/a/mall": {
			"resource_schemas": {"mall_item": {"block": {"attributes": {"name": {"type": "string", "optional": true}}}}}}}}`), 0o600))
	schema, err := schemas.ReadProviderJSON(path)
	require.NoError(t, err)
	configuredCount := 0
	for n := range 300 {
		c := generate.Nth(generate.Options{Schema: schema}, 1, n)
		if requireValid(t, c); c.Config == nil {
			continue
		}
		configuredCount++
		require.Equal(t, "shop_item", c.Resources[0].Name)
		require.Len(t, c.Config.Fields, 1)
		require.Equal(t, "shop_region", c.Config.Fields[0].Name)
	}
	assert.Positive(t, configuredCount)
}

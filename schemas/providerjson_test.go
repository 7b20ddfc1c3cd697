package schemas_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/schemas"
)

func TestFromWithSeveralProviders(t *testing.T) {
	const both = "example.com/test/shop, example.com/test/shop-beta; select one with from_provider"
	for _, c := range []struct{ header, settings, expected, err string }{
		{header: `resource_type "shop_shelf"`, err: `case.hcl:2:1: several providers have the resource type "shop_shelf": ` + both},
		{header: `resource_type "shop_shelf"`, settings: `from_provider = "shop"`, expected: `attribute "stable"`},
		{header: `resource_type "shop_shelf"`, settings: `from_provider = "test/shop-beta"`, expected: `attribute "beta"`},
		{header: `resource_type "shop_shelf"`, settings: `from_provider = "beta"`, err: `no provider "beta", only example.com/test/shop, `},
		{header: `resource_type "shop_cart"`, expected: `attribute "size"`},
		{header: `provider_schema`, err: both},
		{header: `provider_schema`, settings: "from_provider = \"shop\"\nattribute \"region\" { default = \"a\" }", expected: "type    = string\n    default = \"a\""},
	} {
		parsed, err := schemas.Parse("testdata/case.hcl", []byte(c.header+" {\nfrom = \"two-providers.json\"\n"+c.settings+"\n}\nrefresh {}"))
		if c.err != "" {
			assert.ErrorContains(t, err, c.err)
			continue
		}
		require.NoError(t, err)
		assert.Contains(t, string(parsed.Print()), c.expected)
		assert.NotContains(t, string(parsed.Print()), "from")
	}
}

func TestCheckResourceNames(t *testing.T) {
	file, err := schemas.ReadProviderJSON("testdata/two-providers.json")
	require.NoError(t, err)
	assert.ErrorIs(t, file.CheckResourceNames(), schemas.ErrAmbiguousProvider)
	beta, err := file.SelectProvider("shop-beta")
	require.NoError(t, err)
	assert.NoError(t, beta.CheckResourceNames())
}

package schemas

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInvalidSettingsAreRejected(t *testing.T) {
	const template = `
provider_schema {
  attribute "region" { type = string }
}
resource_type "disk" {
  attribute "name" { type = string }
  attribute "size" { type = number }
  %s
}
bridge {
  resource "disk" {
    %s
  }
}
apply {
  resource "disk" "main" { size = 1 }
}`
	attribute := func(settings string) string { return "attribute \"a\" {\ntype = number\n" + settings + "\n}" }
	field := func(name, settings string) string { return fmt.Sprintf("field %q {\n%s\n}", name, settings) }
	for _, test := range []struct{ schema, bridge, expectedError string }{
		{schema: `sdk = "framwork"`, expectedError: `did you mean "framework"`},
		{schema: `no_result = true`, expectedError: "no_result is for a data source"},
		{schema: `identity = ["size"]`, expectedError: "identity is for strings"},
		{schema: attribute(`bits = 32`), expectedError: `bits needs sdk = "framework"`},
		{schema: "sdk = \"framework\"\n" + attribute(`bits = 16`), expectedError: "bits is 32 or 64"},
		{schema: attribute(`required_with = ["absent"]`), expectedError: `there is no attribute "absent"`},
		{schema: attribute(`default_env = "many"`), expectedError: "unsuitable value"},
		{schema: attribute(`suppress_diff_on_refresh = true`), expectedError: "needs suppress_diff"},
		{bridge: `token = "disk"`, expectedError: "not a valid Pulumi type name"},
		{bridge: `compute_id = self.name`, expectedError: `compute_id needs sdk = "framework"`},
		{bridge: `pre_check = { name = self.absent }`, expectedError: `there is no attribute "absent"`},
		{bridge: field("name", "naming {}"), expectedError: "naming needs auto_name"},
		{bridge: field("name", "default {}"), expectedError: "default takes value, env"},
		{bridge: field("size", `default { config = "region" }`), expectedError: "attribute of another type"},
		{bridge: field("size", `omit = true`), expectedError: "a Pulumi program cannot set it"},
		{bridge: field("size", `type = "string"`), expectedError: "for an integer"},
		{bridge: field("name", `extra = true`), expectedError: "extra is for"},
		{bridge: field("name", `transform_outputs = value`), expectedError: "transform_outputs is for a computed attribute"},
	} {
		_, err := Parse("case.hcl", fmt.Appendf(nil, template, test.schema, test.bridge))
		if assert.ErrorContains(t, err, test.expectedError) {
			assert.Regexp(t, `^case\.hcl:\d+`, err.Error())
		}
	}
}

func TestAutoAliasingKeepsFlattening(t *testing.T) {
	const template = `
resource_type "route" {
  block "hop" { max_items = 1 }
}
upgrade {
  resource_type "route" {
    block "hop" {}
  }
  bridge { %s }
}
apply {
  resource "route" "main" {
    %s
  }
}`
	for _, test := range []struct {
		name, bridge, body string
		expectedFlattened  bool
	}{
		{name: "default", body: "hop {}", expectedFlattened: true},
		{name: "turned off", bridge: "auto_aliasing = false", body: "hop {}"},
		{name: "several elements", body: "hop {}\nhop {}"},
		{name: "dynamic block", body: "dynamic \"hop\" {\nfor_each = [1]\ncontent {}\n}"},
		{name: "turned on", bridge: "auto_aliasing = true", body: "dynamic \"hop\" {\nfor_each = [1]\ncontent {}\n}", expectedFlattened: true},
	} {
		c, err := Parse("case.hcl", fmt.Appendf(nil, template, test.bridge, test.body))
		require.NoError(t, err, test.name)
		release := c.Releases()[1]
		assert.Equal(t, test.expectedFlattened, release.Flattens("route", release.Resources[0].Fields[0]), test.name)
	}
}

package selftest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

func TestConfigSecretIsFilteredOnlyInItsOwnCase(t *testing.T) {
	const token = "config-token-7"
	runner := newRunner(t, crosstests.Options{})
	withSecret := runner.Run(t.Context(), parseCase(t, "secret", schemas.SDKv2, baseType+`
provider_schema {
  attribute "token" { type = string }
}
apply {
  provider "crosstest" { token = sensitive("`+token+`") }
  resource "thing" "main" { label = "url/`+token+`" }
}`))
	assert.Equal(t, crosstests.Agree, withSecret.Verdict, withSecret.Details())
	assert.Contains(t, withSecret.Pulumi[0].Pulumi.Preview, "url/[secret]")

	other := runner.Run(t.Context(), parseCase(t, "other", schemas.SDKv2, baseType+applyStep(`label = "url/`+token+`"`)))
	assert.Equal(t, crosstests.Agree, other.Verdict, other.Details())
	assert.Contains(t, other.Pulumi[0].Pulumi.Preview, "url/"+token)
}

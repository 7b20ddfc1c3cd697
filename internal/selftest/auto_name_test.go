package selftest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

func TestFailureFromAnAutoNameIsPulumisAlone(t *testing.T) {
	t.Parallel()
	const template = `
resource_type "store" {
  attribute "store_name" {
    type     = string
    optional = true
    computed = true
    %s
  }
  %s
}
bridge {
  resource "store" {
    field "store_name" {
      auto_name = true
      %s
    }
  }
}
apply {
  resource "store" "Audit_Logs" {}
}`
	var cases []*schemas.Case
	for _, sdk := range sdks {
		for name, text := range map[string]string{
			"validator":  fmt.Sprintf(template, `valid = can(regex("^[a-z0-9.-]+$", value))`, "", ""),
			"create":     fmt.Sprintf(template, "", `fail "create" { when = self.store_name == "store.Audit_Logs" }`, ""),
			"max_length": fmt.Sprintf(template, "", "", "naming {\nrandom_length = 7\nmax_length = 10\n}"),
		} {
			if name != "max_length" || sdk == schemas.SDKv2 { // The Framework bridge logs that error and goes on.
				cases = append(cases, parseCase(t, string(sdk)+" "+name, sdk, text))
			}
		}
	}
	for _, result := range runAll(t, crosstests.Options{}, cases) {
		require.Equal(t, crosstests.Diverge, result.Verdict, result.Details())
		assert.Empty(t, result.Terraform[0].Failed, result.Case)
		assert.NotEmpty(t, result.Pulumi[0].Failed, result.Case)
	}
}

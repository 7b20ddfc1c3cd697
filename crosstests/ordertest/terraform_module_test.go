//go:build terraform_module

package ordertest_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
)

func TestPulumiTerraformModule(t *testing.T) {
	binary := os.Getenv("TERRAFORM_MODULE")
	require.NotEmpty(t, binary, "TERRAFORM_MODULE must name a pulumi-resource-terraform-module")
	runner := newRunner(t, crosstests.Options{TerraformModule: binary})
	for path, expected := range map[string][]string{
		moduleDeleteOrder: nil,
		databaseCase:      nil,
		// The provider's Terraform run does not know that an external dependent uses create_before_destroy.
		"testdata/forms/cascade.hcl": {"action of module.database.node.server (order of replacement)"},
	} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			result := runner.RunFile(t.Context(), path)
			t.Logf("\n%s", result)
			require.Empty(t, result.Error)
			var newFindings []string
			for _, cause := range result.Causes() {
				if cause.Finding.Known == "" {
					newFindings = append(newFindings, crosstests.Describe(cause.Finding))
				}
			}
			assert.Equal(t, expected, newFindings)
			assert.Equal(t, expected == nil, result.Verdict == crosstests.Agree)
		})
	}
}

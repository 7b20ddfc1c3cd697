//go:build aws

package crosstests_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/convert"
)

// TestRealWebACL needs the schema that `make test-aws` writes.
func TestRealWebACL(t *testing.T) {
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	result := runner.RunFile(t.Context(), "../testdata/aws/web-acl-real.hcl")
	require.Empty(t, result.Error)
	require.Equal(t, "create; none", formatActions(result.Terraform))
	require.Equal(t, "create; none", formatActions(result.Pulumi))
	require.Empty(t, result.New(), result.Details())
}

func TestRealWebACLFromStackExport(t *testing.T) {
	const export = "../testdata/aws/web-acl-export.json"
	converted, err := convert.Convert([]string{export, export}, convert.Options{SchemaFile: "../testdata/aws/aws-schema.json"})
	require.NoError(t, err)
	result := crosstests.RunText(t, string(converted.Text))
	require.Equal(t, "create; none", formatActions(result.Pulumi))
}

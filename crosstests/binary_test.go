package crosstests_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

func TestBinaryRunsOnlyWhenNamed(t *testing.T) {
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	result := runner.RunFile(t.Context(), "../testdata/binaries/local.hcl")
	assert.Equal(t, crosstests.Error, result.Verdict)
	assert.Contains(t, result.Error, "runs only with --provider-binary")
}

func TestBinaryCaseRejectsSchemaAndUpgrade(t *testing.T) {
	_, err := schemas.Parse("case.hcl", []byte("provider_binary \"a\" {}\nresource_type \"b\" {}\nupgrade {}"))
	assert.ErrorContains(t, err, "case.hcl:1:1: a provider binary defines its own schema")
	assert.ErrorContains(t, err, "case.hcl:3:1: upgrade needs a provider that the case describes")
}

package divergences

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const roundedCase = `
resource_type "google_compute_project_metadata" {
  attribute "size" { type = number }
  attribute "note" { type = string }
}
apply {
  resource "google_compute_project_metadata" "main" { size = 9007199254740993 }
}`

const roundedAddress = "google_compute_project_metadata.main"

// newCreateTrace returns the trace of a create that receives size, and stores it with note.
func newCreateTrace(size int64, note string) trace.Trace {
	config := trace.ObjectValue(map[string]trace.Value{"size": trace.IntValue(size)})
	return trace.Trace{{
		Calls: []trace.Call{{Callback: trace.OnCreate, Phase: trace.Applying, Address: roundedAddress, Inputs: map[trace.Part]trace.Value{trace.PartConfig: config}}},
		State: map[string]trace.Resource{roundedAddress: {Value: config.With("note", trace.StringValue(note))}},
	}}
}

func TestVerifyLossyInputs(t *testing.T) {
	c, err := schemas.Parse("rounded.hcl", []byte(roundedCase))
	require.NoError(t, err)
	const configured, delivered = 9007199254740993, 9007199254740992
	// The provider stores whether size is odd, which no rule can trace to the rounding.
	terraform := newCreateTrace(configured, "odd")
	for note, expectedKnown := range map[string]string{"even": "large-integer-rounded", "WRONG": ""} {
		pulumi := newCreateTrace(delivered, note)
		findings := compare.Traces(c, terraform, pulumi)
		Bundled().Mark(c, terraform, pulumi, findings)
		require.Equal(t, "note", findings[1].Path.String())
		require.Empty(t, findings[1].Known)
		require.NoError(t, Bundled().VerifyLossyInputs(c, terraform, pulumi, findings, func(rewritten *schemas.Case) (trace.Trace, error) {
			assert.Contains(t, string(rewritten.Print()), "size = 9007199254740992")
			return newCreateTrace(delivered, "even"), nil
		}))
		assert.Equal(t, expectedKnown, findings[1].Known, note)
	}
}

func TestResourceWithDataInItsNameIsNoDataSource(t *testing.T) {
	c, err := schemas.Parse("rounded.hcl", []byte(roundedCase))
	require.NoError(t, err)
	facts := Facts(c, trace.Trace{{}}, trace.Trace{{}}, compare.Finding{Step: 1, Address: roundedAddress})
	assert.True(t, facts["resource"].GetAttr("data").False())
}

func TestListLosses(t *testing.T) {
	one, null := trace.IntValue(1), trace.Value{}
	newMap := func(key string, v trace.Value) trace.Value {
		return trace.MapValue(map[string]trace.Value{"a": one, key: v})
	}
	for _, test := range []struct {
		terraform, pulumi trace.Value
		expected          []string
	}{
		{trace.IntValue(1<<53 + 1), trace.IntValue(1 << 53), []string{"rounding"}},
		{trace.IntValue(1<<53 + 1), trace.IntValue(1<<53 + 2), nil},
		{newMap("b", null), newMap("a", one), []string{"null_element"}},
		{newMap("b", null), newMap("a", trace.IntValue(2)), nil},
		{newMap("a", one), newMap("b", null), nil},
		{trace.SetValue(newMap("__meta", one)), trace.SetValue(newMap("a", one), newMap("a", one)), []string{"reserved_key", "duplicate"}},
	} {
		f := compare.Finding{Aspect: compare.Inputs, Terraform: test.terraform, Pulumi: test.pulumi}
		assert.Equal(t, test.expected, listLosses(f, nil), "%s and %s", test.terraform, test.pulumi)
	}
}

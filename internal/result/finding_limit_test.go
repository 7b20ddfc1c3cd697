package result

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func TestKnownFindingsNeverHideALaterNewOne(t *testing.T) {
	c, err := schemas.Parse("case.hcl", []byte(`
resource_type "memo" {
  attribute "tags" { type = map(string) }
}
apply {
  resource "memo" "main" {}
}`))
	require.NoError(t, err)
	buildTrace := func(keyCount int, text string) trace.Trace {
		tags := map[string]trace.Value{"z": trace.StringValue(text)}
		for i := range keyCount {
			tags[fmt.Sprint("k", i)] = trace.StringValue(text)
		}
		state := trace.ObjectValue(map[string]trace.Value{"tags": trace.MapValue(tags)})
		return trace.Trace{{State: map[string]trace.Resource{"memo.main": {Value: state}}}}
	}
	for knownCount, expected := range map[int]Verdict{150: Diverge, 1000: Error} {
		terraform, pulumi := buildTrace(knownCount, "a"), buildTrace(knownCount, "b")
		comparison := compare.Compare(c, terraform, pulumi, nil)
		for i := range knownCount {
			comparison.Findings[i].Known = "entry"
		}
		assert.Equal(t, expected, New(c, terraform, pulumi, comparison, nil, "").Verdict, knownCount)
	}
}

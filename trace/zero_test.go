package trace

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWithoutZeros(t *testing.T) {
	empty := StringValue("")
	block := ObjectValue(map[string]Value{"name": empty})
	for _, test := range []struct {
		value                           Value
		expectedAttributes, expectedAll string
	}{
		{IntValue(0), "null", "null"},
		{IntValue(1), "1", "1"},
		{ListValue(), "null", "null"},
		{block, "{}", "null"},
		{ListValue(block), "[{}]", "null"},
		{ListValue(empty, StringValue("a")), `["", "a"]`, `[null, "a"]`},
		{SetValue(empty, StringValue("a")), `["", "a"]`, `["a"]`},
		{MapValue(map[string]Value{"k": empty}), `{ k = "" }`, "null"},
	} {
		assert.Equal(t, test.expectedAttributes, test.value.WithoutZeros(ZeroAttributes).String(), test.value.String())
		assert.Equal(t, test.expectedAll, test.value.WithoutZeros(AllZeros).String(), test.value.String())
	}
}

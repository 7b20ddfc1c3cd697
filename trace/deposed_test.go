package trace

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachDeposedObjectHasItsOwnKey(t *testing.T) {
	state := map[string]Resource{}
	for _, id := range []string{"b", "c", "a"} {
		Resource{Value: StringValue(id)}.StoreIn(state, "disk.main"+FormatDeposedSuffix(1))
	}
	assert.Equal(t, map[string]Resource{
		"disk.main (deposed)": {Value: StringValue("a")}, "disk.main (deposed 2)": {Value: StringValue("b")},
		"disk.main (deposed 3)": {Value: StringValue("c")},
	}, state)
	for n := range 12 {
		address, actual := CutDeposedSuffix("disk.main" + FormatDeposedSuffix(n))
		assert.Equal(t, "disk.main", address)
		assert.Equal(t, n, actual)
	}
}

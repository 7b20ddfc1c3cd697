package result

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/trace"
)

func TestSameAcrossBridgesMasksOnlyErrors(t *testing.T) {
	for aspect, expected := range map[compare.Aspect]bool{compare.Error: true, compare.State: false} {
		a, b := Finding{Aspect: aspect, Pulumi: trace.StringValue("nil at 0x12")}, Finding{Aspect: aspect, Pulumi: trace.StringValue("nil at 0x34")}
		assert.True(t, SameSymptom(a, b))
		assert.Equal(t, expected, SameAcrossBridges(a, b), aspect)
		b.Step++
		assert.False(t, SameSymptom(a, b))
	}
}

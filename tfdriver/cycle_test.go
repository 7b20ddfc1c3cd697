package tfdriver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCycleHasOneFormInAllCLIVersions(t *testing.T) {
	const expected = "Cycle: data.lookup.n3, node.n2, node.n2 (destroy)"
	for name, text := range map[string]string{
		"Terraform 1.15":        "Cycle: node.n2 (destroy), data.lookup.n3, node.n2",
		"Terraform 1.16":        "Cycle:\n  node.n2 (destroy)\n  data.lookup.n3\n  node.n2",
		"members in the detail": "Cycle:: node.n2\nnode.n2 (destroy)\ndata.lookup.n3\n",
	} {
		assert.Equal(t, expected, normalizeCycle(text), name)
	}
	assert.Equal(t, "Cycles: b, a", normalizeCycle("Cycles: b, a"))
}

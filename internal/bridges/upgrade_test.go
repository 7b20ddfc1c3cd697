package bridges

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// The replacement uses both bridges in one operation, and the refresh reads what each wrote to the backend.
const upgradeCase = `
resource_type "disk" {
  attribute "zone" {
    type      = string
    force_new = true
  }
}
apply {
  resource "disk" "kept" { zone = "a" }
  resource "disk" "replaced" { zone = "a" }
}
upgrade {}
drift "disk.kept" { state = { zone = "edited" } }
apply {
  resource "disk" "kept" { zone = "a" }
  resource "disk" "replaced" { zone = "b" }
}
refresh {}
`

func TestUpgradeSharesBackendBetweenBridges(t *testing.T) {
	c, err := schemas.Parse("upgrade", []byte(upgradeCase))
	require.NoError(t, err)
	other, err := NewDriver(t.Context(), linkTestProgram(t, correctBridge), puludriver.Options{})
	require.NoError(t, err)
	for _, pair := range [][2]*Driver{{other, nil}, {nil, other}} {
		steps, err := RunUpgrade(t.Context(), pair[0], pair[1], puludriver.Options{}, newTestJob(t, c))
		require.NoError(t, err)
		var lifecycle []trace.Callback
		for _, call := range steps[3].Calls {
			if call.Callback == trace.OnDelete || call.Callback == trace.OnCreate {
				lifecycle = append(lifecycle, call.Callback)
			}
		}
		assert.Equal(t, []trace.Callback{trace.OnDelete, trace.OnCreate}, lifecycle)
		assert.Equal(t, "edited", steps[4].State["disk.kept"].Value.Get("zone").Text)
		assert.Equal(t, "disk-replaced-2", steps[4].State["disk.replaced"].Value.Get("id").Text)
	}
	_, err = RunUpgrade(t.Context(), other, nil, puludriver.Options{}, newSmallJob(t, "no upgrade"))
	assert.ErrorIs(t, err, ErrNoUpgrade)
}

func TestUpgradeStartsOnEarlierBridge(t *testing.T) {
	c, err := schemas.Parse("crash", []byte(upgradeCase))
	require.NoError(t, err)
	faulty, err := NewDriver(t.Context(), linkTestProgram(t, faultyBridge), puludriver.Options{})
	require.NoError(t, err)
	_, err = RunUpgrade(t.Context(), faulty, nil, puludriver.Options{}, newTestJob(t, c))
	assert.ErrorIs(t, err, errCrashed)
}

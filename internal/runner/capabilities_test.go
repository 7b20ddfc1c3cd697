package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
)

func TestMissingBridgeFeatureIsNamed(t *testing.T) {
	checkSDK := func(sdk string) error {
		c, err := schemas.Parse("case.hcl", []byte(`sdk = "`+sdk+`"`+"\nresource_type \"disk\" {}\nrefresh {}"))
		require.NoError(t, err)
		subject, err := fixtures.FromCase(c)
		require.NoError(t, err)
		return checkBridgeSupport(puludriver.Job{Subject: subject}, bridges.Source{Version: "v3.1.0"}, bridged.Capabilities{})
	}
	assert.NoError(t, checkSDK("sdkv2"))
	assert.EqualError(t, checkSDK("framework"), `the case uses the feature "framework", which bridge v3.1.0 lacks`)
}

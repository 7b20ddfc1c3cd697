package redact

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPartsOfAJSONSecretAreMasked(t *testing.T) {
	var finder Finder
	finder.Add(`{"private_key": "abcdefgh123"}`)
	masked := finder.Mask().Text(`(json) { private_key: "abcdefgh123" }`)
	assert.NotContains(t, masked, "abcdefgh123")
	assert.Contains(t, masked, "private_key")
}

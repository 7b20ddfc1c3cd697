package nodejs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMissingOrOldNodeIsNamed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	_, err := Install(t.Context())
	assert.EqualError(t, err, "the nodejs mode needs Node.js v26 or later, and node is not on PATH")
	assert.False(t, IsInstalled(t.Context()))

	require.NoError(t, os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\necho v22.1.0\n"), 0o700))
	_, err = Install(t.Context())
	assert.ErrorContains(t, err, `is "v22.1.0"`)
}

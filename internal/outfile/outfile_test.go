package outfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteOverwritesOnlyWithForce(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "new", "file"), filepath.Join(dir, "link")
	assertContent := func(path, expected string) {
		actual, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, expected, string(actual))
	}
	require.NoError(t, Write(path, nil, false))
	require.NoError(t, Write(path, []byte("first"), false), "an empty file has no data to lose")
	require.NoError(t, Write(path, []byte("first"), false))
	require.ErrorIs(t, Write(path, []byte("other"), false), ErrExists)
	assertContent(path, "first")
	require.NoError(t, Write(path, []byte("second"), true))

	require.NoError(t, os.Symlink(path, link))
	require.ErrorIs(t, Write(link, []byte("third"), false), ErrExists)
	require.NoError(t, Write(link, []byte("third"), true))
	assertContent(path, "second")
	assertContent(link, "third")
	assert.ErrorContains(t, Write(dir, nil, true), "not a regular file")
}

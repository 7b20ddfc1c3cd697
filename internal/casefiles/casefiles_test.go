package casefiles

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWalkFollowsLinksAndSkipsHiddenFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{
		"cases/X.HCL", "cases/sub/a.hcl", "cases/._x.hcl", "cases/.terraform.lock.hcl", "cases/.git/b.hcl", "cases/notes.txt", "outside/c.hcl",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
	}
	require.NoError(t, os.Symlink("../outside", "cases/linked"))
	require.NoError(t, os.Symlink("../cases", "outside/cycle"))
	files, err := Find("cases")
	require.NoError(t, err)
	assert.Equal(t, []string{"cases/X.HCL", "cases/linked/c.hcl", "cases/sub/a.hcl"}, files)

	require.NoError(t, os.Symlink("missing", "cases/dangling"))
	_, err = Find("cases")
	assert.ErrorContains(t, err, "cases/dangling")

	_, err = Find(t.TempDir())
	assert.ErrorContains(t, err, "no .hcl case files")
}

package selftest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

func writeCaseFiles(t testing.TB, cases []*schemas.Case) (paths []string) {
	dir := t.TempDir()
	for i, c := range cases {
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("%d.hcl", i)))
		require.NoError(t, os.WriteFile(paths[i], c.Print(), 0o600))
	}
	return paths
}

func TestCachedTracesGiveTheSameFindings(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	log, wrapper := filepath.Join(dir, "commands"), filepath.Join(dir, "terraform")
	require.NoError(t, os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\necho \"$1\" >> '%s'\nexec '%s' \"$@\"\n", log, terraformPath()), 0o700))
	paths := writeCaseFiles(t, generateCases(18, 0, scaleCount(40)))
	runFiles := func(noCache bool) (locations []string, commands string) {
		require.NoError(t, os.WriteFile(log, nil, 0o600))
		for _, result := range slices.Collect(newRunner(t, crosstests.Options{Terraform: wrapper, NoCache: noCache}).RunFiles(t.Context(), paths)) {
			locations = append(locations, fmt.Sprint(result.Verdict, listLocations(result)))
		}
		content, err := os.ReadFile(log)
		require.NoError(t, err)
		return locations, string(content)
	}
	expected, _ := runFiles(false)
	cached, _ := runFiles(false)
	assert.Equal(t, expected, cached)

	paths = writeCaseFiles(t, parseCaseMatrix(t)[:1])
	runFiles(false)
	_, commands := runFiles(false)
	assert.Equal(t, "version\n", commands)
	_, commands = runFiles(true)
	assert.Contains(t, commands, "plan\n")
}

// Package reports loads the sample bug reports that test package convert.
package reports

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
)

// A Report is an archive of input files. Its comment has the lines "inputs: PATH..." and "actions: STEP | STEP...".
type Report struct {
	Name, Path string
	Archive    *txtar.Archive
}

// Load reads the archives in dir.
func Load(t testing.TB, dir string) []Report {
	paths, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var loaded []Report
	for _, path := range paths {
		path, err := filepath.Abs(path)
		require.NoError(t, err)
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		loaded = append(loaded, Report{strings.TrimSuffix(filepath.Base(path), ".txtar"), path, archive})
	}
	return loaded
}

// GetHeader returns the rest of the comment line that starts with name and a colon.
func (r Report) GetHeader(name string) string {
	return string(regexp.MustCompile(`(?m)^` + name + `: (.*)$`).FindSubmatch(r.Archive.Comment)[1])
}

// Extract writes the files to a new directory named report, and returns that directory and the paths of the inputs.
func (r Report) Extract(t testing.TB) (dir string, inputs []string) {
	dir = filepath.Join(t.TempDir(), "report")
	for _, file := range r.Archive.Files {
		path := filepath.Join(dir, file.Name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, file.Data, 0o600))
	}
	for input := range strings.FieldsSeq(r.GetHeader("inputs")) {
		inputs = append(inputs, filepath.Join(dir, input))
	}
	return dir, inputs
}

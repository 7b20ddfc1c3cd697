package mutation

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/bridges"
)

const sampleProgram = `package main

type flag bool

const constant = true && !false

func classify(n int, enabled flag) string {
	var both flag = enabled && n > 0
	if n == 1 || (n > 5 && bool(both)) {
		return "a"
	}
	switch {
	case n < 0:
		return "b"
	}
	return "c"
}

func main() { println(classify(1, true), classify(2, true)) }
`

func TestInstrumentedProgramCountsAndForcesConditions(t *testing.T) {
	dir := t.TempDir()
	conditions, err := writeCopy(dir, fstest.MapFS{
		"go.mod":            {Data: []byte("module " + bridges.Module + "\ngo 1.27\n")},
		"pkg/main.go":       {Data: []byte(sampleProgram)},
		"pkg/tfgen/docs.go": {Data: []byte("package tfgen\nvar a, b = true, a || a\n")},
	})
	require.NoError(t, err)
	program := &Program{Path: filepath.Join(dir, "program"), Conditions: conditions, linkedFiles: map[string]bool{"pkg/main.go": true}}
	output, err := exec.CommandContext(t.Context(), "go", "build", "-C", dir, "-o", program.Path, "./pkg").CombinedOutput()
	require.NoError(t, err, string(output))
	run := func(environment ...string) string {
		cmd := exec.CommandContext(t.Context(), program.Path)
		cmd.Env = environment
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, string(output))
		return strings.TrimSpace(string(output))
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	counters, counted, err := program.newCounters(ctx)
	require.NoError(t, err)
	assert.Equal(t, "a c", run(counted.Environment...))
	reached, err := counters.readReached()
	require.NoError(t, err)
	assert.Equal(t, []FileCoverage{{File: "pkg/main.go", OutcomeCount: 18, ReachedCount: 10, Unreached: []string{
		"8:26:false classify", "8:18:false classify", "8:29:false classify", "9:22:true classify", "9:16:true classify",
		"9:25:false classify", "9:25:true classify", "13:7:true classify",
	}}}, summarizeCoverage(program, reached))
	reached, err = counters.readReached()
	require.NoError(t, err)
	assert.Empty(t, reached)

	for position, expected := range map[string]string{
		"9:5:false": "c c", "9:5:true": "a a", "9:12:false": "c c", "9:15:true": "a a", "9:22:true": "a a", "13:7:true": "a b", "13:7:false": "a c",
	} {
		mutant, err := conditions.ParseName("pkg/main.go:" + position)
		require.NoError(t, err)
		assert.Equal(t, expected, run(FormatMutantVariable(mutant)), position)
	}
	_, err = conditions.ParseName("pkg/main.go:13:1:true")
	assert.ErrorContains(t, err, "that line has [13:7]")
	_, err = conditions.ParseName("pkg/main.go:13:7")
	assert.ErrorContains(t, err, "FILE:LINE:COLUMN:VALUE")
}

func TestCopyIsCreatedOnce(t *testing.T) {
	cacheDir, sourceDir := t.TempDir(), t.TempDir()
	require.NoError(t, writeFile(filepath.Join(sourceDir, "pkg", "main.go"), []byte(sampleProgram)))
	expectedDir, expected, err := loadCopy(cacheDir, "v3.1.0", sourceDir)
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(sourceDir))
	actualDir, actual, err := loadCopy(cacheDir, "v3.1.0", sourceDir)
	require.NoError(t, err)
	assert.Equal(t, expectedDir, actualDir)
	assert.Equal(t, expected, actual)
}

package mutation

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/conformance"
)

func TestCandidateWithMostUncoveredOutcomesIsSelected(t *testing.T) {
	candidates := []candidate{{reached: []Outcome{1, 2, 3}}, {reached: []Outcome{4, 5}}}
	assert.Equal(t, 1, selectCandidate(candidates, map[Outcome]bool{1: true, 2: true}))
	assert.Equal(t, -1, selectCandidate(candidates[:1], map[Outcome]bool{1: true, 2: true, 3: true}))
}

func TestWriteCorpusReplacesOnlyGeneratedCases(t *testing.T) {
	dir, source := t.TempDir(), generate.Nth(generate.Options{}, 1, 0)
	conditions := Conditions{{File: "pkg/a.go", Function: "other"}, {File: "pkg/pf/b.go", Function: "applyDefaults"}}
	first := describeCase(conditions, source, []Outcome{0, 2, 3}, nil)
	second := describeCase(conditions, source, []Outcome{2}, []conformance.Case{first})
	require.NoError(t, WriteCorpus(dir, []conformance.Case{second}))
	assert.FileExists(t, filepath.Join(dir, "distilled-framework", "apply-defaults-2.hcl"))

	require.NoError(t, WriteCorpus(dir, []conformance.Case{first}))
	cases, err := conformance.ReadCorpus(dir)
	require.NoError(t, err)
	require.Len(t, cases, 1)
	assert.Equal(t, "distilled-framework/apply-defaults", cases[0].Name)
	assert.Equal(t, "Reaches conditions in applyDefaults (pkg/pf/b.go), other (pkg/a.go).", cases[0].Source.Description)

	require.NoError(t, writeFile(filepath.Join(dir, "distilled-framework", "mine.hcl"), []byte("mine")))
	require.ErrorContains(t, WriteCorpus(dir, nil), "mine.hcl was not generated")
	assert.FileExists(t, filepath.Join(dir, cases[0].Name+".hcl"))
}

package known

import (
	"fmt"
	"os"
	"slices"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/outfile"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

func runAll(t *testing.T, cases ...*schemas.Case) []crosstests.Result {
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	return slices.Collect(runner.RunAll(t.Context(), cases))
}

// clearKnown returns a result as it would be with an empty catalogue.
func clearKnown(result crosstests.Result) crosstests.Result {
	result.Findings = markWithEntry(&schemas.Case{Known: &schemas.Known{}}, result)
	return result
}

// These entries cover many aspects, and resemble each other.
var sampleEntryIDs = []string{
	"changed-default-ignored", "default-in-raw-config", "data-source-result-not-secret", "dynamic-type-change-fails",
	"framework-failed-create-forgotten", "framework-failed-update-forgotten", "framework-no-plan-before-delete",
	"get-skips-importer", "large-integer-rounded", "null-map-element-dropped", "sdkv2-warnings-not-shown",
	"tuple-with-map-no-schema",
}

func TestNewEntryMatchesOnlyItsOwnBug(t *testing.T) {
	t.Parallel()
	dir, bundled := t.TempDir(), slices.DeleteFunc(slices.Clone(divergences.Bundled()), func(entry *schemas.Case) bool {
		return !slices.Contains(sampleEntryIDs, entry.Known.ID)
	})
	require.Len(t, bundled, len(sampleEntryIDs))
	results := runAll(t, bundled...)
	for i, result := range results {
		entry, err := NewEntry(clearKnown(result), Label{ID: bundled[i].Known.ID})
		require.NoError(t, err, result.Case)
		_, err = Save(dir, entry, false)
		require.NoError(t, err)
	}
	written, err := divergences.Read(dir)
	require.NoError(t, err)
	for i, own := range bundled {
		entry := written.Entry(own.Known.ID)
		for _, f := range markWithEntry(entry, results[i]) {
			assert.Equal(t, own.Known.ID, f.Known, crosstests.Describe(f))
		}
		for _, other := range results {
			for j, f := range markWithEntry(entry, other) {
				actualID := other.Findings[j].Known
				inOwnCase := slices.ContainsFunc(results[i].Findings, func(f crosstests.Finding) bool { return f.Known == actualID })
				assert.True(t, f.Known == "" || inOwnCase, "the entry made for %s also claims %s", own.Known.ID, actualID)
			}
		}
	}
}

const entryTemplate = `
description = "A default."
known "mine" {
  match %q { when = true }
}
resource_type "lamp" {
  attribute "colour" {
    type    = string
    default = "red"
  }
}
apply {
  resource "lamp" "main" { %s }
}`

func TestCheckStatus(t *testing.T) {
	t.Parallel()
	entry := func(aspect, body string) *schemas.Case {
		c, err := schemas.Parse("mine.hcl", fmt.Appendf(nil, entryTemplate, aspect, body))
		require.NoError(t, err)
		return c
	}
	holds, fixed := entry("inputs", ""), entry("inputs", `colour = "blue"`)
	results := runAll(t, holds, fixed)
	assert.Equal(t, Holds, Check(holds, results[0]))
	assert.Equal(t, Unmatched, Check(entry("secrecy", ""), results[0]))
	assert.Equal(t, Incomplete, Check(holds, clearKnown(results[0])))
	assert.Equal(t, Fixed, Check(fixed, results[1]))
	assert.Equal(t, NotRun, Check(holds, crosstests.Result{Verdict: crosstests.Error}))
	_, err := NewEntry(results[0], Label{ID: "again"})
	assert.ErrorIs(t, err, ErrNothingNew)
}

func TestSaveDoesNotOverwrite(t *testing.T) {
	dir := t.TempDir()
	path, err := Save(dir, &schemas.Case{Description: "first", Known: &schemas.Known{ID: "mine"}}, false)
	require.NoError(t, err)
	_, err = Save(dir, &schemas.Case{Description: "second", Known: &schemas.Known{ID: "mine"}}, false)
	require.ErrorIs(t, err, outfile.ErrExists)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(text), "first")
	assert.ErrorContains(t, Label{ID: "../up"}.Validate(nil), "an id is")
	assert.ErrorContains(t, Label{ID: "default-in-raw-config"}.Validate(divergences.Bundled()), "is already used")
}

func TestEntryIsNotFixedByABrokenFeature(t *testing.T) {
	t.Parallel()
	ignoreDeleteBeforeReplace := func(_ string, _, reply proto.Message, send func() error) error {
		err := send()
		if diff, ok := reply.(*rpc.DiffResponse); ok {
			diff.DeleteBeforeReplace = false
		}
		return err
	}
	caseRunner, err := runner.New(t.Context(), runner.Options{Intercept: ignoreDeleteBeforeReplace})
	require.NoError(t, err)
	entries, err := SelectEntries(divergences.Bundled(), []string{"provider-asks-to-delete-first"})
	require.NoError(t, err)
	var statuses []Status
	require.NoError(t, CheckEntries(t.Context(), caseRunner, nil, entries, func(checked Checked) error {
		statuses = append(statuses, checked.Status)
		return nil
	}))
	assert.Equal(t, []Status{Inconclusive}, statuses)
}

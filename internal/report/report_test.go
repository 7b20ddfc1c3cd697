package report

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/campaign"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

// writeStoredCampaign writes the reports of a record in format version 1, which must not be edited.
func writeStoredCampaign(t *testing.T) *campaign.Directory {
	record, err := campaign.Read("testdata/format-1")
	require.NoError(t, err)
	directory := &campaign.Directory{Dir: filepath.Join(t.TempDir(), "it's out"), Record: record}
	require.NoError(t, Write(directory))
	return directory
}

func readOutput(t *testing.T, directory *campaign.Directory, name string) string {
	text, err := os.ReadFile(filepath.Join(directory.Dir, name))
	require.NoError(t, err)
	return string(text)
}

func TestEachFindingHasACaseFile(t *testing.T) {
	directory := writeStoredCampaign(t)
	require.Len(t, directory.Record.Findings(), 3)
	for _, f := range directory.Record.Findings() {
		_, err := schemas.ReadFile(filepath.Join(directory.Dir, f.File()))
		assert.NoError(t, err)
	}
}

func TestJUnitFailsOnceForEachFinding(t *testing.T) {
	var suites junit.Testsuites
	require.NoError(t, xml.Unmarshal([]byte(readOutput(t, writeStoredCampaign(t), campaign.JUnitFile)), &suites))
	assert.Equal(t, []int{7, 2, 1, 3}, []int{suites.Tests, suites.Failures, suites.Errors, suites.Skipped})
	assert.Contains(t, suites.Suites[0].Testcases[0].Failure.Data, "action of thing.main", "the harmful finding comes first")
	second := suites.Suites[0].Testcases[1].Failure.Data
	assert.Contains(t, second, `Pulumi:    "</script><img src=x onerror=alert(1)>]]>"`)
	assert.Regexp(t, `Replay: crosstest run --bridge=v3.81.0 '.*/it'"'"'s out/findings/inputs-\w+.hcl'`, second)
	assert.Contains(t, suites.Suites[0].Testcases[2].Error.Data, "goroutine 1")
}

func TestPageListsNewFindingsFirstAndEscapesText(t *testing.T) {
	page := readOutput(t, writeStoredCampaign(t), campaign.HTMLFile)
	assert.Contains(t, page, "<h1>2 new findings in 1,200 cases, and 1 kind of case that could not be run</h1>")
	assert.Less(t, strings.Index(page, `<article id="inputs-`), strings.Index(page, `<article id="unrun-`))
	assert.Less(t, strings.Index(page, `<article id="unrun-`), strings.Index(page, `<section id="known"`))
	assert.Contains(t, page, `title="set with create: 150 cases, 2 with a new finding"`)
	assert.Contains(t, page, "1 worker crashed, no single case reproduced the crash")
	assert.NotContains(t, page, "<img")
	assert.NotContains(t, page, `href="javascript`)
}

func TestTextListsFindingsAndPagePath(t *testing.T) {
	text := Text(writeStoredCampaign(t))
	assert.Contains(t, text, "7 hits, first by case 12 after 3 s; minimal; pulumi CLI: confirmed")
	assert.Contains(t, text, filepath.Join("it's out", campaign.HTMLFile))
}

func TestHighlightCoversWholeWords(t *testing.T) {
	assert.Equal(t, highlightedText{`{ a = "`, "grün", `" }`}, highlightDifference(`{ a = "grün" }`, `{ a = "grin" }`))
	assert.Equal(t, highlightedText{"[1, ", "1, ", "]"}, highlightDifference("[1, 1, ]", "[1, ]"))
	assert.Equal(t, highlightedText{Before: "same"}, highlightDifference("same", "same"))
}

func TestStackOfAPanicIsInPageAndJUnit(t *testing.T) {
	directory := writeStoredCampaign(t)
	for _, group := range directory.Record.Groups {
		group.Example.Stack = "panic: quota\ntfbridge.Create"
	}
	require.NoError(t, Write(directory))
	for _, name := range []string{campaign.HTMLFile, campaign.JUnitFile} {
		assert.Contains(t, readOutput(t, directory, name), "tfbridge.Create", name)
	}
}

func TestControlCharactersAreEscapedInEveryFile(t *testing.T) {
	directory := writeStoredCampaign(t)
	const text = "\x1b[2J\x07\u009b"
	for _, group := range directory.Record.Groups {
		group.Note, group.Example.Error, group.Example.Signature.Subject = text, text, text
	}
	require.NoError(t, Write(directory))
	names := []string{campaign.HTMLFile, campaign.JUnitFile}
	for _, finding := range directory.Record.Findings() {
		names = append(names, finding.File())
	}
	for _, name := range names {
		assert.False(t, strings.ContainsAny(readOutput(t, directory, name), "\x1b\x07\u009b"), name)
	}
	assert.Contains(t, readOutput(t, directory, campaign.HTMLFile), `\u001b[2J\u0007\u009b`)
	assert.NoError(t, xml.Unmarshal([]byte(readOutput(t, directory, campaign.JUnitFile)), new(junit.Testsuites)))
}

func TestFindingsAreSortedAndLabeledBySeverity(t *testing.T) {
	directory := writeStoredCampaign(t)
	for _, group := range directory.Record.Groups {
		if group.Signature.Aspect == compare.Inputs {
			group.Example.Severity = compare.Critical
		}
	}
	require.NoError(t, Write(directory))
	assert.Equal(t, compare.Inputs, directory.Record.Findings()[0].Signature.Aspect)
	assert.Contains(t, Text(directory), "  critical: 7 hits")
	assert.Contains(t, readOutput(t, directory, campaign.HTMLFile), `<span class="badge severity-critical">critical</span>`)
	assert.Contains(t, readOutput(t, directory, campaign.JUnitFile), `type="critical"`)
	lines, err := JSONLines(directory)
	require.NoError(t, err)
	assert.Contains(t, string(lines), `"severity":"critical"`)
}

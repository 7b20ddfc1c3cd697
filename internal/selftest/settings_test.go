package selftest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

// settingLine matches the lines of a case that hold the setting under test.
var settingLine = regexp.MustCompile(`(?m)^.*# setting\n`)

// expectedEntry matches a case's comment that names a catalogue entry which it shows.
var expectedEntry = regexp.MustCompile(`(?m)^# known: (.*)$`)

// TestSettings runs each case in testdata/settings, under the SDKs that its directory names. The planted
// fault is a Pulumi side that ignores the setting: the same case without the marked lines.
func TestSettings(t *testing.T) {
	t.Parallel()
	var cases []*schemas.Case
	var expectedEntries [][]string
	for _, sdk := range sdks {
		for _, directory := range []string{"both", string(sdk)} {
			paths, err := filepath.Glob(filepath.Join("testdata", "settings", directory, "*.hcl"))
			require.NoError(t, err)
			require.NotEmpty(t, paths)
			for _, path := range paths {
				text, err := os.ReadFile(path)
				require.NoError(t, err)
				name := string(sdk) + "/" + filepath.Base(path)
				cases = append(cases, parseCase(t, name, sdk, string(text)), parseCase(t, name+" faulty", sdk, settingLine.ReplaceAllString(string(text), "")))
				var entries []string
				for _, match := range expectedEntry.FindAllSubmatch(text, -1) {
					entries = append(entries, string(match[1]))
				}
				expectedEntries = append(expectedEntries, entries)
			}
		}
	}
	results := map[string]crosstests.Result{}
	for _, result := range runAll(t, crosstests.Options{}, cases) {
		results[result.Case] = result
	}
	for i, entries := range expectedEntries {
		c := cases[2*i]
		t.Run(c.Name, func(t *testing.T) {
			result, faulty := results[c.Name], results[c.Name+" faulty"]
			require.Contains(t, []crosstests.Verdict{crosstests.Agree, crosstests.Known}, result.Verdict, result.Details())
			for _, f := range result.Findings {
				assert.Contains(t, entries, f.Known, result.Details())
			}

			require.NotEmpty(t, faulty.Pulumi, faulty.Error)
			planted := slices.DeleteFunc(compare.Traces(c, result.Terraform, faulty.Pulumi), func(f compare.Finding) bool {
				return slices.ContainsFunc(result.Findings, f.Equal)
			})
			assert.NotEmpty(t, planted, "a Pulumi side that ignores the setting has no new finding")

			reparsed, err := schemas.Parse(c.Name, c.Clone().Print())
			require.NoError(t, err)
			assert.Equal(t, string(c.Print()), string(reparsed.Print()))
		})
	}
}

package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func newFinding(step int, attribute, pulumi string) result.Finding {
	return result.Finding{
		Step: step, Aspect: compare.State, Address: "memo.main", Path: trace.Path{}.Attr(attribute),
		Terraform: trace.StringValue("a"), Pulumi: trace.StringValue(pulumi),
	}
}

func newResult(findings ...result.Finding) result.Result { return result.Result{Findings: findings} }

func newFindingRecord(findings ...result.Finding) Record {
	return NewRecord(newResult(findings...), FindingSections)
}

func getKinds(differences []Difference) (kinds []Kind) {
	for _, d := range differences {
		kinds = append(kinds, d.Kind())
	}
	return kinds
}

func TestFormatIsSortedAndOmitsLabels(t *testing.T) {
	known := newFinding(10, "note", "b")
	known.Known, known.Follows = "some-entry", 1
	assert.Equal(t, `# crosstest baseline, format 1
name: "memo.hcl"

step 2 finding state: memo.main at note => Terraform "a" | Pulumi "c"
step 10 finding state: memo.main at note => Terraform "a" | Pulumi "b"
`, string(File{Name: "memo.hcl", Added: newFindingRecord(known, newFinding(2, "note", "c"))}.Format()))
}

func TestParseReadsEachWayOfSavingAFile(t *testing.T) {
	awkward := newFinding(1, "tags", "x => y\n\x1b[2J\t ")
	awkward.Path = awkward.Path.Key("a: b => \n#")
	failure := result.Finding{Step: 2, Aspect: compare.Error, Pulumi: trace.StringValue("one  \n\n\t| two\r\n# three\n<<<<<<< four\x07")}
	expected := File{
		Name: "a \"b\"\n", Previews: true, Removed: newFindingRecord(newFinding(3, "note", "gone")),
		Added: append(newFindingRecord(awkward, failure), newLine(Key{4, Previews, "rendered", ""}, normalizePreview("  + a\n\n  - b\n"))),
	}
	text := string(expected.Format())
	assert.NotRegexp(t, `[\x00-\x09\x0b-\x1f]`, text)
	utf16 := []byte{0xff, 0xfe}
	for _, r := range text {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	for name, saved := range map[string]string{
		"unchanged": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\ufeff" + text, "UTF-16": string(utf16),
		"trailing spaces": strings.ReplaceAll(text, "\n", " \t\n"), "no final newline": strings.TrimSpace(text),
		"tabs and comments": strings.ReplaceAll(text, "\n    |", "\n# a comment\n\t|"),
	} {
		actual, err := Parse("x", []byte(saved))
		require.NoError(t, err, name)
		assert.Equal(t, expected, actual, name)
	}
}

func TestParseErrorsNameFileAndLine(t *testing.T) {
	const header = magic + formatVersion + "\nname: \"x\"\n"
	for text, expected := range map[string]string{
		"my notes":                     "f:1: crosstest did not write this file",
		magic + "2\n":                  `f:1: the file has format "2"`,
		magic + "1\n":                  "f:2: the name line is missing",
		header + "step 1 unknown a =>": "f:3: expected",
		header + "\n<<<<<<< HEAD\n":    "f:4: the file has an unresolved merge conflict",
	} {
		_, err := Parse("f", []byte(text))
		assert.ErrorContains(t, err, expected)
	}
}

func TestCompareClassifiesDifferences(t *testing.T) {
	a, b, other := newFinding(1, "note", "b"), newFinding(1, "note", "c"), newFinding(1, "size", "b")
	newFailure := func(text string) Record {
		return newFindingRecord(result.Finding{Step: 1, Aspect: compare.Error, Pulumi: trace.StringValue(text)})
	}
	key := Key{1, Replies, "Check inputs", "memo.main"}
	for name, test := range map[string]struct {
		expected, actual Record
		kinds            []Kind
	}{
		"equal":            {newFindingRecord(a, other), newFindingRecord(other, a), nil},
		"added":            {nil, newFindingRecord(a), []Kind{Broken}},
		"new value":        {newFindingRecord(a), newFindingRecord(b), []Kind{Broken}},
		"moved":            {newFindingRecord(a), newFindingRecord(other), []Kind{Broken, Fixed}},
		"reply":            {Record{{key, "1"}}, Record{{key, "2"}}, []Kind{Changed}},
		"nondeterministic": {MergeRuns([]Record{{{key, "1"}}, {{key, "2"}}}), Record{{key, "3"}}, nil},
		"failure detail":   {newFailure(`cannot read "a"`), newFailure(`cannot read "b"`), []Kind{Changed}},
		"other failure":    {newFailure("cannot read"), newFailure("panic"), []Kind{Broken}},
		"other ending":     {newFailure(strings.Repeat("word ", 30) + "missing"), newFailure(strings.Repeat("word ", 30) + "panic"), []Kind{Broken}},
		"other machine": {
			newFailure("at /a/x.go:1 0xc000123456:\n* b\n* a\ngoroutine 1 [running]:\nf()"),
			newFailure("at /b/c/x.go:2 0xc000654321:\n* a\n* b\ngoroutine 7 [running]:\ng()"), nil,
		},
		"other environment": {newFindingRecord(newFinding(1, "note", "(secret 1)")), newFindingRecord(newFinding(1, "note", "(secret 4)")), nil},
	} {
		assert.Equal(t, test.kinds, getKinds(Compare(test.expected, test.actual)), name)
	}
}

func TestCheckUpdatesAndRemovesRecords(t *testing.T) {
	check := Check{Directory: Directory(t.TempDir()), Name: "sub/memo.hcl", Sections: FindingSections}
	run := func(update bool, findings ...result.Finding) []Kind {
		check.Update = update
		differences, err := check.Run(newResult(findings...))
		require.NoError(t, err)
		return getKinds(differences)
	}
	f, path := newFinding(1, "note", "b"), check.Directory.GetPath(check.Name)
	assert.Equal(t, []Kind{Broken}, run(false, f))
	assert.NoFileExists(t, path)
	assert.Equal(t, []Kind{Broken}, run(true, f))
	assert.Empty(t, run(false, f))
	assert.Equal(t, []Kind{Fixed}, run(true))
	assert.NoFileExists(t, path)

	check.Reference = newFindingRecord(f)
	assert.Equal(t, []Kind{Fixed}, run(true))
	assert.Empty(t, run(false))
	assert.Equal(t, []Kind{Broken}, run(false, f), "the accepted fix is expected")
	check.Reference, check.RetainStored = nil, true
	assert.Empty(t, run(true))
	assert.FileExists(t, path)
}

func TestPulumiCLIIgnoresLocalComponents(t *testing.T) {
	both, local, remote := newFinding(1, "note", "b"), newFinding(1, "size", "b"), newFinding(1, "note", "b")
	both.Form, local.Form, remote.Form = compare.BothForms, compare.Local, compare.Remote
	check := Check{Sections: FindingSections, Reference: newFindingRecord(both, local), RemoteComponentsOnly: true}
	differences, err := check.Run(newResult(remote))
	require.NoError(t, err)
	assert.Empty(t, differences)
	check.RemoteComponentsOnly = false
	differences, err = check.Run(newResult(remote))
	require.NoError(t, err)
	assert.Equal(t, []Kind{Fixed, Fixed}, getKinds(differences))
}

func TestConfirmKeepsPersistentDifferencesOfSets(t *testing.T) {
	persistent, transient := Difference{Key: Key{Step: 1}}, Difference{Key: Key{Step: 2}}
	for nesting, expected := range map[string][]Difference{"set": {persistent}, "list": {persistent, transient}} {
		c, err := schemas.Parse("c.hcl", fmt.Appendf(nil, "resource_type \"a\" {\nblock \"b\" {\nnesting = %q\nattribute \"c\" { type = string }\n}\n}\ndestroy {}", nesting))
		require.NoError(t, err)
		actual, err := confirm(c, []Difference{persistent, transient}, func() ([]Difference, error) { return []Difference{persistent}, nil })
		require.NoError(t, err)
		assert.Equal(t, expected, actual)
	}
}

func TestForeignFilesAreNeverChanged(t *testing.T) {
	directory := Directory(t.TempDir())
	path := directory.GetPath("mine")
	require.NoError(t, os.WriteFile(path, []byte("my notes"), 0o600))
	record := newFindingRecord(newFinding(1, "note", "b"))
	require.ErrorIs(t, directory.Write(File{Name: "mine", Added: record}), errForeignFile)
	require.ErrorIs(t, directory.Write(File{Name: "mine"}), errForeignFile)
	require.NoError(t, directory.Write(File{Name: "old", Added: record}))

	stale, err := directory.FindStale(func(string) bool { return true }, true)
	require.NoError(t, err)
	assert.Equal(t, []string{directory.GetPath("old")}, stale)
	assert.NoFileExists(t, stale[0])
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "my notes", string(text))
}

func TestPathsAreDistinctAndInsideTheDirectory(t *testing.T) {
	directory, long := Directory(t.TempDir()), strings.Repeat("é", 300)
	names := []string{"../a", "/a", "a", "a/", "a//b", "a/b", "a b", "a%20b", `a\b`, "a:*?", ".", long + "1", long + "2"}
	for _, name := range names {
		require.NoError(t, directory.Write(File{Name: name, Previews: true}))
	}
	paths, err := directory.FindStale(func(string) bool { return true }, false)
	require.NoError(t, err)
	assert.Len(t, paths, len(names))
}

func TestCaseNamesDoNotDependOnTheWorkingDirectory(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, fstest.MapFS{"cases/a.hcl": {}, "other/go.mod": {}, "other/cases/a.hcl": {}}))
	t.Chdir(filepath.Join(root, "cases"))
	absolute := filepath.Join(root, "cases", "a.hcl")
	names, err := Directory("../baseline").NameCaseFiles([]string{"a.hcl", absolute})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"a.hcl": "cases/a.hcl", absolute: "cases/a.hcl"}, names.ByPath)
	assert.False(t, names.IsStale("other/cases/a.hcl"))
	assert.True(t, names.IsStale("cases/b.hcl"))

	_, err = Directory("../baseline").NameCaseFiles([]string{"a.hcl", "../other/cases/a.hcl"})
	assert.ErrorContains(t, err, "would share the record")
}

func TestSummaryGroupsByCause(t *testing.T) {
	long := strings.Repeat("x", 60)
	changed := Difference{Key{2, Diffs, "Diff detailedDiff", "a.b"}, []string{long + "ADD" + long}, []string{long + "UPDATE" + long}}
	var summary Summary
	summary.Add("large", "", []Difference{changed, changed})
	summary.Add("small", "It adds a tag.", []Difference{changed})
	summary.Add("bug", "", Compare(nil, newFindingRecord(newFinding(1, "note", "b"))))
	assert.Equal(t, fmt.Sprintf(`broken   finding state, in bug
  broken: step 1 finding state: memo.main at note
    + Terraform "a" | Pulumi "b"

changed  diff Diff detailedDiff, in small, large
  small: It adds a tag.
  changed: step 2 diff Diff detailedDiff: a.b
    - …%[1]sADD%[1]s…
    + …%[1]sUPDATE%[1]s…

`, long[:excerptContext]), summary.String())
}

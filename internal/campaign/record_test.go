package campaign

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

func newSignature(pulumi, subject string) result.Signature {
	return result.Signature{Aspect: compare.Inputs, Terraform: "a value", Pulumi: pulumi, Subject: subject}
}

func TestGroupsWithOneMinimalCauseAreMerged(t *testing.T) {
	plain, nested := newSignature("null", "string attribute"), newSignature("null", "number attribute in a set")
	later, other := newSignature("null", "the same, later"), newSignature("empty", "string attribute")
	r := newRecord()
	for i, g := range []Group{
		{Signature: nested, Stage: Minimal, Example: Example{Signature: plain, Text: "longer"}},
		{Signature: plain, Stage: Minimal, Example: Example{Signature: plain, Text: "short"}},
		{Signature: later, Stage: Minimal, Example: Example{Signature: later, Text: "two steps", Equivalents: []result.Signature{plain}}},
		// A case that is not minimal may have two unrelated bugs at one path.
		{Signature: other, Stage: Unminimized, Example: Example{Signature: other, Text: "x", Equivalents: []result.Signature{plain}}},
	} {
		g.Hits, g.First = 2, Hit{Case: i + 1, Seconds: float64(i + 1)}
		r.addGroup(g)
	}
	findings := r.Findings()
	require.Len(t, findings, 2)
	assert.Equal(t, 6, findings[0].Hits)
	assert.Equal(t, "short", findings[0].Example.Text)
	assert.Equal(t, 1, findings[0].First.Case)
	assert.ElementsMatch(t, []string{nested.String(), later.String()}, findings[0].Titles)
	assert.Equal(t, other.String(), findings[1].Title())
	assert.Equal(t, findings, r.Findings(), "regrouping changes nothing in the record")
}

func TestSDKsShareFindingOnlyWithEqualFeatures(t *testing.T) {
	findings := func(frameworkNeeds generate.Feature) int {
		r := newRecord()
		for sdk, needs := range map[schemas.SDK]generate.Feature{schemas.SDKv2: generate.Map, schemas.Framework: frameworkNeeds} {
			s := newSignature("null", "string attribute")
			s.SDK = sdk
			r.addGroup(Group{Signature: s, Stage: Minimal, Example: Example{Signature: s, Text: string(sdk), Needs: []generate.Feature{generate.Feature(sdk), needs}}})
		}
		return len(r.Findings())
	}
	assert.Equal(t, 1, findings(generate.Map))
	assert.Equal(t, 2, findings(generate.Reference))
}

func TestShardsPartitionCases(t *testing.T) {
	for cases := range 10 {
		assert.Equal(t, cases, Shard{1, 3}.countCasesBelow(cases)+Shard{2, 3}.countCasesBelow(cases)+Shard{3, 3}.countCasesBelow(cases))
	}
	for _, bad := range []string{"0/4", "5/4", "1", "1/0", "a/b", "1/2/3", ""} {
		assert.ErrorContains(t, new(Shard).UnmarshalText([]byte(bad)), "from 1 to N", bad)
	}
}

func saveShard(t *testing.T, seed uint64, shard Shard, text string) string {
	directory := &Directory{Dir: t.TempDir()}
	require.NoError(t, directory.Adopt(Plan{Seed: seed, Shard: shard}))
	directory.Record.add(Hit{Seed: seed, Case: shard.Index - 1}, &outcome{
		Verdict: result.Diverge, Text: text, Examples: []Example{{Signature: newSignature("null", "")}},
		Known: map[string]KnownHits{"old": {}}, Features: []generate.Feature{generate.Set}, Operations: map[Operation]Cell{"create": {1, 1}},
	})
	directory.Record.Runs[0].Next += shard.Count
	require.NoError(t, directory.Save())
	return directory.Dir
}

func TestMergeSumsShards(t *testing.T) {
	merged, err := Merge(saveShard(t, 1, Shard{1, 3}, "longer"), saveShard(t, 1, Shard{3, 3}, "short"))
	require.NoError(t, err)
	assert.Equal(t, Counts{Cases: 2, Diverge: 2}, merged.Counts)
	assert.Equal(t, 2, merged.Known["old"].Cases)
	assert.Equal(t, Cell{2, 2}, merged.Coverage[generate.Set]["create"])
	assert.Equal(t, []Shard{{2, 3}}, merged.MissingShards())
	require.Len(t, merged.Findings(), 1)
	assert.Equal(t, 2, merged.Findings()[0].Hits)
	assert.Equal(t, "short", merged.Findings()[0].Example.Text)
}

func TestMergeRejectsOverlappingShards(t *testing.T) {
	odd := saveShard(t, 1, Shard{1, 2}, "")
	for dir, overlaps := range map[string]bool{
		odd: true, saveShard(t, 1, Shard{3, 4}, ""): true, saveShard(t, 1, Shard{1, 1}, ""): true,
		saveShard(t, 1, Shard{2, 4}, ""): false, saveShard(t, 2, Shard{1, 2}, ""): false,
	} {
		_, err := Merge(odd, dir)
		assert.Equal(t, overlaps, err != nil, err)
	}
}

func TestDirectoryHasOneWriterAndOnePlan(t *testing.T) {
	dir := saveShard(t, 1, Shard{1, 1}, "")
	directory, err := Open(dir, false)
	require.NoError(t, err)
	defer directory.Close()
	_, err = Open(dir, false)
	require.ErrorIs(t, err, ErrBusy)
	assert.ErrorContains(t, directory.Adopt(Plan{Seed: 2, Shard: Shard{1, 1}}), "--seed=1, not --seed=2")
	assert.ErrorContains(t, directory.Adopt(Plan{Seed: 1, Shard: Shard{1, 1}, Flags: []string{"--strict=true"}}), "--strict")
	assert.ErrorContains(t, directory.Adopt(Plan{Seed: 1, Shard: Shard{1, 2}}), "--shard=1/1, not --shard=1/2")
	assert.NoError(t, directory.Adopt(Plan{Seed: 1, Shard: Shard{1, 1}, Flags: []string{"--known=mine"}}))
}

func TestOtherFilesAreNeverOverwritten(t *testing.T) {
	for name, test := range map[string]struct{ file, text, expectedError string }{
		"a later format":        {RecordFile, `{"version": 99, "runs": 1}`, "has format 99"},
		"truncated":             {RecordFile, `{"version": 1, "ru`, "is corrupt"},
		"other JSON":            {RecordFile, `{"name": "mine"}`, "is not the record"},
		"a null group":          {RecordFile, `{"version": 1, "runs": [{"shard": "1/1"}], "groups": [null]}`, "is not the record"},
		"no counts":             {RecordFile, `{"version": 1, "runs": [{"shard": "1/1", "next": 5}]}`, `"counts" is missing`},
		"no counts but a group": {RecordFile, `{"version": 1, "runs": [{"shard": "1/1"}], "groups": [{}]}`, `"counts" is missing`},
		"another report":        {HTMLFile, "mine", "would be overwritten"},
	} {
		path := filepath.Join(t.TempDir(), test.file)
		require.NoError(t, os.WriteFile(path, []byte(test.text), 0o600))
		_, err := Open(filepath.Dir(path), false)
		assert.ErrorContains(t, err, test.expectedError, name)
	}
}

func TestOnlyUnmodifiedGeneratedFilesAreReplacedOrRemoved(t *testing.T) {
	directory, err := Open(saveShard(t, 1, Shard{1, 1}, "first"), false)
	require.NoError(t, err)
	defer directory.Close()
	require.NoError(t, directory.WriteFiles(nil))
	group := directory.Record.Groups[0]
	getPath := func() string { return filepath.Join(directory.Dir, directory.Record.Findings()[0].File()) }
	readFile := func(path string) string {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(content)
	}
	userFile, original := filepath.Join(directory.Dir, FindingsDir, "issue-20270108.hcl"), getPath()
	require.NoError(t, os.WriteFile(userFile, []byte("mine"), 0o600))

	group.Example.Text = "second"
	require.NoError(t, directory.WriteFiles(nil))
	assert.Contains(t, readFile(original), "second")

	group.Example.Signature.Subject = "regrouped"
	require.NoError(t, directory.WriteFiles(nil))
	assert.NoFileExists(t, original)

	edited := getPath()
	require.NoError(t, os.WriteFile(edited, []byte("edited"), 0o600))
	require.NoError(t, directory.WriteFiles(nil))
	assert.Equal(t, []string{edited}, directory.Preserved)

	group.Example.Signature.Subject, directory.force = "regrouped again", true
	require.NoError(t, directory.WriteFiles(nil))
	assert.Equal(t, "edited", readFile(edited))
	assert.Equal(t, "mine", readFile(userFile))
}

func TestPlansAreIdentifiedByVersionsAndContents(t *testing.T) {
	stored := Plan{Schema: "s.json", SchemaDigest: "a", GeneratorDigest: "g", BridgeBuildID: "b", Tools: []string{"Terraform v1.11.4"}}
	for expected, change := range map[string]func(*Plan){
		"^$": func(p *Plan) {
			p.Schema, p.Flags = "copy.json", []string{"--terraform=/bin/terraform", "--bridge=3.145", "--no-cache=true"}
		},
		`\A\z`:                            func(p *Plan) { p.Schema, p.SchemaDigest, p.GeneratorDigest = "./s.json", "", "" },
		"--schema":                        func(p *Plan) { p.Schema, p.SchemaDigest = "", "" },
		"schema with other contents":      func(p *Plan) { p.SchemaDigest = "changed" },
		"generator":                       func(p *Plan) { p.GeneratorDigest = "changed" },
		"checkout":                        func(p *Plan) { p.BridgeBuildID = "changed" },
		"Terraform v1.11.4, not OpenTofu": func(p *Plan) { p.Tools = []string{"OpenTofu v1.13.0"} },
	} {
		requested := stored
		change(&requested)
		assert.Regexp(t, expected, stored.describeDifference(requested))
	}
}

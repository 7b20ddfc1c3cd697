package compare

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/trace"
)

type stepTest struct {
	name              string
	terraform, pulumi []stepEdit
	expected          []string
}

func runStepTests(t *testing.T, tests []stepTest) {
	c := parseCase(t, 1)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			findings := Traces(c, trace.Trace{buildStep(test.terraform...)}, trace.Trace{buildStep(test.pulumi...)})
			assert.Equal(t, test.expected, formatFindings(findings))
		})
	}
}

var (
	nameA, nameB = newObject("name", "a"), newObject("name", "b")
	secretName   = trace.ObjectValue(map[string]trace.Value{"name": {Kind: trace.String, Text: "a", Secret: true}})
)

func TestAspects(t *testing.T) {
	update := func(paths ...string) []stepEdit {
		return []stepEdit{withDiskChange(trace.Change{Action: trace.Update, Paths: attributePaths(paths...)})}
	}
	warning := trace.Diagnostic{Warning: true, Text: "is deprecated", Callback: trace.OnCreate}
	warn := func(displayed string) []stepEdit {
		return []stepEdit{func(s *trace.Step) {
			s.ProviderDiagnostics = []trace.Diagnostic{warning}
			s.DisplayedDiagnostics = []trace.Diagnostic{{Warning: true, Text: displayed}}
		}}
	}
	runStepTests(t, []stepTest{
		{"equal states", []stepEdit{withState(disk, nameA)}, []stepEdit{withState(disk, nameA)}, nil},
		{"different value", []stepEdit{withState(disk, nameA)}, []stepEdit{withState(disk, nameB)}, []string{"1 state disk.main name"}},
		{"null against empty", []stepEdit{withState(disk, newObject())}, []stepEdit{withState(disk, newObject("name", ""))}, []string{"1 state disk.main name"}},
		{"missing resource", []stepEdit{withState(disk, nameA)}, nil, []string{"1 state disk.main"}},
		{
			"schema version", []stepEdit{withResource(disk, trace.Resource{Value: nameA, SchemaVersion: 1})},
			[]stepEdit{withState(disk, nameA)}, []string{"1 state disk.main version"},
		},
		{"action", update("name"), nil, []string{"1 action disk.main"}},
		{
			"replace order", []stepEdit{withDiskChange(trace.Change{Action: trace.Replace, CreateFirst: true})},
			[]stepEdit{withDiskChange(trace.Change{Action: trace.Replace})}, []string{"1 action disk.main replace_order"},
		},
		{"missing path", update("name", "zone"), update("name"), []string{"1 paths disk.main zone changes"}},
		{"unconfigured computed path", update("name", "etag"), update("name"), nil},
		{
			"planned value", []stepEdit{withDiskChange(trace.Change{Action: trace.Create, Planned: nameA})},
			[]stepEdit{withDiskChange(trace.Change{Action: trace.Create, Planned: nameB})}, []string{"1 planned disk.main name"},
		},
		{
			"callback input", []stepEdit{withCall(disk, trace.OnCreate, trace.PartConfig, nameA)},
			[]stepEdit{withCall(disk, trace.OnCreate, trace.PartConfig, nameB)}, []string{"1 inputs disk.main name config"},
		},
		{"missing call", []stepEdit{withCall(disk, trace.OnCreate, trace.PartConfig, nameA)}, nil, []string{"1 calls disk.main"}},
		{"exposed secret", []stepEdit{withState(disk, secretName)}, []stepEdit{withState(disk, nameA)}, []string{"1 secrecy disk.main name"}},
		{"additional secret", []stepEdit{withState(disk, nameA)}, []stepEdit{withState(disk, secretName)}, nil},
		{"one-sided failure", nil, []stepEdit{withFailure(trace.Planning, "invalid")}, []string{"1 error"}},
		{"reworded warning", warn("name is\n  deprecated"), warn("disk: name is deprecated."), nil},
		{"lost warning", warn("name is deprecated"), warn(""), []string{"1 error warning"}},
		{
			"missing dependency", []stepEdit{withState(disk, nameA), withState(backup, nameA, disk)},
			[]stepEdit{withState(disk, nameA), withState(backup, nameA)}, []string{"1 order disk.backup"},
		},
	})
}

func TestConsequences(t *testing.T) {
	create := func(getters trace.Value, edits ...stepEdit) []stepEdit {
		return append(edits, withCall(disk, trace.OnCreate, trace.PartGetters, getters))
	}
	runStepTests(t, []stepTest{
		{
			"state follows input", create(nameA, withState(disk, nameA)), create(nameB, withState(disk, nameB)),
			[]string{"1 inputs disk.main name getters", "1 state disk.main name <- 1"},
		},
		{
			"sibling path is a cause", create(nameA, withState(disk, newObject("zone", "x"))), create(nameB, withState(disk, newObject("zone", "y"))),
			[]string{"1 inputs disk.main name getters", "1 state disk.main zone"},
		},
		{
			"independent resource is a cause",
			[]stepEdit{withState(disk, nameA), withState(spare, nameA)}, []stepEdit{withState(disk, nameB), withState(spare, nameB)},
			[]string{"1 state disk.main name", "1 state disk.spare name"},
		},
		{
			"dependent with an equal raw config is a cause",
			[]stepEdit{withState(disk, nameA), withState(backup, nameA, disk)}, []stepEdit{withState(disk, nameB), withState(backup, nameB, disk)},
			[]string{"1 state disk.main name", "1 state disk.backup name"},
		},
	})
}

func TestPersistentStateDifferenceIsReportedOnce(t *testing.T) {
	terraform, pulumi := buildStep(withState(disk, nameA)), buildStep(withState(disk, nameB))
	findings := Traces(parseCase(t, 2), trace.Trace{terraform, terraform}, trace.Trace{pulumi, pulumi})
	assert.Equal(t, []string{"1 state disk.main name"}, formatFindings(findings))
}

func TestMergeFindings(t *testing.T) {
	shared := Finding{Step: 2, Aspect: State, Address: disk}
	remoteCause, remoteConsequence := Finding{Step: 1, Aspect: Action, Address: spare}, Finding{Step: 1, Aspect: Calls, Address: spare, Follows: 1}
	merged := MergeFindings([]Finding{shared}, []Finding{remoteCause, remoteConsequence, shared})
	assert.Equal(t, []string{"1 action disk.spare", "1 calls disk.spare <- 1", "2 state disk.main"}, formatFindings(merged))
	assert.Equal(t, BothForms, merged[2].Form)
}

func TestLinks(t *testing.T) {
	wrong := newObject("name", "WRONG")
	create := func(config, state trace.Value) []stepEdit {
		return []stepEdit{func(s *trace.Step) {
			inputs := map[trace.Part]trace.Value{trace.PartConfig: config, trace.PartGetters: config}
			s.Calls = append(s.Calls, trace.Call{Callback: trace.OnCreate, Phase: trace.Applying, Address: disk, Inputs: inputs})
		}, withState(disk, state)}
	}
	readBackup := func(config trace.Value) []stepEdit {
		return []stepEdit{withCall(backup, trace.OnCreate, trace.PartConfig, config)}
	}
	planDisk := func(planned trace.Value, edits []stepEdit) []stepEdit {
		return append(edits, withDiskChange(trace.Change{Action: trace.Create, Planned: planned}))
	}
	crash := withFailure(trace.Planning, "panic: crash")
	for _, test := range []struct {
		name              string
		terraform, pulumi []stepEdit
		expected          []Link
	}{
		{"value from the raw config", create(nameA, nameA), create(nameB, nameB), []Link{Unlinked, FromConfig, Propagated}},
		{"value without a source", create(nameA, nameA), create(nameB, wrong), []Link{Unlinked, FromConfig, Unverified}},
		{"dropped value", create(nameA, nameA), create(nameB, newObject()), []Link{Unlinked, FromConfig, Unverified}},
		{"value of a dependency", planDisk(nameA, readBackup(nameA)), planDisk(nameB, readBackup(nameB)), []Link{Unlinked, Propagated}},
		{"wrong value in a dependent", planDisk(nameA, readBackup(nameA)), planDisk(nameB, readBackup(wrong)), []Link{Unlinked, Unverified}},
		{"dropped value in a dependent", planDisk(nameA, readBackup(newObject("name", "c"))), planDisk(nameB, readBackup(newObject())), []Link{Unlinked, Unverified}},
		{"nothing stored after a failure", []stepEdit{withState(disk, nameA)}, []stepEdit{crash}, []Link{Unlinked, Incomparable}},
		{"wrong value after a failure", []stepEdit{withState(disk, nameA)}, []stepEdit{crash, withState(disk, wrong)}, []Link{Unlinked, Unverified}},
	} {
		var links []Link
		for _, f := range Traces(parseCase(t, 1), trace.Trace{buildStep(test.terraform...)}, trace.Trace{buildStep(test.pulumi...)}) {
			links = append(links, f.Link)
		}
		assert.Equal(t, test.expected, links, test.name)
	}
}

func TestEarlierDifferenceDoesNotCoverALostUpdate(t *testing.T) {
	nameC := newObject("name", "c")
	update := withCall(disk, trace.OnUpdate, trace.PartConfig, nameC)
	terraform := trace.Trace{buildStep(withState(disk, nameA)), buildStep(update, withState(disk, nameC))}
	pulumi := trace.Trace{buildStep(withState(disk, nameB)), buildStep(update, withState(disk, nameB))}
	assert.Equal(t, Unverified, Traces(parseCase(t, 2), terraform, pulumi)[1].Link)
}

func TestExposedSecretCoversOnlyTheSameValue(t *testing.T) {
	secret := func(text string) trace.Value {
		return trace.ObjectValue(map[string]trace.Value{"name": {Kind: trace.String, Text: text, Secret: true}})
	}
	for text, expected := range map[string]Link{"a": Propagated, "b": Unlinked} {
		terraform := buildStep(withState(disk, secret("a")), withState(backup, secret(text), disk))
		pulumi := buildStep(withState(disk, nameA), withState(backup, newObject("name", text), disk))
		assert.Equal(t, expected, Traces(parseCase(t, 1), trace.Trace{terraform}, trace.Trace{pulumi})[1].Link, text)
	}
}

func TestFailureReasons(t *testing.T) {
	fail := func(message string) []stepEdit { return []stepEdit{withFailure(trace.Planning, message)} }
	missingName := fail(`Missing required argument: The argument "name" is required, but no definition was found.`)
	different := []string{"1 error reason"}
	runStepTests(t, []stepTest{
		{"wrapped message", fail("quota exceeded"), fail("diffing urn: 1 error occurred: * quota exceeded"), nil},
		{"reworded", missingName, fail("resource 'disk.main' has a problem: Missing required property 'name'"), nil},
		{"another field", missingName, fail("resource 'disk.main' has a problem: Missing required property 'zone'"), different},
		{"another kind", missingName, fail("Attribute must be a single value, not a list. Examine values at 'disk.main.name'."), different},
		{"crash", fail("quota exceeded"), fail("panic: nil map"), different},
	})
}

func TestSeverity(t *testing.T) {
	plan := func(action trace.Action) []stepEdit {
		return []stepEdit{withDiskChange(trace.Change{Action: action})}
	}
	created := withCall(disk, trace.OnCreate, trace.PartConfig, nameA)
	for _, test := range []struct {
		terraform, pulumi []stepEdit
		expected          string
	}{
		{[]stepEdit{created, withState(disk, nameA)}, []stepEdit{created}, "critical: the resource is orphaned"},
		{[]stepEdit{withState(disk, secretName)}, []stepEdit{withState(disk, nameA)}, "critical: a secret is exposed"},
		{plan(trace.Update), plan(trace.Replace), "critical: the resource is needlessly replaced"},
		{plan(trace.None), plan(trace.Delete), "critical: the resource is deleted"},
		{plan(trace.Update), plan(trace.None), "high: an update is missed"},
		{nil, []stepEdit{withFailure(trace.Applying, "panic: nil map")}, "high: Pulumi crashes"},
		{plan(trace.None), plan(trace.Update), "medium: a spurious update is planned"},
		{[]stepEdit{created}, []stepEdit{withCall(disk, trace.OnCreate, trace.PartConfig, nameB)}, "low: the provider receives a different value"},
	} {
		f := Traces(parseCase(t, 1), trace.Trace{buildStep(test.terraform...)}, trace.Trace{buildStep(test.pulumi...)})[0]
		assert.Equal(t, test.expected, string(f.Severity)+": "+f.Effect)
	}
}

func TestRetryOfPartialCreate(t *testing.T) {
	partial := buildStep(withResource(disk, trace.Resource{Value: nameA, Tainted: true}))
	replaced := buildStep(withDiskChange(trace.Change{Action: trace.Replace}), withCall(disk, trace.OnDelete, trace.PartState, nameA),
		withCall(disk, trace.OnCreate, trace.PartConfig, nameA), withState(disk, nameA))
	compareUpdate := func(config trace.Value) Comparison {
		updated := buildStep(withDiskChange(trace.Change{Action: trace.Update}), withCall(disk, trace.OnUpdate, trace.PartConfig, config), withState(disk, nameA))
		return Compare(parseCase(t, 2), trace.Trace{partial, replaced}, trace.Trace{partial, updated}, nil)
	}
	assert.Equal(t, Comparison{Skipped: []Skip{{2, disk, reasonPartialCreate}}}, compareUpdate(nameA))
	assert.Equal(t, []string{"2 inputs disk.main name config"}, formatFindings(compareUpdate(nameB).Findings))

	failed := buildStep(withFailure(trace.Planning, "the bridge failed"), withResource(disk, trace.Resource{Value: nameA, Tainted: true}))
	assert.Contains(t, formatFindings(Traces(parseCase(t, 2), trace.Trace{partial, replaced}, trace.Trace{partial, failed})), "2 error disk.main")
}

func TestStaleStateIsReportedAsSkipped(t *testing.T) {
	terraform, pulumi := buildStep(withState(disk, nameA)), buildStep(withResource(disk, trace.Resource{Value: nameB, Stale: true}))
	assert.Equal(t, Comparison{Skipped: []Skip{{1, disk, reasonStaleInPulumi}}}, Compare(parseCase(t, 1), trace.Trace{terraform}, trace.Trace{pulumi}, nil))
}

func TestSkippedDeleteOrderFindingIsNotIndexed(t *testing.T) {
	stored := buildStep(withState(disk, nameA), withState(backup, nameA, disk))
	deleteCall := func(address string) stepEdit { return withCall(address, trace.OnDelete, trace.PartState, nameA) }
	terraform := trace.Trace{stored, buildStep(deleteCall(backup), deleteCall(disk))}
	pulumi := trace.Trace{stored, buildStep(deleteCall(disk), deleteCall(backup))}
	assert.Equal(t, []string{"2 order disk.backup"}, formatFindings(Traces(parseCase(t, 2), terraform, pulumi)))
	assert.Empty(t, Compare(parseCase(t, 2), terraform, pulumi, func(Finding) bool { return true }).Findings)
}

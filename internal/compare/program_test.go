package compare

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func withStoredInputs(config trace.Value) stepEdit {
	return func(s *trace.Step) { s.Pulumi.Checkpoint = []trace.CheckpointResource{{Address: disk, Config: config}} }
}

func TestImportedProgram(t *testing.T) {
	c, err := schemas.Parse("test.hcl", []byte(diskSchema+`import "disk" "main" { id = "a" }`))
	require.NoError(t, err)
	unchanged, invalid := trace.ImportPlan{Action: trace.None, Config: nameA}, trace.ImportPlan{Error: "invalid"}
	changed := trace.ImportPlan{Action: trace.Update, Paths: attributePaths("etag", "name"), Config: nameB}
	for _, test := range []struct {
		name              string
		terraform, pulumi trace.ImportPlan
		inputs            trace.Value
		expected          []string
		isSkipped         bool
	}{
		{name: "no change", terraform: unchanged, pulumi: unchanged, inputs: nameA},
		{name: "invalid", terraform: changed, pulumi: invalid, expected: []string{"1 program disk.main import_check"}},
		{name: "invalid on both sides", terraform: invalid, pulumi: invalid, isSkipped: true},
		{name: "change", terraform: unchanged, pulumi: changed, expected: []string{"1 program disk.main name import_plan"}},
		{name: "change on both sides", terraform: changed, pulumi: changed, isSkipped: true},
		{name: "computed-only input", terraform: unchanged, pulumi: unchanged, inputs: newObject("etag", "1"), expected: []string{"1 program disk.main etag stored_inputs"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			build := func(plan *trace.ImportPlan) trace.Trace {
				step := buildStep(withDiskChange(trace.Change{Action: trace.Import}), withState(disk, nameA), withStoredInputs(test.inputs))
				step.ImportPlan = plan
				return trace.Trace{step}
			}
			compared := Compare(c, build(&test.terraform), build(&test.pulumi), nil)
			assert.Equal(t, test.expected, formatFindings(compared.Findings))
			if test.isSkipped {
				assert.Contains(t, compared.Skipped, Skip{1, disk, reasonImportProgram})
			}
		})
	}
}

func TestRefreshedInputs(t *testing.T) {
	c, err := schemas.Parse("test.hcl", []byte(diskSchema+applyDisks+"refresh {}"))
	require.NoError(t, err)
	for _, test := range []struct {
		name          string
		state, inputs trace.Value
		expected      []string
	}{
		{"unchanged", nameA, nameA, nil},
		{"changed by drift", nameB, nameB, nil},
		{"changed without drift", nameA, nameB, []string{"2 program disk.main name stored_inputs"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			steps := trace.Trace{
				buildStep(withState(disk, nameA), withStoredInputs(nameA)),
				buildStep(withDiskChange(trace.Change{Action: trace.None}), withState(disk, test.state), withStoredInputs(test.inputs)),
			}
			assert.Equal(t, test.expected, formatFindings(Traces(c, steps, steps)))
		})
	}
}

package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// This file builds cases and traces by hand.

const (
	disk   = "disk.main"
	backup = "disk.backup" // depends on disk
	spare  = "disk.spare"  // independent
)

const diskSchema = `
resource_type "disk" {
  attribute "name" { type = string }
  attribute "zone" { type = string }
  attribute "size" { type = number }
  attribute "tags" { type = set(string) }
  attribute "etag" {
    type     = string
    computed = true
  }
}
`

const applyDisks = `
apply {
  resource "disk" "main" { name = "a" }
  resource "disk" "backup" { name = disk.main.name }
  resource "disk" "spare" {}
}
`

func parseCase(t *testing.T, stepCount int) *schemas.Case {
	t.Helper()
	c, err := schemas.Parse("test.hcl", []byte(diskSchema+strings.Repeat(applyDisks, stepCount)))
	require.NoError(t, err)
	return c
}

// newObject returns an object of string attributes, given as name and value in turn.
func newObject(pairs ...string) trace.Value {
	attributes := map[string]trace.Value{}
	for i := 0; i < len(pairs); i += 2 {
		attributes[pairs[i]] = trace.StringValue(pairs[i+1])
	}
	return trace.ObjectValue(attributes)
}

func attributePaths(names ...string) (paths []trace.Path) {
	for _, name := range names {
		paths = append(paths, trace.Path{}.Attr(name))
	}
	return paths
}

// A stepEdit adds one record to a step of a trace.
type stepEdit func(*trace.Step)

func buildStep(edits ...stepEdit) trace.Step {
	step := trace.Step{Changes: map[string]trace.Change{}, State: map[string]trace.Resource{}, Results: map[string]trace.Value{}}
	for _, edit := range edits {
		edit(&step)
	}
	return step
}

func withDiskChange(change trace.Change) stepEdit {
	return func(s *trace.Step) { s.Changes[disk] = change }
}

func withResource(address string, r trace.Resource) stepEdit {
	return func(s *trace.Step) { s.State[address] = r }
}

func withState(address string, value trace.Value, dependsOn ...string) stepEdit {
	return withResource(address, trace.Resource{Value: value, DependsOn: dependsOn})
}

func withCall(address string, callback trace.Callback, part trace.Part, value trace.Value) stepEdit {
	return func(s *trace.Step) {
		s.Calls = append(s.Calls, trace.Call{Callback: callback, Phase: trace.Applying, Address: address, Inputs: map[trace.Part]trace.Value{part: value}})
	}
}

func withFailure(phase trace.Phase, message string) stepEdit {
	return func(s *trace.Step) {
		s.Failed, s.Error = phase, message
		s.DisplayedDiagnostics = append(s.DisplayedDiagnostics, trace.Diagnostic{Text: message})
	}
}

// formatFindings gives each finding as "STEP ASPECT ADDRESS PATH PART <- CAUSE", without what is empty.
func formatFindings(findings []Finding) (lines []string) {
	for _, f := range findings {
		line := fmt.Sprintln(f.Step, f.Aspect, f.Address, f.Path, f.Part)
		if !f.IsCause() {
			line += fmt.Sprint("<- ", f.Follows)
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

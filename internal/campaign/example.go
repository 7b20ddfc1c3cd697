package campaign

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

// An Example is a case that reproduces a finding, with its details for the report.
type Example struct {
	// Text is the case file.
	Text      string           `json:"text"`
	Signature result.Signature `json:"signature"`
	// Severity is that of the finding's worst consequence. Release 0.1.0 did not record it.
	Severity compare.Severity `json:"severity,omitempty"`
	// Equivalents are the other signatures of the same difference in this case.
	Equivalents []result.Signature `json:"alike,omitempty"`
	// Needs are the features of a minimal case, of which the first is its SDK.
	Needs []generate.Feature `json:"needs,omitempty"`
	// Differences holds the finding, and then the first of the case's others.
	Differences []Difference `json:"differences,omitempty"`
	Steps       []StepRow    `json:"steps,omitempty"`
	// Graphs is set for a finding about order.
	Graphs *compare.Graphs `json:"graphs,omitempty"`
	// Stack is set for a panic.
	Stack string `json:"stack,omitempty"`
	// Error is the reason why the case could not be run. Fatal is set if it crashed or hung its worker.
	Error string `json:"error,omitempty"`
	Fatal bool   `json:"fatal,omitempty"`
}

// A Difference is a formatted finding.
type Difference struct {
	Step        int    `json:"step"`
	Location    string `json:"place"`
	Terraform   string `json:"terraform"`
	Pulumi      string `json:"pulumi"`
	Consequence bool   `json:"consequence,omitempty"`
	Known       string `json:"known,omitempty"`
}

// A StepRow holds the formatted actions of both sides at one step.
type StepRow struct {
	Kind      schemas.StepKind `json:"kind"`
	Terraform string           `json:"terraform"`
	Pulumi    string           `json:"pulumi"`
}

const (
	maxDifferenceCount = 12
	maxValueWidth      = 4000
)

// NewExample describes one cause of a result. The caller sets Text.
func NewExample(res result.Result, cause result.Cause) Example {
	e := Example{Signature: cause.Signature, Severity: cause.Worst.Severity, Error: res.Error}
	if res.Verdict == result.Error {
		return e
	}
	e.Stack = res.GetStack(cause.Finding)
	e.Differences, e.Graphs = []Difference{newDifference(cause.Finding)}, res.Graphs(cause.Finding)
	for _, f := range res.Findings {
		if d := newDifference(f); d != e.Differences[0] {
			if e.Differences = append(e.Differences, d); len(e.Differences) == maxDifferenceCount {
				break
			}
		}
	}
	for _, step := range res.Steps {
		e.Steps = append(e.Steps, StepRow{step.Kind, formatActions(step.Terraform), formatActions(step.Pulumi)})
	}
	for _, other := range res.Causes() {
		if other.Signature != cause.Signature && isSameDifference(cause, other) {
			e.Equivalents = append(e.Equivalents, other.Signature)
		}
	}
	return e
}

// isSameDifference reports whether two causes are the same difference in different steps or aspects.
func isSameDifference(a, b result.Cause) bool {
	x, y := a.Finding, b.Finding
	return x.Known == y.Known && x.Address == y.Address && x.Path.String() == y.Path.String() &&
		a.Signature.Terraform == b.Signature.Terraform && a.Signature.Pulumi == b.Signature.Pulumi
}

func newDifference(f result.Finding) Difference {
	return Difference{
		Step: f.Step, Location: result.Describe(f) + f.Form.FormatClause(), Consequence: f.Follows > 0, Known: f.Known,
		Terraform: truncateValue(result.Display(f, f.Terraform)), Pulumi: truncateValue(result.Display(f, f.Pulumi)),
	}
}

func truncateValue(text string) string { return runewidth.Truncate(text, maxValueWidth, "…") }

func formatActions(side result.SideResult) string {
	var lines []string
	for _, address := range slices.Sorted(maps.Keys(side.Actions)) {
		lines = append(lines, fmt.Sprintf("%s: %s", address, side.Actions[address]))
	}
	if side.Error != "" {
		lines = append(lines, "fails: "+side.Error)
	}
	return truncateValue(strings.Join(lines, "\n"))
}

// Package result defines the outcome of a case: its verdict, causes, signatures and text report.
// Everything in it is a pure function of a case and its traces.
package result

import (
	"errors"
	"fmt"
	"slices"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/redact"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Verdict summarizes a case.
type Verdict string

// The verdicts.
const (
	// Agree means that there is no finding. A step that fails on both sides for the same reason agrees.
	Agree Verdict = "agree"
	// Known means that every finding is in the catalogue.
	Known Verdict = "known"
	// Diverge means that there is a new finding.
	Diverge Verdict = "diverge"
	// Error means that the case could not be run.
	Error Verdict = "error"
)

// A Finding is one difference between the sides.
type Finding = compare.Finding

// Result is the outcome of one case. Its JSON form is a line of `crosstest run --json`.
type Result struct {
	Case     string       `json:"case"`
	Verdict  Verdict      `json:"verdict"`
	Steps    []StepResult `json:"steps"`
	Findings []Finding    `json:"findings"`
	// Skipped lists what was not compared.
	Skipped []compare.Skip `json:"skipped,omitempty"`
	// Notes are the dependencies that only Pulumi has, and the secrets that both sides expose. They change no verdict.
	Notes []compare.Note `json:"notes,omitempty"`
	// Error is the reason why the case could not be run. Invalid is set if the case is at fault.
	Error   string `json:"error,omitempty"`
	Invalid bool   `json:"invalid,omitempty"`

	// Terraform and Pulumi are the full traces.
	Terraform trace.Trace `json:"-"`
	Pulumi    trace.Trace `json:"-"`
	// Remote is Pulumi's second run of a case with modules, in which they were remote components.
	Remote trace.Trace `json:"-"`

	// tested is nil for a file that could not be read. entries holds the catalogue entries that match findings, by ID.
	tested  *schemas.Case
	entries map[string]*schemas.Case
	// secrets is set on a result that shows its secrets.
	secrets *redact.Mask
}

// StepResult is what the two sides did at one step.
type StepResult struct {
	Kind      schemas.StepKind `json:"kind"`
	Terraform SideResult       `json:"terraform"`
	Pulumi    SideResult       `json:"pulumi"`
}

// SideResult is what one side did at one step.
type SideResult struct {
	// Actions are keyed by Terraform address.
	Actions map[string]trace.Action `json:"actions"`
	// DetailedDiffs holds, by address, the kind of each property path in the detailed diff that the bridge returned.
	DetailedDiffs map[string]map[string]string `json:"detailed_diffs,omitempty"`
	// Error is set if the step failed.
	Error string `json:"error,omitempty"`
}

// Tested returns the case, or nil if it could not be read. For a provider written in Go it
// holds the steps and a description of the schema.
func (r Result) Tested() *schemas.Case { return r.tested }

// Err returns the reason why the case could not be run, as an error that matches [ErrNotRun], or nil.
func (r Result) Err() error {
	if r.Verdict != Error {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrNotRun, r.Error)
}

// New returns the findings that no entry of the catalogue covers.
func (r Result) New() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Known != "" })
}

// NotRun returns the result of a case that err prevented from running. Invalid means that the case is at fault.
func NotRun(name string, tested *schemas.Case, err error, invalid bool) Result {
	r := Result{Case: name, Verdict: Error, Error: err.Error(), Invalid: invalid, Steps: []StepResult{}, Findings: []Finding{}, tested: tested}
	if tested != nil {
		r.addSteps()
	}
	return r
}

func (r *Result) addSteps() {
	side := func(steps trace.Trace, i int) SideResult {
		result := SideResult{Actions: map[string]trace.Action{}}
		if i < len(steps) {
			result.Error, result.DetailedDiffs = steps[i].Error, getDetailedDiffs(steps[i])
			for address, change := range steps[i].Changes {
				result.Actions[address] = change.Action
			}
		}
		return result
	}
	for i, step := range r.tested.Steps {
		r.Steps = append(r.Steps, StepResult{Kind: step.Kind, Terraform: side(r.Terraform, i), Pulumi: side(r.Pulumi, i)})
	}
}

// PulumiOf returns the Pulumi trace in which f was found.
func (r Result) PulumiOf(f Finding) trace.Trace {
	if f.Form == compare.Remote && r.Remote != nil {
		return r.Remote
	}
	return r.Pulumi
}

// Graphs returns both sides' dependencies behind a finding, or nil if it is not about order.
func (r Result) Graphs(f Finding) *compare.Graphs {
	return compare.GetGraphs(f, r.Terraform, r.PulumiOf(f))
}

// New returns the result of a case from findings that catalogue has marked. A known finding of
// severity failOn or above gives the verdict [Diverge] too.
func New(c *schemas.Case, terraform, pulumi trace.Trace, comparison compare.Comparison, catalogue divergences.Catalogue, failOn compare.Severity) Result {
	findings := comparison.Findings
	r := Result{
		Case: c.Name, Verdict: Agree, Terraform: terraform, Pulumi: pulumi, Findings: append([]Finding{}, findings...),
		Skipped: compare.MergeSkips(comparison.Skipped, compare.ListIncomparable(findings)),
		tested:  c, entries: map[string]*schemas.Case{},
	}
	if r.addSteps(); len(findings) == 0 {
		return r
	}
	for _, f := range r.Findings {
		r.entries[f.Known] = catalogue.Entry(f.Known)
	}
	if r.Verdict = Known; slices.ContainsFunc(findings, func(f Finding) bool { return f.Known == "" || f.Severity.Reaches(failOn) }) {
		r.Verdict = Diverge
	} else if i := slices.IndexFunc(r.Skipped, compare.Skip.IsFindingLimit); i >= 0 {
		skip := r.Skipped[i]
		r.Verdict, r.Error = Error, fmt.Sprintf("step %d, %s: %s, so a new one cannot be ruled out: use a smaller value", skip.Step, skip.Address, skip.Reason)
	}
	return r
}

// Errors of the workflows that need a finding. Match them with [errors.Is].
var (
	ErrNoFinding = errors.New("the case does not diverge")
	ErrNotRun    = errors.New("the case could not be run")
)

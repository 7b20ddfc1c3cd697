package crosstests

import (
	"github.com/crosstest/crosstest/internal/casefiles"
	"github.com/crosstest/crosstest/internal/reduce"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/trace"
)

// The result of a case, and its parts.
type (
	// Result is the outcome of one case. Its JSON form is a line of `crosstest run --json`.
	Result = result.Result
	// StepResult holds both sides' actions and errors at one step.
	StepResult = result.StepResult
	// SideResult holds one side's actions and error at one step.
	SideResult = result.SideResult
	// Verdict summarizes a case.
	Verdict = result.Verdict
	// A Finding is one difference between the sides.
	Finding = result.Finding
	// A Cause is a finding that follows from no other, with its signature.
	Cause = result.Cause
	// A Signature identifies a cause across cases.
	Signature = result.Signature
	// A Symptom is a finding without its names and values.
	Symptom = result.Symptom
)

// The verdicts.
const (
	// Agree means that there is no finding.
	Agree = result.Agree
	// Known means that every finding is in the catalogue.
	Known = result.Known
	// Diverge means that there is a new finding.
	Diverge = result.Diverge
	// Error means that the case could not be run.
	Error = result.Error
)

// Options configure a [Runner], or a test as an [Option]. The zero value is valid.
type Options runner.Options

// Types that options and the minimizer use.
type (
	// A ComponentProvider is your own provider of components, for Options.Components.
	ComponentProvider = runner.ComponentProvider
	// BuildProgress receives the progress of the build of another bridge.
	BuildProgress = runner.BuildProgress
	// MinimizeOptions configure [Runner.MinimizeWith].
	MinimizeOptions = reduce.Options
	// Minimized is the smallest case found that reproduces a finding.
	Minimized = reduce.Minimized
)

// Errors to match with [errors.Is].
var (
	ErrMissingCLI = runner.ErrMissingCLI
	ErrNoBridge   = runner.ErrNoBridge
	ErrNoFinding  = result.ErrNoFinding
	ErrNotRun     = result.ErrNotRun
	ErrFlaky      = reduce.ErrFlaky
)

// Describe returns the location of a finding in words.
func Describe(f Finding) string { return result.Describe(f) }

// Display formats one side's value of a finding as reports do.
func Display(f Finding, v trace.Value) string { return result.Display(f, v) }

// CaseFiles returns the case files in paths. Each path is a file, or a directory to search for .hcl files.
func CaseFiles(paths ...string) ([]string, error) { return casefiles.Find(paths...) }

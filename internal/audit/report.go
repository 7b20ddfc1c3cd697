package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Report is the outcome of an audit.
type Report struct {
	// Provider is the row of the provider's own configuration.
	Provider *Row
	// Types has a row for each resource type, and then for each data source.
	Types []*Row
	// Issues are sorted by severity, and then new before known.
	Issues    []*Issue
	CaseCount int
	Elapsed   time.Duration
}

// ListRows returns Provider and then Types.
func (r *Report) ListRows() []*Row { return append([]*Row{r.Provider}, r.Types...) }

// GetRow returns the row of TYPE, data.TYPE or provider, or nil.
func (r *Report) GetRow(name string) *Row {
	for _, row := range r.ListRows() {
		if row.Name == name {
			return row
		}
	}
	return nil
}

// NotExercised is the status of a type that was never created, or of a data source that was never read.
const NotExercised result.Verdict = "not exercised"

// An Operation is a part of a type's lifecycle.
type Operation string

// The operations. Read is that of a data source, and Configure that of the provider.
const (
	Create    Operation = "create"
	Update    Operation = "update"
	Replace   Operation = "replace"
	Drift     Operation = "drift"
	Refresh   Operation = "refresh"
	Import    Operation = "import"
	Destroy   Operation = "destroy"
	Read      Operation = "read"
	Configure Operation = "configure"
)

// Operations lists the operations in the order of reports.
var Operations = []Operation{Create, Update, Replace, Drift, Refresh, Import, Destroy, Read, Configure}

// A Row is the outcome for one resource type or data source, or for the provider's configuration.
type Row struct {
	// Name is TYPE, data.TYPE or provider.
	Name string
	Data bool
	// Status is a verdict, or [NotExercised].
	Status result.Verdict
	// Completed lists the operations that Terraform performed in a step that succeeded on both sides.
	Completed []Operation
	// Issues are sorted as in the [Report].
	Issues []*Issue
	// FieldCount counts the settable attributes and blocks, and ConfiguredFieldCount those that a case sets.
	FieldCount, ConfiguredFieldCount int
	// Incomplete is set if the time budget ended before all the cases had run.
	Incomplete bool
	// Notes explain missing operations. Errors are the reasons why cases could not be built or run.
	Notes, Errors []string
	// Skipped lists what the cases did not compare, and why.
	Skipped []string
}

// HasCompleted reports whether any of operations completed.
func (r *Row) HasCompleted(operations ...Operation) bool {
	return slices.ContainsFunc(operations, func(o Operation) bool { return slices.Contains(r.Completed, o) })
}

func (r *Row) addNote(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Row) addError(format string, args ...any) {
	r.Errors = append(r.Errors, fmt.Sprintf(format, args...))
}

func (r *Row) computeStatus() result.Verdict {
	switch {
	case slices.ContainsFunc(r.Issues, func(issue *Issue) bool { return issue.Known == "" }):
		return result.Diverge
	case len(r.Errors) > 0:
		return result.Error
	case !r.HasCompleted(Create, Read, Configure):
		return NotExercised
	case len(r.Issues) > 0:
		return result.Known
	default:
		return result.Agree
	}
}

var operationsByAction = map[trace.Action]Operation{
	trace.Create: Create, trace.Update: Update, trace.Replace: Replace, trace.Import: Import, trace.Delete: Destroy,
}

// recordSteps adds the operations that res completed before its first failure.
func (r *Row) recordSteps(c testCase, res result.Result) {
	complete := func(operation Operation) {
		if !r.HasCompleted(operation) {
			r.Completed = append(r.Completed, operation)
		}
	}
	for _, skip := range res.Skipped {
		r.Skipped = append(r.Skipped, fmt.Sprintf("%s, step %d: %s", c.name, skip.Step, skip.Reason))
	}
	for i, step := range res.Steps {
		if step.Terraform.Error != "" || step.Pulumi.Error != "" {
			if step.Terraform.Error != "" && step.Pulumi.Error != "" {
				r.addNote("Step %d of the case %s fails on both sides: %s", i+1, c.name, step.Terraform.Error)
			}
			return
		}
		switch {
		case r.Data:
			complete(Read)
		case isProviderRow(r):
			complete(Configure)
		case step.Kind == schemas.Refresh:
			complete(Refresh)
			if res.Steps[i-1].Kind == schemas.Drift && step.Terraform.Actions[r.getAddress()] != trace.None {
				complete(Drift)
			}
		case step.Kind != schemas.Plan:
			if operation, ok := operationsByAction[step.Terraform.Actions[r.getAddress()]]; ok {
				complete(operation)
			}
		}
	}
}

func isProviderRow(r *Row) bool { return r.Name == schemas.ProviderAddress("") }

func (r *Row) getAddress() string { return schemas.Address{Type: r.Name, Name: resourceName}.String() }

// An Issue is one cause, with its findings in all the cases.
type Issue struct {
	Title    string
	Severity compare.Severity
	// Known is the ID of the catalogue entry, or "" if the issue is new.
	Known       string
	Occurrences []Occurrence
	// Example is the result of the smallest case found, and Finding is the issue's finding in it.
	Example result.Result
	Finding result.Finding
	// Minimal is set if no single reduction of the example preserves the finding. Note explains a failed minimization.
	Minimal bool
	Note    string

	// steps are those of Example before minimization and redaction, and size is the length of their text.
	steps []*schemas.Step
	size  int
}

// An issueKey groups findings. The signature of a known finding has only its entry.
type issueKey struct {
	signature  result.Signature
	severity   compare.Severity
	inProvider bool
}

// An Occurrence is a finding in the case named TYPE/CASE, which is reported in the row named Row.
type Occurrence struct {
	Row, Case string
	// Worst is the most severe among Finding and its consequences.
	Finding, Worst result.Finding
}

// listOccurrences returns the causes among findings. A new consequence of a known finding counts as a cause.
func listOccurrences(findings []result.Finding) (occurrences []Occurrence) {
	owners := make([]int, len(findings))
	for i, f := range findings {
		if f.IsCause() || f.Known == "" && findings[f.Follows-1].Known != "" {
			owners[i], occurrences = len(occurrences), append(occurrences, Occurrence{Finding: f, Worst: f})
			continue
		}
		if owners[i] = owners[f.Follows-1]; f.Severity.Rank() > occurrences[owners[i]].Worst.Severity.Rank() {
			occurrences[owners[i]].Worst = f
		}
	}
	return occurrences
}

// ListRowNames returns the sorted names of the rows that have the issue.
func (i *Issue) ListRowNames() (names []string) {
	for _, o := range i.Occurrences {
		names = append(names, o.Row)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func compareIssues(x, y *Issue) int {
	return cmp.Or(y.Severity.Rank()-x.Severity.Rank(), compareBools(x.Known != "", y.Known != ""),
		strings.Compare(x.Known, y.Known), strings.Compare(x.Title, y.Title))
}

// recordIssues adds the causes in res to their issues. A finding about the provider's configuration is added to the
// provider's row, whatever case has it.
func (a *auditor) recordIssues(caseRow *Row, name string, c testCase, res result.Result) {
	size := len((&schemas.Case{Steps: c.steps}).Print())
	for _, o := range listOccurrences(res.Findings) {
		f, signature := o.Finding, res.Signature(o.Finding)
		signature.Effect = o.Worst.Effect
		row, key := caseRow, issueKey{signature, o.Worst.Severity, isProviderFinding(f)}
		if f.Known != "" {
			key.signature = result.Signature{Known: f.Known}
		}
		if key.inProvider {
			row = a.report.Provider
		}
		issue := a.issues[key]
		if issue == nil {
			issue = &Issue{Known: f.Known, Severity: key.severity}
			a.issues[key] = issue
		}
		if issue.steps == nil || cmp.Or(size-issue.size, strings.Compare(res.Case, issue.Example.Case)) < 0 {
			issue.Example, issue.Finding, issue.steps, issue.size = res, f, c.steps, size
			issue.Title = signature.String()
		}
		o.Row, o.Case = row.Name, name
		issue.Occurrences = append(issue.Occurrences, o)
		if !slices.Contains(row.Issues, issue) {
			row.Issues = append(row.Issues, issue)
		}
	}
}

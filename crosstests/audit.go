package crosstests

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/audit"
	"github.com/crosstest/crosstest/internal/report"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
)

// AuditOptions is an [Option] of [Audit]. The zero value is valid.
type AuditOptions struct {
	// Budget limits the time of the audit. By default it ends shortly before the test's deadline.
	Budget time.Duration
	// Types is a regular expression that selects the types to audit, by the name TYPE or data.TYPE.
	Types string
	// Report is the path of the HTML report. The default is crosstest-audit.html in the package's directory.
	Report string
	// Baseline is a directory of recorded findings, which CROSSTEST_UPDATE=1 writes. The default is
	// testdata/crosstest-audit, if that exists.
	Baseline string
}

func (AuditOptions) apply(*test) {}

// The outcome of an audit, and its parts.
type (
	// An AuditReport has a row for each type, and the issues by severity.
	AuditReport = audit.Report
	// An AuditRow is the outcome for one resource type or data source.
	AuditRow = audit.Row
	// An AuditIssue is one cause, with its findings in all types and a minimized case.
	AuditIssue = audit.Issue
)

// NotExercised is the status of an [AuditRow] whose type was never created or read.
const NotExercised = audit.NotExercised

// Audit runs every resource type and data source of p through its lifecycle on the in-memory cloud, even if p is Live.
// It minimizes what it finds, logs a summary and writes an HTML report. It fails the test on a finding that is neither
// known nor expected or, with a baseline, on any change in the findings. It also fails if a case cannot be run, or if
// no type is exercised.
func Audit(t T, p Provider, options ...Option) *AuditReport {
	t.Helper()
	p.Live = false
	a := &auditTest{test: newTest(options), provider: p, t: t}
	for _, option := range options {
		if auditOptions, ok := option.(AuditOptions); ok {
			a.AuditOptions = auditOptions
		}
	}
	var outcome *AuditReport
	err := a.prepare()
	if err == nil {
		a.runWithSharedRunner(t, func(r *Runner) { outcome, err = a.runAudit(r, getAuditBudget(t, a.Budget)) })
	}
	if err == nil {
		err = report.WriteAudit(a.Report, t.Name(), outcome)
	}
	if err != nil {
		t.Errorf("%v", err)
		t.FailNow()
	}
	t.Logf("\n%sReport: %s", report.FormatAudit(outcome), a.Report)
	if failures := a.checkReport(outcome); failures != "" {
		t.Errorf("\n%s", failures)
	}
	return outcome
}

// An auditTest is the state of one call of Audit.
type auditTest struct {
	*test
	AuditOptions
	provider Provider
	t        T
	selector *regexp.Regexp
	members  []userprovider.Member
	// baseline is nil if the catalogue decides which findings fail.
	baseline *auditBaseline
}

// prepare checks the arguments before any slow work.
func (a *auditTest) prepare() error {
	ctx := context.Background()
	if a.Budget < 0 {
		return fmt.Errorf("AuditOptions.Budget is negative: %s", a.Budget)
	}
	var err error
	if a.selector, err = regexp.Compile(a.Types); err != nil {
		return fmt.Errorf("AuditOptions.Types: %w", err)
	}
	if _, err := a.provider.buildRelease(ctx, userprovider.Usage{}, nil); err != nil {
		return err
	}
	if err := a.provider.checkSeeds(ctx); err != nil {
		return err
	}
	a.members = slices.DeleteFunc(a.provider.own().Members(ctx), func(m userprovider.Member) bool {
		return !a.selector.MatchString(audit.FormatMember(m))
	})
	if len(a.members) == 0 {
		return fmt.Errorf("the provider has no resource type or data source that matches %q", a.Types)
	}
	a.Report = cmp.Or(a.Report, filepath.Join(packageDirectory, "crosstest-audit.html"))
	if err := report.CheckAuditPath(a.Report); err != nil {
		return fmt.Errorf("AuditOptions.Report: %w", err)
	}
	a.baseline, err = openAuditBaseline(a.Baseline, a.t.Name())
	a.hasBaseline = a.baseline != nil
	return err
}

// getAuditBudget returns budget, or the time that leaves a tenth of the test's remaining time if that is less.
func getAuditBudget(t T, budget time.Duration) time.Duration {
	if timed, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, ok := timed.Deadline(); ok {
			remaining := max(time.Until(deadline)/10*9, time.Nanosecond)
			return min(cmp.Or(budget, remaining), remaining)
		}
	}
	return budget
}

func (a *auditTest) runAudit(r *Runner, budget time.Duration) (*AuditReport, error) {
	unsupported, err := r.UnsupportedFeatures()
	if err != nil {
		return nil, err
	}
	p := a.provider
	return audit.Run(context.Background(), audit.Target{
		Members: a.members, WriteOnly: !slices.Contains(unsupported, generate.WriteOnly),
		NewRelease: p.buildMemberRelease, GetSeeds: p.evaluateSeeds,
		Observe: func(name string, result Result) {
			if a.baseline != nil {
				a.baseline.checkCase(a.t, name, result)
			}
		},
		Run: func(ctx context.Context, name string, steps []*schemas.Step) Result {
			return r.RunSteps(ctx, name, p, Steps(steps...)...)
		},
		Minimize: func(ctx context.Context, name string, steps []*schemas.Step, symptom Symptom) (Minimized, error) {
			return r.MinimizeSteps(ctx, name, p, Steps(steps...), MinimizeOptions{Keep: &symptom})
		},
	}, budget), nil
}

// buildMemberRelease returns a release that serves only m, on the in-memory cloud.
func (p Provider) buildMemberRelease(ctx context.Context, m userprovider.Member) (*fixtures.Release, error) {
	p.Live = false
	return p.buildRelease(ctx, userprovider.Usage{Members: map[userprovider.Member]bool{m: true}}, nil)
}

// checkReport returns the test's failure message, or "".
func (a *auditTest) checkReport(outcome *AuditReport) string {
	var b strings.Builder
	isComplete := true
	for _, row := range outcome.ListRows() {
		isComplete = isComplete && !row.Incomplete
		for _, message := range row.Errors {
			fmt.Fprintf(&b, "%s: %s\n", row.Name, message)
		}
	}
	if !slices.ContainsFunc(outcome.Types, func(row *AuditRow) bool { return row.HasCompleted(audit.Create, audit.Read) }) {
		b.WriteString("no type was exercised: the report gives the reason for each\n")
	}
	isMatched := make([]bool, len(a.expected))
	for _, issue := range outcome.Issues {
		var unexpected []Finding
		for _, occurrence := range issue.Occurrences {
			f := occurrence.Finding
			isFailure := a.isFailure(f) || a.isFailure(occurrence.Worst)
			for i, e := range a.expected {
				if e.matches(f) {
					isMatched[i], isFailure = true, false
				}
			}
			if isFailure {
				unexpected = append(unexpected, f)
			}
		}
		if len(unexpected) > 0 {
			f := unexpected[0]
			fmt.Fprintf(&b, "%s: %s\n%sto accept it, record a baseline with CROSSTEST_UPDATE=1, or pass %s\n\n", issue.Severity, issue.Title,
				formatForTest(issue.Example), Expect{Aspect: f.Aspect, Address: f.Address, Path: f.Path.String()})
		}
	}
	for i, e := range a.expected {
		if !isMatched[i] && isComplete {
			fmt.Fprintf(&b, "no finding matches %s; if the difference is gone, remove the expectation\n", e)
		}
	}
	if a.baseline != nil {
		b.WriteString(a.baseline.formatFailures(func(rowName string) bool {
			if row := outcome.GetRow(rowName); row != nil {
				return row.Incomplete || len(row.Errors) > 0
			}
			return !a.selector.MatchString(rowName)
		}))
	}
	return b.String()
}

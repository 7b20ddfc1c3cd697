// Package audit runs every resource type and data source of a provider through its lifecycle, with configurations
// that its validators accept, and reports the differences by type and severity.
package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/reduce"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Target is a provider on the in-memory backend. Its functions are called concurrently. The zero member is the
// provider's own configuration.
type Target struct {
	Members []userprovider.Member
	// WriteOnly is set if both tools support write-only attributes.
	WriteOnly bool
	// NewRelease returns a release that serves only the member.
	NewRelease func(context.Context, userprovider.Member) (*fixtures.Release, error)
	// GetSeeds returns the user's configurations of the member.
	GetSeeds func(context.Context, userprovider.Member) ([]trace.Value, error)
	// Run runs the steps of a case, whose name is TYPE/CASE.
	Run func(ctx context.Context, name string, steps []*schemas.Step) result.Result
	// Observe receives the result of each case, without the findings that it shares with the provider's own case.
	Observe func(name string, res result.Result)
	// Minimize reduces steps while they reproduce symptom.
	Minimize func(ctx context.Context, name string, steps []*schemas.Step, symptom result.Symptom) (reduce.Minimized, error)
}

const (
	// maxCasesInFlight fills Terraform's batches, and bounds the work that is lost when the budget ends.
	maxCasesInFlight = 192
	// maxMinimizationsInFlight is low, so that the most severe issues finish first.
	maxMinimizationsInFlight = 8
	// caseBudgetPercent is the share of the budget after which only minimization runs.
	caseBudgetPercent = 85
	// maxMinimizationTime applies whatever the budget.
	maxMinimizationTime = time.Minute
)

type auditor struct {
	Target
	// providerConfig is the provider's configuration in every case. providerBlocks declares it if it was generated.
	providerConfig trace.Value
	providerBlocks []*schemas.ProviderConfig
	// providerFindings are the findings of the provider's own case, which every other case repeats.
	providerFindings []result.Finding

	// mu guards report and issues while cases run.
	mu     sync.Mutex
	report *Report
	issues map[issueKey]*Issue
}

// Run audits target. If budget is positive, the work that remains at that time is canceled and noted in the report.
func Run(ctx context.Context, target Target, budget time.Duration) *Report {
	started, caseCtx := time.Now(), ctx
	if budget > 0 {
		var cancel, cancelCases context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, budget)
		defer cancel()
		caseCtx, cancelCases = context.WithTimeout(ctx, budget/100*caseBudgetPercent)
		defer cancelCases()
	}
	a := &auditor{Target: target, report: &Report{Provider: &Row{Name: FormatMember(userprovider.Member{})}}, issues: map[issueKey]*Issue{}}
	a.runFirstCase(caseCtx, userprovider.Member{}, a.report.Provider)
	a.runMembers(caseCtx)
	a.finishReport()
	a.minimizeIssues(ctx)
	a.report.Elapsed = time.Since(started)
	return a.report
}

// runMembers runs the first case of every member, then the second and so on, so that a short budget covers most types.
func (a *auditor) runMembers(ctx context.Context) {
	members := slices.Clone(a.Members)
	slices.SortFunc(members, func(x, y userprovider.Member) int {
		if x.Data != y.Data {
			return compareBools(x.Data, y.Data)
		}
		return strings.Compare(x.Name, y.Name)
	})
	members = slices.Compact(members) // Both parts of a muxed provider may define a type.
	remaining := make([][]testCase, len(members))
	var group errgroup.Group
	group.SetLimit(maxCasesInFlight)
	for _, member := range members {
		a.report.Types = append(a.report.Types, &Row{Name: FormatMember(member), Data: member.Data})
	}
	for i, member := range members {
		group.Go(func() error {
			remaining[i] = a.runFirstCase(ctx, member, a.report.Types[i])
			return nil
		})
	}
	_ = group.Wait() // No function returns an error.
	for round := 0; slices.ContainsFunc(remaining, func(cases []testCase) bool { return round < len(cases) }); round++ {
		for i, cases := range remaining {
			if round < len(cases) {
				group.Go(func() error {
					a.runCase(ctx, a.report.Types[i], cases[round])
					return nil
				})
			}
		}
	}
	_ = group.Wait()
}

func compareBools(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return 1
	default:
		return -1
	}
}

// runFirstCase builds the cases of member, runs the first and returns the others.
func (a *auditor) runFirstCase(ctx context.Context, member userprovider.Member, row *Row) []testCase {
	var cases []testCase
	err := ctx.Err()
	if err == nil {
		cases, err = a.buildCases(ctx, member, row)
	}
	if err == nil {
		a.runCase(ctx, row, cases[0])
		return cases[1:]
	}
	if row.Incomplete = ctx.Err() != nil; !row.Incomplete {
		row.addError("%v", err)
	}
	return nil
}

func (a *auditor) runCase(ctx context.Context, row *Row, c testCase) {
	name := row.Name + "/" + c.name
	res := result.Result{Verdict: result.Error}
	if ctx.Err() == nil {
		res = a.Run(ctx, name, c.steps)
	}
	// Cancellation can also fail one side's step, which would look like a finding.
	isCanceled := ctx.Err() != nil
	if row == a.report.Provider {
		a.providerFindings = res.Findings
	} else {
		res.Findings = a.removeProviderFindings(res.Findings)
	}
	if !isCanceled && res.Verdict != result.Error {
		a.Observe(name, res)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case isCanceled:
		row.Incomplete = true
	case res.Verdict == result.Error:
		row.addError("The case %s could not be run: %s", c.name, res.Error)
	default:
		a.report.CaseCount++
		row.recordSteps(c, res)
		a.recordIssues(row, name, c, res)
	}
}

func isProviderFinding(f result.Finding) bool {
	return schemas.ParseAddress(f.Address).Kind == schemas.ProviderKind
}

// removeProviderFindings returns findings without those that the provider's own case has at any step. A consequence of
// a removed finding becomes a cause.
func (a *auditor) removeProviderFindings(findings []result.Finding) (remaining []result.Finding) {
	// positions maps the old values of Follows to the new ones.
	positions := map[int]int{}
	for i, f := range findings {
		if isProviderFinding(f) && slices.ContainsFunc(a.providerFindings, func(other result.Finding) bool {
			other.Step = f.Step
			return f.Equal(other)
		}) {
			continue
		}
		f.Follows = positions[f.Follows]
		remaining = append(remaining, f)
		positions[i+1] = len(remaining)
	}
	return remaining
}

// minimizeIssues replaces the example of each issue with a smaller one, in the order of the report.
func (a *auditor) minimizeIssues(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, maxMinimizationTime)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(maxMinimizationsInFlight)
	for _, issue := range a.report.Issues {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil
			}
			minimized, err := a.Minimize(ctx, issue.Example.Case, issue.steps, issue.Example.Signature(issue.Finding).Symptom)
			if minimized.Case != nil {
				issue.Example, issue.Finding, issue.Minimal = minimized.Result, minimized.Cause.Finding, minimized.Minimal
			}
			if err != nil && ctx.Err() == nil {
				issue.Note = "Minimization failed: " + err.Error()
			}
			return nil
		})
	}
	_ = group.Wait() // No function returns an error.
}

// finishReport sorts what concurrent cases have recorded, and sets the status of each row.
func (a *auditor) finishReport() {
	for _, issue := range a.issues {
		slices.SortFunc(issue.Occurrences, func(x, y Occurrence) int {
			return cmp.Or(strings.Compare(x.Case, y.Case), x.Finding.Step-y.Finding.Step, strings.Compare(result.Describe(x.Finding), result.Describe(y.Finding)))
		})
		a.report.Issues = append(a.report.Issues, issue)
	}
	slices.SortFunc(a.report.Issues, compareIssues)
	for _, row := range a.report.ListRows() {
		slices.SortFunc(row.Issues, compareIssues)
		row.Skipped = slices.Compact(slices.Sorted(slices.Values(row.Skipped)))
		slices.Sort(row.Notes)
		slices.Sort(row.Errors)
		slices.SortFunc(row.Completed, func(x, y Operation) int { return slices.Index(Operations, x) - slices.Index(Operations, y) })
		row.Status = row.computeStatus()
	}
}

package mutation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/conformance"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
)

// MeasureOptions configure [Measure].
type MeasureOptions struct {
	Cases []conformance.Case
	// Mutants are the names of the mutants to run. If it is empty, Seed selects SampleSize of the reached ones.
	Mutants    []string
	Seed       uint64
	SampleSize int
	Progress   io.Writer
}

// callTimeout ends a mutant that does not terminate.
const callTimeout = 20 * time.Second

// getRepeatCount returns how many runs of a case establish its reference, or confirm a difference from it.
func getRepeatCount(c result.Result) int {
	if baseline.MayVary(c.Tested()) {
		return 6
	}
	return 2
}

// A suiteCase is a case with its Terraform trace, which is shared by all mutants.
type suiteCase struct {
	name      string
	linked    result.Result
	reference reference
	reached   []Outcome
	// cost is the length of the case's text.
	cost int
}

type measurement struct {
	MeasureOptions
	program *Program
	runner  *runner.Runner
	// casesByOutcome lists the cases that reach each outcome, cheapest first.
	casesByOutcome map[Outcome][]*suiteCase
}

func newRunner(ctx context.Context) (*runner.Runner, error) {
	r, err := runner.New(ctx, runner.Options{KeepRPCs: true})
	if err != nil {
		return nil, err
	}
	return r.WithReruns(runner.UnconfirmedLabels), nil
}

// Measure returns the condition coverage of the cases, and the result of each selected mutant.
func Measure(ctx context.Context, options MeasureOptions) (_ *Report, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := &measurement{MeasureOptions: options, casesByOutcome: map[Outcome][]*suiteCase{}}
	fmt.Fprintln(m.Progress, "Building the instrumented bridge.")
	if m.program, err = Build(ctx, serverPackage); err != nil {
		return nil, err
	}
	var mutants []Outcome
	for _, name := range m.Mutants {
		mutant, err := m.program.Conditions.ParseName(name)
		if mutants = append(mutants, mutant); err != nil {
			return nil, err
		}
	}
	if m.runner, err = newRunner(ctx); err != nil {
		return nil, err
	}
	report := &Report{Bridge: m.program.BridgeVersion, Seed: m.Seed}
	if err := m.recordSuite(ctx, report); err != nil {
		return nil, err
	}
	reached := slices.Collect(maps.Keys(m.casesByOutcome))
	if report.Files = summarizeCoverage(m.program, reached); len(mutants) == 0 {
		mutants = sampleMutants(m.program.Conditions, reached, m.Seed, m.SampleSize)
	}
	report.Mutants = make([]MutantResult, len(mutants))
	var doneCount atomic.Int64
	pool, _ := newWorkerPool(func() (struct{}, error) { return struct{}{}, nil }) // Each mutant starts its own process.
	return report, pool.forEach(ctx, len(mutants), func(_ struct{}, i int) error {
		report.Mutants[i] = m.runMutant(ctx, mutants[i])
		fmt.Fprintf(m.Progress, "%d/%d %s %s\n", doneCount.Add(1), len(mutants), report.Mutants[i].Status, report.Mutants[i].Name)
		return nil
	})
}

// sampleMutants orders the mutants by a hash of the seed and the name, so that a sample barely changes with coverage.
func sampleMutants(conditions Conditions, reached []Outcome, seed uint64, size int) []Outcome {
	keys := map[Outcome]string{}
	for _, outcome := range reached {
		mutant := outcome.getOpposite()
		keys[mutant] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, seed, " ", conditions.FormatName(mutant))))
	}
	mutants := slices.SortedFunc(maps.Keys(keys), func(a, b Outcome) int { return strings.Compare(keys[a], keys[b]) })
	return mutants[:min(size, len(mutants))]
}

// recordSuite runs Terraform once for each case, and records each case's coverage and reference.
func (m *measurement) recordSuite(ctx context.Context, report *Report) error {
	fmt.Fprintf(m.Progress, "Running %d cases under Terraform.\n", len(m.Cases))
	var suite []*suiteCase
	for c := range runner.RunEach(ctx, m.runner, m.Cases, func(ctx context.Context, c conformance.Case) *suiteCase {
		return &suiteCase{name: c.Name, linked: m.runner.Run(ctx, c.Source), cost: len(c.Source.Print())}
	}) {
		if err := c.linked.Err(); err != nil {
			report.Skipped = append(report.Skipped, fmt.Sprintf("%s: %v", c.name, err))
		} else {
			suite = append(suite, c)
		}
	}
	if report.CaseCount = len(suite); len(suite) == 0 {
		return cmp.Or(ctx.Err(), fmt.Errorf("no case could be run: %s", strings.Join(report.Skipped, "; ")))
	}
	fmt.Fprintln(m.Progress, "Recording coverage.")
	type worker struct {
		*observer
		*counters
	}
	var atStartup []Outcome
	pool, err := newWorkerPool(func() (w worker, _ error) {
		counters, program, err := m.program.newCounters(ctx)
		if err != nil {
			return w, err
		}
		if w.observer, err = newObserver(ctx, m.runner, program); err == nil {
			w.counters = counters
			atStartup, err = counters.readReached()
		}
		return w, err
	})
	if err != nil {
		return err
	}
	err = pool.forEach(ctx, len(suite), func(w worker, i int) (err error) {
		c := suite[i]
		runs := make([]observation, getRepeatCount(c.linked))
		for j := range runs {
			if runs[j], err = w.observe(ctx, c.linked); err != nil {
				return fmt.Errorf("run %s on the unmutated bridge: %w", c.name, err)
			}
		}
		c.reference = newReference(runs)
		c.reached, err = w.readReached()
		return err
	})
	slices.SortStableFunc(suite, func(a, b *suiteCase) int { return a.cost - b.cost })
	for _, c := range suite {
		for _, outcome := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(atStartup, c.reached)))) {
			m.casesByOutcome[outcome] = append(m.casesByOutcome[outcome], c)
		}
	}
	return err
}

// runMutant runs the cases that the mutant can change, until one kills it.
func (m *measurement) runMutant(ctx context.Context, mutant Outcome) MutantResult {
	condition, cases := m.program.Conditions.get(mutant), m.casesByOutcome[mutant.getOpposite()]
	res := MutantResult{
		Name: m.program.Conditions.FormatName(mutant), Function: condition.Function, Condition: condition.Text,
		Status: Unchanged, ReachingCaseCount: len(cases),
	}
	if len(cases) == 0 {
		res.Status = NotReached
		return res
	}
	o, err := newObserver(ctx, m.runner, m.program.withEnvironment(FormatMutantVariable(mutant)))
	if err != nil {
		res.Status, res.Evidence = Killed, summarizeError(err)
		return res
	}
	for _, c := range cases {
		status, evidence := classify(c.reference, getRepeatCount(c.linked), func() (observation, error) { return o.observe(ctx, c.linked) })
		if status == Killed || status == Changed && res.Status == Unchanged {
			res.Status, res.Case, res.Evidence = status, c.name, evidence
		}
		if status == Killed || ctx.Err() != nil {
			break
		}
	}
	return res
}

// classify returns the weakest status of up to repeatCount runs, so that nondeterminism kills no mutant.
func classify(ref reference, repeatCount int, run func() (observation, error)) (status Status, evidence string) {
	status = Killed
	for range repeatCount {
		actual, err := run()
		if err != nil {
			evidence = summarizeError(err)
		} else if differences := baseline.Compare(ref.record, actual.record); len(differences) > 0 {
			evidence = fmt.Sprintf("%s: %s", differences[0].Kind(), differences[0].Key)
		} else if labels := ref.listChangedOutputs(actual.output); len(labels) > 0 {
			status, evidence = Changed, strings.Join(labels, ", ")
		} else {
			return Unchanged, ""
		}
	}
	return status, evidence
}

func summarizeError(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return "error: " + line
}

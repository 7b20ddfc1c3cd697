// Package reduce connects package minimize to a runner: it selects the finding to preserve, and
// checks that the finding is reproducible before and after the reduction.
package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crosstest/crosstest/internal/minimize"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

// ErrFlaky matches, by [errors.Is], the error for a finding that only some runs reproduce.
var ErrFlaky = errors.New("the case is flaky")

// Minimized is the smallest case found that reproduces a finding.
type Minimized struct {
	Case *schemas.Case
	// Result is the result of Case, and Cause is the preserved finding.
	Result result.Result
	Cause  result.Cause
	// Minimal is set when no single reduction preserves the finding.
	Minimal bool
	// Candidates counts the smaller cases that were run.
	Candidates int
}

// Options configure [Minimize]. The zero value is valid.
type Options struct {
	// Keep is the symptom to preserve. The default is that of the most severe new cause, or else of the most severe known one.
	Keep *result.Symptom
	// Progress, if set, is given the smallest case so far after each round of candidates.
	Progress func(Minimized)
}

// Minimize reduces the steps, schema and values of c while it reproduces the same finding. It does not
// modify c. When ctx ends, it returns the smallest case so far along with the error.
func Minimize(ctx context.Context, r *runner.Runner, c *schemas.Case, options Options) (Minimized, error) {
	if c.Binary != nil {
		described, err := r.WithBinarySchema(ctx, c)
		if err != nil {
			return Minimized{}, err
		}
		c = described
	}
	run := func(ctx context.Context, r *runner.Runner, c *schemas.Case) result.Result { return r.Run(ctx, c) }
	return MinimizeWith(ctx, r, c, run, options, minimize.Options{FreezeSchema: c.Binary != nil})
}

// A RunFunc runs one candidate on a runner.
type RunFunc func(context.Context, *runner.Runner, *schemas.Case) result.Result

// MinimizeWith is [Minimize] with a function that runs candidates, and with limits on the reductions.
func MinimizeWith(ctx context.Context, r *runner.Runner, c *schemas.Case, run RunFunc,
	options Options, reductions minimize.Options,
) (Minimized, error) {
	references := r.GetComponentReferences(c)
	active := r.WithReruns(limitReruns(options.Keep))
	runAll := func(cases []*schemas.Case) []result.Result {
		return slices.Collect(runner.RunEach(ctx, r, cases, func(ctx context.Context, candidate *schemas.Case) result.Result {
			// A component does not change with its reference module, so that module must stay intact.
			for text := range r.GetComponentReferences(candidate) {
				if !references[text] {
					return result.NotRun(candidate.Name, candidate, errors.New("a component's module has changed"), false)
				}
			}
			return run(ctx, active, candidate)
		}))
	}
	runCount := confirmationRunCount
	if minimize.CountFields(c) > largeSchemaFieldCount {
		runCount = 1
	}
	best, err := checkReproducible(ctx, c, runCount, runAll, options.Keep)
	if err != nil {
		return best, err
	}
	symptom, severity := best.Cause.Signature.Symptom, best.Cause.Worst.Severity
	if f := best.Cause.Finding; f.Step > 0 {
		reductions.Location = minimize.Location{Step: f.Step, Address: f.Address, Path: best.Result.GetPath(f)}
	}
	active = r.WithReruns(limitReruns(&symptom))
	resultsByCase := map[string]result.Result{string(c.Print()): best.Result}
	reductions.Test = func(ctx context.Context, candidates []*schemas.Case) ([]bool, error) {
		reproduces := make([]bool, len(candidates))
		for i, res := range runAll(candidates) {
			// The cause must also keep its most severe consequence.
			cause, found := res.Cause(symptom)
			if reproduces[i] = found && cause.Worst.Severity.Rank() >= severity.Rank(); reproduces[i] {
				resultsByCase[string(candidates[i].Print())] = res
			}
		}
		return reproduces, ctx.Err()
	}
	updateBest := func(found minimize.Result) {
		best.Case, best.Minimal, best.Candidates = found.Case, found.Minimal, found.Candidates
		if res, ok := resultsByCase[string(found.Case.Print())]; ok {
			best.Result, best.Result.Case = res, c.Name
			best.Cause, _ = res.Cause(symptom)
		}
	}
	reductions.Progress = func(found minimize.Result) {
		if updateBest(found); options.Progress != nil {
			options.Progress(best)
		}
	}
	found, err := minimize.Minimize(ctx, c, reductions)
	if updateBest(found); err != nil {
		return best, err
	}
	// A reduction may have made the finding nondeterministic.
	active = r
	last, err := checkReproducible(ctx, best.Case, confirmationRunCount, runAll, &symptom)
	if err == nil {
		best.Result, best.Result.Case, best.Cause = last.Result, c.Name, last.Cause
	} else if errors.Is(err, result.ErrNoFinding) || errors.Is(err, ErrFlaky) {
		err = fmt.Errorf("%w: the minimized case did not reproduce the finding in all of %d runs", ErrFlaky, confirmationRunCount)
	}
	return best, err
}

// confirmationRunCount is the number of runs that must all reproduce a finding.
const confirmationRunCount = 3

// largeSchemaFieldCount is the field count above which one run takes seconds. Such a case is confirmed only after
// its reduction.
const largeSchemaFieldCount = 2000

// checkReproducible selects the cause to preserve, and checks that each of runCount runs reproduces it.
func checkReproducible(ctx context.Context, c *schemas.Case, runCount int, runAll func([]*schemas.Case) []result.Result, keep *result.Symptom) (Minimized, error) {
	results := runAll(slices.Repeat([]*schemas.Case{c}, runCount))
	if ctx.Err() != nil {
		return Minimized{}, ctx.Err()
	}
	var first Minimized
	var failure error
	count := 0
	for _, res := range results {
		switch causes := res.Causes(); {
		case res.Invalid:
			return Minimized{}, errors.New(res.Error)
		case res.Verdict == result.Error:
			failure = fmt.Errorf("%w: %s", result.ErrNotRun, res.Error)
		case keep == nil && len(causes) > 0:
			keep = &causes[0].Signature.Symptom
		}
		if keep == nil {
			continue
		}
		if cause, reproduces := res.Cause(*keep); reproduces {
			first, count = Minimized{Case: c, Result: res, Cause: cause}, count+1
		}
	}
	switch {
	case count == runCount:
		return first, nil
	case count > 0:
		return first, fmt.Errorf("%w: %d of %d runs show %s", ErrFlaky, count, runCount, first.Cause.Signature)
	case failure != nil:
		return first, failure
	default:
		return first, result.ErrNoFinding
	}
}

// limitReruns omits the reruns that cannot affect symptom or, if it is nil, the first cause.
func limitReruns(symptom *result.Symptom) runner.Reruns {
	return runner.Reruns{SkipNondeterminismCheck: true, ConfirmOnly: func(f result.Finding, all []result.Finding) bool {
		if symptom != nil {
			return f.Aspect == symptom.Aspect && f.Callback == symptom.Callback && f.Part == symptom.Part
		}
		return !slices.ContainsFunc(all, func(other result.Finding) bool {
			return other.Known == "" && other.IsCause() && result.Harmful(other.Aspect)
		})
	}}
}

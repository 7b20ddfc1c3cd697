package conformance

import (
	"context"
	"slices"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
)

// Status summarizes one case. It is [Pass], [Skipped], [Error] or a [baseline.Kind].
type Status string

// The statuses that are not kinds of difference.
const (
	Pass Status = "pass"
	// Skipped means that the Terraform CLI, or the release of the bridge, lacks a feature of the case.
	Skipped Status = "skipped"
	// Error means that the case could not be run or compared.
	Error Status = "error"
)

// An Outcome is the result of one case. Its JSON form is a line of `crosstest conformance --json`.
type Outcome struct {
	Case        string                `json:"case"`
	Description string                `json:"description"`
	Status      Status                `json:"status"`
	Differences []baseline.Difference `json:"differences"`
	// Reason is set with [Skipped] and [Error].
	Reason string `json:"reason,omitempty"`
}

// Options configure [Run].
type Options struct {
	// Baseline, if set, holds the accepted differences from the references. Update rewrites it.
	Baseline baseline.Directory
	Update   bool
	// FailFast ends the run at the first case that fails.
	FailFast bool
	// OnOutcome, if set, is called for each case in order. An error ends the run.
	OnOutcome func(Outcome) error
}

// Run checks r's bridge on cases. r needs KeepRPCs and the in-process engine.
func Run(ctx context.Context, r *runner.Runner, cases []Case, options Options) (*Report, error) {
	r = r.WithReruns(runner.UnconfirmedLabels)
	report := &Report{bridge: r.Bridge(), total: len(cases), accepted: options.Update}
	for outcome := range runner.RunEach(ctx, r, cases, func(ctx context.Context, c Case) Outcome { return options.checkCase(ctx, r.WithCache(), c) }) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if report.add(outcome); options.OnOutcome != nil {
			if err := options.OnOutcome(outcome); err != nil {
				return nil, err
			}
		}
		if options.FailFast && (report.HasErrors() || report.HasDifferences()) {
			break
		}
	}
	return report, nil
}

func (o Options) checkCase(ctx context.Context, r *runner.Runner, c Case) Outcome {
	outcome := Outcome{Case: c.Name, Description: c.Source.Description, Status: Pass, Differences: []baseline.Difference{}}
	if reason := r.Supports(c.Source); reason != nil {
		outcome.Status, outcome.Reason = Skipped, reason.Error()
		return outcome
	}
	switch differences, err := o.compareCase(ctx, r, c); {
	case err != nil:
		outcome.Status, outcome.Reason = Error, err.Error()
	case len(differences) > 0:
		outcome.Status, outcome.Differences = Status(differences[0].Kind()), differences
	}
	return outcome
}

func (o Options) compareCase(ctx context.Context, r *runner.Runner, c Case) ([]baseline.Difference, error) {
	reference, err := c.readReference()
	if err != nil {
		return nil, err
	}
	run := func() (baseline.Record, result.Result, error) {
		res := r.Run(ctx, c.Source)
		return reference, res, res.Err()
	}
	_, res, err := run()
	if err != nil {
		return nil, err
	}
	return baseline.Check{
		Directory: o.Baseline, Name: c.Name, Update: o.Update, Sections: baseline.AllSections,
		Ignore: c.ignoresKey, Reference: reference, Rerun: run,
	}.Run(res)
}

// FindStale returns the paths of the records in directory whose case is not in cases. With remove, it deletes them.
func FindStale(directory baseline.Directory, cases []Case, remove bool) ([]string, error) {
	return directory.FindStale(func(name string) bool {
		return !slices.ContainsFunc(cases, func(c Case) bool { return c.Name == name })
	}, remove)
}

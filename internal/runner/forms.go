package runner

import (
	"context"
	"fmt"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/trace"
)

// evaluateForms evaluates a case with modules. If they ran as local components, it reruns Pulumi with remote
// components and merges the findings.
func (r *Runner) evaluateForms(ctx context.Context, job puludriver.Job, terraform, pulumi trace.Trace) (result.Result, error) {
	if job.Remote || r.options.PulumiCLI {
		return r.evaluate(ctx, job, terraform, pulumi, compare.Remote)
	}
	local, err := r.evaluate(ctx, job, terraform, pulumi, compare.Local)
	if err != nil || r.options.PulumiNodeJS {
		return local, err
	}
	job.Remote, job.Keep = true, nil
	rerun, err := r.runInEngine(ctx, job)
	if err != nil {
		return result.Result{}, fmt.Errorf("under Pulumi with remote components, %w", err)
	}
	remote, err := r.evaluate(ctx, job, terraform, rerun, compare.Remote)
	res := r.newResult(job.Case, terraform, pulumi, compare.Comparison{
		Findings: compare.MergeFindings(local.Findings, remote.Findings), Skipped: compare.MergeSkips(local.Skipped, remote.Skipped),
	})
	res.Remote, res.Notes = rerun, compare.MergeNotes(local.Notes, remote.Notes)
	return res, err
}

// runInEngine runs the Pulumi side within engineLimit.
func (r *Runner) runInEngine(ctx context.Context, job puludriver.Job) (trace.Trace, error) {
	defer r.engineLimit.acquire()()
	return r.runPulumi(ctx, job)
}

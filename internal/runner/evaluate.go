package runner

import (
	"context"
	"fmt"
	"sync"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// run runs job on both sides and evaluates the traces.
func (r *Runner) run(ctx context.Context, job puludriver.Job) (result.Result, error) {
	c := job.Case
	if c.Binary != nil {
		return r.runBinary(ctx, c)
	}
	err := r.checkBridgeSupport(job)
	if err != nil {
		return result.Result{}, err
	}
	if job.Keep, err = r.programWriter.writePrograms(c); err != nil {
		return result.Result{}, err
	}
	if r.options.Components != nil || r.options.TerraformModule != "" {
		return r.runWithExternalProvider(ctx, job)
	}
	terraform, pulumi, err := r.runBothSides(ctx, job)
	if err != nil {
		return result.Result{}, err
	}
	if c.HasModules() {
		return r.evaluateForms(ctx, job, terraform, pulumi)
	}
	return r.evaluate(ctx, job, terraform, pulumi, "")
}

// evaluate compares two traces. Form is how the case's modules ran, if it has any.
func (r *Runner) evaluate(ctx context.Context, job puludriver.Job, terraform, pulumi trace.Trace, form compare.Form) (result.Result, error) {
	compareAndMark := func(isNondeterministic func(result.Finding) bool) (compare.Comparison, error) {
		comparison := compare.Compare(job.Case, terraform, pulumi, isNondeterministic)
		if len(comparison.Findings) == 0 {
			return comparison, nil
		}
		for i := range comparison.Findings {
			comparison.Findings[i].Form = form
		}
		catalogue := r.Catalogue()
		if catalogue.Mark(job.Case, terraform, pulumi, comparison.Findings); job.Live { // The user's code is never run again.
			return comparison, nil
		}
		return comparison, catalogue.VerifyLossyInputs(job.Case, terraform, pulumi, comparison.Findings, func(c *schemas.Case) (trace.Trace, error) {
			rewritten := *job.Subject
			rewritten.Case = c
			return r.runTerraform(ctx, &rewritten)
		})
	}
	comparison, err := compareAndMark(nil)
	var isNondeterministic func(result.Finding) bool
	if err == nil {
		isNondeterministic, err = r.detectNondeterminism(ctx, job, terraform, comparison.Findings)
	}
	if err == nil && isNondeterministic != nil {
		comparison, err = compareAndMark(isNondeterministic)
	}
	if err != nil {
		return result.Result{}, fmt.Errorf("under Terraform, %w", err)
	}
	if err := checkEvaluator(job.Case, terraform, pulumi, comparison.Findings); err != nil {
		return result.Result{}, err
	}
	if len(comparison.Findings) > 0 {
		err = r.confirmKnownFindings(ctx, job, terraform, comparison.Findings)
	}
	res := r.newResult(job.Case, terraform, pulumi, comparison)
	res.Notes = compare.Notes(job.Case, terraform, pulumi, form)
	return res, err
}

func (r *Runner) runBothSides(ctx context.Context, job puludriver.Job) (terraform, pulumi trace.Trace, _ error) {
	var terraformErr, pulumiErr error
	var sides sync.WaitGroup
	sides.Go(func() {
		defer recoverInto(&terraformErr)
		if terraform = r.terraformTrace; terraform == nil {
			terraform, terraformErr = r.runTerraform(ctx, job.Subject)
		}
	})
	if job.Live {
		sides.Wait() // The user's closures may share variables, so only one side runs them at a time.
	}
	sides.Go(func() {
		defer recoverInto(&pulumiErr)
		if job.Live && terraformErr != nil {
			return
		}
		pulumi, pulumiErr = r.runInEngine(ctx, job)
	})
	sides.Wait()
	switch {
	case terraformErr != nil:
		return nil, nil, fmt.Errorf("under Terraform, %w", terraformErr)
	case pulumiErr != nil:
		return nil, nil, fmt.Errorf("under Pulumi, %w", pulumiErr)
	default:
		return terraform, pulumi, nil
	}
}

func (r *Runner) newResult(c *schemas.Case, terraform, pulumi trace.Trace, comparison compare.Comparison) result.Result {
	return result.New(c, terraform, pulumi, comparison, r.Catalogue(), r.options.GetFailOn())
}

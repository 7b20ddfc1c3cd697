package runner

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// terraformRerunCount detects a value that SDKv2 returns in 1 of 8 runs with a probability of 99%.
const terraformRerunCount = 36

// detectNondeterminism reruns Terraform, and returns a predicate for the findings whose Terraform value varies
// between runs. SDKv2's set getters can depend on Go's map iteration order, which is unrelated to the bridge. It
// returns nil unless every new cause could be of that kind.
func (r *Runner) detectNondeterminism(ctx context.Context, job puludriver.Job, terraform trace.Trace, findings []result.Finding) (func(result.Finding) bool, error) {
	causes := slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool { return f.Known != "" || !f.IsCause() })
	isDeterministic := func(f result.Finding) bool { // Terraform's trace has no diff and no program that could vary.
		return f.Aspect == compare.Diff || f.Aspect == compare.Program || !isInSDKv2Set(job.Case, f)
	}
	// A user's provider may have side effects, so it is never rerun.
	if job.Live || r.reruns.SkipNondeterminismCheck || len(causes) == 0 || slices.ContainsFunc(causes, isDeterministic) {
		return nil, nil
	}
	differences := make([][]result.Finding, terraformRerunCount)
	var runs errgroup.Group
	for i := range differences {
		runs.Go(func() (err error) {
			defer recoverInto(&err)
			rerun, err := r.terraform.Run(ctx, job.Subject)
			differences[i] = compare.Traces(job.Case, terraform, rerun)
			return err
		})
	}
	err := runs.Wait()
	varying := slices.Concat(differences...)
	return func(f result.Finding) bool {
		return slices.ContainsFunc(varying, func(v result.Finding) bool {
			return v.Step == f.Step && v.Address == f.Address && v.Aspect == f.Aspect && v.Part == f.Part &&
				v.Path.CutAtSet().Related(f.Path)
		})
	}, err
}

func isInSDKv2Set(c *schemas.Case, f result.Finding) bool {
	release := c.Releases()[f.Step-1]
	t := release.TypeAt(f.Address)
	if schemas.ParseAddress(f.Address).Kind == schemas.ProviderKind {
		t = release.Config
	}
	return t != nil && release.SDKAt(f.Address) != schemas.Framework && f.Part != trace.PartConfig && f.Aspect != compare.Secrecy &&
		slices.ContainsFunc(t.Fields.ResolvePath(f.Path), func(field *schemas.Field) bool { return field.IsSet() && field.IsBlock() })
}

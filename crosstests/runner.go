package crosstests

import (
	"context"
	"iter"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/reduce"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

// A Runner runs cases on both sides and returns their results, with no test to report to. It is safe
// for concurrent use, and concurrent cases share runs of Terraform. It needs no closing.
type Runner struct{ core *runner.Runner }

// NewRunner returns a Runner, or an error that names the missing CLI or the invalid entry.
func NewRunner(options Options) (*Runner, error) {
	return NewRunnerContext(context.Background(), options)
}

// NewRunnerContext is [NewRunner] with a context that can cancel the build of a bridge.
func NewRunnerContext(ctx context.Context, options Options) (*Runner, error) {
	core, err := runner.New(ctx, runner.Options(options))
	if err != nil {
		return nil, err
	}
	return &Runner{core}, nil
}

// Run runs one case, such as [schemas.ReadFile] and [schemas.Parse] return.
func (r *Runner) Run(ctx context.Context, c *schemas.Case) Result { return r.core.Run(ctx, c) }

// RunFile reads a case file and runs it.
func (r *Runner) RunFile(ctx context.Context, path string) Result { return r.core.RunFile(ctx, path) }

// RunAll runs cases concurrently and yields their results in order.
func (r *Runner) RunAll(ctx context.Context, cases []*schemas.Case) iter.Seq[Result] {
	return r.core.RunAll(ctx, cases)
}

// RunFiles runs case files concurrently and yields their results in order.
func (r *Runner) RunFiles(ctx context.Context, paths []string) iter.Seq[Result] {
	return r.core.RunFiles(ctx, paths)
}

// Supports returns the reason why the Terraform CLI in use cannot run c, or nil.
func (r *Runner) Supports(c *schemas.Case) error { return r.core.Supports(c) }

// UnsupportedFeatures returns the features that the bridge or the Terraform CLI in use lacks, for [generate.Options].
func (r *Runner) UnsupportedFeatures() ([]generate.Feature, error) {
	return r.core.UnsupportedFeatures()
}

// Bridge returns the version of the bridge in use, or the directory of its checkout.
func (r *Runner) Bridge() string { return r.core.Bridge() }

// Minimize reduces the steps, schema and values of c while it reproduces the same finding. It does
// not modify c. When ctx ends, it returns the smallest case so far along with the error.
func (r *Runner) Minimize(ctx context.Context, c *schemas.Case) (Minimized, error) {
	return r.MinimizeWith(ctx, c, MinimizeOptions{})
}

// MinimizeWith is [Runner.Minimize] with options.
func (r *Runner) MinimizeWith(ctx context.Context, c *schemas.Case, options MinimizeOptions) (Minimized, error) {
	return reduce.Minimize(ctx, r.core, c, options)
}

package runner

import (
	"context"
	"iter"
	"sync"

	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

// Supports returns the reason why the Terraform CLI, or a release of the bridge, cannot run the valid case c, or nil.
func (r *Runner) Supports(c *schemas.Case) error {
	job, err := newJob(c, nil)
	if err != nil {
		return err
	}
	if r.bridge.Version != "" { // A checkout that lacks a feature may have broken it.
		if err := r.checkBridgeSupport(job); err != nil {
			return err
		}
	}
	return r.terraform.Supports(job.Subject)
}

// RunFiles runs case files concurrently and yields their results in order.
func (r *Runner) RunFiles(ctx context.Context, paths []string) iter.Seq[result.Result] {
	return RunEach(ctx, r, paths, r.RunFile)
}

// RunAll runs cases concurrently and yields their results in order.
func (r *Runner) RunAll(ctx context.Context, cases []*schemas.Case) iter.Seq[result.Result] {
	return RunEach(ctx, r, cases, r.Run)
}

// RunEach calls run concurrently on items and yields the results in order. It buffers a bounded number of results,
// and cancels and waits for the calls in flight when the iteration ends.
func RunEach[T, R any](ctx context.Context, r *Runner, items []T, run func(context.Context, T) R) iter.Seq[R] {
	return func(yield func(R) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()
		window := 2 * r.caseLimit.size()
		var pending []chan R
		for next := 0; next < len(items) || len(pending) > 0; pending = pending[1:] {
			for ; next < len(items) && len(pending) < window; next++ {
				res, item := make(chan R, 1), items[next]
				pending = append(pending, res)
				running.Go(func() { res <- run(ctx, item) })
			}
			if !yield(<-pending[0]) {
				return
			}
		}
	}
}

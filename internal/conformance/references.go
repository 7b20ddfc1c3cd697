package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/runner"
)

// The number of runs from which a reference is made. A key that varies between them is not compared.
const (
	referenceRunCount = 3
	// varyingRunCount applies to a case that [baseline.MayVary].
	varyingRunCount = 16
)

// WriteReferences records r's bridge on cases in directory.
func WriteReferences(ctx context.Context, r *runner.Runner, cases []Case, directory baseline.Directory) error {
	write := func(ctx context.Context, c Case) error {
		runs := make([]baseline.Record, referenceRunCount)
		if baseline.MayVary(c.Source) {
			runs = make([]baseline.Record, varyingRunCount)
		}
		var group errgroup.Group
		for i := range runs {
			group.Go(func() error {
				res := r.Run(ctx, c.Source)
				runs[i] = baseline.NewRecord(res, baseline.AllSections).Without(c.ignoresKey)
				return res.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		return directory.Write(baseline.File{Name: c.Name, Added: baseline.MergeRuns(runs)})
	}
	return errors.Join(slices.Collect(runner.RunEach(ctx, r, cases, write))...)
}

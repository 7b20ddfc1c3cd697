package regress

import (
	"context"
	"errors"
	"iter"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
)

// A BaselineResult is the result of a case file, with its differences from a baseline. Its JSON form is a line of
// `crosstest run --baseline DIR --json`.
type BaselineResult struct {
	result.Result
	Differences []baseline.Difference `json:"differences"`
}

// CheckFiles runs case files, and yields their results in order. It applies check to each, under its name in names.
// A baseline file that cannot be read or written makes its case invalid.
func CheckFiles(ctx context.Context, r *runner.Runner, paths []string, names baseline.CaseNames, check baseline.Check) iter.Seq[BaselineResult] {
	return runner.RunEach(ctx, r, paths, func(ctx context.Context, path string) BaselineResult {
		check := check
		check.Name = names.ByPath[path]
		check.Rerun = func() (baseline.Record, result.Result, error) {
			res := r.RunFile(ctx, path)
			return nil, res, res.Err()
		}
		checked := BaselineResult{r.RunFile(ctx, path), []baseline.Difference{}}
		if checked.Verdict == result.Error {
			return checked
		}
		differences, err := check.Run(checked.Result)
		if err != nil {
			checked.Result = result.NotRun(path, checked.Tested(), err, !errors.Is(err, result.ErrNotRun))
		} else {
			checked.Differences = append(checked.Differences, differences...)
		}
		return checked
	})
}

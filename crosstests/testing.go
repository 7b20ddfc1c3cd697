package crosstests

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/userprovider"
)

// T is what a test is reported to: a *testing.T, a *testing.B or a *rapid.T.
type T interface {
	Helper()
	Name() string
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	FailNow()
}

// Diff creates the resource with one configuration and then applies another.
func Diff(t T, r Resource, before, after Config, options ...Option) Result {
	t.Helper()
	return Run(t, r, []Step{Apply(r.With(before)), Apply(r.With(after))}, options...)
}

// Create creates the resource.
func Create(t T, r Resource, config Config, options ...Option) Result {
	t.Helper()
	return Run(t, r, []Step{Apply(r.With(config))}, options...)
}

// Configure configures the provider. Neither tool does that for nothing, so it also creates a
// resource of the type crosstest_helper.
func Configure(t T, p Provider, config Config, options ...Option) Result {
	t.Helper()
	return Run(t, p, []Step{Apply(Declare("provider", config), Declare(userprovider.HelperType+".main", nil))}, options...)
}

// Run runs steps on a provider written in Go. It fails the test on a difference that is neither known nor
// expected, on an expected one that is absent, and on a step that fails on both sides unexpectedly. It stops the
// test if the case cannot be run.
func Run(t T, target Target, steps []Step, options ...Option) Result {
	t.Helper()
	return newTest(options).run(t, func(ctx context.Context, r *Runner) Result {
		return r.RunSteps(ctx, t.Name(), target, steps...)
	})
}

// RunText runs the text of a case file. As in `crosstest run`, a step may fail on both sides.
func RunText(t T, text string, options ...Option) Result {
	t.Helper()
	return newTest(options, caseFileOptions).run(t, func(ctx context.Context, r *Runner) Result {
		return r.core.RunText(ctx, t.Name(), filepath.Base(t.Name()), text)
	})
}

// RunFiles runs a case file, or each one in a directory, as a subtest. They run concurrently regardless of
// -parallel. It returns the results of those that -run selects, in the order of their files.
func RunFiles(t *testing.T, path string, options ...Option) []Result {
	t.Helper()
	files, err := CaseFiles(path)
	if err != nil {
		t.Fatal(err)
	}
	results := make([]Result, len(files))
	var subtests sync.WaitGroup
	for i, file := range files {
		name, err := filepath.Rel(path, file)
		if err != nil || name == "." {
			name = filepath.Base(file)
		}
		subtests.Go(func() {
			t.Run(filepath.ToSlash(strings.TrimSuffix(name, filepath.Ext(name))), func(t *testing.T) {
				newTest(options, caseFileOptions, KeepSlot()).run(t, func(ctx context.Context, r *Runner) Result {
					results[i] = r.RunFile(ctx, file)
					return results[i]
				})
			})
		})
	}
	subtests.Wait()
	return slices.DeleteFunc(results, func(r Result) bool { return r.Verdict == "" })
}

func (test *test) run(t T, run func(context.Context, *Runner) Result) Result {
	t.Helper()
	check, err := test.newBaselineCheck(t)
	if err != nil {
		t.Errorf("%v", err)
		t.FailNow()
	}
	test.hasBaseline = check != nil
	test.options.KeepRPCs = test.options.KeepRPCs || test.hasBaseline
	var result Result
	test.runWithSharedRunner(t, func(r *Runner) {
		if result = run(context.Background(), r); check == nil {
			return
		}
		if check.RemoteComponentsOnly = r.core.UsesPulumiCLI(); test.canRerun {
			check.Rerun = func() (baseline.Record, Result, error) {
				rerun := run(context.Background(), r)
				return nil, rerun, rerun.Err()
			}
		}
	})
	if result.Verdict == Error {
		t.Errorf("\n%s", result)
		t.FailNow()
	}
	// A test that fails for another reason records nothing.
	failures := test.checkResult(result)
	if check != nil && (failures == "" || !check.Update) {
		failures += checkBaseline(t, check, result)
	}
	switch {
	case failures != "":
		t.Errorf("\n%s", failures)
	case test.options.Verbose:
		t.Logf("\n%s", result.Details())
	case result.Verdict != Agree:
		t.Logf("\n%s", formatForTest(test.markExpected(result)))
	}
	return result
}

// caseFileOptions are the implied options of a case file, which may fail on both sides and has no side effects.
var caseFileOptions = optionFunc(func(t *test) { t.allowFailures, t.canRerun = true, true })

package crosstests

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"pgregory.net/rapid"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/minimize"
	"github.com/crosstest/crosstest/internal/redact"
	"github.com/crosstest/crosstest/internal/reduce"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
)

// Minimize is [Runner.MinimizeSteps] in a test. It logs the smallest case, and stops the test if
// the steps show no finding. Of the options it uses only [Options] and [KeepSlot].
func Minimize(t T, target Target, steps []Step, options ...Option) Minimized {
	t.Helper()
	var minimized Minimized
	var err error
	newTest(options).runWithSharedRunner(t, func(r *Runner) {
		minimized, err = r.MinimizeSteps(context.Background(), t.Name(), target, steps, MinimizeOptions{})
	})
	if err != nil {
		t.Errorf("%v", err)
		t.FailNow()
	}
	t.Logf("\n%s\n%s", minimized.Case.Print(), formatForTest(minimized.Result))
	return minimized
}

// MinimizeSteps is [Runner.MinimizeWith] for a provider written in Go. It shrinks the steps and their
// configurations. It also drops each field of an SDKv2 resource or of a [FrameworkSchema] without
// which the real callbacks still show the finding. The case that it returns describes the schema
// that is left, but not those callbacks.
func (r *Runner) MinimizeSteps(ctx context.Context, name string, target Target, steps []Step, options MinimizeOptions) (Minimized, error) {
	g, err := newGoCase(ctx, name, target, steps)
	if err != nil {
		return Minimized{}, err
	}
	job, err := g.buildJob(ctx, &redact.Finder{})
	if err != nil {
		return Minimized{}, err
	}
	// Concurrent candidates would see each other's objects in a user's backend.
	var backend sync.Mutex
	sharesBackend := slices.ContainsFunc(job.Case.Steps, func(s *schemas.Step) bool { return s.Do != nil }) ||
		slices.ContainsFunc(job.Releases, (*fixtures.Release).HasExternalBackend)
	try := func(ctx context.Context, core *runner.Runner, c *schemas.Case) Result {
		if sharesBackend {
			backend.Lock()
			defer backend.Unlock()
		}
		return runGo(ctx, core, c.Name, func() (goCase, error) { return goCase{Case: c, providers: g.providers, pruned: true}, nil })
	}
	// A reduction can preserve the finding and still break a callback that needs the field.
	allowed := getFailureSeverity(try(ctx, r.core, job.Case))
	run := func(ctx context.Context, core *runner.Runner, c *schemas.Case) Result {
		res := try(ctx, core, c)
		if getFailureSeverity(res) > allowed {
			return result.NotRun(c.Name, res.Tested(), errors.New("the provider's callbacks fail on it"), false)
		}
		return res
	}
	// The tested case has no secrets and no unused types.
	withRedactedCase := func(m Minimized) Minimized {
		if m.Case = m.Result.Tested().Clone(); m.Case != nil {
			m.Case.Name = name
		}
		return m
	}
	if progress := options.Progress; progress != nil {
		options.Progress = func(m Minimized) { progress(withRedactedCase(m)) }
	}
	minimized, err := reduce.MinimizeWith(ctx, r.core, job.Case, run, options, minimize.Options{
		FreezeSchema: true,
		CanDrop: func(t *schemas.Type, _ []string) bool {
			return !slices.ContainsFunc(job.Releases, func(release *fixtures.Release) bool { return !release.CanPrune(t.Name) })
		},
	})
	return withRedactedCase(minimized), err
}

// getFailureSeverity returns 2 if a step panics under Terraform, 1 if one fails, and otherwise 0.
func getFailureSeverity(res Result) (severity int) {
	for _, step := range res.Terraform {
		if strings.Contains(step.Error, "panic: ") {
			return 2
		} else if step.Error != "" {
			severity = 1
		}
	}
	return severity
}

// Generate draws steps for a resource, for [Run] within rapid.Check: applies and plans of valid
// configurations, each usually a small edit of the last, with refreshes and a destroy. It calls the
// provider's validators, and replaces the values that they reject.
func Generate(r Resource, avoid ...generate.Feature) *rapid.Generator[[]Step] {
	return rapid.Deferred(func() *rapid.Generator[[]Step] {
		t, err := r.Describe()
		if err != nil {
			panic(err) // Rapid reports it as the test's failure.
		}
		repair, err := r.newConfigRepair(context.Background())
		if err != nil {
			panic(err)
		}
		generator := generate.Steps(generate.Options{SDK: t.SDK, Avoid: avoid, Repair: repair}, t)
		return rapid.Map(generator, func(prebuilt []*schemas.Step) []Step { return Steps(prebuilt...) })
	})
}

// Describe returns the resource's schema as data, such as package generate takes.
func (r Resource) Describe() (*schemas.Type, error) {
	b := &builder{ctx: context.Background(), providers: []Provider{r.Provider}, described: map[describedKey]*schemas.Provider{}}
	described, err := b.describe(userprovider.Member{Name: r.Type})
	if err != nil {
		return nil, err
	}
	return described.Type(false, r.Type), nil
}

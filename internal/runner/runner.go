// Package runner runs a case under Terraform and under Pulumi, and returns its result.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/cleanenv"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/tfdriver"
	"github.com/crosstest/crosstest/trace"
)

// DefaultTimeout is the default limit on one call of a provider or the bridge.
const DefaultTimeout = time.Minute

const (
	// batchesInFlight bounds the cases in flight, and thus memory. It lets one kind of step fill a
	// batch while the other kinds wait for theirs.
	batchesInFlight = 3
	// minCasesInFlight keeps the CPUs busy when the batch size is small.
	minCasesInFlight = 16
)

// Options configure a Runner. The zero value works.
type Options struct {
	// Terraform is the CLI's name or path. Empty means terraform, or else tofu, from PATH.
	Terraform string
	// Batch is the most cases that share one run of that CLI.
	Batch int
	// PulumiCLI runs the pulumi CLI on Pulumi YAML instead of the in-process engine.
	PulumiCLI bool
	// PulumiNodeJS runs a TypeScript program on the generated Node.js SDK instead of a program on the Go SDK.
	PulumiNodeJS bool
	// Bridge is a version of the bridge, or the directory of a checkout, to use instead of the linked one. It is built
	// in the user's cache directory, and BuildProgress receives the progress.
	Bridge        string
	BuildProgress BuildProgress
	// FromBridge, in the same form, is the bridge for the release before a case's first upgrade step.
	FromBridge string
	// ProviderBinaries are the real providers that cases may run, each as NAME=PATH or as the
	// path of a terraform-provider-NAME. They perform real operations.
	ProviderBinaries []string
	// Components, if set, is your own provider, whose components replace the modules that it names.
	Components *ComponentProvider
	// TerraformModule is the name or path of a pulumi-resource-terraform-module that is to run every module.
	TerraformModule string
	// Timeout limits one call of a provider or the bridge. Zero means DefaultTimeout.
	Timeout time.Duration
	// Known lists directories of your own known-divergence entries, used in addition to the bundled ones.
	Known []string
	// Strict counts known findings as new.
	Strict bool
	// FailOn, if set, also fails on the known findings of this severity or above.
	FailOn compare.Severity
	// NoCache runs Terraform for every case file, and neither reads nor writes the cache of its traces.
	NoCache bool
	// Verbose keeps both tools' rendered plans and the set hashes, and adds them to reports.
	Verbose bool
	// Keep is a directory to write each case's HCL, Pulumi YAML and TypeScript to.
	Keep string
	// ShowSecrets leaves the secrets of a provider written in Go in results and kept files.
	ShowSecrets bool
	// KeepRPCs keeps the bridge's replies in each step of the Pulumi trace.
	KeepRPCs bool
	// Intercept, if set, intercepts each RPC from Pulumi's engine to the bridge.
	Intercept puludriver.Interceptor
}

// SetPulumiMode selects how Pulumi runs, by the name that the command line and CROSSTEST_PULUMI use.
func (o *Options) SetPulumiMode(mode string) error {
	if mode != "engine" && mode != "cli" && mode != "nodejs" {
		return fmt.Errorf("is engine, cli or nodejs, not %q", mode)
	}
	o.PulumiCLI, o.PulumiNodeJS = mode == "cli", mode == "nodejs"
	return nil
}

// ListInstalledPulumiModes returns the modes other than engine that can run without downloading anything.
func ListInstalledPulumiModes() (modes []string) {
	if _, err := exec.LookPath("pulumi"); err == nil {
		modes = append(modes, "cli")
	}
	if puludriver.IsNodeJSInstalled(context.Background()) {
		modes = append(modes, "nodejs")
	}
	return modes
}

// GetFailOn returns the lowest severity at which a known finding fails, or the empty severity if none does.
func (o Options) GetFailOn() compare.Severity {
	if o.Strict {
		return compare.Low
	}
	return o.FailOn
}

// A Runner runs cases on both sides. It is safe for concurrent use, and concurrent cases share runs of Terraform.
// It needs no closing.
type Runner struct {
	usesCache bool
	cache     *lazyCache
	options   Options
	terraform *tfdriver.Driver
	pulumi    *puludriver.Driver
	// otherBridge is nil when bridge is the linked one.
	otherBridge *bridges.Driver
	bridge      bridges.Source
	// from is nil without Options.FromBridge.
	from        *earlierBridge
	userEntries divergences.Catalogue
	caseLimit   *semaphore
	binaries    allowedBinaries
	// engineLimit bounds the concurrent Pulumi runs.
	engineLimit   *semaphore
	programWriter *programWriter
	reruns        Reruns
	// terraformTrace, if set, replaces the Terraform run of the one case that this Runner is for.
	terraformTrace trace.Trace
}

// New returns a Runner, or an error that names the missing CLI or the invalid entry. Canceling ctx stops
// the build of a bridge.
func New(ctx context.Context, options Options) (*Runner, error) {
	if options.Batch < 0 || options.Timeout < 0 {
		return nil, errors.New("Options.Batch and Options.Timeout cannot be negative")
	}
	if err := options.checkComponents(); err != nil {
		return nil, err
	}
	if _, err := compare.ParseSeverity(string(options.FailOn)); options.FailOn != "" && err != nil {
		return nil, err
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	batch := cmp.Or(options.Batch, tfdriver.DefaultBatch)
	r := &Runner{
		options: options, caseLimit: newSemaphore(max(batchesInFlight*batch, minCasesInFlight)),
		engineLimit: newSemaphore(2 * runtime.GOMAXPROCS(0)), programWriter: &programWriter{dir: options.Keep, write: writePrivate},
	}
	r.cache = &lazyCache{}
	for _, dir := range options.Known {
		entries, err := divergences.Read(dir)
		if err != nil {
			return nil, err
		}
		r.userEntries = append(r.userEntries, entries...)
	}
	var err error
	r.terraform, err = tfdriver.New(tfdriver.Options{
		Binary: options.Terraform, Batch: options.Batch, Timeout: options.Timeout, Verbose: options.Verbose,
		Busy: func() bool { return r.engineLimit.waiting.Load() > int64(batch/2) },
	})
	pulumi := puludriver.Options{CLI: options.PulumiCLI, NodeJS: options.PulumiNodeJS, Timeout: options.Timeout, Verbose: options.Verbose, Intercept: options.Intercept, KeepRPCs: options.KeepRPCs}
	if err == nil {
		r.pulumi, err = puludriver.New(pulumi)
	}
	if err != nil {
		return nil, classifiedError{err, ErrMissingCLI}
	}
	if err := r.loadBridge(ctx, pulumi); err != nil {
		return nil, err
	}
	if err := r.loadFromBridge(ctx, pulumi); err != nil {
		return nil, err
	}
	if err := r.loadBinaries(ctx, pulumi); err != nil {
		return nil, err
	}
	return r, nil
}

// Catalogue returns the known divergences in use: the bundled ones, then your own.
func (r *Runner) Catalogue() divergences.Catalogue {
	return slices.Concat(divergences.Bundled(), r.userEntries)
}

// Run runs one case.
func (r *Runner) Run(ctx context.Context, c *schemas.Case) result.Result {
	return r.runWithLimit(ctx, c.Name, func() (puludriver.Job, error) {
		return newJob(c.Expand())
	})
}

// RunFile reads a case file and runs it.
func (r *Runner) RunFile(ctx context.Context, path string) result.Result {
	return r.WithCache().runWithLimit(ctx, path, func() (puludriver.Job, error) { return newJob(schemas.ReadFile(path)) })
}

func newJob(c *schemas.Case, err error) (job puludriver.Job, _ error) {
	if err == nil {
		job.Subject, err = fixtures.FromCase(c)
	}
	return job, err
}

// runWithLimit acquires caseLimit before it calls build, which bounds memory.
func (r *Runner) runWithLimit(ctx context.Context, name string, build func() (puludriver.Job, error)) (res result.Result) {
	defer r.caseLimit.acquire()()
	defer cleanenv.Enter()()
	defer func() {
		if cause := recover(); cause != nil {
			res = result.NotRun(name, nil, fmt.Errorf("panic: %v", cause), false)
		}
	}()
	if ctx.Err() != nil {
		return result.NotRun(name, nil, context.Cause(ctx), false)
	}
	job, err := build()
	if err != nil {
		return result.NotRun(name, nil, err, true)
	}
	if res, err = r.run(ctx, job); err != nil {
		return result.NotRun(name, job.Case, err, false)
	}
	return res
}

// RunText parses the text of a case file and runs it. Errors refer to it as filename.
func (r *Runner) RunText(ctx context.Context, name, filename, text string) result.Result {
	return r.runWithLimit(ctx, name, func() (puludriver.Job, error) { return newJob(schemas.Parse(filename, []byte(text))) })
}

// UsesPulumiCLI reports whether Pulumi runs as its CLI.
func (r *Runner) UsesPulumiCLI() bool { return r.options.PulumiCLI }

package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/cleanenv"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/trace"
)

// BuildProgress receives the progress of the build of another bridge.
type BuildProgress = bridges.Progress

// loadBridge builds the bridge that the options name, unless it is the one that is linked in.
func (r *Runner) loadBridge(ctx context.Context, options puludriver.Options) (err error) {
	r.bridge, r.otherBridge, err = r.buildBridge(ctx, r.options.Bridge, options)
	return err
}

// An earlierBridge serves the release before a case's first upgrade step.
type earlierBridge struct {
	source bridges.Source
	// driver is nil for the linked bridge.
	driver  *bridges.Driver
	options puludriver.Options
}

func (r *Runner) loadFromBridge(ctx context.Context, options puludriver.Options) (err error) {
	if r.options.FromBridge == "" {
		return nil
	}
	if len(r.options.ProviderBinaries) > 0 || r.options.TerraformModule != "" {
		return errors.New("an earlier bridge cannot be combined with a provider binary or a provider of modules")
	}
	r.from = &earlierBridge{options: options}
	r.from.source, r.from.driver, err = r.buildBridge(ctx, r.options.FromBridge, options)
	return err
}

// buildBridge returns a nil driver if name is empty or names the linked bridge.
func (r *Runner) buildBridge(ctx context.Context, name string, options puludriver.Options) (bridges.Source, *bridges.Driver, error) {
	if name == "" {
		return bridges.Linked(), nil, nil
	}
	source, err := bridges.ParseSource(name)
	if err != nil || source.Version != "" && source == bridges.Linked() {
		return source, nil, err
	}
	program, err := bridges.BuildServer(ctx, source, r.options.BuildProgress)
	if err != nil {
		return source, nil, WrapNoBridge(err)
	}
	driver, err := bridges.NewDriver(ctx, program, options)
	if err != nil {
		return source, nil, WrapNoBridge(err)
	}
	return program.Linked, driver, nil
}

// Bridge returns the version of the bridge in use, or the directory of its checkout.
func (r *Runner) Bridge() string { return r.bridge.String() }

// UnsupportedFeatures returns the features that the bridge or the Terraform CLI in use does not have. A
// case that uses one cannot be run, so give them to [generate.Options] to avoid.
func (r *Runner) UnsupportedFeatures() ([]generate.Feature, error) {
	functions, writeOnly, err := r.terraform.GetFeatures()
	var unsupported []generate.Feature
	if r.otherBridge != nil {
		unsupported = listMissingFeatures(r.otherBridge.Capabilities())
	}
	if r.from != nil && r.from.driver != nil {
		unsupported = append(unsupported, listMissingFeatures(r.from.driver.Capabilities())...)
	}
	if !functions {
		unsupported = append(unsupported, generate.Function)
	}
	if !writeOnly {
		unsupported = append(unsupported, generate.WriteOnly)
	}
	slices.Sort(unsupported)
	return slices.Compact(unsupported), err
}

func (r *Runner) checkBridgeSupport(job puludriver.Job) error {
	if r.from != nil && r.from.driver != nil {
		if err := checkBridgeSupport(job, r.from.source, r.from.driver.Capabilities()); err != nil {
			return err
		}
	}
	if r.otherBridge == nil {
		return nil
	}
	return checkBridgeSupport(job, r.bridge, r.otherBridge.Capabilities())
}

func (r *Runner) runPulumi(ctx context.Context, job puludriver.Job) (trace.Trace, error) {
	return r.runOnBridge(ctx, r.otherBridge, job)
}

// runOnBridge uses the linked bridge if bridge is nil.
func (r *Runner) runOnBridge(ctx context.Context, bridge *bridges.Driver, job puludriver.Job) (trace.Trace, error) {
	switch {
	case r.from != nil:
		return bridges.RunUpgrade(ctx, r.from.driver, bridge, r.from.options, job)
	case bridge != nil:
		return bridge.Run(ctx, job)
	default:
		return r.pulumi.Run(ctx, job)
	}
}

// confirmKnownFindings unmarks each finding of another bridge that a bundled entry matches but the linked bridge
// does not reproduce. The entries describe the linked bridge only.
func (r *Runner) confirmKnownFindings(ctx context.Context, job puludriver.Job, terraform trace.Trace, findings []result.Finding) error {
	isBundled := func(f result.Finding) bool { return divergences.Bundled().Entry(f.Known) != nil }
	if r.otherBridge == nil || !slices.ContainsFunc(findings, func(f result.Finding) bool { return isBundled(f) && r.reruns.shouldConfirm(f, findings) }) {
		return nil
	}
	defer r.engineLimit.acquire()()
	job.Keep = nil
	linked, err := r.runOnBridge(ctx, nil, job)
	if err != nil {
		return fmt.Errorf("under the linked bridge, which confirms known findings, %w", err)
	}
	linkedFindings := compare.Traces(job.Case, terraform, linked)
	for i, f := range findings {
		if isBundled(f) && !slices.ContainsFunc(linkedFindings, func(other result.Finding) bool { return result.SameAcrossBridges(f, other) }) {
			findings[i].Known = ""
			if !f.IsCause() && findings[f.Follows-1].Known != "" {
				findings[i].Follows = 0 // The first new finding is a cause.
			}
		}
	}
	return nil
}

// RunPulumiAgainst runs Pulumi's side of a case that another Runner has run, and evaluates it against the same
// Terraform trace, with the same component forms and nondeterminism check.
func (r *Runner) RunPulumiAgainst(ctx context.Context, other result.Result) (_ result.Result, err error) {
	if other.Tested().Binary != nil {
		return result.Result{}, errors.New("a provider binary cannot be run on two bridges at once")
	}
	defer cleanenv.Enter()()
	defer recoverInto(&err)
	job, err := newJob(other.Tested(), nil)
	if err != nil {
		return result.Result{}, err
	}
	reusing := *r
	reusing.terraformTrace = other.Terraform
	return reusing.run(ctx, job)
}

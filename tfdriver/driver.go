// Package tfdriver runs cases through the Terraform or OpenTofu CLI in batches, and returns their traces.
package tfdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridgemodel"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// DefaultBatch is the default of [Options.Batch].
const DefaultBatch = 100

// Options configure a Driver. The zero value works.
type Options struct {
	// Binary is the CLI's name or path. Empty means terraform, or else tofu, from PATH.
	Binary string
	// Batch is the maximum number of cases in one run of the CLI.
	Batch int
	// Timeout bounds each call of a provider. Zero means no bound.
	Timeout time.Duration
	// Verbose records the rendered plans and the hash calls, and disables batching.
	Verbose bool
	// Busy, if set, reports whether the machine has other work, so that runs can wait to fill.
	Busy func() bool
}

// A Driver runs cases. Calls of Run from many goroutines share runs of the CLI.
type Driver struct {
	options Options
	cli     *cli
	batcher *batcher
}

// New returns a Driver, or an error if the CLI is not found.
func New(options Options) (*Driver, error) {
	cli, err := findCLI(options.Binary)
	if err != nil {
		return nil, err
	}
	if options.Batch = cmp.Or(options.Batch, DefaultBatch); options.Verbose {
		options.Batch = 1
	}
	d := &Driver{options: options, cli: cli}
	d.batcher = newBatcher(options.Batch, d.execute, options.Busy)
	return d, nil
}

// Version returns the CLI's name and version, such as "Terraform v1.11.4".
func (d *Driver) Version() (string, error) {
	v, err := d.cli.version()
	return v.text, err
}

// IdentifyCLI returns a text that changes when the CLI's build does. It has the version because of wrapper scripts.
func (d *Driver) IdentifyCLI(ctx context.Context) (string, error) {
	info, err := os.Stat(d.cli.path)
	if err != nil {
		return "", err
	}
	version, err := d.cli.queryVersion(ctx)
	return fmt.Sprintln(version.text, d.cli.path, info.Size(), info.ModTime().UnixNano()), err
}

// Run executes subject's steps. An error means that the case could not be run; a failed step is part of the Trace.
func (d *Driver) Run(ctx context.Context, subject *fixtures.Subject) (trace.Trace, error) {
	if err := d.Supports(subject); err != nil {
		return nil, err
	}
	d.batcher.addSession()
	defer d.batcher.removeSession()
	s := &session{driver: d, subject: subject, rt: fixtures.NewRuntime(d.options.Verbose)}
	var steps trace.Trace
	for i := range subject.Case.Steps {
		done, err := s.runStep(ctx, i)
		if err != nil {
			return steps, fmt.Errorf("step %d: %w", i+1, err)
		}
		steps = append(steps, done)
	}
	return steps, nil
}

// A session is the state of one case between steps.
type session struct {
	driver  *Driver
	subject *fixtures.Subject
	rt      *fixtures.Runtime
	// bridgeModel applies the bridge's settings to the provider.
	bridgeModel bridgemodel.Model
	identities  identityStore
	// stored is the case's part of the state file, and state its decoded form.
	stored []storedResource
	state  map[string]trace.Resource
	// applied is the last configuration that was applied.
	applied      *schemas.Config
	failedToPlan bool
}

// checkpoint returns a function that undoes the side effects of the runs that follow.
func (s *session) checkpoint() (restore func()) {
	restoreRuntime, restoreModel, restoreIdentities := s.rt.Checkpoint(), s.bridgeModel.Checkpoint(), s.identities.checkpoint()
	return func() {
		restoreRuntime()
		restoreModel()
		restoreIdentities()
	}
}

// submit runs op, the step at index. If it fails only because of a default that Pulumi alone supplies, the
// result is that of a run without such defaults, so that the failure is Pulumi's alone.
func (s *session) submit(op *operation, index int) {
	if s.bridgeModel.StartStep(index, false); s.subject.Live || !bridgemodel.HasEffect(op.release.Schema.Bridge) {
		s.driver.batcher.submit(op)
		return
	}
	retry, undo := *op, s.checkpoint()
	if s.driver.batcher.submit(op); op.err != nil || op.result.Failed == "" || !s.bridgeModel.UsedDefaults() {
		return
	}
	redo := s.checkpoint()
	undo()
	s.bridgeModel.StartStep(index, true)
	if s.driver.batcher.submit(&retry); retry.err == nil && retry.result.Failed == "" {
		*op = retry
	} else {
		redo()
	}
}

func (s *session) runStep(ctx context.Context, index int) (trace.Step, error) {
	step, release := s.subject.Case.Steps[index], s.subject.Releases[index]
	op := &operation{ctx: ctx, session: s, release: release, stored: s.stored}
	op.config, op.stub = getStepConfig(step, s.applied)
	switch step.Kind {
	case schemas.Upgrade:
		var err error
		s.state, err = decodeState(s.stored, release) // Recompute Stale.
		return trace.Step{State: s.state}, err
	case schemas.Existing, schemas.Drift:
		return trace.Step{State: s.state}, s.rt.ChangeBackend(release, step, s.state)
	case schemas.Get:
		op.kind = schemas.Plan
	case schemas.ImportStep:
		op.kind = schemas.Apply
	default:
		op.kind, op.refresh = step.Kind, step.Refresh
	}
	op.mayFailPlan = op.kind == schemas.Apply && (s.failedToPlan || mayRejectPlan(release.Schema))
	var excluded []storedResource
	if op.stub != "" {
		op.stored, excluded = s.splitForImport(step, op.config)
	}
	if s.submit(op, index); op.err != nil || ctx.Err() != nil {
		return trace.Step{}, errors.Join(op.err, context.Cause(ctx))
	}
	before := s.state
	if op.saved {
		s.stored = append(op.stored, excluded...)
		var err error
		if s.state, err = decodeState(s.stored, release); err != nil {
			return trace.Step{}, err
		}
	}
	done := op.result
	s.failedToPlan = done.Failed == trace.Planning
	switch done.State = s.state; {
	case step.Kind == schemas.Apply && done.Failed != trace.Planning:
		s.applied = step.Config
	case step.Kind == schemas.Refresh && done.Failed == "":
		done.Changes = trace.GetRefreshActions(before, s.state)
	case op.stub != "":
		done.KeepOnly(op.stub)
		if step.Kind == schemas.Get && done.Failed == "" {
			done.Changes = map[string]trace.Change{op.stub: {Action: trace.Read}}
			done.Results = map[string]trace.Value{op.stub: op.imported}
		} else if done.Failed == "" && done.Changes[op.stub].Action == trace.Import {
			done.ImportPlan = s.planImported(ctx, step, release)
			return done, context.Cause(ctx)
		}
	}
	return done, nil
}

// splitForImport excludes the stored resources that an import's configuration would otherwise delete.
func (s *session) splitForImport(step *schemas.Step, config *schemas.Config) (used, excluded []storedResource) {
	var configured []string
	for address := range config.AllResources() {
		if address != step.Target() || step.Kind == schemas.ImportStep {
			configured = append(configured, address)
		}
	}
	for _, r := range s.stored {
		if slices.Contains(configured, r.address) {
			used = append(used, r)
		} else {
			excluded = append(excluded, r)
		}
	}
	return used, excluded
}

// getStepConfig returns Terraform's configuration for step; applied is the last applied one. For a get or an import,
// stub is the address of the empty resource block that the import block targets.
func getStepConfig(step *schemas.Step, applied *schemas.Config) (config *schemas.Config, stub string) {
	if step.Config != nil {
		return step.Config, ""
	}
	config = applied.ProvidersOnly()
	if step.Kind == schemas.Get || step.Kind == schemas.ImportStep {
		stub = step.Target()
		config.Resources = append(
			slices.DeleteFunc(config.Resources, func(r *schemas.Resource) bool { return r.Address() == stub }),
			&schemas.Resource{Type: step.Type, Name: step.Name})
		config.Imports = []*schemas.Import{{To: stub, ID: step.ID}}
	}
	return config, stub
}

// mayRejectPlan is a heuristic on p's rules. A wrong answer affects only speed.
func mayRejectPlan(p *schemas.Provider) bool {
	fails := func(t *schemas.Type) bool { return t != nil && len(t.Failures) > 0 }
	validates := func(t *schemas.Type) bool {
		return slices.ContainsFunc(t.PlanRules, func(r *schemas.PlanRule) bool { return r.Error != "" }) ||
			slices.ContainsFunc(t.Fields, func(f *schemas.Field) bool { return f.Valid != nil || len(f.ConflictsWith)+len(f.Paths()) > 0 })
	}
	return fails(p.Config) || slices.ContainsFunc(p.DataSources, fails) || slices.ContainsFunc(p.Resources, validates)
}

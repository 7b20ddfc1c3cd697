package puludriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/internal/rpclog"
	"github.com/crosstest/crosstest/puludriver/internal/nodejs"
	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/schedule"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A stack is where operations run: the engine in this process, or the CLI.
type stack interface {
	// run returns an error only if the operation could not be tried.
	run(ctx context.Context, op operation) (outcome, error)
	export(ctx context.Context) ([]apitype.ResourceV3, error)
	close() error
}

// An operation is one Pulumi command.
type operation struct {
	verb    verb
	preview bool
	// continueOnError makes up and destroy go on after a failure, as Terraform does.
	continueOnError bool
	// refresh makes up refresh first, and runProgram makes a refresh or a destroy run the program.
	refresh, runProgram bool
	// interrupted is canceled when the engine hangs, or the case is canceled.
	interrupted context.Context
	// config is the stack's configuration.
	config program.StackConfig
	// program is set for up and with runProgram, and step for import.
	program *program.Program
	step    *schemas.Step
}

// getUpProgram returns the program if the operation evaluates its outputs, and otherwise nil.
func (op operation) getUpProgram() *program.Program {
	if op.verb != verbUp {
		return nil
	}
	return op.program
}

// A verb is the name of a CLI command.
type verb string

const (
	verbUp      verb = "up"
	verbRefresh verb = "refresh"
	verbDestroy verb = "destroy"
	verbImport  verb = "import"
)

type outcome struct {
	events []apitype.EngineEvent
	// displayEvents are the events as the display receives them.
	displayEvents []engine.Event
	// failure is set when the operation failed, whether or not an event says why.
	failure  error
	rendered string
}

// A session is the state of one running case.
type session struct {
	job     Job
	options Options
	side    Side
	stack   stack
	// node is nil unless programs run on Node.js.
	node *nodejs.Host
	// abort cancels the case, for example when the bridge hangs.
	abort context.CancelCauseFunc

	stepIndex int
	pkg       *shapes.Package
	// plugins contains the releases so far, by version.
	plugins   map[string]*release
	responses responseRecorder
	plans     planRecorder
	// rpcs is nil without Options.KeepRPCs.
	rpcs *rpclog.Log
	// applied is the last configuration that was applied.
	applied *schemas.Config
	// checkpoint is stored, converted for the trace.
	checkpoint []trace.CheckpointResource
	// appliedProgram is its program.
	appliedProgram *program.Program
	stored         []apitype.ResourceV3
	state          map[string]trace.Resource
	// writtenBy maps each object to the release that last wrote it.
	writtenBy map[objectID]*shapes.Package
	// running is the program of the running operation, or nil.
	running *program.Program
	scheduling
}

func (s *session) run(ctx context.Context, index int) (trace.Step, error) {
	step, release := s.job.Case.Steps[index], s.job.Releases[index]
	if s.stepIndex = index; s.pkg == nil || s.pkg.Release != release {
		pkg, err := guard.Call(ctx, 0, func(ctx context.Context) (bridged.Package, error) { return s.side.Package(ctx, index) })
		if err == nil && pkg.Failure != "" {
			return s.newFailedStep(step, pkg), nil
		}
		if err == nil {
			s.pkg, err = shapes.NewPackage(pkg, release)
		}
		if err != nil {
			return trace.Step{}, err
		}
		s.addRelease()
	}
	var result trace.Step
	var err error
	switch step.Kind {
	case schemas.Apply, schemas.Plan:
		err = s.apply(ctx, step, &result)
	case schemas.Destroy:
		err = s.destroy(ctx, step, &result)
	case schemas.Refresh:
		err = s.refresh(ctx, step, &result)
	case schemas.Get:
		err = s.get(ctx, step, &result)
	case schemas.ImportStep:
		err = s.importResource(ctx, step, &result)
	case schemas.Upgrade:
		s.state = s.readStoredState()
		err = s.components.completeState(s.state)
	case schemas.Existing, schemas.Drift:
		err = s.side.Change(ctx, index, s.state)
	}
	result.State, result.Pulumi.Checkpoint = s.state, s.checkpoint
	return result, err
}

// newFailedStep fails every step that Terraform would have run a command for.
func (s *session) newFailedStep(step *schemas.Step, pkg bridged.Package) trace.Step {
	if step.Kind == schemas.Upgrade || step.Kind == schemas.Existing || step.Kind == schemas.Drift {
		return trace.Step{State: s.state}
	}
	return trace.Step{State: s.state, Failed: trace.Planning, Error: pkg.Failure, Panics: pkg.Panics}
}

func (s *session) newProgram(config *schemas.Config, get *schemas.Step) (*program.Program, error) {
	settings := s.job.Case.Pulumi
	// The stack's configuration would not reach the Terraform that runs inside a module.
	settings.ExplicitProvider = settings.ExplicitProvider || s.job.TerraformModules != nil
	p := program.New(program.Input{Package: s.pkg, Config: config, Settings: settings, Get: get, State: s.state, NeededProviders: s.listNeededProviders()})
	p.Layout, p.WasCreated = schedule.NewLayout(config, p.Graph, s.job.Remote || s.options.CLI, s.job.Case.Schedule), s.responses.wasCreated
	p.External, _ = s.components.(program.ExternalComponents)
	if s.job.Keep == nil {
		return p, nil
	}
	return p, errors.Join(s.job.Keep(s.stepIndex, "Pulumi.yaml", p.RenderAnnotatedYAML()), s.job.Keep(s.stepIndex, "index.ts", p.RenderAnnotatedTypeScript()))
}

func (s *session) apply(ctx context.Context, step *schemas.Step, result *trace.Step) error {
	p, err := s.newProgram(step.Config, nil)
	if err != nil {
		return err
	}
	op := operation{verb: verbUp, program: p, refresh: step.Refresh, runProgram: step.RunProgram}
	if step.Kind == schemas.Plan {
		return s.plan(ctx, op, result)
	}
	err = s.planAndApply(ctx, op, result)
	if result.Failed != trace.Planning {
		s.applied, s.appliedProgram = step.Config, p
	}
	return err
}

func (s *session) planAndApply(ctx context.Context, op operation, result *trace.Step) error {
	if err := s.plan(ctx, op, result); err != nil || result.Failed != "" {
		return err
	}
	op.continueOnError = s.job.Case.Pulumi.AlwaysContinueOnError || !s.mayFailToDeleteFirst(result.Changes)
	return s.commit(ctx, op, result)
}

// mayFailToDeleteFirst reports whether a replacement starts with a delete that can fail. With continue-on-error, the engine
// would then block forever on the create.
func (s *session) mayFailToDeleteFirst(changes map[string]trace.Change) bool {
	for address, change := range changes {
		if change.Action != trace.Replace || change.CreateFirst {
			continue
		}
		// The bridge may not be able to read an earlier release's state, and the CLI cannot be stopped half-way.
		if s.options.CLI && s.state[address].Stale {
			return true
		}
		release, typeName := s.job.Releases[s.stepIndex], schemas.ParseAddress(address).Type
		t := release.Schema.Type(false, typeName)
		if s.job.Live && !release.DeletesInBackend(typeName) || t != nil && slices.ContainsFunc(t.Failures, func(o *schemas.Outcome) bool { return o.Operation == "delete" }) {
			return true
		}
	}
	return false
}

func (s *session) plan(ctx context.Context, op operation, result *trace.Step) error {
	op.preview = true
	out, err := s.runOperation(ctx, op, trace.Planning, result)
	if result.Rendered = out.rendered; err != nil || result.Failed != "" {
		return err
	}
	result.Changes, result.Results = s.readChanges(dropRefreshEvents(out.events), op.program), s.readPreviewResults(out.events, op.getUpProgram())
	for address := range result.Results {
		if schemas.ParseAddress(address).Data {
			result.Changes[address] = trace.Change{Action: trace.Read}
		}
	}
	return nil
}

// commit runs an operation that is not a preview, and reads the checkpoint.
func (s *session) commit(ctx context.Context, op operation, result *trace.Step) error {
	out, err := s.runOperation(ctx, op, trace.Applying, result)
	if err == nil {
		s.stored, err = s.stack.export(ctx)
	}
	if err != nil {
		return err
	}
	s.recordWrites(out.events)
	s.checkpoint, result.Pulumi.UnmarkedOutputs = s.readCheckpoint(), s.listUnmarkedOutputs()
	s.state, result.Results = s.readStoredState(), s.readStoredResults(op.getUpProgram())
	return s.components.completeState(s.state)
}

func (s *session) runOperation(ctx context.Context, op operation, phase trace.Phase, result *trace.Step) (outcome, error) {
	s.responses.reset()
	s.plans.reset()
	s.running, op.config = op.program, s.getStackConfig(op)
	if s.options.Timeout > 0 {
		defer time.AfterFunc(guard.CommandTimeout(s.options.Timeout), func() {
			s.abort(fmt.Errorf("pulumi %s timed out after %s", op.verb, guard.CommandTimeout(s.options.Timeout)))
		}).Stop()
	}
	out, err := s.runScheduled(ctx, op, result)
	if err != nil {
		return out, err
	}
	s.recordPulumiData(ctx, op, &out, result)
	log, logged, err := s.side.Drain(ctx)
	log.AddTo(result, phase)
	for i := range result.Calls {
		result.Calls[i].Address = op.program.ResolveMove(result.Calls[i].Address)
	}
	s.responses.addEarlierRelease(result, op.program)
	displayed := readDiagnostics(out.events)
	if result.DisplayedDiagnostics = slices.Concat(result.DisplayedDiagnostics, displayed, logged); out.failure != nil {
		result.Failed, result.Error = phase, formatErrors(displayed, out.failure)
		result.DisplayedDiagnostics = append(result.DisplayedDiagnostics, trace.Diagnostic{Text: out.failure.Error()})
	}
	return out, err
}

// newStateOperation returns the operation of a refresh or destroy step. With run_program it has the last applied program.
func (s *session) newStateOperation(verb verb, step *schemas.Step) (op operation, err error) {
	if op = (operation{verb: verb, runProgram: step.RunProgram}); !step.RunProgram {
		return op, nil
	}
	config := cmp.Or(s.applied, &schemas.Config{})
	// Only the last apply's configuration has been validated against the current release.
	if s.applied != nil && config != s.job.Case.GetLastApplied(s.stepIndex) && s.appliedProgram.GetRelease() != s.pkg.Release {
		return op, errors.New("run_program has no program for this release, because the last apply failed to plan")
	}
	op.program, err = s.newProgram(config, nil)
	return op, err
}

func (s *session) destroy(ctx context.Context, step *schemas.Step, result *trace.Step) error {
	op, err := s.newStateOperation(verbDestroy, step)
	if err != nil {
		return err
	}
	return s.planAndApply(ctx, op, result)
}

func (s *session) refresh(ctx context.Context, step *schemas.Step, result *trace.Step) error {
	before := s.state
	op, err := s.newStateOperation(verbRefresh, step)
	if err != nil {
		return err
	}
	err = s.commit(ctx, op, result)
	if result.Failed == "" {
		result.Changes = trace.GetRefreshActions(before, s.state)
	}
	return err
}

// get reads a resource in a preview, which stores nothing.
func (s *session) get(ctx context.Context, step *schemas.Step, result *trace.Step) error {
	p, err := s.newProgram(s.applied.ProvidersOnly(), step)
	if err != nil {
		return err
	}
	err = s.plan(ctx, operation{verb: verbUp, program: p}, result)
	if result.KeepOnly(step.Target()); result.Failed == "" && err == nil {
		result.Results = map[string]trace.Value{step.Target(): result.Changes[step.Target()].Planned}
		result.Changes = map[string]trace.Change{step.Target(): {Action: trace.Read}}
	}
	return err
}

func (s *session) importResource(ctx context.Context, step *schemas.Step, result *trace.Step) error {
	action := trace.None // Terraform does not import a resource that is already in its state.
	if _, managed := s.state[step.Target()]; !managed {
		if err := s.commit(ctx, operation{verb: verbImport, step: step}, result); err != nil || result.Failed != "" {
			return err
		}
		if err := s.planImported(ctx, step.Target(), result); err != nil {
			return err
		}
		action = trace.Import
	}
	result.Changes = map[string]trace.Change{step.Target(): {Action: action}}
	return nil
}

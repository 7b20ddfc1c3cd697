package puludriver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/backend/display"
	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	pstack "github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/pkg/v3/secrets/b64"
	"github.com/pulumi/pulumi/pkg/v3/util/cancel"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/schemas"
)

// defaultParallelism is the number of steps that the engine runs concurrently, each on a goroutine.
const defaultParallelism = 16

// cancelGracePeriod is how long a canceled engine may run before it is terminated.
const cancelGracePeriod = 10 * time.Second

// engineStack runs Pulumi's engine in this process.
type engineStack struct {
	session *session
	// checkpoint is the state as the CLI would have written it and read it back.
	checkpoint apitype.DeploymentV3
}

func newEngineStack(s *session) *engineStack { return &engineStack{session: s} }

func (e *engineStack) close() error { return nil }

func (e *engineStack) export(context.Context) ([]apitype.ResourceV3, error) {
	return e.checkpoint.Resources, nil
}

func (e *engineStack) run(ctx context.Context, op operation) (outcome, error) {
	snapshot, err := pstack.DeserializeDeploymentV3(ctx, e.checkpoint, b64.Base64SecretsProvider)
	if err != nil {
		return outcome{}, fmt.Errorf("reading Pulumi's state: %w", err)
	}
	// The engine leaks goroutines until it receives both signals, so both are always sent.
	signals, source := cancel.NewContext(context.WithoutCancel(ctx))
	defer source.Terminate()
	defer context.AfterFunc(ctx, func() {
		source.Cancel()
		time.AfterFunc(cancelGracePeriod, source.Terminate)
	})()

	defer context.AfterFunc(op.interrupted, source.Cancel)()

	events, collected := make(chan engine.Event, defaultParallelism), make(chan []engine.Event)
	go func() {
		var all []engine.Event
		for event := <-events; event.Type != engine.CancelEvent; event = <-events {
			if all = append(all, event); op.continueOnError && !e.session.job.Case.Pulumi.AlwaysContinueOnError && failedToDeleteFirst(event) {
				source.Cancel()
			}
		}
		collected <- all
	}()
	journal := engine.NewTestJournal()
	engineContext := &engine.Context{Cancel: signals, Events: events}
	if !op.preview {
		engineContext.SnapshotManager = journal
	}
	result := outcome{failure: e.callEngine(ctx, op, snapshot, engineContext)}
	all := <-collected
	if signals.TerminateErr() != nil {
		return result, ctx.Err() // The engine may still be running, and panics on a closed journal.
	}
	if err := errors.Join(journal.Close(), ctx.Err()); err != nil {
		return result, err
	}
	if result.events, err = convertEvents(all); err != nil {
		return result, err
	}
	for _, event := range result.events {
		if d := event.DiagnosticEvent; d != nil {
			d.Message = filterConfigSecrets(op.config, d.Message)
		}
	}
	if result.displayEvents = all; !op.preview {
		err = e.save(ctx, journal, snapshot)
	}
	return result, err
}

// failedToDeleteFirst reports whether event is an unpredicted failure of a replacement's initial delete: see
// [session.mayFailToDeleteFirst].
func failedToDeleteFirst(event engine.Event) bool {
	failed, ok := event.Payload().(engine.ResourceOperationFailedPayload)
	return ok && failed.Metadata.Op == deploy.OpDeleteReplaced && !failed.Metadata.Old.Delete
}

// callEngine returns the operation's failure. The engine always ends with a cancel event.
func (e *engineStack) callEngine(ctx context.Context, op operation, snapshot *deploy.Snapshot, engineContext *engine.Context) (failure error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = guard.NewPanicError(cause)
		}
	}()
	info := engine.UpdateInfo{
		Root:    string(os.PathSeparator), // The engine requires an existing directory, and does not modify it.
		Project: &workspace.Project{Name: program.ProjectName, Runtime: workspace.NewProjectRuntimeInfo("go", nil)},
		Target:  &deploy.Target{Name: tokens.MustParseStackName(program.StackName), Config: toEngineConfig(op.config), Decrypter: newFilterBypassDecrypter(op.config), Snapshot: snapshot},
	}
	options := engine.UpdateOptions{
		Parallel: e.session.getParallelism(), SkipPluginPreInstall: true,
		ContinueOnError: op.continueOnError, Refresh: op.refresh, RefreshProgram: op.refresh && op.runProgram,
		HostFactory: func(_ context.Context, sink, _ diag.Sink, _ plugin.DebugContext) (plugin.Host, error) {
			return &host{ctx: ctx, session: e.session, program: op.program, continueOnError: op.continueOnError, sink: sink}, nil
		},
	}
	refresh, destroy := engine.Refresh, engine.Destroy
	if op.runProgram {
		refresh, destroy = engine.RefreshV2, engine.DestroyV2
	}
	switch op.verb {
	case verbUp:
		_, _, failure = engine.Update(info, engineContext, options, op.preview)
	case verbRefresh:
		_, _, failure = refresh(info, engineContext, options, op.preview)
	case verbDestroy:
		_, _, failure = destroy(info, engineContext, options, op.preview)
	case verbImport:
		_, token := e.session.pkg.Lookup(op.step.Target())
		var version *semver.Version
		if text := e.session.pkg.Version; text != "" {
			version = new(semver.MustParse(text))
		}
		_, _, failure = engine.Import(info, engineContext, options, []deploy.Import{{
			Type: tokens.Type(token), Name: op.step.Target(), ID: resource.ID(op.step.ID), Version: version, Provider: e.session.findImportProvider(),
		}}, op.preview)
	}
	return failure
}

// convertEvents converts the relevant events to the format of the CLI's event log.
func convertEvents(events []engine.Event) ([]apitype.EngineEvent, error) {
	var converted []apitype.EngineEvent
	for _, event := range events {
		if event.Type == engine.ResourcePreEvent || event.Type == engine.ResourceOutputsEvent || event.Type == engine.DiagEvent {
			one, err := display.ConvertEngineEvent(event, false)
			if err != nil {
				return nil, err
			}
			converted = append(converted, one)
		}
	}
	return converted, nil
}

func (e *engineStack) save(ctx context.Context, journal *engine.TestJournal, base *deploy.Snapshot) error {
	snapshot, err := journal.Snap(base)
	if err != nil {
		return fmt.Errorf("pulumi left a broken state: %s", strings.SplitN(err.Error(), "\n", 2)[0])
	}
	snapshot.SecretsManager = b64.NewBase64SecretsManager()
	deployment, err := pstack.SerializeDeployment(ctx, snapshot, true)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(deployment)
	if err != nil {
		return err
	}
	e.checkpoint = apitype.DeploymentV3{}
	return json.Unmarshal(encoded, &e.checkpoint)
}

// toEngineConfig converts a configuration for config.NopDecrypter, to which the plaintext is the ciphertext.
func toEngineConfig(values program.StackConfig) config.Map {
	converted := config.Map{}
	for name, value := range values {
		newValue := config.NewValue
		if value.Secret {
			newValue = config.NewSecureValue
		}
		converted[config.MustMakeKey(schemas.ProviderName, name)] = newValue(value.Text)
	}
	return converted
}

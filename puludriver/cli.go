package puludriver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/pulumi/providertest/providers"
	"github.com/pulumi/providertest/pulumitest"
	"github.com/pulumi/providertest/pulumitest/optnewstack"
	"github.com/pulumi/providertest/pulumitest/opttest"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/internal/subprocess"
	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/render"
	"github.com/crosstest/crosstest/schemas"
)

// cliStack runs the real CLI on Pulumi YAML, with its backend and home in a temporary directory.
type cliStack struct {
	session *session
	dir     string
	command *cliCommand
	stack   *auto.Stack
	testing *setupT
	// config is the configuration that the stack has now.
	config program.StackConfig
}

func newCLIStack(ctx context.Context, s *session, tools *cliTools) (_ *cliStack, err error) {
	dir, err := subprocess.MkdirTemp()
	if err != nil {
		return nil, fmt.Errorf("create a temporary directory for Pulumi: %w", err)
	}
	c := &cliStack{session: s, dir: dir, testing: &setupT{dir: dir}}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.close())
		}
	}()
	if c.command, err = tools.newCommand(ctx, dir); err != nil {
		return nil, err
	}
	project := filepath.Join(dir, "project")
	if err := errors.Join(os.Mkdir(project, 0o700), c.writeProgram([]byte(program.EmptyYAML))); err != nil {
		return nil, err
	}
	// The command is killed when ctx is done, so the call needs no timeout.
	c.stack, err = guard.Call(context.WithoutCancel(ctx), 0, func(context.Context) (*auto.Stack, error) {
		return pulumitest.NewPulumiTest(c.testing, project,
			opttest.TestInPlace(), opttest.SkipInstall(), opttest.DisableGrpcLog(), opttest.DisablePulumiVersionLog(),
			opttest.StackName(program.StackName), opttest.TempDir(filepath.Join(dir, "backend")),
			opttest.NewStackOptions(optnewstack.DisableAutoDestroy()), opttest.WorkspaceOptions(auto.Pulumi(c.command)),
		).CurrentStack(), nil
	})
	if err != nil {
		return nil, fmt.Errorf("create a Pulumi stack: %s", c.testing.lastLine)
	}
	return c, nil
}

func (c *cliStack) writeProgram(source []byte) error {
	return os.WriteFile(filepath.Join(c.dir, "project", "Pulumi.yaml"), source, 0o600)
}

// setConfig replaces the stack's configuration.
func (c *cliStack) setConfig(ctx context.Context, config program.StackConfig) (err error) {
	var removed []string
	for name := range c.config {
		if _, kept := config[name]; !kept {
			removed = append(removed, schemas.ProviderName+":"+name)
		}
	}
	changed := auto.ConfigMap{}
	for name, value := range config {
		if previous, ok := c.config[name]; !ok || previous != value {
			changed[schemas.ProviderName+":"+name] = auto.ConfigValue{Value: value.Text, Secret: value.Secret}
		}
	}
	if c.config = config; len(removed) > 0 {
		err = c.stack.RemoveAllConfig(ctx, removed)
	}
	if err == nil && len(changed) > 0 {
		err = c.stack.SetAllConfig(ctx, changed)
	}
	return err
}

func (c *cliStack) close() error {
	for _, cleanup := range c.testing.cleanups {
		cleanup()
	}
	return subprocess.RemoveTemp(c.dir)
}

func (c *cliStack) export(ctx context.Context) ([]apitype.ResourceV3, error) {
	exported, err := c.stack.Export(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading Pulumi's state: %w", err)
	}
	var deployment apitype.DeploymentV3
	err = json.Unmarshal(exported.Deployment, &deployment)
	return deployment.Resources, err
}

func (c *cliStack) run(ctx context.Context, op operation) (outcome, error) {
	expressions := &program.ExpressionProvider{}
	if op.program != nil {
		source, err := op.program.RenderYAML(expressions)
		if inexpressible, ok := errors.AsType[program.InexpressibleError](err); ok {
			return outcome{}, inexpressible
		} else if err != nil {
			return outcome{failure: err}, nil // as when the same error stops a program in Go
		}
		if err := c.writeProgram(source); err != nil {
			return outcome{}, err
		}
	}
	if err := c.setConfig(ctx, op.config); err != nil {
		return outcome{}, err
	}
	ports, stop, err := c.serve(ctx, op.program, expressions)
	if err != nil {
		return outcome{}, err
	}
	defer stop()
	log := filepath.Join(c.dir, "events.json")
	env := []string{"PULUMI_DEBUG_PROVIDERS=" + providers.GetDebugProvidersEnv(ports)}
	for name, value := range c.stack.Workspace().GetEnvVars() {
		env = append(env, name+"="+value)
	}
	args := append(c.buildArguments(op), "--stack", program.StackName, "--event-log", log, "--color", "never", "--diff")
	command := *c.command
	command.ctx = op.interrupted
	stdout, stderr, _, failure := command.Run(ctx, c.stack.Workspace().WorkDir(), nil, nil, nil, env, args...)
	if failure != nil {
		// A CLI that crashes leaves its lock, which would fail every later step.
		if err := os.RemoveAll(filepath.Join(c.dir, ".pulumi", "locks")); err != nil {
			return outcome{}, err
		}
		// A full disk must not be reported as the bridge's failure. Pulumi frees some space when it exits.
		if strings.Contains(stdout+stderr, c.dir) && strings.Contains(stdout+stderr, syscall.ENOSPC.Error()) {
			return outcome{}, fmt.Errorf("pulumi %s: %s: %w", op.verb, c.dir, syscall.ENOSPC)
		}
		if full := subprocess.CheckDiskSpace(c.dir); full != nil {
			return outcome{}, full
		}
	}
	result := outcome{failure: parseCrash(stderr, failure)}
	if c.session.options.Verbose && op.preview {
		result.rendered = strings.TrimSpace(stdout)
	}
	logged, err := os.ReadFile(log)
	if err != nil || len(logged) == 0 {
		return result, fmt.Errorf("pulumi %s did not start: %s", op.verb, strings.Join(strings.Fields(stderr), " "))
	}
	for line := range bytes.Lines(logged) {
		var event apitype.EngineEvent
		if err := json.Unmarshal(line, &event); err != nil && failure != nil && !bytes.HasSuffix(line, []byte("\n")) {
			break // The CLI crashed or was killed while it wrote this event.
		} else if err != nil {
			return result, fmt.Errorf("reading Pulumi's events: %w", err)
		}
		if e := event.ResOutputsEvent; e != nil && e.Metadata.New != nil && op.program != nil {
			if err := op.program.CheckYAMLAccesses(resource.URN(e.Metadata.URN).Name(), c.session.getEventOutputs(e.Metadata)); err != nil {
				return result, err
			}
		}
		result.events = append(result.events, event)
	}
	result.displayEvents, err = render.FromEventLog(result.events)
	return result, errors.Join(err, os.Remove(log))
}

func (c *cliStack) buildArguments(op operation) []string {
	var flags []string
	if op.refresh {
		flags = append(flags, "--refresh")
	}
	if op.runProgram {
		flags = append(flags, "--run-program")
	}
	if op.preview && op.verb == verbUp {
		return append([]string{"preview"}, flags...)
	}
	if op.preview {
		return append([]string{string(op.verb), "--preview-only"}, flags...)
	}
	args := append([]string{string(op.verb), "--yes", "--skip-preview"}, flags...)
	switch op.verb {
	case verbUp, verbDestroy:
		args = append(args, fmt.Sprint("--continue-on-error=", op.continueOnError), "--parallel", fmt.Sprint(c.session.getParallelism()))
	case verbImport:
		_, token := c.session.pkg.Lookup(op.step.Target())
		imports := map[string]any{"resources": []map[string]string{{"type": token, "name": op.step.Target(), "id": op.step.ID, "version": c.session.pkg.Version}}}
		if urn := c.session.findImportProvider(); urn != "" {
			imports["resources"].([]map[string]string)[0]["provider"] = schemas.ProviderName
			imports["nameTable"] = map[string]string{schemas.ProviderName: string(urn)}
		}
		// In a file, an id cannot be parsed as a flag. The CLI reports the error if the file could not be written.
		encoded, _ := json.Marshal(imports)
		file := filepath.Join(c.dir, "import.json")
		_ = os.WriteFile(file, encoded, 0o600)
		args = append(args, "--file", file, "--protect=false", "--generate-code=false")
	}
	return args
}

// setupT is the test object that providertest requires. A failure ends the goroutine, as in a test.
type setupT struct {
	dir      string
	lastLine string
	cleanups []func()
}

func (*setupT) Name() string      { return program.ProjectName }
func (t *setupT) TempDir() string { return t.dir }
func (t *setupT) Log(args ...any) {
	t.lastLine = strings.Join(strings.Fields(fmt.Sprint(args...)), " ")
}
func (t *setupT) Fail()                     { t.FailNow() }
func (t *setupT) FailNow()                  { panic(t.lastLine) }
func (t *setupT) Cleanup(f func())          { t.cleanups = append(t.cleanups, f) }
func (*setupT) Helper()                     {}
func (*setupT) Deadline() (time.Time, bool) { return time.Time{}, false }

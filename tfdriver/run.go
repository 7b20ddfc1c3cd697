package tfdriver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/internal/subprocess"
	"github.com/crosstest/crosstest/trace"
)

const (
	planFile       = "plan.bin"
	stateFile      = "terraform.tfstate"
	moduleManifest = ".terraform/modules/modules.json"
)

// A run is one working directory, in which the CLI executes one step of several cases.
type run struct {
	driver  *Driver
	dir     string
	members []*member
	// endpoints holds each provider that the run serves, by its local name.
	endpoints map[string]*endpoint
	reattach  string
	// applied is set once apply has started, and unattributed once an error has identified no case.
	applied, unattributed bool
}

// A member is an operation within one run. The operation is unchanged until the result is committed.
type member struct {
	*operation
	names *namer

	step      trace.Step
	errors    []string
	newState  []storedResource
	committed bool

	// plan is the output of `show`. It is written concurrently with apply.
	plan memberPlan

	faultMu sync.Mutex
	// fault is the error that aborts the case: a provider timeout, a failed behavior expression, or an error of the language.
	fault error
}

func (m *member) setFault(fault error) {
	m.faultMu.Lock()
	defer m.faultMu.Unlock()
	m.fault = cmp.Or(m.fault, fault)
}

func (m *member) getFault() error {
	m.faultMu.Lock()
	defer m.faultMu.Unlock()
	return m.fault
}

// commitResult stores the result in the operation. phase is the phase of any errors.
func (m *member) commitResult(phase trace.Phase) {
	m.step.Changes, m.step.Rendered, m.imported = m.plan.changes, m.plan.rendered, m.plan.imported
	if m.step.Results == nil {
		m.step.Results = m.plan.results
	}
	if len(m.errors) > 0 {
		slices.Sort(m.errors)
		m.step.Failed, m.step.Error = phase, strings.Join(slices.Compact(m.errors), "\n")
	}
	if m.newState != nil {
		m.stored, m.saved = m.newState, true
	}
	m.result, m.err, m.committed = m.step, m.getFault(), true
}

// prepare writes the configuration and the state, and starts serving the providers.
func (r *run) prepare(ctx context.Context, batch []*operation) (err error) {
	for i, op := range batch {
		r.members = append(r.members, &member{operation: op, names: &namer{
			index: i, config: op.config, shared: canShareProvider(op.release.Schema), types: map[string]string{},
		}})
	}
	if r.dir, err = newWorkDir(); err != nil {
		return err
	}
	files, used := map[string][]byte{}, map[string]bool{}
	state := stateDocument{Version: 4, Serial: 1, Lineage: "crosstest", TerraformVersion: "1.0.0"}
	for _, m := range r.members {
		w := &writer{names: m.names, files: files, used: used}
		w.writeModule(m.config)
		files[m.names.tag()+".tf"] = []byte(w.String())
		for _, stored := range m.stored {
			state.Resources = append(state.Resources, stored.toStateResource(m.names))
			used[m.names.tagProvider(stored.providerAlias)] = true
		}
	}
	if files[moduleManifest], err = buildModuleManifest(files); err != nil {
		return err
	}
	files["providers.tf"] = []byte(renderRequiredProviders(used))
	if files[stateFile], err = json.Marshal(state); err != nil {
		return err
	}
	if err := r.write(files); err != nil {
		return err
	}
	return r.serve(ctx)
}

// buildModuleManifest returns the manifest that `terraform get` would write for files, which avoids running it.
func buildModuleManifest(files map[string][]byte) ([]byte, error) {
	type module struct{ Key, Source, Dir string }
	manifest := struct{ Modules []module }{[]module{{Dir: "."}}}
	for name := range files {
		if dir := path.Dir(name); dir != "." {
			manifest.Modules = append(manifest.Modules, module{strings.ReplaceAll(dir, "/", "."), "./" + path.Base(dir), dir})
		}
	}
	return json.Marshal(manifest)
}

func (r *run) write(files map[string][]byte) error {
	for name, content := range files {
		file := filepath.Join(r.dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600)); err != nil {
			return fmt.Errorf("writing Terraform's files: %w", err)
		}
	}
	return nil
}

func (r *run) stopServing() {
	for _, e := range r.endpoints {
		e.server.Stop()
		for _, in := range e.mux.instances {
			in.member.release.Stop(in.server)
		}
	}
}

func (r *run) close() error {
	if r.stopServing(); r.dir == "" {
		return nil
	}
	return subprocess.RemoveTemp(r.dir)
}

// runCommand runs the CLI, with a timeout derived from that of a provider call.
func (r *run) runCommand(ctx context.Context, args ...string) ([]byte, error) {
	if timeout := r.driver.options.Timeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, guard.CommandTimeout(timeout), fmt.Errorf("terraform %s timed out after %s", args[0], guard.CommandTimeout(timeout)))
		defer cancel()
	}
	env := []string{"TF_REATTACH_PROVIDERS=" + r.reattach}
	if len(r.members) > 1 { // Pulumi occupies the other cores, and idle threads spin.
		env = append(env, fmt.Sprint("GOMAXPROCS=", max(1, runtime.GOMAXPROCS(0)/2)))
	}
	out, err := r.driver.cli.run(ctx, r.dir, env, args...)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return out, err
}

func isErrorExit(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// runStage runs a command with JSON output, and distributes the calls and diagnostics to the members.
func (r *run) runStage(ctx context.Context, phase trace.Phase, args ...string) error {
	if len(r.members) > 1 { // More calls in flight mean fewer context switches between the two processes.
		args = slices.Insert(args, 1, "-parallelism=50")
	}
	out, err := r.runCommand(ctx, args...)
	for _, m := range r.members {
		log := m.session.rt.Recorder.Drain()
		if log.AddTo(&m.step, phase); log.Fault != "" {
			m.setFault(errors.New(log.Fault))
		}
	}
	if err != nil && !isErrorExit(err) {
		return err
	}
	for line := range bytes.Lines(out) {
		var event struct{ Diagnostic *diagnostic }
		if bytes.Contains(line, []byte(`"diagnostic"`)) && json.Unmarshal(line, &event) == nil && event.Diagnostic != nil {
			if unattributed := r.dispatchDiagnostic(event.Diagnostic); unattributed != "" {
				r.unattributed, err = true, fmt.Errorf("%w: %s", err, unattributed)
			}
		}
	}
	return err
}

type diagnostic struct {
	tfjson.Diagnostic
	Snippet *snippet `json:"snippet"`
}

// dispatchDiagnostic adds d to the member that it identifies. It returns the text of an error that identifies none.
func (r *run) dispatchDiagnostic(d *diagnostic) (unattributed string) {
	text := removeTags(strings.TrimSuffix(d.Summary+": "+d.Detail, ": "))
	text = normalizeCycle(text)
	warning := d.Severity == tfjson.DiagnosticSeverityWarning
	if warning && slices.Contains(deprecatedReferenceSummaries, d.Summary) {
		return ""
	}
	index := findCaseIndex(cmp.Or(d.Range, &tfjson.Range{}).Filename, d.Address, d.Summary, d.Detail)
	// In a batch of one, any error but an environment error belongs to that case.
	if index < 0 && len(r.members) == 1 && !isEnvironmentError(d) {
		index = 0
	}
	if index < 0 || index >= len(r.members) || isEnvironmentError(d) {
		if warning {
			return ""
		}
		return text
	}
	m := r.members[index]
	if m.step.DisplayedDiagnostics = append(m.step.DisplayedDiagnostics, trace.Diagnostic{Warning: warning, Text: text}); !warning {
		m.errors = append(m.errors, text)
		m.setFault(m.getLanguageError(d, text))
	}
	return ""
}

// deprecatedReferenceSummaries identify the warnings that recent CLIs derive from a reference to a deprecated attribute.
var deprecatedReferenceSummaries = []string{"Deprecated value used", "Value derived from a deprecated source"}

// environmentErrorSummaries identify disk and connection errors, which no case causes.
var environmentErrorSummaries = []string{
	"Failed to write plan file", "Failed to save state", "Failed to persist state", "Error saving state", "Error writing state",
	"Failed to load state", "Error loading state", "Failed to load plugin schemas", "Plugin did not respond", "Plugin error",
	"Request cancelled", "Failed to load \"" + planFile, "Failed to create local state file", "Inconsistent dependency lock file",
}

func isEnvironmentError(d *diagnostic) bool {
	return slices.ContainsFunc(environmentErrorSummaries, func(start string) bool { return strings.HasPrefix(d.Summary, start) }) ||
		findCaseIndex(d.Summary) < 0 && strings.Contains(d.Summary+d.Detail, "no space left on device")
}

package tfdriver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A ModuleHost lets another program run Terraform on a case's modules. It writes them to directories, serves the case's
// provider, and supplies a CLI wrapper that reaches that provider and no registry.
type ModuleHost struct {
	run   run
	names *namer
	// release is the one being served.
	release *fixtures.Release
}

// NewModuleHost returns a ModuleHost, which must be closed.
func (d *Driver) NewModuleHost() (*ModuleHost, error) {
	dir, err := newWorkDir()
	return &ModuleHost{run: run{driver: d, dir: dir}, names: &namer{config: &schemas.Config{}, types: map[string]string{}}}, err
}

// Close stops the provider and removes the directories.
func (h *ModuleHost) Close() error { return h.run.close() }

// Source returns the directory of a module of the root configuration.
func (h *ModuleHost) Source(module string) string {
	return filepath.Join(h.run.dir, h.names.tagName("", module))
}

// Executor returns the path of the CLI to run.
func (h *ModuleHost) Executor() string { return filepath.Join(h.run.dir, "terraform") }

// Address removes the batch tags from an address that the CLI reports.
func (*ModuleHost) Address(tagged string) string { return removeAddressTags(tagged) }

// Load writes config's modules and serves release, recording into rt. The modules of earlier configurations are kept for
// their destroy.
func (h *ModuleHost) Load(ctx context.Context, config *schemas.Config, release *fixtures.Release, rt *fixtures.Runtime) error {
	h.run.stopServing()
	h.names.shared = canShareProvider(release.Schema)
	files := map[string][]byte{}
	(&writer{names: h.names, files: files, used: map[string]bool{}}).writeModule(config)
	op := &operation{ctx: ctx, session: &session{rt: rt}, release: release, config: config}
	for address := range h.names.types {
		op.stored = append(op.stored, storedResource{address: address})
	}
	h.release, h.run.members = release, []*member{{operation: op, names: h.names}}
	if err := h.run.serve(ctx); err != nil {
		return err
	}
	var err error
	if files[filepath.Base(h.Executor())], err = h.renderExecutor(); err != nil {
		return err
	}
	// With only an empty mirror to install from, init cannot ask a registry for anything.
	files[cliConfigFile] = fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %s\n  }\n}\n", trace.Quote(h.Source("-")))
	return errors.Join(os.MkdirAll(h.Source("-"), 0o700), h.run.write(files), os.Chmod(h.Executor(), 0o700)) //nolint:gosec // The file is an executable.
}

// renderExecutor returns a wrapper script that adds the served providers to the caller's TF_REATTACH_PROVIDERS.
func (h *ModuleHost) renderExecutor() ([]byte, error) {
	providers := map[string]Reattach{providerSource + "none": NewReattach(6, "none")} // so that the object is never empty
	for name := range h.run.endpoints {
		providers[providerSource+name] = NewReattach(6, filepath.Join(h.run.dir, name+".sock"))
	}
	encoded, err := json.Marshal(providers)
	return fmt.Appendf(nil, `#!/bin/sh
rest=${TF_REATTACH_PROVIDERS#\{}
case $rest in *:*) rest=,$rest ;; *) rest=\} ;; esac
export TF_REATTACH_PROVIDERS=%s"$rest" TF_CLI_CONFIG_FILE=%s CHECKPOINT_DISABLE=1
exec %s "$@"
`, shellescape.Quote(strings.TrimSuffix(string(encoded), "}")), shellescape.Quote(filepath.Join(h.run.dir, cliConfigFile)),
		shellescape.Quote(h.run.driver.cli.path)), err
}

// Resources reads the case's resources from a state file.
func (h *ModuleHost) Resources(text []byte) (map[string]trace.Resource, error) {
	var state stateDocument
	if err := json.Unmarshal(text, &state); err != nil {
		return nil, fmt.Errorf("reading a module's state: %w", err)
	}
	reader := &member{operation: &operation{release: h.release}, names: h.names}
	for _, resource := range state.Resources {
		if findCaseIndex(resource.Type) < 0 || resource.Mode == "data" {
			continue
		}
		if err := reader.addStoredResource(resource); err != nil {
			return nil, err
		}
	}
	return decodeState(reader.newState, reader.release)
}

package bridged

import (
	"context"
	"errors"
	"fmt"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Side is one case's bridged provider, with its backend and its recorder.
type Side struct {
	subject   *fixtures.Subject
	overrides Overrides
	rt        *fixtures.Runtime
	logs      *logSubscription
	releases  map[*fixtures.Release]*bridgedRelease
}

type bridgedRelease struct {
	info info.Provider
	pkg  Package
}

// Open starts a Side. It must be closed.
func Open(subject *fixtures.Subject, overrides Overrides, keepHashCalls bool) (*Side, error) {
	logs, err := subscribeToLogs()
	if err != nil {
		return nil, err
	}
	s := &Side{
		subject: subject, overrides: overrides, rt: fixtures.NewRuntime(keepHashCalls), logs: logs,
		releases: map[*fixtures.Release]*bridgedRelease{},
	}
	return s, nil
}

// Close releases the Side.
func (s *Side) Close() error {
	s.logs.close()
	return nil
}

// Package generates the Pulumi package of the release at a step, which counts from 0.
func (s *Side) Package(ctx context.Context, step int) (Package, error) {
	release := s.subject.Releases[step]
	if s.releases[release] == nil {
		provider, err := guard.Call(context.WithoutCancel(ctx), 0, func(context.Context) (info.Provider, error) { return s.buildProviderInfo(ctx, step) })
		var pkg Package
		if err == nil {
			pkg, err = newPackage(ctx, provider)
		}
		if err != nil {
			pkg = Package{Failure: fmt.Sprint("the bridge cannot make a Pulumi schema of this provider: ", err)}
		}
		if panicked, isPanic := errors.AsType[*guard.PanicError](err); isPanic {
			pkg.Panics = []trace.Panic{panicked.Panic}
		}
		s.releases[release] = &bridgedRelease{provider, pkg}
	}
	return s.releases[release].pkg, nil
}

// Connect starts an instance of the provider, as the CLI starts a plugin for each operation.
// Package must have been called for the step.
func (s *Side) Connect(ctx context.Context, step int) (grpc.ClientConnInterface, error) {
	return s.connect(ctx, step)
}

func (s *Side) connect(ctx context.Context, step int) (ConnFunc, error) {
	release := s.subject.Releases[step]
	bridged := s.releases[release]
	ctx = s.logs.tagContext(context.WithoutCancel(ctx))
	provider := bridged.info
	provider.P = newShim(ctx, release, s.rt)
	var err error
	if len(provider.Resources)+len(provider.DataSources) > len(release.Schema.Resources)+len(release.Schema.DataSources) {
		// Auto-aliasing has added legacy types, which it must also add to this instance's shim.
		if provider, err = s.buildProviderInfo(ctx, step); err != nil {
			return nil, err
		}
	}
	var server pulumirpc.ResourceProviderServer
	switch {
	case release.IsMuxed():
		server, err = s.newMuxedServer(ctx, provider, bridged.pkg.Schema)
	case release.IsFramework():
		server, err = s.newFrameworkServer(ctx, release, provider, bridged.pkg.Schema)
	default:
		server = tfbridge.NewProvider(ctx, s.logs.host, provider.Name, provider.Version, provider.P, provider, bridged.pkg.Schema)
	}
	return (&conn{side: s, server: server, settings: release.Schema.Bridge}).call, err
}

// Change executes an existing or a drift step. state is what Pulumi has stored.
func (s *Side) Change(_ context.Context, step int, state map[string]trace.Resource) error {
	return s.rt.ChangeBackend(s.subject.Releases[step], s.subject.Case.Steps[step], state)
}

// Drain returns what the provider did, and what the bridge logged for the user, since the last call.
func (s *Side) Drain(context.Context) (fixtures.Log, []trace.Diagnostic, error) {
	return s.rt.Recorder.Drain(), s.logs.Drain(), nil
}

// GetRuntime returns the Side's backend and recorder, for a provider that runs beside the bridged one.
func (s *Side) GetRuntime() *fixtures.Runtime { return s.rt }

// getVersion returns the plugin version of the release at a step: 1.N.0 after N upgrades.
func getVersion(c *schemas.Case, step int) string {
	var upgradeCount int
	for _, s := range c.Steps[:step+1] {
		if s.Kind == schemas.Upgrade {
			upgradeCount++
		}
	}
	return fmt.Sprintf("1.%d.0", upgradeCount)
}

// ExportBackend returns the contents of the backend, for the Side of another bridge.
func (s *Side) ExportBackend(context.Context) (fixtures.BackendSnapshot, error) {
	return s.rt.Backend.Export(s.subject), nil
}

// ImportBackend replaces the contents of the backend.
func (s *Side) ImportBackend(_ context.Context, snapshot fixtures.BackendSnapshot) error {
	s.rt.Backend.Import(s.subject, snapshot)
	return nil
}

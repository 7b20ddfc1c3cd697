package puludriver

import (
	"context"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"google.golang.org/grpc"

	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// components is the provider of a case's remote components.
type components interface {
	// prepare is called before each operation.
	prepare(ctx context.Context, op operation) error
	// connect starts an instance of the provider, which runs until ctx is done.
	connect(ctx context.Context, pkg string, h *host) (grpc.ClientConnInterface, error)
	// getAddress returns the Terraform address of the resource with that URN.
	getAddress(urn resource.URN) string
	// completeState adds to state what Pulumi's checkpoint does not show.
	completeState(state map[string]trace.Resource) error
}

func newComponents(s *session) components {
	switch {
	case s.job.TerraformModules != nil:
		return &terraformModules{s, s.job.TerraformModules}
	case s.job.Components != nil:
		return &externalComponents{session: s, ComponentProvider: s.job.Components}
	default:
		return builtInComponents{}
	}
}

// builtInComponents constructs each module from its blocks in the case.
type builtInComponents struct{}

func (builtInComponents) prepare(context.Context, operation) error      { return nil }
func (builtInComponents) getAddress(urn resource.URN) string            { return urn.Name() }
func (builtInComponents) completeState(map[string]trace.Resource) error { return nil }

func (builtInComponents) connect(ctx context.Context, pkg string, h *host) (grpc.ClientConnInterface, error) {
	if pkg != program.ComponentPackage {
		return nil, newUnknownPackageError(pkg)
	}
	return serveInMemory(ctx, h.program.NewModuleProvider())
}

func newUnknownPackageError(pkg string) error {
	return fmt.Errorf("there is no provider %q: the resources of a case are all of the package %q", pkg, schemas.ProviderName)
}

// checkExternalModules rejects a module that cannot be passed to an external provider.
func checkExternalModules(p *program.Program, maxProviders int) error {
	if p == nil {
		return nil
	}
	for _, m := range p.Config.Modules {
		switch {
		case !p.External.Implements(m.Address()):
		case !p.Layout.Remote[m.Address()]:
			return fmt.Errorf("%s takes inputs that come from its own outputs, which only a local component can", m.Address())
		case len(p.ListProviderAliases(m)) > maxProviders:
			return fmt.Errorf("%s uses %d provider blocks, and its provider can be given %d", m.Address(), len(p.ListProviderAliases(m)), maxProviders)
		}
	}
	return nil
}

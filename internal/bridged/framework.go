//go:build !bridge_no_framework

package bridged

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf"
	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crosstest/crosstest/fixtures"
)

const hasFramework = true

func newFrameworkShim(ctx context.Context, release *fixtures.Release, rt *fixtures.Runtime) shim.Provider {
	return pfbridge.ShimProviderWithContext(ctx, release.NewFramework(rt))
}

func (s *Side) newFrameworkServer(ctx context.Context, release *fixtures.Release, provider info.Provider, schema []byte) (pulumirpc.ResourceProviderServer, error) {
	provider.P = recordingShim{provider.P.(pf.ShimProvider), release, s.rt}
	return pfbridge.NewProviderServer(ctx, s.logs.host, provider, pfbridge.ProviderMetadata{PackageSchema: schema})
}

// recordingShim makes the bridge talk to a Framework provider through the recorder.
type recordingShim struct {
	pf.ShimProvider
	release *fixtures.Release
	rt      *fixtures.Runtime
}

func (s recordingShim) Server(ctx context.Context) (tfprotov6.ProviderServer, error) {
	server, err := s.ShimProvider.Server(ctx)
	return s.release.Record(server, s.rt), err
}

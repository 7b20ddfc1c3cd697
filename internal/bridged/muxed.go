//go:build !bridge_no_framework

package bridged

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf"
	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/x/muxer"
	"github.com/pulumi/pulumi-terraform-bridge/v3/unstable/metadata"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crosstest/crosstest/fixtures"
)

func newMuxedShim(ctx context.Context, release *fixtures.Release, rt *fixtures.Runtime) shim.Provider {
	muxed := pfbridge.MuxShimWithPF(ctx, newSDKv2Shim(release.SDKv2(rt)), release.NewFramework(rt))
	// The field is exported, but its struct is internal to the bridge.
	halves := reflect.ValueOf(muxed).Elem().FieldByName("MuxedProviders").Interface().([]shim.Provider)
	halves[1] = recordingShim{halves[1].(pf.ShimProvider), release, rt}
	return muxed
}

// newMuxedServer does what a muxed provider's tfgen and main do.
func (s *Side) newMuxedServer(ctx context.Context, provider info.Provider, schema []byte) (pulumirpc.ResourceProviderServer, error) {
	dispatch, err := provider.P.(interface {
		ResolveDispatch(*info.Provider) (muxer.DispatchTable, error)
	}).ResolveDispatch(&provider)
	if err != nil {
		return nil, err
	}
	provider.MetadataInfo = info.NewProviderMetadata(nil)
	if err := metadata.Set(provider.GetMetadata(), "mux", dispatch); err != nil {
		return nil, err
	}
	return pfbridge.MakeMuxedServer(ctx, provider.Name, provider, schema)(s.logs.host)
}

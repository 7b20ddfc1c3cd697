//go:build bridge_no_framework

package bridged

import (
	"context"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crosstest/crosstest/fixtures"
)

// The runner refuses a case that uses the Framework before it reaches this bridge.
const neverMuxed = "this bridge cannot serve a muxed provider"

func newMuxedShim(context.Context, *fixtures.Release, *fixtures.Runtime) shim.Provider {
	panic(neverMuxed)
}

func (*Side) newMuxedServer(context.Context, info.Provider, []byte) (pulumirpc.ResourceProviderServer, error) {
	panic(neverMuxed)
}

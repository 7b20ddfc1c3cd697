//go:build bridge_no_framework

package bridged

import (
	"context"
	"errors"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crosstest/crosstest/fixtures"
)

const hasFramework = false

// errNoFramework is a broken invariant: such a case is refused before it is sent.
var errNoFramework = errors.New("this bridge cannot serve a Framework provider")

func newFrameworkShim(context.Context, *fixtures.Release, *fixtures.Runtime) shim.Provider {
	panic(errNoFramework)
}

func (*Side) newFrameworkServer(context.Context, *fixtures.Release, info.Provider, []byte) (pulumirpc.ResourceProviderServer, error) {
	return nil, errNoFramework
}

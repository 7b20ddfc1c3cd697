package ordertest_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// A fault is a bug planted in the component provider.
type fault string

const (
	noFault          fault = "none"
	dropsInputDeps   fault = "input dependencies dropped"
	dropsOutputDeps  fault = "output dependencies dropped"
	ignoresDependsOn fault = "DependsOn ignored"
	losesSecret      fault = "a secret lost"
	losesUnknown     fault = "an unknown lost"
	addsExtraChild   fault = "an extra child"
	panics           fault = "a panic"
)

const databaseToken, nodeToken = "shop:index:Database", "crosstest:index/node:Node"

type nodeResource struct{ pulumi.CustomResourceState }

// construct is the component that the module in testdata/database.hcl is the reference for.
func (f fault) construct(ctx *pulumi.Context, token, name string, inputs provider.ConstructInputs, options pulumi.ResourceOption,
) (*provider.ConstructResult, error) {
	var args struct {
		NetworkID pulumi.StringInput `pulumi:"networkId"`
	}
	component, server := &pulumi.ResourceState{}, &nodeResource{}
	if err := inputs.CopyTo(&args); err != nil {
		return nil, err
	}
	if f == ignoresDependsOn {
		options = pulumi.Composite()
	}
	if err := ctx.RegisterComponentResource(token, name, component, options); err != nil {
		return nil, err
	}
	child := func(suffix string, inputs pulumi.Map, state *nodeResource) error {
		return ctx.RegisterResource(nodeToken, name+"-"+suffix, inputs, state, pulumi.Parent(component), pulumi.DeleteBeforeReplace(true))
	}
	serverInputs := pulumi.Map{}
	if args.NetworkID != nil {
		serverInputs["parent"] = f.rebuildOutput(ctx, args.NetworkID.ToStringOutput(), f == dropsInputDeps)
	}
	if err := child("server", serverInputs, server); err != nil {
		return nil, err
	}
	switch f {
	case addsExtraChild:
		_ = child("spare", nil, &nodeResource{})
	case panics:
		panic("planted component panic")
	}
	id := noFault.rebuildOutput(ctx, server.ID().ToStringOutput(), f == dropsOutputDeps)
	return &provider.ConstructResult{URN: component.URN(), State: pulumi.Map{"serverId": id}}, child("backup", nil, &nodeResource{})
}

// rebuildOutput awaits input and reconstructs it, as a provider that wraps another tool must.
func (f fault) rebuildOutput(ctx *pulumi.Context, input pulumi.Output, dropDependencies bool) pulumi.Output {
	awaited, err := internals.UnsafeAwaitOutput(ctx.Context(), input)
	if err != nil {
		return input
	}
	out := pulumi.UnsafeUnknownOutput(nil)
	if text, _ := awaited.Value.(string); awaited.Known || f == losesUnknown {
		out = pulumi.String(text).ToStringOutput()
	}
	if awaited.Secret && f != losesSecret {
		out = pulumi.ToSecret(out)
	}
	if dropDependencies {
		return out
	}
	return pulumi.OutputWithDependencies(ctx.Context(), out, awaited.Dependencies...)
}

// server is the same provider as a whole gRPC service.
type server struct {
	pulumirpc.UnimplementedResourceProviderServer
	fault fault
	host  *provider.HostClient
}

func (f fault) serve(host *provider.HostClient) (pulumirpc.ResourceProviderServer, error) {
	return &server{fault: f, host: host}, nil
}

func (*server) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, AcceptResources: true, AcceptOutputs: true}, nil
}

func (s *server) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	return provider.Construct(ctx, req, s.host.EngineConn(), s.fault.construct)
}

// faultVariable makes the test binary act as a provider plugin.
const faultVariable = "CROSSTEST_TEST_COMPONENT"

func TestMain(m *testing.M) {
	f, isProvider := os.LookupEnv(faultVariable)
	if !isProvider {
		os.Exit(m.Run())
	}
	if err := provider.Main("shop", fault(f).serve); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

package binaries

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A dynamicSide is a [puludriver.Side] whose bridge is the dynamic one, a process for each instance.
type dynamicSide struct {
	sandbox *sandbox
	program string
	subject *fixtures.Subject
	world   *fixtures.Runtime
	log     bridged.LogCollector

	// The protocol does not tell the provider which resource a request is about. So requests to the bridge are serialized,
	// and currentAddress holds the address.
	requestMutex   sync.Mutex
	currentAddress atomic.Value

	// The instances of one Pulumi operation end with it.
	mu           sync.Mutex
	operation    context.Context
	endOperation context.CancelFunc
}

func newDynamicSide(h *sandbox, program string, c *schemas.Case, onExchange func(fixtures.Exchange)) *dynamicSide {
	s := &dynamicSide{sandbox: h, program: program, world: fixtures.NewRuntime(false)}
	s.currentAddress.Store("")
	s.subject = fixtures.NewProtocolSubject(c, func() (tfprotov6.ProviderServer, error) { return h.start(s.getOperationContext()) }, onExchange)
	return s
}

func (s *dynamicSide) getOperationContext() context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.operation == nil || s.operation.Err() != nil {
		s.operation, s.endOperation = context.WithCancel(s.sandbox.ctx)
	}
	return s.operation
}

func (s *dynamicSide) Package(ctx context.Context, step int) (bridged.Package, error) {
	conn, err := s.Connect(ctx, step)
	if err != nil {
		return bridged.Package{}, err
	}
	defer s.Close()
	bridge := pulumirpc.NewResourceProviderClient(conn)
	schema, err := bridge.GetSchema(ctx, &pulumirpc.GetSchemaRequest{})
	if err != nil {
		return bridged.Package{Failure: fmt.Sprint("the bridge cannot make a Pulumi schema of this provider: ", err)}, nil
	}
	mapping, err := bridge.GetMapping(ctx, &pulumirpc.GetMappingRequest{Key: "terraform"})
	var names info.MarshallableProvider
	if err == nil {
		err = json.Unmarshal(mapping.GetData(), &names)
	}
	if err != nil {
		return bridged.Package{}, fmt.Errorf("get token mapping from the dynamic bridge: %w", err)
	}
	names.Name = schemas.ProviderName
	pkg := bridged.DescribeMembers(*names.Unmarshal())
	pkg.Schema = []byte(schema.GetSchema())
	return pkg, nil
}

func (s *dynamicSide) Connect(ctx context.Context, step int) (grpc.ClientConnInterface, error) {
	server, err := s.subject.Releases[step].Server(ctx, s.world)
	if err != nil {
		return nil, err
	}
	conn, err := s.startBridge(s.getOperationContext(), addressingServer{server, s})
	if err != nil {
		return nil, fmt.Errorf("start the dynamic bridge: %w", err)
	}
	return &instance{ClientConnInterface: conn, side: s}, nil
}

func (*dynamicSide) Change(context.Context, int, map[string]trace.Resource) error {
	return errors.New("a provider binary has no in-memory cloud to change")
}

func (s *dynamicSide) Drain(context.Context) (fixtures.Log, []trace.Diagnostic, error) {
	return s.world.Recorder.Drain(), s.log.Drain(), s.Close()
}

// Close terminates the running instances. New ones can be started afterward.
func (s *dynamicSide) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endOperation != nil {
		s.endOperation()
	}
	return nil
}

// buildArguments returns the arguments of `pulumi package add terraform-provider` for the types that the case uses.
func (s *dynamicSide) buildArguments() []string {
	c := s.subject.Case
	var used []string
	for _, types := range [][]*schemas.Type{c.Resources, c.DataSources} {
		used = append(used, mapSlice(types, func(t *schemas.Type) string { return t.Name })...)
	}
	used = append(used, mapSlice(c.Functions, func(f *schemas.Function) string { return f.Name })...)
	return []string{providerSource, "--provider-name=" + schemas.ProviderName, "--include=" + strings.Join(used, ",")}
}

type instance struct {
	grpc.ClientConnInterface
	side          *dynamicSide
	parameterized bool
}

func (in *instance) Invoke(ctx context.Context, method string, request, reply any, _ ...grpc.CallOption) error {
	in.side.requestMutex.Lock()
	defer in.side.requestMutex.Unlock()
	switch name := path.Base(method); {
	case name == "Attach":
		return nil // The bridge already has a host to log to.
	case name != "Handshake" && !in.parameterized: // The CLI keeps the same order.
		_, err := pulumirpc.NewResourceProviderClient(in.ClientConnInterface).Parameterize(ctx, &pulumirpc.ParameterizeRequest{
			Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: in.side.buildArguments()}},
		})
		if err != nil {
			return err
		}
		in.parameterized = true
	}
	if withURN, ok := request.(interface{ GetUrn() string }); ok && resource.URN(withURN.GetUrn()).IsValid() {
		in.side.currentAddress.Store(resource.URN(withURN.GetUrn()).Name())
	}
	return in.ClientConnInterface.Invoke(ctx, method, request, reply)
}

// An addressingServer passes the current resource address to the recorder.
type addressingServer struct {
	tfprotov6.ProviderServer
	side *dynamicSide
}

func (a addressingServer) withAddress(ctx context.Context) context.Context {
	return a.side.world.Recorder.WithAddress(ctx, a.side.currentAddress.Load().(string), "")
}

func (a addressingServer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return a.ProviderServer.UpgradeResourceState(a.withAddress(ctx), req)
}

func (a addressingServer) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	return a.ProviderServer.ImportResourceState(a.withAddress(ctx), req)
}

func (a addressingServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return a.ProviderServer.ReadResource(a.withAddress(ctx), req)
}

func (a addressingServer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return a.ProviderServer.PlanResourceChange(a.withAddress(ctx), req)
}

func (a addressingServer) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return a.ProviderServer.ApplyResourceChange(a.withAddress(ctx), req)
}

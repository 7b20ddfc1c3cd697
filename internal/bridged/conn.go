package bridged

import (
	"context"
	"path"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// conn calls the bridge's gRPC handlers directly. Messages are still encoded and decoded, so
// that neither end can tell.
type conn struct {
	side   *Side
	server pulumirpc.ResourceProviderServer
	// settings may be nil.
	settings *schemas.Bridge
	// checking serializes Check, in which the bridge writes to a map without a lock.
	checking sync.Mutex
	// checked contains the URNs that have been checked. A Diff of any other URN is a probe.
	checked sync.Map
}

var handlers = sync.OnceValue(func() map[string]grpc.MethodDesc {
	byName := map[string]grpc.MethodDesc{}
	for _, method := range pulumirpc.ResourceProvider_ServiceDesc.Methods {
		byName[method.MethodName] = method
	}
	return byName
})

func (c *conn) call(ctx context.Context, method string, request []byte) ([]byte, error) {
	name := path.Base(method)
	handler, ok := handlers()[name]
	switch {
	case !ok:
		return nil, status.Error(codes.Unimplemented, method)
	case name == "Attach":
		return nil, nil // The bridge already has a host to log to.
	case name == "Check":
		c.checking.Lock()
		defer c.checking.Unlock()
	}
	decode := func(into any) error { return wrapInternalError(proto.Unmarshal(request, into.(proto.Message))) }
	response, err := handler.Handler(c.server, c.side.logs.tagContext(ctx), decode, c.addCallerAddress)
	if err != nil {
		return nil, status.Convert(err).Err()
	}
	removeRawStateDelta(c.settings, response)
	reply, err := proto.Marshal(response.(proto.Message))
	return reply, wrapInternalError(err)
}

// addCallerAddress tells the recorder which resource a request is about. Its name is its Terraform address.
func (c *conn) addCallerAddress(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if withURN, ok := request.(interface{ GetUrn() string }); ok && resource.URN(withURN.GetUrn()).IsValid() {
		address := resource.URN(withURN.GetUrn()).Name()
		switch request.(type) {
		case *pulumirpc.CheckRequest:
			c.checked.Store(withURN.GetUrn(), true)
		case *pulumirpc.DiffRequest:
			if _, checked := c.checked.Load(withURN.GetUrn()); !checked {
				address += trace.ProbeSuffix
			}
		}
		read, _ := request.(*pulumirpc.ReadRequest)
		ctx = c.side.rt.Recorder.WithAddress(ctx, address, read.GetId())
	}
	return handle(ctx, request)
}

// A ConnFunc is a connection to a provider that takes an encoded request and gives the encoded reply.
type ConnFunc func(ctx context.Context, method string, request []byte) ([]byte, error)

// Invoke makes one call.
func (call ConnFunc) Invoke(ctx context.Context, method string, request, reply any, _ ...grpc.CallOption) error {
	encoded, err := proto.Marshal(request.(proto.Message))
	if err != nil {
		return wrapInternalError(err)
	}
	if encoded, err = call(ctx, method, encoded); err != nil {
		return err
	}
	return wrapInternalError(proto.Unmarshal(encoded, reply.(proto.Message)))
}

func wrapInternalError(err error) error {
	if err != nil {
		return status.Error(codes.Internal, err.Error())
	}
	return nil
}

// NewStream fails, as the engine streams nothing from a bridge.
func (ConnFunc) NewStream(_ context.Context, _ *grpc.StreamDesc, method string, _ ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, status.Error(codes.Unimplemented, method)
}

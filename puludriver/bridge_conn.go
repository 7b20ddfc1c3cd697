package puludriver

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
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A responseRecorder keeps the outputs that the bridge last returned for each URN, because engine events redact secrets.
type responseRecorder struct {
	mu      sync.Mutex
	outputs map[string]*structpb.Struct
	// writers contains the release that returned them.
	writers map[string]*shapes.Package
	// created contains the names of the resources that have been created, also in a preview.
	created map[string]bool
	// deleteFirst contains the URNs whose Diff asked to delete first, and earlierRelease the addresses that an earlier release served.
	deleteFirst, earlierRelease map[string]bool
}

func (t *responseRecorder) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outputs, t.created = map[string]*structpb.Struct{}, map[string]bool{}
	t.deleteFirst, t.earlierRelease, t.writers = map[string]bool{}, map[string]bool{}, map[string]*shapes.Package{}
}

func (t *responseRecorder) record(request, reply any, writer *shapes.Package) {
	withURN, hasURN := request.(interface{ GetUrn() string })
	t.mu.Lock()
	defer t.mu.Unlock()
	if diff, ok := reply.(*pulumirpc.DiffResponse); ok && diff.GetDeleteBeforeReplace() {
		t.deleteFirst[withURN.GetUrn()] = true
	}
	if response, ok := reply.(interface{ GetProperties() *structpb.Struct }); ok && hasURN {
		t.outputs[withURN.GetUrn()], t.writers[withURN.GetUrn()] = response.GetProperties(), writer
		if _, creating := request.(*pulumirpc.CreateRequest); creating {
			t.created[resource.URN(withURN.GetUrn()).Name()] = true
		}
	}
}

// recordEarlierRelease records that the plugin of an earlier release received request.
func (t *responseRecorder) recordEarlierRelease(request any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, configures := request.(*pulumirpc.ConfigureRequest); configures {
		t.earlierRelease[schemas.ProviderAddress("")] = true
	} else if withURN, ok := request.(interface{ GetUrn() string }); ok && resource.URN(withURN.GetUrn()).IsValid() {
		t.earlierRelease[resource.URN(withURN.GetUrn()).Name()] = true
	}
}

func (t *responseRecorder) addEarlierRelease(step *trace.Step, p *program.Program) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for address := range t.earlierRelease {
		if step.EarlierRelease == nil {
			step.EarlierRelease = map[string]bool{}
		}
		step.EarlierRelease[p.ResolveMove(address)] = true
	}
}

func (t *responseRecorder) askedToDeleteFirst(urn string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.deleteFirst[urn]
}

func (t *responseRecorder) getWriter(urn string) *shapes.Package {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.writers[urn]
}

func (t *responseRecorder) wasCreated(name string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.created[name]
}

func (t *responseRecorder) getOutputs(urn string) *structpb.Struct {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.outputs[urn]
}

// bridgeConn is the engine's end of the connection to one instance of the bridge.
type bridgeConn struct {
	grpc.ClientConnInterface
	session *session
	release *release
	// ctx is the case's. The engine's own contexts do not end with it.
	ctx context.Context
	// setupCalls is guarded by the mutex of session.plans.
	setupCalls []setupCall
}

func (s *session) connect(ctx context.Context, r *release) (*bridgeConn, error) {
	conn, err := guard.Call(ctx, 0, func(ctx context.Context) (grpc.ClientConnInterface, error) { return s.side.Connect(ctx, r.stepIndex) })
	return &bridgeConn{ClientConnInterface: conn, session: s, release: r, ctx: ctx}, err
}

func (c *bridgeConn) Invoke(_ context.Context, method string, request, reply any, _ ...grpc.CallOption) error {
	s := c.session
	request, err := s.encodeProviderArguments(method, request.(proto.Message))
	if err != nil {
		return status.Error(codes.Internal, err.Error())
	}
	if c.release.pkg != s.pkg {
		s.responses.recordEarlierRelease(s.renameToAddress(request.(proto.Message)))
	}
	finished := s.delays.Load().Delay(request)
	tracked := s.hangs.Load().track(request)
	// A call that timed out must not write into a reply that the engine owns.
	response, err := guard.Call(c.ctx, s.options.Timeout, func(ctx context.Context) (proto.Message, error) {
		sent, response := s.renameToAddress(request.(proto.Message)), reply.(proto.Message).ProtoReflect().New().Interface()
		if check, ok := sent.(*pulumirpc.CheckRequest); ok && len(check.RandomSeed) > 0 {
			check.RandomSeed = schemas.GetRandomSeed(resource.URN(check.Urn).Name(), s.stepIndex)
		}
		send := func() error { return c.ClientConnInterface.Invoke(ctx, method, sent, response) }
		if s.options.Intercept != nil {
			sent = proto.Clone(sent) // The engine shares some values, such as the unknown, among all requests.
			return response, s.options.Intercept(path.Base(method), sent, response, send)
		}
		return response, send()
	})
	tracked(err)
	s.plans.record(c, method, request.(proto.Message), response, err)
	s.rpcs.Record(method, request, response, err)
	if finished(err != nil && status.Code(err) != codes.Unimplemented); guard.IsTimeout(err) {
		s.abort(err)
	}
	if _, isStatus := status.FromError(err); !isStatus {
		return status.Error(codes.Unknown, err.Error())
	}
	if err == nil {
		proto.Merge(reply.(proto.Message), response)
		s.responses.record(request, response, c.release.pkg)
	}
	return err
}

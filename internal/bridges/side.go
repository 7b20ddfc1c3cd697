package bridges

import (
	"context"
	"errors"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/trace"
)

// A side is a [bridged.Side] in another process.
type side struct {
	pool  *pool
	lease *lease
	id    uint64
	// pendingCallCount counts the calls without a response.
	pendingCallCount atomic.Int64
}

var lastSideID atomic.Uint64

func (p *pool) open(ctx context.Context, job puludriver.Job, keepHashCalls bool) (portableSide, error) {
	l, err := p.acquire()
	if err != nil {
		return nil, err
	}
	s := &side{pool: p, lease: l, id: lastSideID.Add(1)}
	req := bridged.Request{Name: job.Case.Name, Case: job.Case.Print(), KeepHashCalls: keepHashCalls}
	if _, err := callSide[struct{}](ctx, s, "Open", req); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func callSide[T any](ctx context.Context, s *side, method string, req bridged.Request) (T, error) {
	req.Side = s.id
	s.pendingCallCount.Add(1)
	result, err := call[T](ctx, s.lease.process, method, req)
	if err == nil || !errors.Is(err, context.Cause(ctx)) {
		s.pendingCallCount.Add(-1)
	}
	return result, err
}

func (s *side) Package(ctx context.Context, step int) (bridged.Package, error) {
	return callSide[bridged.Package](ctx, s, "Package", bridged.Request{Step: step})
}

func (s *side) Connect(ctx context.Context, step int) (grpc.ClientConnInterface, error) {
	instance, err := callSide[int](ctx, s, "Connect", bridged.Request{Step: step})
	return bridged.ConnFunc(func(ctx context.Context, method string, request []byte) ([]byte, error) {
		response, err := callSide[bridged.InvokeResult](ctx, s, "Invoke", bridged.Request{Instance: instance, Method: method, Message: request})
		if response.Panic != nil {
			return nil, response.Panic
		}
		if err != nil || response.Status == nil {
			return response.Message, err
		}
		failure := status.New(codes.Unknown, "").Proto()
		if err := proto.Unmarshal(response.Status, failure); err != nil {
			return nil, err
		}
		return nil, status.ErrorProto(failure)
	}), err
}

func (s *side) Change(ctx context.Context, step int, state map[string]trace.Resource) error {
	_, err := callSide[struct{}](ctx, s, "Change", bridged.Request{Step: step, State: state})
	return err
}

func (s *side) Drain(ctx context.Context) (fixtures.Log, []trace.Diagnostic, error) {
	drained, err := callSide[bridged.DrainResult](ctx, s, "Drain", bridged.Request{})
	return drained.Log, drained.Diagnostics, err
}

func (s *side) ExportBackend(ctx context.Context) (fixtures.BackendSnapshot, error) {
	return callSide[fixtures.BackendSnapshot](ctx, s, "ExportBackend", bridged.Request{})
}

func (s *side) ImportBackend(ctx context.Context, snapshot fixtures.BackendSnapshot) error {
	_, err := callSide[struct{}](ctx, s, "ImportBackend", bridged.Request{Backend: snapshot})
	return err
}

// Close does not wait for the process, which may be hung. A relevant crash has already failed another call.
func (s *side) Close() error {
	go call[struct{}](context.Background(), s.lease.process, "Close", bridged.Request{Side: s.id}) //nolint:errcheck // See above.
	s.pool.release(s.lease, s.pendingCallCount.Load() > 0)
	return nil
}

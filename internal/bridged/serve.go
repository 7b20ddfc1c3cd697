package bridged

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/rpc"
	"os"
	"runtime/debug"
	"sync"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Pipes joins the two directions between crosstest and a bridge's process.
type Pipes struct {
	io.Reader
	io.WriteCloser
}

// Serve is the main function of a bridge's process. It answers calls of [Service] from file
// descriptor 3 on descriptor 4, which leaves the bridge free to print. It exits when the first is closed.
func Serve() {
	debug.SetGCPercent(400)
	log.SetOutput(io.Discard) // SDKv2 writes its trace there.
	server := rpc.NewServer()
	if err := server.Register(&Service{}); err != nil {
		panic(err)
	}
	server.ServeConn(Pipes{exitOnEOFReader{os.NewFile(3, "requests")}, os.NewFile(4, "replies")})
}

// An exitOnEOFReader exits the process at the end of its input, without waiting for calls that may hang.
type exitOnEOFReader struct{ io.Reader }

func (l exitOnEOFReader) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if err != nil {
		os.Exit(0)
	}
	return n, nil
}

// A Request contains the arguments of any method of [Service].
type Request struct {
	// Side is a number that the caller gives each case.
	Side uint64
	Step int

	// Open takes the case as text.
	Name          string
	Case          []byte
	KeepHashCalls bool

	// Invoke takes the number that Connect gave, and an encoded gRPC request.
	Instance int
	Method   string
	Message  []byte

	State   map[string]trace.Resource
	Backend fixtures.BackendSnapshot
}

// An InvokeResult is the encoded reply to a gRPC request, or else its encoded status or its panic.
type InvokeResult struct {
	Message, Status []byte
	Panic           *guard.PanicError
}

// DrainResult is what [Side.Drain] returns.
type DrainResult struct {
	Log         fixtures.Log
	Diagnostics []trace.Diagnostic
}

// Service offers the methods of [Side] to another process, for many cases at once.
type Service struct{ sides sync.Map }

type servedSide struct {
	*Side
	ctx    context.Context
	cancel context.CancelFunc

	mu        sync.Mutex
	instances []ConnFunc
}

// callSide calls a method of the request's side. A panic becomes that call's error.
func callSide[T any](s *Service, req Request, result *T, call func(context.Context, *servedSide) (T, error)) (err error) {
	found, ok := s.sides.Load(req.Side)
	if !ok {
		return fmt.Errorf("case %d is not open", req.Side)
	}
	side := found.(*servedSide)
	*result, err = guard.Call(side.ctx, 0, func(ctx context.Context) (T, error) { return call(ctx, side) })
	return err
}

// GetCapabilities reports what this bridge can serve.
func (*Service) GetCapabilities(_ Request, result *Capabilities) error {
	*result = getCapabilities()
	return nil
}

// Open makes a case's provider.
func (s *Service) Open(req Request, _ *struct{}) error {
	side, err := guard.Call(context.Background(), 0, func(context.Context) (*Side, error) {
		c, err := schemas.Parse(req.Name, req.Case)
		if err != nil {
			return nil, err
		}
		subject, err := fixtures.FromCase(c)
		if err != nil {
			return nil, err
		}
		return Open(subject, Overrides{}, req.KeepHashCalls)
	})
	if err == nil {
		served := &servedSide{Side: side}
		served.ctx, served.cancel = context.WithCancel(context.Background())
		s.sides.Store(req.Side, served)
	}
	return err
}

// Close cancels a case's calls and forgets it.
func (s *Service) Close(req Request, _ *struct{}) error {
	found, ok := s.sides.LoadAndDelete(req.Side)
	if !ok {
		return nil
	}
	side := found.(*servedSide)
	side.cancel()
	return side.Close()
}

// Package is [Side.Package].
func (s *Service) Package(req Request, result *Package) error {
	return callSide(s, req, result, func(ctx context.Context, side *servedSide) (Package, error) { return side.Package(ctx, req.Step) })
}

// Connect is [Side.Connect], and gives the number of the new instance.
func (s *Service) Connect(req Request, result *int) error {
	return callSide(s, req, result, func(ctx context.Context, side *servedSide) (int, error) {
		instance, err := side.connect(ctx, req.Step)
		side.mu.Lock()
		defer side.mu.Unlock()
		side.instances = append(side.instances, instance)
		return len(side.instances) - 1, err
	})
}

// Invoke makes a gRPC call of an instance.
func (s *Service) Invoke(req Request, result *InvokeResult) error {
	err := callSide(s, req, result, func(ctx context.Context, side *servedSide) (invoked InvokeResult, err error) {
		side.mu.Lock()
		instances := side.instances
		side.mu.Unlock()
		if invoked.Message, err = instances[req.Instance](ctx, req.Method, req.Message); err != nil {
			invoked.Status, err = proto.Marshal(status.Convert(err).Proto())
		}
		return invoked, err
	})
	if errors.As(err, &result.Panic) { // net/rpc would keep only the message.
		return nil
	}
	return err
}

// Change is [Side.Change].
func (s *Service) Change(req Request, result *struct{}) error {
	return callSide(s, req, result, func(ctx context.Context, side *servedSide) (struct{}, error) {
		return struct{}{}, side.Change(ctx, req.Step, req.State)
	})
}

// Drain is [Side.Drain].
func (s *Service) Drain(req Request, result *DrainResult) error {
	return callSide(s, req, result, func(ctx context.Context, side *servedSide) (drained DrainResult, err error) {
		drained.Log, drained.Diagnostics, err = side.Drain(ctx)
		return drained, err
	})
}

// ExportBackend is [Side.ExportBackend].
func (s *Service) ExportBackend(req Request, result *fixtures.BackendSnapshot) error {
	return callSide(s, req, result, func(ctx context.Context, side *servedSide) (fixtures.BackendSnapshot, error) {
		return side.ExportBackend(ctx)
	})
}

// ImportBackend is [Side.ImportBackend].
func (s *Service) ImportBackend(req Request, result *struct{}) error {
	return callSide(s, req, result, func(ctx context.Context, side *servedSide) (struct{}, error) {
		return struct{}{}, side.ImportBackend(ctx, req.Backend)
	})
}

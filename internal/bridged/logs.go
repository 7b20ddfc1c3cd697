package bridged

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"net"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/crosstest/crosstest/trace"
)

// NewLogServer returns a gRPC server for the engine's Log RPC. It passes each warning and error to handle.
func NewLogServer(handle func(context.Context, *pulumirpc.LogRequest)) *grpc.Server {
	server := grpc.NewServer(grpc.MaxRecvMsgSize(math.MaxInt32))
	pulumirpc.RegisterEngineServer(server, logServer{handle: handle})
	return server
}

type logServer struct {
	pulumirpc.UnimplementedEngineServer
	handle func(context.Context, *pulumirpc.LogRequest)
}

func (s logServer) Log(ctx context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if req.GetSeverity() >= pulumirpc.LogSeverity_WARNING {
		s.handle(ctx, req)
	}
	return &emptypb.Empty{}, nil
}

// A LogCollector accumulates the diagnostics that a bridge sends to its host.
type LogCollector struct {
	mu          sync.Mutex
	diagnostics []trace.Diagnostic
}

// Add records req. It is a handler for [NewLogServer].
func (l *LogCollector) Add(_ context.Context, req *pulumirpc.LogRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.diagnostics = append(l.diagnostics, trace.Diagnostic{Warning: req.GetSeverity() == pulumirpc.LogSeverity_WARNING, Text: req.GetMessage()})
}

// Drain returns the recorded diagnostics and clears them.
func (l *LogCollector) Drain() []trace.Diagnostic {
	l.mu.Lock()
	defer l.mu.Unlock()
	diagnostics := l.diagnostics
	l.diagnostics = nil
	return diagnostics
}

// A logSubscription collects one case's diagnostics from the log server that all cases share,
// because the bridge's host client can only dial an address. A random key in the metadata of
// each request identifies the subscription.
type logSubscription struct {
	host *provider.HostClient //nolint:staticcheck // Old bridges have only this name.
	key  string
	LogCollector
}

const subscriptionHeader = "crosstest-log-subscription"

var (
	logSubscriptions sync.Map
	//nolint:staticcheck // Old bridges have only these names.
	getSharedHost = sync.OnceValues(func() (*provider.HostClient, error) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, fmt.Errorf("listen for the bridge's log: %w", err)
		}
		go NewLogServer(routeLog).Serve(listener) //nolint:errcheck // It runs until the process exits.
		return provider.NewHostClient(listener.Addr().String())
	})
)

func routeLog(ctx context.Context, req *pulumirpc.LogRequest) {
	for _, key := range metadata.ValueFromIncomingContext(ctx, subscriptionHeader) {
		if found, ok := logSubscriptions.Load(key); ok {
			found.(*logSubscription).Add(ctx, req)
		}
	}
}

func subscribeToLogs() (*logSubscription, error) {
	host, err := getSharedHost()
	if err != nil {
		return nil, err
	}
	s := &logSubscription{host: host, key: rand.Text()}
	logSubscriptions.Store(s.key, s)
	return s, nil
}

func (s *logSubscription) tagContext(ctx context.Context) context.Context {
	return metadata.NewOutgoingContext(ctx, metadata.Pairs(subscriptionHeader, s.key))
}

func (s *logSubscription) close() { logSubscriptions.Delete(s.key) }

package puludriver

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/internal/subprocess"
)

// Every server and process that this file starts runs until its context is done.

// serveInMemory serves a provider over gRPC with no socket.
func serveInMemory(ctx context.Context, implementation pulumirpc.ResourceProviderServer) (*grpc.ClientConn, error) {
	listener := bufconn.Listen(16 << 10)
	server := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageBytes), grpc.UnaryInterceptor(
		func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			return guard.Call(ctx, 0, func(ctx context.Context) (any, error) { return handle(ctx, request) })
		}))
	pulumirpc.RegisterResourceProviderServer(server, implementation)
	subprocess.Serve(ctx, server, listener)
	return dial(ctx, "passthrough:///provider",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
}

func dial(ctx context.Context, target string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	conn, err := grpc.NewClient(target, append(options, grpc.WithNoProxy(), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)))...)
	if err == nil {
		context.AfterFunc(ctx, func() { _ = conn.Close() })
	}
	return conn, err
}

// listenForLog starts a log server and returns its address, which a provider uses as the engine's.
func (h *host) listenForLog(ctx context.Context) (string, error) {
	listener, err := subprocess.Listen()
	if err != nil {
		return "", err
	}
	server := bridged.NewLogServer(func(_ context.Context, req *pulumirpc.LogRequest) {
		h.Log(diag.Severity(strings.ToLower(req.GetSeverity().String())), resource.URN(req.GetUrn()), req.GetMessage(), req.GetStreamId())
	})
	subprocess.Serve(ctx, server, listener)
	return listener.Addr().String(), nil
}

// serve starts a provider that is written in Go.
func (h *host) serve(ctx context.Context, start func(*provider.HostClient) (pulumirpc.ResourceProviderServer, error)) (*grpc.ClientConn, error) {
	address, err := h.listenForLog(ctx)
	if err != nil {
		return nil, err
	}
	client, err := provider.NewHostClient(address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = client.Close() })
	implementation, err := guard.Call(ctx, 0, func(context.Context) (pulumirpc.ResourceProviderServer, error) { return start(client) })
	if err != nil {
		return nil, err
	}
	return serveInMemory(ctx, implementation)
}

// launch starts a provider's executable as the CLI would, but with a private home directory. A failure to start aborts the
// case, because it is not a difference between the sides.
func (h *host) launch(ctx context.Context, source string, env []string) (_ *grpc.ClientConn, err error) {
	defer func() {
		if err != nil {
			h.session.abort(fmt.Errorf("starting %s: %w", source, err))
		}
	}()
	path, err := exec.LookPath(source)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	address, logErr := h.listenForLog(ctx)
	if err = errors.Join(err, logErr); err != nil {
		return nil, err
	}
	dir, err := subprocess.MkdirTemp()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	output, stdout := io.Pipe()
	cmd := subprocess.Command(ctx, path, address)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, subprocess.Environment(dir, env...), stdout, &stderr
	h.session.processes.Go(func() {
		err := errors.Join(subprocess.Run(cmd), subprocess.RemoveTemp(dir))
		stdout.CloseWithError(errors.Join(fmt.Errorf("the process exited without printing its port: %.500s", bytes.TrimSpace(stderr.Bytes())), err))
	})
	line, err := guard.Call(ctx, h.session.options.Timeout, func(context.Context) (string, error) {
		defer func() { go io.Copy(io.Discard, output) }() //nolint:errcheck // The remaining output is discarded.
		return bufio.NewReader(output).ReadString('\n')
	})
	if err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(strings.TrimSpace(line), 10, 16)
	if err != nil {
		return nil, fmt.Errorf("it printed %.80q in place of its port", line)
	}
	return dial(ctx, fmt.Sprint("127.0.0.1:", port))
}

package binaries

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6to5server"
	testinginterface "github.com/mitchellh/go-testing-interface"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/subprocess"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/tfdriver"
)

// providerSource is only a key for the running provider. Its host cannot exist.
const providerSource = "crosstest.invalid/test/" + schemas.ProviderName

// startBridge runs the dynamic bridge until ctx ends, attached to server.
func (s *dynamicSide) startBridge(ctx context.Context, server tfprotov6.ProviderServer) (*grpc.ClientConn, error) {
	dir, err := os.MkdirTemp(s.sandbox.dir, ".bridge-")
	if err != nil {
		return nil, err
	}
	reattach, err := s.serveProvider(ctx, server, filepath.Join(dir, "provider"))
	if err != nil {
		return nil, err
	}
	engine := bridged.NewLogServer(s.log.Add)
	listener, err := subprocess.Listen()
	if err != nil {
		return nil, err
	}
	subprocess.Serve(ctx, engine, listener)
	// PATH is empty so that it can run no programs. Its output may contain secrets, and is discarded.
	cmd := subprocess.Command(ctx, s.program, listener.Addr().String())
	cmd.Dir, cmd.Env = dir, subprocess.Environment(dir, "PATH=", bridges.ReattachVariable+"="+reattach)
	output, stdout := io.Pipe()
	cmd.Stdout = stdout
	s.sandbox.running.Go(func() { stdout.CloseWithError(errors.Join(errors.New("the process exited"), subprocess.Run(cmd))) })
	port, err := bufio.NewReader(output).ReadString('\n')
	go io.Copy(io.Discard, output) //nolint:errcheck // It ends with the process.
	if err != nil {
		return nil, err
	}
	conn, err := grpc.NewClient("passthrough:///127.0.0.1:"+strings.TrimSpace(port), grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err == nil {
		context.AfterFunc(ctx, func() { conn.Close() })
	}
	return conn, err
}

// serveProvider serves the binary's protocol version, since the dynamic bridge has separate code for each.
func (s *dynamicSide) serveProvider(ctx context.Context, provider tfprotov6.ProviderServer, socket string) (reattach string, err error) {
	// The sink keeps the library from writing its trace to our standard error.
	server, sink := grpc.NewServer(grpc.MaxRecvMsgSize(math.MaxInt32)), &testinginterface.RuntimeT{}
	protocol := s.sandbox.binary.protocol
	if protocol == 5 {
		var protocol5 tfprotov5.ProviderServer
		if protocol5, err = tf6to5server.DowngradeServer(ctx, func() tfprotov6.ProviderServer { return provider }); err != nil {
			return "", err
		}
		err = (&tf5server.GRPCProviderPlugin{
			GRPCProvider: func() tfprotov5.ProviderServer { return protocol5 }, Opts: []tf5server.ServeOpt{tf5server.WithLoggingSink(sink)},
		}).GRPCServer(nil, server)
	} else {
		err = (&tf6server.GRPCProviderPlugin{
			GRPCProvider: func() tfprotov6.ProviderServer { return provider }, Opts: []tf6server.ServeOpt{tf6server.WithLoggingSink(sink)},
		}).GRPCServer(nil, server)
	}
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return "", err
	}
	subprocess.Serve(ctx, server, listener)
	encoded, err := json.Marshal(map[string]tfdriver.Reattach{providerSource: tfdriver.NewReattach(protocol, socket)})
	return string(encoded), err
}

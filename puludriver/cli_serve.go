package puludriver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/pulumi/providertest/providers"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/crosstest/crosstest/internal/subprocess"
	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/schemas"
)

const maxMessageBytes = 400 << 20

// serve starts the providers of one operation on loopback ports, and returns those that the CLI attaches to.
// The CLI finds the bridge among its plugins instead, so that it selects the version.
func (c *cliStack) serve(ctx context.Context, p *program.Program, expressions *program.ExpressionProvider,
) (ports map[providers.ProviderName]providers.Port, stop func(), err error) {
	ctx, stop = context.WithCancel(ctx)
	var errs []error
	listen := func(server *grpc.Server) providers.Port {
		listener, err := subprocess.Listen()
		if errs = append(errs, err); err != nil {
			return 0
		}
		subprocess.Serve(ctx, server, listener)
		return providers.Port(listener.Addr().(*net.TCPAddr).Port)
	}
	ports = map[providers.ProviderName]providers.Port{}
	for name, provider := range map[providers.ProviderName]pulumirpc.ResourceProviderServer{
		program.ExpressionPackage: expressions, program.ComponentPackage: p.NewModuleProvider(),
	} {
		server := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageBytes))
		pulumirpc.RegisterResourceProviderServer(server, provider)
		ports[name] = listen(server)
	}
	for version, release := range c.session.plugins {
		relay := &relay{ctx: ctx, session: c.session, release: release}
		port := listen(grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageBytes), grpc.StatsHandler(relay), grpc.UnknownServiceHandler(relay.handle)))
		errs = append(errs, c.installPlugin(cmp.Or(version, "1.0.0"), port))
	}
	if err := errors.Join(errs...); err != nil {
		stop()
		return nil, nil, fmt.Errorf("serve the provider: %w", err)
	}
	return ports, stop, nil
}

// installPlugin installs a plugin that prints port and then runs until the CLI closes its standard input.
func (c *cliStack) installPlugin(version string, port providers.Port) error {
	dir := filepath.Join(c.dir, "home", "plugins", "resource-"+schemas.ProviderName+"-v"+version)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A fork during the write would keep the script open for writing, and its exec would fail with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	script := fmt.Appendf(nil, "#!/bin/sh\necho %d\nread -r line\nexit 0\n", port)
	return os.WriteFile(filepath.Join(dir, "pulumi-resource-"+schemas.ProviderName), script, 0o700) //nolint:gosec // It must be executable.
}

// A relay gives each connection its own instance of the bridge, as if it were a plugin started for it.
type relay struct {
	ctx     context.Context
	session *session
	release *release
}

type instanceKey struct{}

func (r *relay) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return context.WithValue(ctx, instanceKey{}, sync.OnceValues(func() (*bridgeConn, error) { return r.session.connect(r.ctx, r.release) }))
}

func (*relay) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (*relay) HandleConn(context.Context, stats.ConnStats)                     {}
func (*relay) HandleRPC(context.Context, stats.RPCStats)                       {}

func (r *relay) handle(_ any, stream grpc.ServerStream) error {
	name, _ := grpc.MethodFromServerStream(stream)
	method := pulumirpc.File_pulumi_provider_proto.Services().ByName("ResourceProvider").Methods().ByName(protoreflect.Name(path.Base(name)))
	if method == nil {
		return status.Error(codes.Unimplemented, name)
	}
	request, reply := newMessage(method.Input()), newMessage(method.Output())
	if err := stream.RecvMsg(request); err != nil {
		return err
	}
	conn, err := stream.Context().Value(instanceKey{}).(func() (*bridgeConn, error))()
	if err == nil {
		err = conn.Invoke(stream.Context(), name, request, reply)
	}
	if schema, ok := reply.(*pulumirpc.GetSchemaResponse); ok && err == nil && r.session.job.Case.Pulumi.RawResources {
		schema.Schema, err = removeSDKFeatures(schema.GetSchema())
	}
	if err != nil {
		return err
	}
	return stream.SendMsg(reply)
}

func newMessage(descriptor protoreflect.MessageDescriptor) proto.Message {
	messageType, _ := protoregistry.GlobalTypes.FindMessageByName(descriptor.FullName()) // The service's own package registers it.
	return messageType.New().Interface()
}

// removeSDKFeatures keeps the YAML host from adding the secrets and aliases that a generated SDK would.
func removeSDKFeatures(schema string) (string, error) {
	var decoded any
	if err := json.Unmarshal([]byte(schema), &decoded); err != nil {
		return "", err
	}
	var strip func(node any)
	strip = func(node any) {
		object, _ := node.(map[string]any)
		for key, value := range object {
			if _, isList := value.([]any); key == "secret" && value == true || key == "aliases" && isList {
				delete(object, key)
			}
			strip(value)
		}
	}
	strip(decoded)
	encoded, err := json.Marshal(decoded)
	return string(encoded), err
}

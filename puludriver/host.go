package puludriver

import (
	"context"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/env"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/schemas"
)

// host gives the engine the bridged provider and the program, with no socket or process for either.
type host struct {
	bridged.NopHost
	ctx     context.Context
	session *session
	program *program.Program
	sink    diag.Sink
	// expressions serves a TypeScript program.
	expressions program.ExpressionProvider

	continueOnError bool
}

func (*host) ServerAddr() string                                   { return "" }
func (*host) SignalCancellation() error                            { return nil }
func (*host) AttachDebugger(plugin.DebugSpec) bool                 { return false }
func (*host) LogStatus(diag.Severity, resource.URN, string, int32) {}

func (h *host) Log(severity diag.Severity, urn resource.URN, message string, stream int32) {
	h.sink.Logf(severity, diag.StreamMessage(urn, message, stream))
}

func (*host) ResolvePlugin(_ *plugin.Context, spec workspace.PluginDescriptor) (*workspace.PluginInfo, error) {
	return &workspace.PluginInfo{Name: spec.Name, Kind: spec.Kind, Version: spec.Version}, nil
}

func (h *host) Provider(ctx *plugin.Context, descriptor workspace.PluginDescriptor, _ env.Env) (plugin.Provider, error) {
	var conn grpc.ClientConnInterface
	var err error
	switch descriptor.Name {
	case schemas.ProviderName:
		var version string
		if descriptor.Version != nil {
			version = descriptor.Version.String()
		}
		conn, err = h.session.connect(h.ctx, h.session.findRelease(version))
	case program.ExpressionPackage:
		conn, err = serveInMemory(h.session.operationContext, &h.expressions)
	default:
		conn, err = h.session.components.connect(h.session.operationContext, descriptor.Name, h)
	}
	if err != nil {
		return nil, err
	}
	provider := plugin.NewProviderWithClient(ctx, pulumirpc.NewResourceProviderClient(conn), false)
	// This is what the CLI offers a plugin that it starts.
	_, err = provider.Handshake(h.ctx, plugin.ProviderHandshakeRequest{
		ConfigureWithUrn: true, SupportsViews: true, SupportsRefreshBeforeUpdate: true, InvokeWithPreview: true,
		AcceptsByteString: true, SendsOldOutputsToCheck: true, AcceptsOutputsInInvoke: true, AcceptsOutputsInCall: true,
	})
	if status.Code(err) == codes.Unimplemented {
		err = nil
	}
	if !h.continueOnError {
		return provider, err
	}
	return deferredConfigureError{provider, h.session}, err
}

// deferredConfigureError defers the failure to configure a new default provider, which crashes an engine that continues on
// errors. The plugin client returns the same error from the provider's next RPC.
type deferredConfigureError struct {
	plugin.Provider
	session *session
}

func (p deferredConfigureError) Configure(ctx context.Context, req plugin.ConfigureRequest) (plugin.ConfigureResponse, error) {
	resp, err := p.Provider.Configure(ctx, req)
	if err != nil && req.URN != nil && strings.HasPrefix(req.URN.Name(), "default") &&
		!slices.ContainsFunc(p.session.stored, func(r apitype.ResourceV3) bool { return r.URN == *req.URN }) {
		err = nil
		p.session.deferredConfigure.Store(true)
	}
	return resp, err
}

func (h *host) LanguageRuntime(*plugin.Context, string) (plugin.LanguageRuntime, error) {
	if h.session.node != nil {
		return nodeRuntime{deploytest.NewLanguageRuntime(nil), h}, nil
	}
	return goRuntime{deploytest.NewLanguageRuntime(nil), h}, nil
}

// goRuntime runs the program as the Go language host would.
type goRuntime struct {
	plugin.LanguageRuntime
	host *host
}

func (r goRuntime) Run(_ context.Context, info plugin.RunInfo) (programError string, bail bool, err error) {
	ctx, err := pulumi.NewContext(r.host.ctx, pulumi.RunInfo{
		Project: info.Project, Stack: info.Stack, Parallel: info.Parallel, DryRun: info.DryRun, MonitorAddr: info.MonitorAddress,
	})
	if err != nil {
		return "", false, err
	}
	defer ctx.Close()
	if err := pulumi.RunWithContext(ctx, r.host.program.RunWithSDK); err != nil {
		return err.Error(), false, nil
	}
	return "", false, nil
}

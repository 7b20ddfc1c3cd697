package tfdriver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/schemas"
)

// A mux is a provider in which each type belongs to one resource of one case. It routes each request to that case's
// provider, and isolates the other cases from its panics and hangs.
type mux struct {
	// The embedded server is nil: Terraform calls only the RPCs of features that the schema declares.
	tfprotov6.ProviderServer
	timeout time.Duration
	// carriesIdentity reports whether the CLI is too old to store resource identity.
	carriesIdentity func() bool
	instances       []*instance
	routes          map[string]route
	schema          tfprotov6.GetProviderSchemaResponse
}

// An instance is one case's provider.
type instance struct {
	member          *member
	server          tfprotov6.ProviderServer
	schema          *tfprotov6.GetProviderSchemaResponse
	identitySchemas map[string]*tfprotov6.ResourceIdentitySchema
}

func (in *instance) start(ctx context.Context, carriesIdentity func() bool) (err error) {
	m := in.member
	if in.server, err = m.release.Server(ctx, m.session.rt); err != nil {
		return err
	}
	identities, err := in.server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err != nil {
		return err
	}
	if in.identitySchemas = identities.IdentitySchemas; len(in.identitySchemas) > 0 && carriesIdentity() {
		in.server = identityCarrier{in.server, &m.session.identities, m.release, in.identitySchemas}
	}
	in.server = m.session.bridgeModel.Wrap(in.server, m.release)
	in.schema, err = in.server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	return err
}

type route struct {
	*instance
	typeName, address string
	stub              bool
}

func newMux(d *Driver) *mux {
	carriesIdentity := func() bool {
		v, err := d.cli.version()
		return err == nil && v.minor < identitySince
	}
	return &mux{timeout: d.options.Timeout, carriesIdentity: carriesIdentity, routes: map[string]route{}, schema: tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities: &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true, PlanDestroy: true},
		ResourceSchemas:    map[string]*tfprotov6.Schema{}, DataSourceSchemas: map[string]*tfprotov6.Schema{},
	}}
}

func (x *mux) add(ctx context.Context, m *member) (*instance, error) {
	in := &instance{member: m}
	_, err := guard.Call(ctx, x.timeout, func(ctx context.Context) (none struct{}, err error) {
		return none, in.start(ctx, x.carriesIdentity)
	})
	if err != nil {
		return nil, fmt.Errorf("starting the provider: %w", err)
	}
	x.instances = append(x.instances, in)
	x.schema.Provider, x.schema.Functions = in.schema.Provider, in.schema.Functions
	return in, nil
}

// expose serves the type of the resource at address under a tagged name.
func (x *mux) expose(in *instance, tagged, address string) {
	a := schemas.ParseAddress(address)
	to := route{instance: in, typeName: a.Type, address: address, stub: address == in.member.stub}
	switch x.routes[tagged] = to; {
	case a.Data:
		x.schema.DataSourceSchemas[tagged] = in.schema.DataSourceSchemas[a.Type]
	case to.stub:
		x.schema.ResourceSchemas[tagged] = makeOptional(in.schema.ResourceSchemas[a.Type])
	default:
		x.schema.ResourceSchemas[tagged] = in.schema.ResourceSchemas[a.Type]
	}
}

// makeOptional returns a schema that an empty resource block satisfies.
func makeOptional(original *tfprotov6.Schema) *tfprotov6.Schema {
	block := &tfprotov6.SchemaBlock{}
	for _, attribute := range original.Block.Attributes {
		relaxed := *attribute
		relaxed.Optional, relaxed.Required = relaxed.Optional || relaxed.Required, false
		block.Attributes = append(block.Attributes, &relaxed)
	}
	for _, nested := range original.Block.BlockTypes {
		relaxed := *nested
		if relaxed.MinItems = 0; relaxed.Nesting == tfprotov6.SchemaNestedBlockNestingModeSingle {
			relaxed.MaxItems = 0
		}
		block.BlockTypes = append(block.BlockTypes, &relaxed)
	}
	return &tfprotov6.Schema{Version: original.Version, Block: block}
}

// An rpc is a method expression of [tfprotov6.ProviderServer].
type rpc[Request, Response any] = func(tfprotov6.ProviderServer, context.Context, *Request) (*Response, error)

// forward calls a case's provider. It prefixes diagnostics with the case's tag, because Terraform does not always report
// their address.
func forward[Request, Response any](ctx context.Context, x *mux, to route, req *Request, call rpc[Request, Response]) (*Response, error) {
	resp, err := callGuarded(ctx, x, to, req, call)
	if err != nil {
		resp = new(Response)
		*fixtures.GetDiagnosticsField(resp) = []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: err.Error()}}
	}
	for _, d := range *fixtures.GetDiagnosticsField(resp) {
		d.Summary = to.member.names.tag() + "_" + d.Summary
	}
	return resp, nil
}

func callGuarded[Request, Response any](ctx context.Context, x *mux, to route, req *Request, call rpc[Request, Response]) (*Response, error) {
	m := to.member
	if fault := m.getFault(); fault != nil {
		return nil, fault
	}
	// The request's context carries loggers that cost more than the call.
	plain, cancel := context.WithCancel(m.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	resp, err := guard.Call(m.session.rt.Recorder.WithAddress(plain, to.address, ""), x.timeout,
		func(ctx context.Context) (*Response, error) { return call(to.server, ctx, req) })
	if guard.IsTimeout(err) {
		m.setFault(err)
	}
	if panicked, isPanic := errors.AsType[*guard.PanicError](err); isPanic {
		m.session.rt.Recorder.RecordPanic(panicked.Panic)
	}
	return resp, err
}

func (x *mux) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &x.schema, nil
}

func (x *mux) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: x.schema.Functions}, nil
}

func (x *mux) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return &tfprotov6.StopProviderResponse{}, nil
}

func (x *mux) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	if x.instances[0].member.names.shared {
		return &tfprotov6.ValidateProviderConfigResponse{}, nil
	}
	return forward(ctx, x, route{instance: x.instances[0]}, req, tfprotov6.ProviderServer.ValidateProviderConfig)
}

func (x *mux) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	all := &tfprotov6.ConfigureProviderResponse{}
	for _, in := range x.instances {
		resp, _ := forward(ctx, x, route{instance: in}, req, tfprotov6.ProviderServer.ConfigureProvider)
		all.Diagnostics = slices.Concat(all.Diagnostics, resp.Diagnostics)
	}
	return all, nil
}

// resolveRoute returns the route of a tagged type name, and replaces the name with the untagged one.
func (x *mux) resolveRoute(typeName *string) route {
	to := x.routes[*typeName]
	*typeName = to.typeName
	return to
}

func (x *mux) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	to := x.resolveRoute(&req.TypeName)
	if to.stub {
		return &tfprotov6.ValidateResourceConfigResponse{}, nil
	}
	return forward(ctx, x, to, req, tfprotov6.ProviderServer.ValidateResourceConfig)
}

func (x *mux) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return forward(ctx, x, x.resolveRoute(&req.TypeName), req, tfprotov6.ProviderServer.UpgradeResourceState)
}

func (x *mux) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	to := x.resolveRoute(&req.TypeName)
	resp, err := forward(ctx, x, to, req, tfprotov6.ProviderServer.ReadResource)
	resp.NewIdentity = to.filterIdentity(resp.NewIdentity)
	return resp, err
}

func (x *mux) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	to := x.resolveRoute(&req.TypeName)
	if to.stub {
		return &tfprotov6.PlanResourceChangeResponse{
			PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity,
			UnsafeToUseLegacyTypeSystem: true, //nolint:staticcheck // The stub's plan does not follow from its empty block.
		}, nil
	}
	// Terraform plans a delete only with a provider that declares PlanDestroy. Recent versions also plan one during a
	// refresh, as an artifact of our configuration having no resource blocks.
	if capabilities := to.schema.ServerCapabilities; capabilities == nil || !capabilities.PlanDestroy || to.member.kind == schemas.Refresh {
		if deleting, _ := req.ProposedNewState.IsNull(); deleting {
			return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState, PlannedPrivate: req.PriorPrivate}, nil
		}
	}
	resp, err := forward(ctx, x, to, req, tfprotov6.ProviderServer.PlanResourceChange)
	to.addReplaceOnChanges(req.PriorState, resp)
	resp.PlannedIdentity = to.filterIdentity(resp.PlannedIdentity)
	return resp, err
}

func (x *mux) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	to := x.resolveRoute(&req.TypeName)
	resp, err := forward(ctx, x, to, req, tfprotov6.ProviderServer.ApplyResourceChange)
	resp.NewIdentity = to.filterIdentity(resp.NewIdentity)
	return resp, err
}

func (x *mux) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	tagged := req.TypeName
	to := x.resolveRoute(&req.TypeName)
	resp, err := forward(ctx, x, to, req, tfprotov6.ProviderServer.ImportResourceState)
	for _, imported := range resp.ImportedResources {
		imported.TypeName, imported.Identity = tagged, to.filterIdentity(imported.Identity)
	}
	return resp, err
}

func (x *mux) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return forward(ctx, x, x.resolveRoute(&req.TypeName), req, tfprotov6.ProviderServer.ValidateDataResourceConfig)
}

func (x *mux) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return forward(ctx, x, x.resolveRoute(&req.TypeName), req, tfprotov6.ProviderServer.ReadDataSource)
}

func (x *mux) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	to := route{instance: x.instances[0]}
	// OpenTofu sends nothing for a null argument, which the Framework cannot read.
	for i, argument := range req.Arguments {
		if argument == nil || len(argument.MsgPack)+len(argument.JSON) == 0 {
			req.Arguments[i] = &tfprotov6.DynamicValue{JSON: []byte("null")}
		}
	}
	resp, err := callGuarded(ctx, x, to, req, tfprotov6.ProviderServer.CallFunction)
	if err != nil {
		resp = &tfprotov6.CallFunctionResponse{Error: &tfprotov6.FunctionError{Text: err.Error()}}
	}
	return resp, nil
}

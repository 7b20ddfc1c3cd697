package binaries

import (
	"context"
	"fmt"
	"math"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	wire "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin6"
	"google.golang.org/grpc"
)

// A client is a running provider as a [tfprotov6.ProviderServer]. Protocol 5 numbers its
// fields as 6 does, so the messages of 6 serve for both.
type client struct {
	// Neither tool calls the rest, as the schema offers no identities, ephemeral resources or moves.
	tfprotov6.ProviderServer
	conn     grpc.ClientConnInterface
	protocol int
}

var namesInProtocol5 = map[string]string{
	"GetProviderSchema": "GetSchema", "ValidateProviderConfig": "PrepareProviderConfig", "ConfigureProvider": "Configure",
	"ValidateResourceConfig": "ValidateResourceTypeConfig", "ValidateDataResourceConfig": "ValidateDataSourceConfig",
}

// invoke returns an empty response along with an error.
func invoke[Response, Request any](ctx context.Context, c *client, method string, req *Request) (*Response, error) {
	if protocol5, renamed := namesInProtocol5[method]; renamed && c.protocol == 5 {
		method = protocol5
	}
	resp := new(Response)
	return resp, c.conn.Invoke(ctx, fmt.Sprintf("/tfplugin%d.Provider/%s", c.protocol, method), req, resp, grpc.MaxCallRecvMsgSize(math.MaxInt32))
}

func mapSlice[From, To any](items []From, convert func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func encodeValue(v *tfprotov6.DynamicValue) *wire.DynamicValue {
	if v == nil {
		return nil
	}
	return &wire.DynamicValue{Msgpack: v.MsgPack, Json: v.JSON}
}

func decodeValue(v *wire.DynamicValue) *tfprotov6.DynamicValue {
	if v == nil {
		return nil
	}
	return &tfprotov6.DynamicValue{MsgPack: v.Msgpack, JSON: v.Json}
}

func decodeAttributePath(p *wire.AttributePath) *tftypes.AttributePath {
	if p == nil {
		return nil
	}
	return tftypes.NewAttributePathWithSteps(mapSlice(p.Steps, func(step *wire.AttributePath_Step) tftypes.AttributePathStep {
		switch step.Selector.(type) {
		case *wire.AttributePath_Step_ElementKeyString:
			return tftypes.ElementKeyString(step.GetElementKeyString())
		case *wire.AttributePath_Step_ElementKeyInt:
			return tftypes.ElementKeyInt(step.GetElementKeyInt())
		default:
			return tftypes.AttributeName(step.GetAttributeName())
		}
	}))
}

func decodeDiagnostics(all []*wire.Diagnostic) []*tfprotov6.Diagnostic {
	return mapSlice(all, func(d *wire.Diagnostic) *tfprotov6.Diagnostic {
		return &tfprotov6.Diagnostic{
			Severity: tfprotov6.DiagnosticSeverity(d.Severity), Summary: d.Summary, Detail: d.Detail, Attribute: decodeAttributePath(d.Attribute),
		}
	})
}

func (*client) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (*client) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return &tfprotov6.StopProviderResponse{}, nil
}

func (c *client) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	resp, err := invoke[wire.ValidateProviderConfig_Response](ctx, c, "ValidateProviderConfig", &wire.ValidateProviderConfig_Request{Config: encodeValue(req.Config)})
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config, Diagnostics: decodeDiagnostics(resp.Diagnostics)}, err
}

func (c *client) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	resp, err := invoke[wire.ConfigureProvider_Response](ctx, c, "ConfigureProvider", &wire.ConfigureProvider_Request{
		TerraformVersion: req.TerraformVersion, Config: encodeValue(req.Config),
	})
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: decodeDiagnostics(resp.Diagnostics)}, err
}

func (c *client) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := invoke[wire.ValidateResourceConfig_Response](ctx, c, "ValidateResourceConfig", &wire.ValidateResourceConfig_Request{
		TypeName: req.TypeName, Config: encodeValue(req.Config),
		ClientCapabilities: &wire.ClientCapabilities{
			WriteOnlyAttributesAllowed: req.ClientCapabilities != nil && req.ClientCapabilities.WriteOnlyAttributesAllowed,
		},
	})
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: decodeDiagnostics(resp.Diagnostics)}, err
}

func (c *client) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	request := &wire.UpgradeResourceState_Request{TypeName: req.TypeName, Version: req.Version}
	if req.RawState != nil {
		request.RawState = &wire.RawState{Json: req.RawState.JSON, Flatmap: req.RawState.Flatmap}
	}
	resp, err := invoke[wire.UpgradeResourceState_Response](ctx, c, "UpgradeResourceState", request)
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: decodeValue(resp.UpgradedState), Diagnostics: decodeDiagnostics(resp.Diagnostics)}, err
}

func (c *client) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := invoke[wire.ReadResource_Response](ctx, c, "ReadResource", &wire.ReadResource_Request{
		TypeName: req.TypeName, CurrentState: encodeValue(req.CurrentState), Private: req.Private, ProviderMeta: encodeValue(req.ProviderMeta),
	})
	return &tfprotov6.ReadResourceResponse{NewState: decodeValue(resp.NewState), Private: resp.Private, Diagnostics: decodeDiagnostics(resp.Diagnostics)}, err
}

func (c *client) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := invoke[wire.PlanResourceChange_Response](ctx, c, "PlanResourceChange", &wire.PlanResourceChange_Request{
		TypeName: req.TypeName, PriorState: encodeValue(req.PriorState), ProposedNewState: encodeValue(req.ProposedNewState),
		Config: encodeValue(req.Config), PriorPrivate: req.PriorPrivate, ProviderMeta: encodeValue(req.ProviderMeta),
	})
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: decodeValue(resp.PlannedState), RequiresReplace: mapSlice(resp.RequiresReplace, decodeAttributePath),
		PlannedPrivate: resp.PlannedPrivate, UnsafeToUseLegacyTypeSystem: resp.LegacyTypeSystem, Diagnostics: decodeDiagnostics(resp.Diagnostics), //nolint:staticcheck // It is passed on.
	}, err
}

func (c *client) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := invoke[wire.ApplyResourceChange_Response](ctx, c, "ApplyResourceChange", &wire.ApplyResourceChange_Request{
		TypeName: req.TypeName, PriorState: encodeValue(req.PriorState), PlannedState: encodeValue(req.PlannedState),
		Config: encodeValue(req.Config), PlannedPrivate: req.PlannedPrivate, ProviderMeta: encodeValue(req.ProviderMeta),
	})
	return &tfprotov6.ApplyResourceChangeResponse{
		NewState: decodeValue(resp.NewState), Private: resp.Private,
		UnsafeToUseLegacyTypeSystem: resp.LegacyTypeSystem, Diagnostics: decodeDiagnostics(resp.Diagnostics), //nolint:staticcheck // It is passed on.
	}, err
}

func (c *client) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp, err := invoke[wire.ImportResourceState_Response](ctx, c, "ImportResourceState", &wire.ImportResourceState_Request{TypeName: req.TypeName, Id: req.ID})
	return &tfprotov6.ImportResourceStateResponse{
		ImportedResources: mapSlice(resp.ImportedResources, func(r *wire.ImportResourceState_ImportedResource) *tfprotov6.ImportedResource {
			return &tfprotov6.ImportedResource{TypeName: r.TypeName, State: decodeValue(r.State), Private: r.Private}
		}),
		Diagnostics: decodeDiagnostics(resp.Diagnostics),
	}, err
}

func (c *client) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	resp, err := invoke[wire.ValidateDataResourceConfig_Response](ctx, c, "ValidateDataResourceConfig", &wire.ValidateDataResourceConfig_Request{
		TypeName: req.TypeName, Config: encodeValue(req.Config),
	})
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: decodeDiagnostics(resp.Diagnostics)}, err
}

func (c *client) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	resp, err := invoke[wire.ReadDataSource_Response](ctx, c, "ReadDataSource", &wire.ReadDataSource_Request{
		TypeName: req.TypeName, Config: encodeValue(req.Config), ProviderMeta: encodeValue(req.ProviderMeta),
	})
	return &tfprotov6.ReadDataSourceResponse{State: decodeValue(resp.State), Diagnostics: decodeDiagnostics(resp.Diagnostics)}, err
}

func (c *client) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	resp, err := invoke[wire.CallFunction_Response](ctx, c, "CallFunction", &wire.CallFunction_Request{Name: req.Name, Arguments: mapSlice(req.Arguments, encodeValue)})
	response := &tfprotov6.CallFunctionResponse{Result: decodeValue(resp.Result)}
	if resp.Error != nil {
		response.Error = &tfprotov6.FunctionError{Text: resp.Error.Text, FunctionArgument: resp.Error.FunctionArgument}
	}
	return response, err
}

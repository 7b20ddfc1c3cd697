package program

import (
	"context"
	"strconv"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/trace"
)

// ExpressionPackage is the Pulumi package of the ExpressionProvider.
const ExpressionPackage = "crosstestexpr"

const evaluateToken = ExpressionPackage + ":index:evaluate"

// ExpressionProvider evaluates, as a Pulumi function, the expressions that a YAML or TypeScript program does not
// compute itself. The program's runtime carries unknowns, secrets and dependencies across the call.
type ExpressionProvider struct {
	providerBase
	expressions []func([]trace.Value) (trace.Value, error)
}

func (p *ExpressionProvider) add(evaluate func([]trace.Value) (trace.Value, error)) int {
	p.expressions = append(p.expressions, evaluate)
	return len(p.expressions) - 1
}

// GetSchema declares the one function.
func (*ExpressionProvider) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	const anyType = `{"$ref": "pulumi.json#/Any"}`
	return &pulumirpc.GetSchemaResponse{Schema: `{"name": "` + ExpressionPackage + `", "version": "1.0.0", "functions": {
		"` + evaluateToken + `": {
			"inputs": {"properties": {"expression": {"type": "number"}, "values": ` + anyType + `}},
			"outputs": {"properties": {"value": ` + anyType + `}}}}}`}, nil
}

// Configure accepts secrets.
func (*ExpressionProvider) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true}, nil
}

// Invoke evaluates an expression.
func (p *ExpressionProvider) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	return guard.Call(ctx, 0, func(context.Context) (*pulumirpc.InvokeResponse, error) {
		options := plugin.MarshalOptions{KeepSecrets: true}
		properties, err := plugin.UnmarshalProperties(req.GetArgs(), options)
		if err != nil {
			return nil, err
		}
		arguments := shapes.FromProperty(resource.NewProperty(properties))
		index, err := strconv.Atoi(arguments.Get("expression").Text)
		if err != nil {
			return nil, err
		}
		v, err := p.expressions[index](arguments.Get("values").Items)
		if err != nil {
			return nil, err
		}
		result, err := plugin.MarshalProperties(resource.PropertyMap{"value": shapes.ToProperty(v)}, options)
		return &pulumirpc.InvokeResponse{Return: result}, err
	})
}

// providerBase implements the RPCs that the CLI needs to attach to a provider.
type providerBase struct {
	pulumirpc.UnimplementedResourceProviderServer
}

func (providerBase) Attach(context.Context, *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (providerBase) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: "1.0.0"}, nil
}

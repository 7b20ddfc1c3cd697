package binaries

import (
	"bytes"
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	wire "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin6"
)

// GetProviderSchema leaves out the descriptions, which nothing compares.
func (c *client) GetProviderSchema(ctx context.Context, _ *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := invoke[wire.GetProviderSchema_Response](ctx, c, "GetProviderSchema", &wire.GetProviderSchema_Request{})
	var r schemaReader
	schema := &tfprotov6.GetProviderSchemaResponse{
		Provider: r.readSchema(resp.Provider), ResourceSchemas: mapValues(resp.ResourceSchemas, r.readSchema),
		DataSourceSchemas: mapValues(resp.DataSourceSchemas, r.readSchema), Functions: mapValues(resp.Functions, r.readFunction),
		ServerCapabilities: &tfprotov6.ServerCapabilities{PlanDestroy: resp.ServerCapabilities.GetPlanDestroy()},
		Diagnostics:        decodeDiagnostics(resp.Diagnostics),
	}
	return schema, cmp.Or(err, r.err)
}

func mapValues[Key comparable, From, To any](items map[Key]From, convert func(From) To) map[Key]To {
	converted := make(map[Key]To, len(items))
	for name, item := range items {
		converted[name] = convert(item)
	}
	return converted
}

// A schemaReader keeps the first error.
type schemaReader struct{ err error }

func (r *schemaReader) readValueType(encoded []byte) tftypes.Type {
	if len(encoded) == 0 {
		return nil
	}
	ty, err := tftypes.ParseJSONType(encoded) //nolint:staticcheck // The library has no other way to read a type.
	r.err = cmp.Or(r.err, err)
	return ty
}

func (r *schemaReader) readSchema(s *wire.Schema) *tfprotov6.Schema {
	return &tfprotov6.Schema{Version: s.GetVersion(), Block: r.readBlock(s.GetBlock())}
}

func (r *schemaReader) readBlock(b *wire.Schema_Block) *tfprotov6.SchemaBlock {
	return &tfprotov6.SchemaBlock{
		Version: b.GetVersion(), Deprecated: b.GetDeprecated(), Attributes: mapSlice(b.GetAttributes(), r.readAttribute),
		BlockTypes: mapSlice(b.GetBlockTypes(), func(nested *wire.Schema_NestedBlock) *tfprotov6.SchemaNestedBlock {
			return &tfprotov6.SchemaNestedBlock{
				TypeName: nested.TypeName, Block: r.readBlock(nested.Block), Nesting: tfprotov6.SchemaNestedBlockNestingMode(nested.Nesting),
				MinItems: nested.MinItems, MaxItems: nested.MaxItems,
			}
		}),
	}
}

// writeOnlyInProtocol5 is field 10 set to true: the one field that the two protocols number differently.
var writeOnlyInProtocol5 = []byte{10 << 3, 1}

func (r *schemaReader) readAttribute(a *wire.Schema_Attribute) *tfprotov6.SchemaAttribute {
	attribute := &tfprotov6.SchemaAttribute{
		Name: a.Name, Type: r.readValueType(a.Type), Required: a.Required, Optional: a.Optional, Computed: a.Computed,
		Sensitive: a.Sensitive, Deprecated: a.Deprecated,
		WriteOnly: a.WriteOnly || bytes.HasPrefix(a.ProtoReflect().GetUnknown(), writeOnlyInProtocol5),
	}
	if nested := a.NestedType; nested != nil {
		attribute.NestedType = &tfprotov6.SchemaObject{
			Nesting: tfprotov6.SchemaObjectNestingMode(nested.Nesting), Attributes: mapSlice(nested.Attributes, r.readAttribute),
		}
	}
	return attribute
}

func (r *schemaReader) readFunction(f *wire.Function) *tfprotov6.Function {
	function := &tfprotov6.Function{
		Parameters: mapSlice(f.Parameters, r.readParameter), Return: &tfprotov6.FunctionReturn{Type: r.readValueType(f.Return.GetType())},
	}
	if f.VariadicParameter != nil {
		function.VariadicParameter = r.readParameter(f.VariadicParameter)
	}
	return function
}

func (r *schemaReader) readParameter(p *wire.Function_Parameter) *tfprotov6.FunctionParameter {
	return &tfprotov6.FunctionParameter{
		Name: p.Name, Type: r.readValueType(p.Type), AllowNullValue: p.AllowNullValue, AllowUnknownValues: p.AllowUnknownValues,
	}
}

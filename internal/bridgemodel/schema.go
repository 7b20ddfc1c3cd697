package bridgemodel

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
)

// GetProviderSchema returns the schema that a Pulumi program would see: with the extra configuration,
// the overrides of sensitivity, and no field required that has a default.
func (s *server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	original, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	resp, bridge := *original, s.release.Schema.Bridge
	resp.ResourceSchemas, resp.DataSourceSchemas = maps.Clone(resp.ResourceSchemas), maps.Clone(resp.DataSourceSchemas)
	for _, r := range bridge.Resources {
		resp.ResourceSchemas[r.Type] = overrideSchema(resp.ResourceSchemas[r.Type], r.Fields, r.PreCheck != nil)
	}
	for _, d := range bridge.DataSources {
		resp.DataSourceSchemas[d.Type] = overrideSchema(resp.DataSourceSchemas[d.Type], d.Fields, false)
	}
	settings := bridge.GetProvider().Fields
	resp.Provider = overrideSchema(resp.Provider, settings, false)
	for _, setting := range settings {
		if f := s.release.Schema.ConfigFields().Get(setting.Path); setting.Extra {
			resp.Provider.Block.Attributes = append(resp.Provider.Block.Attributes,
				&tfprotov6.SchemaAttribute{Name: f.Name, Type: adapt.TFType(f.Type), Optional: true})
		}
	}
	return &resp, nil
}

// overrideSchema returns a modified copy of original. With relaxAll, no top-level attribute is required, since
// pre_check may supply any; the provider's own validation still reports a missing one.
func overrideSchema(original *tfprotov6.Schema, settings schemas.BridgedFields, relaxAll bool) *tfprotov6.Schema {
	copied := tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}}
	if original != nil && original.Block != nil {
		copied = *original
	}
	copied.Block = overrideBlock(copied.Block, settings, "")
	for _, a := range copied.Block.Attributes {
		if relaxAll && a.Required {
			a.Required, a.Optional = false, true
		}
	}
	return &copied
}

func overrideBlock(original *tfprotov6.SchemaBlock, settings schemas.BridgedFields, prefix string) *tfprotov6.SchemaBlock {
	block := *original
	block.Attributes, block.BlockTypes = overrideAttributes(block.Attributes, settings, prefix), slices.Clone(block.BlockTypes)
	for i, nested := range block.BlockTypes {
		copied := *nested
		copied.Block, block.BlockTypes[i] = overrideBlock(nested.Block, settings, prefix+nested.TypeName+"."), &copied
	}
	return &block
}

func overrideAttributes(originals []*tfprotov6.SchemaAttribute, settings schemas.BridgedFields, prefix string) []*tfprotov6.SchemaAttribute {
	attributes := make([]*tfprotov6.SchemaAttribute, len(originals))
	for i, original := range originals {
		a := *original
		if attributes[i] = &a; a.NestedType != nil {
			a.NestedType = &tfprotov6.SchemaObject{
				Nesting: a.NestedType.Nesting, Attributes: overrideAttributes(a.NestedType.Attributes, settings, prefix+a.Name+"."),
			}
		}
		if setting := settings.Get(prefix + a.Name); setting != nil {
			if setting.HasDefault() && a.Required {
				a.Required, a.Optional = false, true
			}
			if setting.Secret != nil {
				a.Sensitive = *setting.Secret
			}
		}
	}
	return attributes
}

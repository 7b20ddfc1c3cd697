package apitest

import (
	"context"
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	ptokens "github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/trace"
)

// newBridgedProvider returns a provider with a ProviderInfo built as in a real resources.go.
func newBridgedProvider(preCheckCount *int) crosstests.Provider {
	p := newSDKv2Provider(newBackend())
	p.ResourcesMap["shop_disk"] = newDisk()
	p.ResourcesMap["shop_disk"].SchemaFunc, p.ResourcesMap["shop_disk"].Schema = nil, newDisk().SchemaFunc()
	p.ResourcesMap["shop_disk"].Schema["kind"] = optional(schema.TypeString)
	settings := &info.Provider{
		P: shimv2.NewProvider(p), Name: "shop", Version: "7.0.0", MetadataInfo: tfbridge.NewProviderMetadata(nil),
		Config:      map[string]*info.Schema{"region": {Type: "shop:index/region:Region"}},
		ExtraConfig: map[string]*info.Config{"skipChecks": {Schema: shimv2.NewSchema(optional(schema.TypeBool))}},
		ExtraTypes: map[string]pschema.ComplexTypeSpec{"shop:index/Kind:Kind": {
			ObjectTypeSpec: pschema.ObjectTypeSpec{Type: "string"}, Enum: []pschema.EnumValueSpec{{Value: "ssd"}},
		}},
		PreConfigureCallback: func(resource.PropertyMap, shim.ResourceConfig) error { return errors.New("no credentials") },
		Resources: map[string]*info.Resource{"shop_disk": {
			Aliases: []info.Alias{{Type: new("shop:old/disk:Disk")}},
			Fields: map[string]*info.Schema{
				"kind": {Type: "string", AltTypes: []ptokens.Type{"shop:index/Kind:Kind"}},
				"rule": {Elem: &info.Schema{
					Type:   "shop:index/SharedRule:SharedRule",
					Fields: map[string]*info.Schema{"note": {Name: "remark"}},
				}},
			},
			PreCheckCallback: func(_ context.Context, config, _ resource.PropertyMap) (resource.PropertyMap, error) {
				*preCheckCount++
				return config, nil
			},
		}},
		JavaScript: &info.JavaScript{Overlay: &info.Overlay{DestFiles: []string{"extra.ts"}}},
	}
	settings.MustComputeTokens(tokens.SingleModule("shop_", "index", tokens.MakeStandard("shop")))
	settings.MustApplyAutoAliases()
	settings.SetAutonaming(255, "-")
	return crosstests.Provider{SDKv2: p, Info: settings, Config: values{"region": "north"}}
}

func TestRealProviderInfo(t *testing.T) {
	t.Parallel()
	preCheckCount := 0
	p := newBridgedProvider(&preCheckCount)
	disk, item := p.Resource("shop_disk"), p.Resource("shop_item")
	result := crosstests.Run(t, p, []crosstests.Step{
		crosstests.Apply(disk.With(values{"kind": "ssd", "rule": values{"port": 1, "note": "a"}}), item.With(values{"name": "a"})),
		crosstests.Apply(disk.With(values{"kind": "ssd", "rule": values{"port": 1, "note": "b"}}), item.With(values{"name": "a"})),
	})
	assert.Equal(t, []trace.Action{trace.Create, trace.Update}, getActions(result, disk.Address()))
	assert.Positive(t, preCheckCount)

	p.Live = true
	assert.Contains(t, runWithFakeT(func(t crosstests.T) { crosstests.Configure(t, p, nil) }).text(), "no credentials")
}

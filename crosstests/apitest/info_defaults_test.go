package apitest

import (
	"context"
	"crypto/rand"
	"testing"

	frameworkschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/trace"
)

func newAutoNamedBuckets() map[string]crosstests.Resource {
	newFields := func() map[string]*info.Schema {
		return map[string]*info.Schema{
			"acl":    {Default: &info.Default{Value: "private", EnvVars: []string{"CROSSTEST_TEST_UNSET"}}},
			"region": {Default: &info.Default{Config: "region"}},
			"nonce": {Default: &info.Default{ComputeDefault: func(_ context.Context, options info.ComputeDefaultOptions) (any, error) {
				if options.PriorValue.IsString() {
					return options.PriorValue.StringValue(), nil
				}
				return rand.Text(), nil
			}}},
		}
	}
	sdkv2 := &schema.Provider{
		Schema: map[string]*schema.Schema{"region": optional(schema.TypeString)},
		ResourcesMap: map[string]*schema.Resource{"shop_bucket": {Schema: map[string]*schema.Schema{
			"name": {Type: schema.TypeString, Required: true, ForceNew: true},
			"zone": {Type: schema.TypeString, Optional: true, ForceNew: true},
			"note": optional(schema.TypeString), "acl": optional(schema.TypeString),
			"region": optional(schema.TypeString), "nonce": optional(schema.TypeString),
		}}},
	}
	settings := &info.Provider{P: shimv2.NewProvider(sdkv2), Resources: map[string]*info.Resource{"shop_bucket": {Fields: newFields()}}}
	settings.SetAutonaming(255, "-")

	replaces, text := []planmodifier.String{stringplanmodifier.RequiresReplace()}, frameworkschema.StringAttribute{Optional: true}
	frameworkFields := newFields()
	frameworkFields["name"] = info.AutoName("name", 255, "-")
	return map[string]crosstests.Resource{
		"sdkv2": crosstests.Provider{SDKv2: sdkv2, Info: settings, Config: values{"region": "north"}}.Resource("shop_bucket"),
		"framework": crosstests.FrameworkSchema(frameworkschema.Schema{Attributes: map[string]frameworkschema.Attribute{
			"id":   frameworkschema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
			"name": frameworkschema.StringAttribute{Required: true, PlanModifiers: replaces},
			"zone": frameworkschema.StringAttribute{Optional: true, PlanModifiers: replaces},
			"note": text, "acl": text, "region": text, "nonce": text,
		}}).WithInfo(&info.Resource{Fields: frameworkFields}),
	}
}

func TestInfoDefaultsAreNotFindings(t *testing.T) {
	t.Parallel()
	// forgetOldInputs makes the bridge generate a new name for an existing resource.
	forgetOldInputs := func(_ string, request, _ proto.Message, send func() error) error {
		if check, ok := request.(*pulumirpc.CheckRequest); ok {
			check.Olds = nil
		}
		return send()
	}
	for sdk, bucket := range newAutoNamedBuckets() {
		t.Run(sdk, func(t *testing.T) {
			t.Parallel()
			steps := []crosstests.Step{
				crosstests.Apply(bucket.With(values{"zone": "a"})),
				crosstests.Apply(bucket.With(values{"zone": "a", "note": "n"})),
				crosstests.Apply(bucket.With(values{"zone": "b"})),
			}
			result := crosstests.Run(t, bucket, steps)
			require.Equal(t, crosstests.Agree, result.Verdict, result.Details())
			assert.Equal(t, []trace.Action{trace.Create, trace.Update, trace.Replace}, getActions(result, bucket.Address()))
			getName := func(step int) string { return result.Pulumi[step].State[bucket.Address()].Value.Get("name").Text }
			assert.Regexp(t, `\.main-[0-9a-f]{7}$`, getName(0))
			assert.Equal(t, getName(0), getName(1))
			assert.NotEqual(t, getName(1), getName(2))

			faulty, err := crosstests.NewRunner(crosstests.Options{Intercept: forgetOldInputs})
			require.NoError(t, err)
			assert.Equal(t, crosstests.Diverge, faulty.RunSteps(t.Context(), sdk, bucket, steps...).Verdict)
		})
	}
}

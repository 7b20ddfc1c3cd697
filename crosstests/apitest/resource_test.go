package apitest

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	pschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/trace"
)

type values = crosstests.Values

const subject = "crosstest_resource.main"

func TestConfigFormsAreEquivalent(t *testing.T) {
	t.Parallel()
	rule := cty.ObjectVal(map[string]cty.Value{"port": cty.NumberIntVal(80)})
	asCty := map[string]cty.Value{
		"zone": cty.StringVal("${b}"), "size": cty.NullVal(cty.Number), "rule": cty.ListVal([]cty.Value{rule}),
		"tags": cty.MapVal(map[string]cty.Value{"a b": cty.StringVal("\n")}),
	}
	for name, config := range map[string]crosstests.Config{
		"values":     values{"zone": "${b}", "size": nil, "rule": []values{{"port": 80}}, "tags": map[string]string{"a b": "\n"}},
		"bare block": values{"zone": new("${b}"), "rule": values{"port": 80.0}, "tags": asCty["tags"]},
		"cty":        crosstests.Cty(asCty),
		"cty object": crosstests.CtyObject(cty.ObjectVal(asCty)),
		"HCL":        crosstests.HCL("\ufeffzone = \"$${b}\"\r\n\ttags = { \"a b\" = \"\\n\" } # note\r\nrule { port = 80 }"),
		"merged": crosstests.Merge(values{"zone": "x", "rule": values{"port": 1}}, crosstests.HCL("rule { port = 80 }"),
			values{"zone": "${b}", "tags": asCty["tags"]}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := crosstests.Diff(t, crosstests.SDKv2(newDisk()), nil, config)
			assert.Equal(t, []trace.Action{trace.Create, trace.Replace}, getActions(result, subject))
			assert.Equal(t, `{ rule = [{ port = 80 }], tags = { "a b" = "\n" }, zone = "$${b}" }`, getRawConfig(result, 2, trace.OnCreate))
		})
	}
}

// getRawConfig returns the raw config that callback received under Pulumi.
func getRawConfig(result crosstests.Result, step int, callback trace.Callback) string {
	for _, call := range result.Pulumi[step-1].Calls {
		if call.Callback == callback && !strings.HasPrefix(call.Address, "crosstest_helper") {
			return call.Inputs[trace.PartConfig].String()
		}
	}
	return "not called"
}

func newNestedSchema() rschema.Schema {
	return rschema.Schema{
		Attributes: map[string]rschema.Attribute{
			"id":    rschema.StringAttribute{Computed: true},
			"point": rschema.ObjectAttribute{Optional: true, AttributeTypes: map[string]attr.Type{"x": types.Int64Type, "y": types.Int64Type}},
			"hosts": rschema.ListNestedAttribute{Optional: true, NestedObject: rschema.NestedAttributeObject{Attributes: map[string]rschema.Attribute{
				"name": rschema.StringAttribute{Optional: true}, "alias": rschema.StringAttribute{Optional: true},
			}}},
		},
		Blocks: map[string]rschema.Block{"limit": rschema.SingleNestedBlock{Attributes: map[string]rschema.Attribute{
			"most": rschema.Int64Attribute{Optional: true},
		}}},
	}
}

func TestFrameworkSchemaFillsInMissingAttributes(t *testing.T) {
	t.Parallel()
	result := crosstests.Diff(t, crosstests.FrameworkSchema(newNestedSchema()),
		values{"point": values{"x": 1}, "limit": values{"most": 2}},
		values{"point": values{"x": crosstests.Unknown(3)}, "hosts": values{"name": crosstests.Unknown("a")}})
	assert.Equal(t, []trace.Action{trace.Create, trace.Update}, getActions(result, subject))
	assert.Equal(t, `{ hosts = [{ name = (unknown) }], point = { x = (unknown) } }`, getRawConfig(result, 2, trace.OnPlan))
	assert.Equal(t, `{ hosts = [{ name = "a" }], id = "crosstest_resource-main-1", point = { x = 3 } }`, getPulumiState(result, 2, subject))
}

func TestFrameworkResourceWithoutAnID(t *testing.T) {
	t.Parallel()
	r := crosstests.FrameworkSchema(rschema.Schema{Attributes: map[string]rschema.Attribute{"name": rschema.StringAttribute{Required: true}}})
	result := crosstests.Run(t, r, []crosstests.Step{
		crosstests.Apply(r.With(values{"name": "a"}), crosstests.Declare(r.Type+".other", values{"name": "b"})),
		crosstests.Drift(subject, values{"name": "c"}), crosstests.Refresh(),
	})
	assert.Equal(t, `{ name = "c" }`, getPulumiState(result, 3, subject))
	assert.Equal(t, `{ name = "b" }`, getPulumiState(result, 3, r.Type+".other"))
}

func TestFrameworkResourceRunsItsOwnCode(t *testing.T) {
	t.Parallel()
	b := newBackend()
	r := crosstests.Framework(newItem).WithMeta(b)
	result := crosstests.Diff(t, r, values{"name": "a"}, values{"name": "b"})
	assert.Equal(t, []trace.Action{trace.Create, trace.Update}, getActions(result, "crosstest_item.main"))
	assert.Equal(t, map[string]string{"id-a": "b"}, b.names)

	crosstests.Create(t, r.InMemory(), values{"name": "c"})
	assert.Len(t, b.names, 1)
}

func TestUnknownsAndSecrets(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		config           values
		planned, created string
	}{
		"attribute": {values{"size": crosstests.Unknown(2)}, `{ rule = [], size = (unknown) }`, `{ rule = [], size = 2 }`},
		"element": {
			values{"tags": values{"a": crosstests.Unknown("x"), "b": "y"}},
			`{ rule = [], tags = { a = (unknown), b = "y" } }`, `{ rule = [], tags = { a = "x", b = "y" } }`,
		},
		"in a block": {values{"rule": values{"port": crosstests.Unknown(1)}}, `{ rule = [{ port = (unknown) }] }`, `{ rule = [{ port = 1 }] }`},
		"blocks":     {values{"rule": crosstests.Unknown([]values{{"port": 1}})}, `{ rule = (unknown) }`, `{ rule = [{ port = 1 }] }`},
		"no blocks":  {values{"rule": crosstests.Unknown(nil)}, `{ rule = (unknown) }`, `{ rule = [] }`},
		"secret": {
			values{"zone": crosstests.Secret(crosstests.Unknown("hunter2"))}, `{ rule = [], zone = (unknown) }`, `{ rule = [], zone = "(secret `,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := crosstests.Create(t, crosstests.SDKv2(newDisk()), test.config)
			assert.Equal(t, test.planned, getRawConfig(result, 1, trace.OnPlan))
			assert.Contains(t, getRawConfig(result, 1, trace.OnCreate), test.created)
			assert.Equal(t, name == "secret", result.Pulumi[0].State[subject].Value.HasSecret())
		})
	}
}

func TestInfoAndExplicitInputs(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(newDisk()).WithInfo(&info.Resource{Fields: map[string]*info.Schema{
		"zone": {Name: "location"},
		"rule": {MaxItemsOne: new(true), Elem: &info.Schema{NestedType: "Rule", Fields: map[string]*info.Schema{"port": {Name: "portNumber"}}}},
	}})
	config := values{"zone": "a", "rule": values{"port": 1}}
	inputs := crosstests.Properties(resource.NewPropertyMapFromMap(map[string]any{"location": "a", "rule": map[string]any{"portNumber": 1}}))
	result := crosstests.Diff(t, r, config, crosstests.WithPulumiInputs(config, inputs))
	assert.Equal(t, []trace.Action{trace.Create, trace.None}, getActions(result, subject))

	inputs["location"] = "b"
	crosstests.Create(t, r, crosstests.WithPulumiInputs(config, inputs), crosstests.Expect{Path: "zone"})
}

func TestTypeOverrideIsNormalized(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(newDisk()).WithInfo(&info.Resource{Fields: map[string]*info.Schema{"size": {Type: "string"}}})
	config := values{"size": 1<<62 - 1}
	assert.Equal(t, crosstests.Agree, crosstests.Create(t, r, config).Verdict)
	crosstests.Create(t, r, crosstests.WithPulumiInputs(config, values{"size": "4611686018427387903"}))
	crosstests.Create(t, r, crosstests.WithPulumiInputs(config, values{"size": "1"}), crosstests.Expect{Path: "size"},
		crosstests.Expect{Aspect: "state", Path: "size"})
}

func TestEmptyComputedAttributeIsUnset(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{
		"group":  {Type: schema.TypeString, Required: true, ForceNew: true},
		"region": {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true},
	}})
	before, after := values{"group": "a"}, values{"group": "b", "region": ""}
	assert.Equal(t, crosstests.Agree, crosstests.Diff(t, r, before, after).Verdict)
	crosstests.Diff(t, r, before, crosstests.WithPulumiInputs(after, values{"group": "b", "region": "south"}),
		crosstests.Expect{Aspect: "planned", Path: "region"}, crosstests.Expect{Path: "region"})
}

func TestConfigure(t *testing.T) {
	t.Parallel()
	for name, p := range map[string]crosstests.Provider{
		"sdkv2": {SDKv2: &schema.Provider{Schema: map[string]*schema.Schema{"max_tries": optional(schema.TypeInt)}}},
		"framework": {Framework: crosstests.FrameworkParts{Schema: pschema.Schema{Attributes: map[string]pschema.Attribute{
			"max_tries": pschema.Int64Attribute{Optional: true},
		}}}.Provider},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config := values{"max_tries": 3}
			assert.Equal(t, "{ max_tries = 3 }", getRawConfig(crosstests.Configure(t, p, config), 1, trace.OnConfigure))
			crosstests.Configure(t, p, crosstests.WithPulumiInputs(config, values{"maxTries": 4}),
				crosstests.Expect{Address: "provider", Path: "max_tries"})

			deferred := crosstests.Configure(t, p, values{"max_tries": crosstests.Unknown(3)}, crosstests.Expect{Known: "unknown-provider-config"})
			assert.Contains(t, deferred.Pulumi[0].State, "crosstest_helper.main")
		})
	}
}

// snapshot lists every value in a structure, and the address of every function.
func snapshot(v reflect.Value, prefix string, into map[string]any) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if into[prefix+"?"] = v.IsNil(); !v.IsNil() {
			snapshot(v.Elem(), prefix, into)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			snapshot(v.Field(i), prefix+"."+v.Type().Field(i).Name, into)
		}
	case reflect.Map, reflect.Slice:
		into[prefix] = v.Len()
		for key, item := range v.Seq2() {
			snapshot(item, prefix+"."+fmt.Sprint(key), into)
		}
	default:
		into[prefix] = fmt.Sprint(v)
	}
}

func TestArgumentsAreNotMutated(t *testing.T) {
	t.Parallel()
	p := newSDKv2Provider(newBackend())
	item := p.ResourcesMap["shop_item"]
	item.Schema["name"].ValidateFunc = func(any, string) ([]string, []error) { return nil, nil }
	item.Schema["urn"] = optional(schema.TypeString) // which the bridge renames
	item.Schema["port"] = &schema.Schema{Type: schema.TypeSet, Optional: true, Set: schema.HashInt, Elem: &schema.Schema{Type: schema.TypeInt}}
	item.SchemaVersion, item.StateUpgraders = 1, []schema.StateUpgrader{{
		Type: item.CoreConfigSchema().ImpliedType(), Upgrade: func(_ context.Context, raw map[string]any, _ any) (map[string]any, error) { return raw, nil },
	}}
	p.ResourcesMap["shop_bare"] = newDisk()
	settings := &info.Provider{Resources: map[string]*info.Resource{"shop_item": {Fields: map[string]*info.Schema{"port": {Name: "portNumbers"}}}}}
	config := values{"name": "a", "port": []int{1}}
	takeSnapshot := func() map[string]any {
		all := map[string]any{}
		snapshot(reflect.ValueOf([]any{p, settings, config}), "", all)
		return all
	}
	before := takeSnapshot()
	for _, live := range []bool{true, false} {
		r := crosstests.Provider{SDKv2: p, Info: settings, Live: live}.Resource("shop_item")
		runWithFakeT(func(ft crosstests.T) {
			result := crosstests.Run(ft, r, []crosstests.Step{crosstests.Apply(r.With(config), crosstests.Declare("shop_bare.x", nil))})
			assert.Len(t, result.Pulumi[0].State, 2)
		})
		r.WithInfo(&info.Resource{})
	}
	require.Equal(t, before, takeSnapshot())
}

func TestResourceWithOnlyCreateCallback(t *testing.T) {
	t.Parallel()
	var sizes []int
	r := newDisk()
	r.CreateContext = func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		sizes = append(sizes, d.Get("size").(int))
		d.SetId("own")
		return nil
	}
	custom := crosstests.SDKv2(r)
	result := crosstests.Run(t, custom, []crosstests.Step{
		crosstests.Apply(custom.With(values{"size": 1})), crosstests.Refresh(), crosstests.Apply(custom.With(values{"size": 2})), crosstests.Destroy(),
	})
	assert.Equal(t, []trace.Action{trace.Create, trace.None, trace.Update, trace.Delete}, getActions(result, subject))
	assert.Equal(t, []int{1, 1}, sizes)
}

func TestCatalogueMatchesCallbacksWrittenInGo(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{
		"zone": {Type: schema.TypeString, Optional: true, ForceNew: true, StateFunc: func(v any) string { return strings.ToUpper(v.(string)) }},
		"hosts": {
			Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString},
			DefaultFunc: func() (any, error) { return []string{}, nil },
		},
	}})
	crosstests.Diff(t, r, values{"zone": "a"}, values{"zone": "b"},
		crosstests.Expect{Known: "delete-getters-see-new-value"}, crosstests.Expect{Known: "default-in-raw-config", Path: "hosts"})
}

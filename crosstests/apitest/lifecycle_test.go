package apitest

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/trace"
)

// runLifecycle runs every kind of step except upgrade. If b is not nil, the provider is live.
func runLifecycle(t *testing.T, p crosstests.Provider, prefix string, b *backend, options ...crosstests.Option) {
	p.Live, p.Config = b != nil, values{"region": "north"}
	item := prefix + "_item"
	first, moved := item+".main", item+".moved"
	start, drift := crosstests.Existing(item, "found", values{"name": "old"}), crosstests.Drift(first, values{"name": "drifted"})
	gone, stockName := crosstests.Gone(moved), "computed"
	if p.Live {
		start, drift = crosstests.Do(func() { b.reset(); b.put("found", "old") }), crosstests.Do(func() { b.put("id-a", "drifted") })
		gone, stockName = crosstests.Do(func() { b.put("id-a", "") }), "a"
	}
	result := crosstests.Run(t, p, []crosstests.Step{
		start,
		crosstests.Apply(crosstests.Declare(first, values{"name": "a"}),
			crosstests.Declare("data."+prefix+"_stock.main", crosstests.HCL("item = "+first+".id")),
			crosstests.HCL(fmt.Sprintf(`output "name" { value = data.%s_stock.main.name }`, prefix))),
		drift,
		crosstests.Refresh(),
		crosstests.Plan(crosstests.Declare(first, values{"name": crosstests.Unknown("a")})),
		crosstests.Get(item+".got", "found", nil),
		crosstests.Apply(crosstests.Declare(moved, values{"name": "b"}), crosstests.HCL("moved {\nfrom = "+first+"\nto = "+moved+"\n}")),
		crosstests.Import(item+".found", "found"),
		gone,
		crosstests.Refresh(),
		crosstests.Destroy(),
	}, options...)
	assert.Equal(t, []trace.Action{"", trace.Create, "", trace.Update, trace.Update, "", "", "", "", "", ""}, getActions(result, first))
	assert.Equal(t, []trace.Action{trace.Update, "", "", trace.Delete, ""}, getActions(result, moved)[6:])
	assert.Equal(t, []trace.Action{trace.Import, "", trace.None, trace.Delete}, getActions(result, item+".found")[7:])
	assert.Equal(t, stockName, result.Pulumi[1].Results["output.name"].Text)
	assert.Equal(t, "old", result.Pulumi[5].Results[item+".got"].Get("name").Text)
	if p.Live {
		assert.Empty(t, b.names)
		assert.Contains(t, b.regions, "north")
	}
}

func TestLifecycle(t *testing.T) {
	t.Parallel()
	for name, shop := range map[string]func(*backend) crosstests.Provider{
		"sdkv2": func(b *backend) crosstests.Provider { return crosstests.Provider{SDKv2: newSDKv2Provider(b)} },
		"framework": func(b *backend) crosstests.Provider {
			return crosstests.Provider{Framework: frameworkProvider{"shop", b}.new}
		},
	} {
		t.Run(name+" live", func(t *testing.T) {
			t.Parallel()
			b := newBackend()
			runLifecycle(t, shop(b), "shop", b)
		})
		t.Run(name+" in-memory", func(t *testing.T) {
			t.Parallel()
			b := newBackend()
			runLifecycle(t, shop(b), "shop", nil)
			assert.Empty(t, b.regions, "Configure must not run")
		})
	}
}

func newMuxedProvider(b *backend) crosstests.Provider {
	return crosstests.Provider{SDKv2: newSDKv2Provider(b), Framework: frameworkProvider{"mall", b}.new}
}

func TestLifecycleMuxed(t *testing.T) {
	t.Parallel()
	for _, prefix := range []string{"shop", "mall"} {
		t.Run(prefix, func(t *testing.T) {
			t.Parallel()
			b := newBackend()
			runLifecycle(t, newMuxedProvider(b), prefix, b)
		})
	}
}

const crossSDKConfig = crosstests.HCL(`
resource "shop_item" "a" { name = provider::crosstest::shout("a") }
resource "mall_item" "b" { name = "${shop_item.a.name}-${shop_item.a.id}" }
data "mall_stock" "b" { item = mall_item.b.id }
`)

func TestMuxedProviderResolvesCrossSDKReferences(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]crosstests.Options{"engine": {}, "cli": {PulumiCLI: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newMuxedProvider(newBackend())
			p.Live, p.Config = true, values{"region": "north", "token": "hunter2"}
			result := crosstests.Run(t, p, []crosstests.Step{crosstests.Apply(crossSDKConfig)}, options)
			assert.Equal(t, `{ id = "id-A-id-A", name = "A-id-A" }`, getPulumiState(result, 1, "mall_item.b"))
			assert.Equal(t, "A-id-A", result.Pulumi[0].Results["data.mall_stock.b"].Get("name").Text)
		})
	}
}

func TestUpgradeRunsTheRealUpgrader(t *testing.T) {
	t.Parallel()
	old := &schema.Resource{Schema: map[string]*schema.Schema{"gigabytes": optional(schema.TypeInt)}}
	next := crosstests.SDKv2(&schema.Resource{
		Schema: map[string]*schema.Schema{"size": optional(schema.TypeString)}, SchemaVersion: 1,
		StateUpgraders: []schema.StateUpgrader{{
			Type: old.CoreConfigSchema().ImpliedType(),
			Upgrade: func(_ context.Context, raw map[string]any, _ any) (map[string]any, error) {
				return map[string]any{"id": raw["id"], "size": fmt.Sprint(raw["gigabytes"], "G")}, nil
			},
		}},
	})
	result := crosstests.Run(t, crosstests.SDKv2(old), []crosstests.Step{
		crosstests.Apply(next.With(values{"gigabytes": 3})), crosstests.Upgrade(next), crosstests.Apply(next.With(values{"size": "3G"})),
	})
	assert.Equal(t, []trace.Action{trace.Create, "", trace.None}, getActions(result, subject))
}

func TestUpgradeFromSDKv2ToTheFramework(t *testing.T) {
	t.Parallel()
	b := newBackend()
	item := crosstests.Declare("shop_item.main", values{"name": "a"})
	result := crosstests.Run(t, crosstests.Provider{SDKv2: newSDKv2Provider(b)}, []crosstests.Step{
		crosstests.Apply(item), crosstests.Upgrade(crosstests.Provider{Framework: frameworkProvider{"shop", b}.new}),
		crosstests.Refresh(), crosstests.Apply(item),
	})
	assert.Equal(t, []trace.Action{trace.Create, "", trace.None, trace.None}, getActions(result, "shop_item.main"))
}

func TestUnusedSchemaIsNotBuilt(t *testing.T) {
	t.Parallel()
	r := newDisk()
	r.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, meta any) error {
		return d.SetNew("region", meta.(string))
	}
	fields := r.SchemaFunc()
	fields["region"], fields["arn"] = &schema.Schema{Type: schema.TypeString, Computed: true}, &schema.Schema{Type: schema.TypeString, Computed: true}
	r.SchemaFunc = func() map[string]*schema.Schema { return fields }
	unused := &schema.Resource{SchemaFunc: func() map[string]*schema.Schema { panic("an unused schema was built") }}
	p := crosstests.Provider{
		SDKv2: &schema.Provider{ResourcesMap: map[string]*schema.Resource{"disk": r, "unused": unused}},
		Meta:  "north", Computed: map[string]values{"disk": {"arn": "arn:disk"}},
	}
	result := crosstests.Create(t, p.Resource("disk"), nil)
	assert.Contains(t, getPulumiState(result, 1, "disk.main"), `arn = "arn:disk", id = "disk-main-1", region = "north"`)
}

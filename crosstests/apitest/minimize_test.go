package apitest

import (
	"context"
	"flag"
	"testing"

	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

func listFieldNames(fields schemas.Fields) (all []string) {
	fields.Any(func(f *schemas.Field) bool {
		all = append(all, f.Name)
		return false
	})
	return all
}

func TestMinimizeKeepsFieldsUsedByCallbacks(t *testing.T) {
	t.Parallel()
	custom := &schema.Resource{Schema: newDisk().SchemaFunc(), CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		_ = d.Get("size").(int) // which panics without the field
		return nil
	}}
	custom.Schema["color"] = &schema.Schema{Type: schema.TypeString, Optional: true, Default: "red", ConflictsWith: []string{"tags"}}
	r := crosstests.SDKv2(custom).WithInfo(&info.Resource{Fields: map[string]*info.Schema{"zone": {Name: "location"}}})
	r.Provider.SDKv2.Schema, r.Provider.Config = map[string]*schema.Schema{"region": optional(schema.TypeString)}, values{"region": "north"}
	config := values{"zone": "a", "size": 3, "rule": []values{{"port": 1}, {"note": "x"}}}
	minimized := crosstests.Minimize(t, r, []crosstests.Step{crosstests.Apply(r.With(config)), crosstests.Refresh(), crosstests.Destroy()})

	assert.True(t, minimized.Minimal)
	assert.Equal(t, "default-in-raw-config", minimized.Cause.Finding.Known)
	assert.Equal(t, []string{"color", "size"}, listFieldNames(minimized.Case.Resources[0].Fields))
	assert.Nil(t, minimized.Case.Config)
	require.Len(t, minimized.Case.Steps, 1)
	assert.Empty(t, minimized.Case.Steps[0].Config.Resources[0].Body)
	assert.Len(t, custom.Schema, 5)
}

func TestMinimizePrunesAFrameworkSchema(t *testing.T) {
	t.Parallel()
	s := newNestedSchema()
	s.Attributes["hosts"].(rschema.ListNestedAttribute).NestedObject.Attributes["big"] = rschema.Int64Attribute{Optional: true}
	r := crosstests.FrameworkSchema(s)
	config := values{"hosts": []values{{"name": "a", "big": 1<<53 + 1}}, "limit": values{"most": 1}}
	minimized := crosstests.Minimize(t, r, []crosstests.Step{crosstests.Apply(r.With(config))})
	assert.Equal(t, []string{"hosts", "big"}, listFieldNames(minimized.Case.Resources[0].Fields))
	assert.Len(t, s.Attributes, 3)
}

func TestMinimizeRequiresFinding(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(newDisk())
	actual := runWithFakeT(func(t crosstests.T) { crosstests.Minimize(t, r, []crosstests.Step{crosstests.Apply(r.With(nil))}) })
	assert.Equal(t, crosstests.ErrNoFinding.Error(), actual.text())
}

func TestRunWithinRapidCheck(t *testing.T) {
	require.NoError(t, flag.Set("rapid.checks", "15")) // -short runs a fifth of them
	require.NoError(t, flag.Set("rapid.seed", "1"))
	r := crosstests.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{"name": optional(schema.TypeString)}})
	runs := 0
	rapid.Check(t, func(t *rapid.T) {
		runs += len(crosstests.Run(t, r, crosstests.Generate(r).Draw(t, "steps")).Steps)
	})
	assert.GreaterOrEqual(t, runs, 3)
}

func TestGeneratedStepsRun(t *testing.T) {
	t.Parallel()
	for name, r := range map[string]crosstests.Resource{"sdkv2": crosstests.SDKv2(newDisk()), "framework": crosstests.FrameworkSchema(newNestedSchema())} {
		steps := crosstests.Generate(r)
		for seed := range 6 {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				drawn := steps.Example(seed)
				assert.Contains(t, drawn[0].GoString(), `resource "crosstest_resource"`)
				assert.Len(t, crosstests.Run(t, r, drawn, crosstests.AllowFailures()).Steps, len(drawn))
			})
		}
	}
}

func TestMinimizeDropsInstances(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{"color": {Type: schema.TypeString, Optional: true, Default: "red"}}})
	minimized := crosstests.Minimize(t, r, []crosstests.Step{crosstests.Apply(r.With(crosstests.HCL(`
count = 3
color = count.index == 1 ? null : "blue"`)))})

	resources := minimized.Case.Steps[0].Config.Resources
	require.Len(t, resources, 1)
	assert.Equal(t, "[1]", schemas.ParseAddress(resources[0].Address()).Key)
}

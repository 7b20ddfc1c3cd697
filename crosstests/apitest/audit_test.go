package apitest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/testutil/faults"
)

// newValidatingProvider returns a provider whose validators reject arbitrary values.
func newValidatingProvider() crosstests.Provider {
	validated := func(s schema.Schema, validate schema.SchemaValidateFunc) *schema.Schema { //nolint:staticcheck // Providers still use it.
		s.Type, s.ValidateFunc = schema.TypeString, validate
		return &s
	}
	sources := []string{"image", "snapshot"}
	return crosstests.Provider{SDKv2: &schema.Provider{
		Schema: map[string]*schema.Schema{
			"endpoint": validated(schema.Schema{Required: true}, validation.IsURLWithHTTPS),
			"retries":  {Type: schema.TypeInt, Optional: true, Default: 3},
		},
		ResourcesMap: map[string]*schema.Resource{
			"shop_server": {
				Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
				Schema: map[string]*schema.Schema{
					"network":  validated(schema.Schema{Required: true, ForceNew: true}, validation.IsCIDR),
					"tier":     validated(schema.Schema{Required: true}, validation.StringInSlice([]string{"gold", "tin"}, false)),
					"image":    validated(schema.Schema{Optional: true, ExactlyOneOf: sources}, validation.IsUUID),
					"snapshot": {Type: schema.TypeString, Optional: true, ExactlyOneOf: sources},
					"policy":   validated(schema.Schema{Optional: true, RequiredWith: []string{"port"}}, validation.StringIsJSON),
					"port":     {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntBetween(1024, 2048)},
				},
				CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
					if d.Get("port") == 0 {
						return errors.New("port must be set")
					}
					return nil
				},
			},
			"shop_license": {Schema: map[string]*schema.Schema{
				"code": validated(schema.Schema{Required: true, Sensitive: true}, func(v any, _ string) ([]string, []error) {
					if v != "canary-license" {
						return nil, []error{fmt.Errorf("%s is not licensed", v)}
					}
					return nil, nil
				}),
			}},
		},
		DataSourcesMap: map[string]*schema.Resource{"shop_zone": {Schema: map[string]*schema.Schema{
			"address": validated(schema.Schema{Required: true}, validation.IsIPv6Address),
		}}},
	}}
}

// runAudit returns the report of an audit, its page and its test output.
func runAudit(t *testing.T, p crosstests.Provider, options crosstests.AuditOptions, others ...crosstests.Option) (*crosstests.AuditReport, string, *fakeT) {
	var report *crosstests.AuditReport
	options.Report = filepath.Join(t.TempDir(), "audit.html")
	output := runWithFakeT(func(t crosstests.T) { report = crosstests.Audit(t, p, append(others, options)...) })
	page, err := os.ReadFile(options.Report)
	require.NoError(t, err, output.text())
	return report, string(page), output
}

func TestAuditExercisesEveryType(t *testing.T) {
	t.Parallel()
	report, page, output := runAudit(t, newValidatingProvider(), crosstests.AuditOptions{})
	assert.Empty(t, output.errors)

	server := report.GetRow("shop_server")
	assert.Equal(t, crosstests.Agree, server.Status, output.logs)
	assert.Equal(t, "[create update replace drift refresh import destroy]", fmt.Sprint(server.Completed))
	assert.Equal(t, server.FieldCount, server.ConfiguredFieldCount)
	assert.Empty(t, server.Notes)
	assert.Equal(t, crosstests.Agree, report.GetRow("data.shop_zone").Status)
	assert.Equal(t, crosstests.NotExercised, report.GetRow("shop_license").Status)
	assert.Contains(t, page, "is not licensed")

	require.Len(t, report.Issues, 1)
	issue := report.Issues[0]
	assert.Equal(t, "default-in-raw-config", issue.Known)
	assert.Equal(t, []string{"provider"}, issue.ListRowNames())
	assert.Len(t, issue.Occurrences, 1)
	assert.True(t, issue.Minimal)
	assert.Contains(t, page, `<tr id="type-shop_server">`)
}

func TestAuditUsesSeedsAndRedactsThem(t *testing.T) {
	t.Parallel()
	p := newValidatingProvider()
	delete(p.SDKv2.Schema, "retries")
	p.Seeds = map[string][]crosstests.Config{"shop_license": {values{"code": "canary-license"}}}
	report, _, output := runAudit(t, p, crosstests.AuditOptions{Types: "license"})
	assert.Empty(t, output.errors)
	require.Len(t, report.Types, 1)
	assert.Equal(t, crosstests.Agree, report.Types[0].Status)

	p.Seeds = map[string][]crosstests.Config{"shop_license": {values{"code": "canary-expired"}}}
	_, page, output := runAudit(t, p, crosstests.AuditOptions{Types: "license"})
	assert.Contains(t, output.text(), "shop_license: The provider rejects seed 1.")
	assert.Contains(t, page, "is not licensed")
	assert.NotContains(t, page+fmt.Sprint(output.logs, output.errors), "canary")
}

func newFrameworkAuditProvider() crosstests.Provider {
	return crosstests.FrameworkSchema(rschema.Schema{Attributes: map[string]rschema.Attribute{
		"id":    rschema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"zone":  rschema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"label": rschema.StringAttribute{Optional: true},
	}}).Provider
}

func TestAuditDetectsAndMinimizesPlantedFault(t *testing.T) {
	t.Parallel()
	report, page, output := runAudit(t, newFrameworkAuditProvider(), crosstests.AuditOptions{}, crosstests.Options{Intercept: faults.UpdateFails})
	row := report.Types[0]
	assert.Equal(t, crosstests.Diverge, row.Status)
	assert.True(t, row.HasCompleted("replace"))
	assert.False(t, row.HasCompleted("update"))
	require.NotEmpty(t, row.Issues)
	assert.EqualValues(t, "high", row.Issues[0].Severity)
	assert.Equal(t, []string{"label"}, listFieldNames(row.Issues[0].Example.Tested().Resources[0].Fields))
	assert.Contains(t, output.text(), "planted")
	assert.Contains(t, page, "planted")
}

func TestAuditBaseline(t *testing.T) {
	p := newValidatingProvider()
	options := crosstests.AuditOptions{Types: "zone", Baseline: t.TempDir()}
	_, _, output := runAudit(t, p, options)
	assert.Contains(t, output.text(), "retries", "a known finding must be recorded too")

	t.Setenv("CROSSTEST_UPDATE", "1")
	_, _, output = runAudit(t, p, options)
	assert.Empty(t, output.errors)
	records, err := filepath.Glob(filepath.Join(options.Baseline, "*", "*", "*"))
	require.NoError(t, err)
	require.Len(t, records, 1, "the provider's finding must be recorded once")

	t.Setenv("CROSSTEST_UPDATE", "0")
	_, _, output = runAudit(t, p, options)
	assert.Empty(t, output.errors)

	delete(p.SDKv2.Schema, "retries")
	_, _, output = runAudit(t, p, options)
	assert.Contains(t, output.text(), "differs from "+records[0])
}

func TestAuditWithExpiredBudgetExercisesNothing(t *testing.T) {
	t.Parallel()
	report, page, output := runAudit(t, newValidatingProvider(), crosstests.AuditOptions{Budget: time.Nanosecond})
	for _, row := range report.Types {
		assert.Equal(t, crosstests.NotExercised, row.Status)
	}
	assert.Contains(t, page, "The time budget ended before all the cases of 3 types had run.")
	assert.Contains(t, output.text(), "no type was exercised")
}

func TestAuditRejectsInvalidArguments(t *testing.T) {
	t.Parallel()
	userFile := filepath.Join(t.TempDir(), "notes.html")
	require.NoError(t, os.WriteFile(userFile, []byte("notes"), 0o600))
	for expected, test := range map[string]struct {
		options crosstests.AuditOptions
		seeds   map[string][]crosstests.Config
	}{
		"is not the report of an audit": {options: crosstests.AuditOptions{Report: userFile}},
		"AuditOptions.Types":            {options: crosstests.AuditOptions{Types: "("}},
		`that matches "disk"`:           {options: crosstests.AuditOptions{Types: "disk"}},
		"open the baseline":             {options: crosstests.AuditOptions{Baseline: userFile + ".missing"}},
		`did you mean "shop_server"?`:   {seeds: map[string][]crosstests.Config{"shop_servr": {nil}}},
		`did you mean "address"?`:       {seeds: map[string][]crosstests.Config{"data.shop_zone": {values{"adress": "::1"}}}}, //nolint:misspell // the typo under test
	} {
		p := newValidatingProvider()
		p.Seeds = test.seeds
		output := runWithFakeT(func(t crosstests.T) { crosstests.Audit(t, p, test.options) })
		assert.True(t, output.stopped, expected)
		assert.Contains(t, output.text(), expected)
	}
}

func TestGeneratedStepsPassValidators(t *testing.T) {
	t.Parallel()
	p := newValidatingProvider()
	p.Config, p.SDKv2.ResourcesMap["shop_server"].CustomizeDiff = values{"endpoint": "https://shop.invalid"}, nil
	server := p.Resource("shop_server")
	generator := crosstests.Generate(server)
	for seed := range 6 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			crosstests.Run(t, server, generator.Example(seed))
		})
	}
}

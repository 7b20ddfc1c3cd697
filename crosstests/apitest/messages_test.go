package apitest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/crosstests"
)

// mismatchedInputs gives Pulumi a different size than Terraform.
var mismatchedInputs = crosstests.WithPulumiInputs(values{"size": 1}, values{"size": 2})

func newResourceWithDefault() crosstests.Resource {
	return crosstests.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{
		"color": {Type: schema.TypeString, Optional: true, Default: "red"},
	}})
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(newDisk())
	shrunk := []crosstests.Step{crosstests.Apply(r.With(values{"size": 2})), crosstests.Plan(r.With(values{"size": 1}))}
	create := func(config crosstests.Config, options ...crosstests.Option) func(crosstests.T) {
		return func(t crosstests.T) { crosstests.Create(t, r, config, options...) }
	}
	shrink := func(options ...crosstests.Option) func(crosstests.T) {
		return func(t crosstests.T) { crosstests.Run(t, r, shrunk, options...) }
	}
	strict := crosstests.Options{Strict: true}
	twoFaults := crosstests.WithPulumiInputs(values{"size": 1, "zone": "a"}, values{"size": 2, "zone": "b"})
	for name, test := range map[string]struct {
		run func(crosstests.T)
		// expectedMessages is empty for a test that passes.
		expectedMessages []string
	}{
		"new": {create(mismatchedInputs), []string{
			"diverge  TestFake", "step 1 (apply): inputs of crosstest_resource.main at size", "│ 2",
			`pass crosstests.Expect{Step: 1, Aspect: "inputs", Path: "size"}`,
		}},
		"expected":          {create(mismatchedInputs, crosstests.Expect{Step: 1, Aspect: "inputs", Path: "size"}), nil},
		"stale":             {create(nil, crosstests.Expect{Path: "size"}), []string{`no finding matches crosstests.Expect{Path: "size"}`}},
		"part of a name":    {create(mismatchedInputs, crosstests.Expect{Path: "siz"}), []string{"no finding matches", "at size"}},
		"one of two":        {create(twoFaults, crosstests.Expect{Path: "size"}), []string{`Path: "zone"}`}},
		"fails on both":     {shrink(), []string{"step 2 (plan) fails on both sides", "ExpectFailure{Step: 2}", "Pulumi: ", "cannot shrink"}},
		"failure expected":  {shrink(crosstests.ExpectFailure{Step: 2, Message: "cannot shrink"}), nil},
		"failures allowed":  {shrink(crosstests.AllowFailures()), nil},
		"another failure":   {shrink(crosstests.ExpectFailure{Step: 2, Message: "quota"}), []string{`was to fail on both sides with "quota"`}},
		"failure is absent": {create(nil, crosstests.ExpectFailure{Step: 1}), []string{"Terraform succeeds"}},
		"no such step":      {create(nil, crosstests.ExpectFailure{Step: 2}), []string{"the steps are 1 to 1"}},
		"known":             {func(t crosstests.T) { crosstests.Create(t, newResourceWithDefault(), nil) }, nil},
		"known but strict":  {func(t crosstests.T) { crosstests.Create(t, newResourceWithDefault(), nil, strict) }, []string{"known as default-in-raw-config"}},
		"strict expects it": {func(t crosstests.T) {
			crosstests.Create(t, newResourceWithDefault(), nil, strict, crosstests.Expect{Path: "color"})
		}, nil},
	} {
		outcome := make(chan *fakeT, 1)
		go func() { outcome <- runWithFakeT(test.run) }() // Run concurrently, so that the cases are batched.
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			actual := <-outcome
			assert.False(t, actual.stopped)
			assert.Equal(t, test.expectedMessages == nil, actual.errors == nil, actual.text())
			for _, text := range test.expectedMessages {
				assert.Contains(t, actual.text(), text)
			}
		})
	}
}

func TestInvalidInputCallsFailNow(t *testing.T) {
	t.Parallel()
	r := crosstests.SDKv2(newDisk())
	custom := crosstests.Provider{SDKv2: newSDKv2Provider(newBackend()), Live: true}
	apply := func(config crosstests.Config) []crosstests.Step {
		return []crosstests.Step{crosstests.Apply(r.With(config))}
	}
	for expectedMessages, test := range map[string]struct {
		target crosstests.Target
		steps  []crosstests.Step
	}{
		`step 1: crosstest_resource.main: rule: the schema has no attribute or block "prot"; did you mean "port"?`:    {r, apply(values{"rule": values{"prot": 1}})},
		`step 1, crosstest_resource.main:2:1: the schema has no attribute or block "zome" here; did you mean "zone"?`: {r, apply(crosstests.HCL("\nzome = 1"))},
		"size: a number is required":           {r, apply(values{"size": "big"})},
		"rule: an object is required":          {r, apply(values{"rule": 3})},
		"size: {}, a struct {}, is not":        {r, apply(values{"size": struct{}{}})},
		"write crosstests.Unknown(value)":      {r, apply(values{"size": cty.UnknownVal(cty.Number)})},
		"step 1:1:10: ":                        {r, []crosstests.Step{crosstests.Apply(crosstests.HCL(`resource {`))}},
		"there are no steps":                   {r, nil},
		"step 1: the step is empty":            {r, []crosstests.Step{{}}},
		"neither an SDKv2 nor a Framework":     {crosstests.Provider{}, apply(nil)},
		"there is no provider":                 {nil, apply(nil)},
		"crosstest_resource is nil":            {crosstests.SDKv2(nil), apply(nil)},
		"the SDK rejects this provider":        {crosstests.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{"a": {Type: schema.TypeInt}}}), apply(nil)},
		`its only one is "crosstest_resource"`: {r, []crosstests.Step{crosstests.Apply(crosstests.HCL(`resource "disk" "a" {}`))}},
		`did you mean "shop_item"?`:            {custom, []crosstests.Step{crosstests.Import("shop_iten.a", "x")}},
		"change your backend with":             {custom, []crosstests.Step{crosstests.Existing("shop_item", "x", nil)}},
	} {
		actual := runWithFakeT(func(t crosstests.T) { crosstests.Run(t, test.target, test.steps) })
		assert.True(t, actual.stopped, expectedMessages)
		assert.Contains(t, actual.text(), expectedMessages)
	}
	actual := runWithFakeT(func(t crosstests.T) { crosstests.Create(t, r, nil, crosstests.Options{Terraform: "no-such-cli"}) })
	assert.Contains(t, actual.text(), `cannot run "no-such-cli"`)
}

func TestPanicFailsStep(t *testing.T) {
	t.Parallel()
	r := newDisk()
	r.CreateContext = func(context.Context, *schema.ResourceData, any) diag.Diagnostics { panic("out of disks") }
	result := crosstests.Create(t, crosstests.SDKv2(r), nil, crosstests.ExpectFailure{Step: 1, Message: "out of disks"})
	assert.Equal(t, crosstests.Known, result.Verdict)
	assert.Contains(t, result.GetStack(result.Findings[0]), "TestPanicFailsStep")
	assert.Contains(t, result.Details(), "messages_test.go:")
}

const caseText = `
resource_type "disk" {
  attribute "size" { type = number }
}
apply {
  resource "disk" "main" { size = 1 }
}
`

func TestCaseTextAndFiles(t *testing.T) {
	t.Parallel()
	assert.Equal(t, crosstests.Agree, crosstests.RunText(t, caseText).Verdict)
	assert.Contains(t, runWithFakeT(func(t crosstests.T) { crosstests.RunText(t, caseText+"aply {}") }).text(), "TestFake:8:1: ")
	entry := "description = \"It is gone.\"\nknown \"gone\" {\nmatch \"action\" { when = true }\n}\n" + caseText
	assert.Contains(t, runWithFakeT(func(t crosstests.T) { crosstests.RunText(t, entry) }).text(), `no finding matches crosstests.Expect{Known: "gone"}`)

	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "more"), 0o700))
	files := []string{filepath.Join(dir, "a.hcl"), filepath.Join(dir, "more", "b.hcl")}
	for _, file := range files {
		require.NoError(t, os.WriteFile(file, []byte(caseText), 0o600))
	}
	results := crosstests.RunFiles(t, dir)
	require.Len(t, results, 2)
	for i, result := range results {
		assert.Equal(t, files[i], result.Case)
		assert.Equal(t, crosstests.Agree, result.Verdict)
	}
}

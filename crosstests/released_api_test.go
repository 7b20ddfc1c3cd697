package crosstests_test

import (
	"context"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	ct "github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// releasedAPI has a field for each function that released documentation shows. The assignment below
// stops compiling when one of them is removed or changes its signature.
type releasedAPI struct {
	diff      func(ct.T, ct.Resource, ct.Config, ct.Config, ...ct.Option) ct.Result
	create    func(ct.T, ct.Resource, ct.Config, ...ct.Option) ct.Result
	configure func(ct.T, ct.Provider, ct.Config, ...ct.Option) ct.Result
	run       func(ct.T, ct.Target, []ct.Step, ...ct.Option) ct.Result
	runText   func(ct.T, string, ...ct.Option) ct.Result
	runFiles  func(*testing.T, string, ...ct.Option) []ct.Result
	minimize  func(ct.T, ct.Target, []ct.Step, ...ct.Option) ct.Minimized
	generate  func(ct.Resource, ...generate.Feature) *rapid.Generator[[]ct.Step]

	sdkv2           func(*schema.Resource) ct.Resource
	framework       func(func() resource.Resource) ct.Resource
	frameworkSchema func(resourceschema.Schema) ct.Resource
	resource        func(ct.Provider, string) ct.Resource
	withInfo        func(ct.Resource, *info.Resource) ct.Resource
	withMeta        func(ct.Resource, any) ct.Resource
	inMemory        func(ct.Resource) ct.Resource
	address         func(ct.Resource) string
	with            func(ct.Resource, ct.Config) ct.Part
	describe        func(ct.Resource) (*schemas.Type, error)

	merge            func(...ct.Config) ct.Config
	withPulumiInputs func(ct.Config, ct.Values) ct.Config
	properties       func(pulumiresource.PropertyMap) ct.Values
	secret, unknown  func(any) ct.Marked

	apply, plan      func(...ct.Part) ct.Step
	refresh, destroy func() ct.Step
	declare          func(string, ct.Config) ct.Part
	module           func(string, string, ct.HCL) ct.Part
	upgrade          func(ct.Target) ct.Step
	importStep       func(string, string) ct.Step
	get, existing    func(string, string, ct.Values) ct.Step
	drift            func(string, ct.Values) ct.Step
	gone             func(string) ct.Step
	do               func(func()) ct.Step
	steps            func(...*schemas.Step) []ct.Step

	newRunner      func(ct.Options) (*ct.Runner, error)
	runnerRunSteps func(*ct.Runner, context.Context, string, ct.Target, ...ct.Step) ct.Result
	runnerRun      func(*ct.Runner, context.Context, *schemas.Case) ct.Result
	runnerRunFile  func(*ct.Runner, context.Context, string) ct.Result
	runnerMinimize func(*ct.Runner, context.Context, *schemas.Case) (ct.Minimized, error)
	readFile       func(string) (*schemas.Case, error)
	parse          func(string, []byte) (*schemas.Case, error)
}

var (
	_ = releasedAPI{
		ct.Diff, ct.Create, ct.Configure, ct.Run, ct.RunText, ct.RunFiles, ct.Minimize, ct.Generate,
		ct.SDKv2, ct.Framework, ct.FrameworkSchema, ct.Provider.Resource, ct.Resource.WithInfo, ct.Resource.WithMeta,
		ct.Resource.InMemory, ct.Resource.Address, ct.Resource.With, ct.Resource.Describe,
		ct.Merge, ct.WithPulumiInputs, ct.Properties, ct.Secret, ct.Unknown,
		ct.Apply, ct.Plan, ct.Refresh, ct.Destroy, ct.Declare, ct.Module, ct.Upgrade, ct.Import, ct.Get, ct.Existing,
		ct.Drift, ct.Gone, ct.Do, ct.Steps,
		ct.NewRunner, (*ct.Runner).RunSteps, (*ct.Runner).Run, (*ct.Runner).RunFile, (*ct.Runner).Minimize,
		schemas.ReadFile, schemas.Parse,
	}
	_ = []ct.Config{ct.Values{}, ct.Cty{}, ct.CtyObject(cty.EmptyObjectVal), ct.HCL("")}
	_ = ct.Provider{
		SDKv2: nil, Info: nil, Live: true, Config: nil, Meta: nil, Computed: map[string]ct.Values{},
		Framework: ct.FrameworkParts{Resources: nil, DataSources: nil, Functions: nil}.Provider,
	}
	_ = []ct.Option{
		ct.AllowFailures(), ct.KeepSlot(), ct.ExpectFailure{Step: 2, Message: ""},
		ct.Expect{Step: 2, Aspect: "action", Address: "", Path: "", Known: ""},
		ct.Options{
			Terraform: "", PulumiCLI: true, Known: []string{}, Strict: true, Verbose: true, Keep: "", Timeout: time.Second, Batch: 1,
			ShowSecrets: true, TerraformModule: "", Bridge: "", ProviderBinaries: []string{}, Intercept: nil,
			Components: &ct.ComponentProvider{Types: map[string]string{}, Construct: nil, Server: nil, Binary: ""},
		},
	}
)

func TestReleasedResultFieldsAreReadable(t *testing.T) {
	t.Parallel()
	disk := ct.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{"zone": {Type: schema.TypeString, Optional: true, ForceNew: true}}})
	result := ct.Diff(t, disk, ct.Values{"zone": "a"}, ct.Values{"zone": "b"}, ct.Options{Verbose: true})
	require.Equal(t, ct.Agree, result.Verdict)
	assert.Empty(t, result.Findings)
	assert.Equal(t, trace.Replace, result.Steps[1].Pulumi.Actions[disk.Address()])
	assert.Equal(t, "b", result.Pulumi[1].State[disk.Address()].Value.Get("zone").Text)
	assert.NotEmpty(t, result.Pulumi[1].Changes[disk.Address()].Paths)
	assert.NotEmpty(t, result.Terraform[1].Calls)
	assert.NotEmpty(t, result.Terraform[1].Rendered)
}

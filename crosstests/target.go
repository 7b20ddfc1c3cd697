package crosstests

import (
	"cmp"
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
)

// A Target is the code under test: a [Provider] or a [Resource].
type Target interface{ provider() Provider }

// A Provider is a whole provider written in Go. Nothing that it points to is ever changed, so
// one value can serve many parallel tests.
type Provider struct {
	// SDKv2 and Framework are the provider. A muxed one has both.
	SDKv2     *schema.Provider
	Framework func() provider.Provider
	// Info holds the bridge's settings. Its P, its name and its tokens are not used.
	Info *info.Provider
	// Live runs the provider's own Configure, importers, creates, reads, updates and deletes,
	// against whatever they talk to. By default an in-memory cloud takes their place, and only
	// the provider's schemas, validators, plan hooks, upgraders and functions run.
	Live bool
	// Config is the provider's configuration in every step that has no provider block.
	Config Config
	// Meta is what resources are given as SDKv2's meta or the Framework's ProviderData, where the
	// provider's own Configure does not run or gives nothing.
	Meta any
	// Computed holds, by resource type or data source, what the in-memory cloud fills in for
	// computed attributes. Any other gets a fixed value of its type.
	Computed map[string]Values
	// Seeds holds, by TYPE or data.TYPE, configurations that the provider accepts. They may be partial. [Audit] starts
	// from them, and both it and [Generate] try their values on a validator that rejects a generated one.
	Seeds map[string][]Config
}

func (p Provider) provider() Provider { return p }

// Resource picks one of the provider's resource types.
func (p Provider) Resource(typeName string) Resource { return Resource{Provider: p, Type: typeName} }

// A Resource is one resource type of a provider.
type Resource struct {
	Provider Provider
	Type     string
}

func (r Resource) provider() Provider { return r.Provider }

// defaultType is the name of a resource that has none of its own.
const defaultType = schemas.ProviderName + "_resource"

// SDKv2 makes a target of one resource, with the type name crosstest_resource. Its own functions run, and the
// in-memory cloud implements each create, read, update or delete that it lacks.
func SDKv2(r *schema.Resource) Resource {
	return Provider{SDKv2: &schema.Provider{ResourcesMap: map[string]*schema.Resource{defaultType: r}}, Live: true}.Resource(defaultType)
}

// Framework makes a target of one resource, in a provider called crosstest. Its own methods run.
func Framework(newResource func() resource.Resource) Resource {
	parts := FrameworkParts{Resources: []func() resource.Resource{newResource}}
	return Provider{Framework: parts.Provider, Live: true}.
		Resource(userprovider.GetFrameworkTypeName(context.Background(), parts.Provider(), newResource()))
}

// FrameworkSchema makes a target of a schema, with the type name crosstest_resource. The
// in-memory cloud serves its operations.
func FrameworkSchema(s resourceschema.Schema) Resource {
	return Framework(func() resource.Resource { return userprovider.SchemaOnlyResource{Name: defaultType, Fields: s} })
}

// WithInfo returns the resource with these settings for the bridge.
func (r Resource) WithInfo(settings *info.Resource) Resource {
	whole := *cmp.Or(r.Provider.Info, bridged.DefaultInfo())
	resources := map[string]*info.Resource{}
	maps.Copy(resources, whole.Resources)
	resources[r.Type] = settings
	whole.Resources, r.Provider.Info = resources, &whole
	return r
}

// WithMeta returns the resource with this [Provider.Meta], such as a fake client.
func (r Resource) WithMeta(meta any) Resource {
	r.Provider.Meta = meta
	return r
}

// InMemory returns the resource with the in-memory cloud in place of its own operations.
func (r Resource) InMemory() Resource {
	r.Provider.Live = false
	return r
}

// Address returns the address that [Diff], [Create] and [Resource.With] give the resource: TYPE.main.
func (r Resource) Address() string { return r.Type + ".main" }

// With declares the resource in an [Apply] or a [Plan].
func (r Resource) With(config Config) Part { return Declare(r.Address(), config) }

// FrameworkParts make a Framework provider of some pieces, with no more code. Use the method
// value parts.Provider as [Provider.Framework].
type FrameworkParts struct {
	// Schema is that of the provider's configuration.
	Schema      providerschema.Schema
	Resources   []func() resource.Resource
	DataSources []func() datasource.DataSource
	Functions   []func() function.Function
}

// Provider returns a provider called crosstest that serves the parts.
func (parts FrameworkParts) Provider() provider.Provider { return partsProvider{parts} }

type partsProvider struct{ parts FrameworkParts }

func (partsProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = schemas.ProviderName
}

func (p partsProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = p.parts.Schema
}

func (partsProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
}

func (p partsProvider) Resources(context.Context) []func() resource.Resource {
	return p.parts.Resources
}

func (p partsProvider) DataSources(context.Context) []func() datasource.DataSource {
	return p.parts.DataSources
}

func (p partsProvider) Functions(context.Context) []func() function.Function {
	return p.parts.Functions
}

// Package apitest tests the Go API from outside, with providers written as a user would.
package apitest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	pschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/trace"
)

// A backend is the service behind the shop provider: names by id.
type backend struct {
	sync.Mutex
	names map[string]string
	// regions records the argument of each Configure call.
	regions []string
}

func newBackend() *backend { return &backend{names: map[string]string{}} }

func (b *backend) put(id, name string) {
	b.Lock()
	defer b.Unlock()
	if b.names[id] = name; name == "" {
		delete(b.names, id)
	}
}

func (b *backend) get(id string) string {
	b.Lock()
	defer b.Unlock()
	return b.names[id]
}

func (b *backend) configure(region string) *backend {
	b.Lock()
	defer b.Unlock()
	b.regions = append(b.regions, region)
	return b
}

func (b *backend) reset() {
	b.Lock()
	defer b.Unlock()
	clear(b.names)
}

func optional(ty schema.ValueType) *schema.Schema { return &schema.Schema{Type: ty, Optional: true} }

// newSDKv2Provider returns a provider with the resource shop_item and the data source shop_stock.
func newSDKv2Provider(b *backend) *schema.Provider {
	write := func(d *schema.ResourceData, meta any) error {
		if d.Id() == "" {
			d.SetId("id-" + d.Get("name").(string))
		}
		meta.(*backend).put(d.Id(), d.Get("name").(string))
		return nil
	}
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"region": optional(schema.TypeString), "token": {Type: schema.TypeString, Optional: true, Sensitive: true},
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			return b.configure(d.Get("region").(string)), nil
		},
		ResourcesMap: map[string]*schema.Resource{"shop_item": {
			Schema: map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}},
			Create: write, Update: write,
			Read: func(d *schema.ResourceData, meta any) error {
				name := meta.(*backend).get(d.Id())
				if name == "" {
					d.SetId("")
				}
				return d.Set("name", name)
			},
			Delete: func(d *schema.ResourceData, meta any) error {
				meta.(*backend).put(d.Id(), "")
				return nil
			},
			Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		}},
		DataSourcesMap: map[string]*schema.Resource{"shop_stock": {
			Schema: map[string]*schema.Schema{
				"item": {Type: schema.TypeString, Required: true}, "name": {Type: schema.TypeString, Computed: true},
			},
			Read: func(d *schema.ResourceData, meta any) error {
				d.SetId("stock")
				return d.Set("name", meta.(*backend).get(d.Get("item").(string)))
			},
		}},
	}
}

// frameworkProvider is the Framework equivalent of newSDKv2Provider, plus the function shout.
type frameworkProvider struct {
	prefix  string
	backend *backend
}

func (p frameworkProvider) new() provider.Provider { return p }

func (p frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = p.prefix
}

func (frameworkProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema.Attributes = map[string]pschema.Attribute{
		"region": pschema.StringAttribute{Optional: true}, "token": pschema.StringAttribute{Optional: true, Sensitive: true},
	}
}

func (p frameworkProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var region types.String
	resp.Diagnostics = req.Config.GetAttribute(ctx, path.Root("region"), &region)
	resp.ResourceData, resp.DataSourceData = p.backend.configure(region.ValueString()), p.backend
}

func (frameworkProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{newItem}
}

func (frameworkProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return &stock{} }}
}

func (frameworkProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return shout{} }}
}

type item struct{ backend *backend }

type itemModel struct {
	ID   types.String `tfsdk:"id"`
	Name types.String `tfsdk:"name"`
}

func newItem() resource.Resource { return &item{} }

func (*item) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_item"
}

func (*item) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]rschema.Attribute{
		"id":   rschema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name": rschema.StringAttribute{Required: true},
	}
}

func (r *item) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.backend, _ = req.ProviderData.(*backend)
}

func (r *item) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m itemModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	m.ID = types.StringValue("id-" + m.Name.ValueString())
	r.backend.put(m.ID.ValueString(), m.Name.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *item) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m itemModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if m.Name = types.StringValue(r.backend.get(m.ID.ValueString())); m.Name.ValueString() == "" {
		resp.State.RemoveResource(ctx)
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *item) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m itemModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	r.backend.put(m.ID.ValueString(), m.Name.ValueString())
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *item) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m itemModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	r.backend.put(m.ID.ValueString(), "")
}

func (*item) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

type stock struct{ backend *backend }

func (*stock) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_stock"
}

func (*stock) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = map[string]dschema.Attribute{
		"item": dschema.StringAttribute{Required: true}, "name": dschema.StringAttribute{Computed: true},
	}
}

func (d *stock) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.backend, _ = req.ProviderData.(*backend)
}

func (d *stock) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var id string
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("item"), &id)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), d.backend.get(id))...)
}

type shout struct{}

func (shout) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "shout"
}

func (shout) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Parameters: []function.Parameter{function.StringParameter{Name: "text"}}, Return: function.StringReturn{},
	}
}

func (shout) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	resp.Error = function.ConcatFuncErrors(req.Arguments.Get(ctx, &text), resp.Result.Set(ctx, strings.ToUpper(text)))
}

// newDisk returns a resource without CRUD callbacks.
func newDisk() *schema.Resource {
	return &schema.Resource{
		SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{
				"zone": {Type: schema.TypeString, Optional: true, ForceNew: true},
				"size": optional(schema.TypeInt),
				"tags": {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
				"rule": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
					"port": optional(schema.TypeInt), "note": optional(schema.TypeString),
				}}},
			}
		},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if old, size := d.GetChange("size"); d.NewValueKnown("size") && size.(int) < old.(int) {
				return errors.New("a disk cannot shrink")
			}
			return nil
		},
	}
}

// A fakeT records a test's output.
type fakeT struct {
	errors, logs []string
	stopped      bool
}

func (*fakeT) Helper()      {}
func (*fakeT) Name() string { return "TestFake" }

func (f *fakeT) Logf(format string, args ...any) {
	f.logs = append(f.logs, fmt.Sprintf(format, args...))
}

func (f *fakeT) Errorf(format string, args ...any) {
	f.errors = append(f.errors, fmt.Sprintf(format, args...))
}

func (f *fakeT) FailNow() {
	f.stopped = true
	runtime.Goexit()
}

func (f *fakeT) text() string { return strings.Join(f.errors, "\n") }

func runWithFakeT(test func(crosstests.T)) *fakeT {
	f := &fakeT{}
	var running sync.WaitGroup
	running.Go(func() { test(f) })
	running.Wait()
	return f
}

// getActions returns Pulumi's action on address at each step.
func getActions(result crosstests.Result, address string) (all []trace.Action) {
	for _, step := range result.Steps {
		all = append(all, step.Pulumi.Actions[address])
	}
	return all
}

// getPulumiState returns the state of address after step, which counts from 1.
func getPulumiState(result crosstests.Result, step int, address string) string {
	return result.Pulumi[step-1].State[address].Value.String()
}

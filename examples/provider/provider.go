// Package provider stands for the repository of a bridged provider: an SDKv2 resource, a
// Framework resource, and the bridge's settings. Its tests show crosstest in use there.
package provider

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
)

// A Client is the provider's way to the service. A real one would call it.
type Client struct {
	// Sizes holds each disk's size, by id.
	Sizes map[string]int
}

// SDKv2 returns the provider's SDKv2 half.
func SDKv2() *schema.Provider {
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"token": {Type: schema.TypeString, Optional: true, Sensitive: true},
		},
		ResourcesMap: map[string]*schema.Resource{"acme_disk": resourceDisk()},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			if d.Get("token") == "" {
				return nil, diag.Errorf("a token is required")
			}
			return &Client{Sizes: map[string]int{}}, nil
		},
	}
}

// Info returns the bridge's settings.
func Info() *info.Provider {
	return &info.Provider{Name: "acme", Resources: map[string]*info.Resource{
		"acme_disk": {Tok: "acme:index/disk:Disk", Fields: map[string]*info.Schema{"size": {Name: "gigabytes"}}},
		"acme_tag":  {Tok: "acme:index/tag:Tag"},
	}}
}

func resourceDisk() *schema.Resource {
	write := func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		d.SetId(strings.ToLower(d.Get("name").(string)))
		meta.(*Client).Sizes[d.Id()] = d.Get("size").(int)
		return nil
	}
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			"name": {
				Type: schema.TypeString, Required: true, ForceNew: true,
				DiffSuppressFunc: func(_, old, name string, _ *schema.ResourceData) bool {
					return old != "" && strings.EqualFold(old, name)
				},
			},
			"size": {Type: schema.TypeInt, Required: true},
		},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if old, size := d.GetChange("size"); d.NewValueKnown("size") && size.(int) < old.(int) {
				return errors.New("a disk cannot shrink")
			}
			return nil
		},
		CreateContext: write,
		UpdateContext: write,
		ReadContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			return diag.FromErr(d.Set("size", meta.(*Client).Sizes[d.Id()]))
		},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			delete(meta.(*Client).Sizes, d.Id())
			return nil
		},
	}
}

package apitest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
)

// newLeakingProvider leaks its secrets through every channel available to a provider. Each contains "canary".
func newLeakingProvider() crosstests.Provider {
	sensitive := func(s schema.Schema) *schema.Schema {
		s.Type, s.Sensitive = schema.TypeString, true
		return &s
	}
	return crosstests.Provider{
		Live: true, Config: values{"token": "canary-unmarked", "password": "canary \"<1>\"\n${x}'s é"},
		Info: &info.Provider{Resources: map[string]*info.Resource{"vault_key": {Fields: map[string]*info.Schema{"hint": {Secret: new(true)}}}}},
		SDKv2: &schema.Provider{
			Schema: map[string]*schema.Schema{
				"token":    optional(schema.TypeString),
				"password": sensitive(schema.Schema{Optional: true}),
				"login":    sensitive(schema.Schema{Optional: true, DefaultFunc: schema.EnvDefaultFunc("VAULT_LOGIN", nil)}),
			},
			ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
				return fmt.Sprintf("%q %v %s", d.Get("password"), d.Get("login"), os.Getenv("VAULT_API_TOKEN")), nil
			},
			ResourcesMap: map[string]*schema.Resource{"vault_key": {
				Schema: map[string]*schema.Schema{
					"private": sensitive(schema.Schema{Computed: true}), "echo": {Type: schema.TypeString, Computed: true},
					"hint": optional(schema.TypeString), "label": optional(schema.TypeString),
					"user": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
						"phrase": sensitive(schema.Schema{Optional: true, ValidateFunc: func(v any, _ string) ([]string, []error) {
							if strings.Contains(v.(string), "weak") {
								return nil, []error{fmt.Errorf("%s is too weak", v)}
							}
							return nil, nil
						}}),
					}}},
				},
				CreateContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
					d.SetId("key")
					log.Print(meta)
					_, _ = d.Set("private", "canary-made"), d.Set("echo", fmt.Sprint("canary-made for ", meta))
					return diag.Diagnostics{{Severity: diag.Warning, Summary: fmt.Sprint("logged in as ", meta)}}
				},
			}},
		},
	}
}

// collectOutputs runs newLeakingProvider and returns each output by name.
func collectOutputs(t *testing.T, options crosstests.Options) map[string]string {
	t.Setenv("VAULT_LOGIN", "canary-env")
	t.Setenv("VAULT_API_TOKEN", "canary-undeclared")
	t.Setenv("TF_LOG", "TRACE")
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)

	r := newLeakingProvider().Resource("vault_key")
	options.Keep, options.Verbose = t.TempDir(), true
	var result crosstests.Result
	actual := runWithFakeT(func(t crosstests.T) {
		result = crosstests.Run(t, r, []crosstests.Step{
			crosstests.Apply(r.With(crosstests.WithPulumiInputs(
				values{"user": values{"phrase": "canary-tf"}, "hint": "canary-hint", "label": crosstests.Secret("canary-marked")},
				values{"users": []values{{"phrase": "canary-pu"}}}))),
			crosstests.Plan(crosstests.HCL(`locals { a = "weak canary" }`), r.With(crosstests.HCL(`user { phrase = local.a }`))),
		}, options)
	})
	require.Equal(t, crosstests.Diverge, result.Verdict, actual.text())
	encoded, err := json.Marshal(result)
	require.NoError(t, err)
	out := map[string]string{
		"failure": actual.text(), "report": result.String(), "JSON": string(encoded), "case": string(result.Tested().Print()),
		"traces": fmt.Sprint(result.Terraform, result.Pulumi),
	}
	assert.NotContains(t, logged.String(), "canary")
	require.NoError(t, filepath.WalkDir(options.Keep, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(path)
			out["kept "+filepath.Ext(path)] += string(content)
		}
		return err
	}))
	require.Len(t, out, 8)
	return out
}

func TestSecretsAreRedactedInAllOutputs(t *testing.T) {
	for name, text := range collectOutputs(t, crosstests.Options{}) {
		assert.NotContains(t, text, "canary", name)
		if name != "report" {
			assert.Contains(t, text, "(secret ", name)
		}
	}
}

// TestShowSecrets is also the positive control for the test above.
func TestShowSecrets(t *testing.T) {
	out := collectOutputs(t, crosstests.Options{ShowSecrets: true})
	for name, text := range out {
		assert.Contains(t, text, "canary", name)
	}
	for _, secret := range []string{"env", "undeclared", "made", "tf", "pu", "hint", "marked", "unmarked"} {
		assert.Contains(t, out["traces"], "canary-"+secret)
	}
}

package ordertest_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

const databaseCase = "testdata/database.hcl"

func withComponents(p crosstests.ComponentProvider) crosstests.Options {
	p.Types = map[string]string{"database": databaseToken}
	return crosstests.Options{Components: &p}
}

func newRunner(t *testing.T, options crosstests.Options) *crosstests.Runner {
	runner, err := crosstests.NewRunner(options)
	require.NoError(t, err)
	return runner
}

func readCase(t *testing.T, path string) *schemas.Case {
	c, err := schemas.ReadFile(path)
	require.NoError(t, err)
	return c
}

func TestComponentVerdictForEveryProviderForm(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	require.NoError(t, err)
	for name, newProvider := range map[string]func(fault) crosstests.ComponentProvider{
		"function": func(f fault) crosstests.ComponentProvider {
			return crosstests.ComponentProvider{Construct: f.construct}
		},
		"server": func(f fault) crosstests.ComponentProvider { return crosstests.ComponentProvider{Server: f.serve} },
		"binary": func(f fault) crosstests.ComponentProvider {
			return crosstests.ComponentProvider{Binary: self, Env: []string{faultVariable + "=" + string(f)}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			correct := crosstests.RunFiles(t, databaseCase, withComponents(newProvider(noFault)))[0]
			assert.Equal(t, crosstests.Agree, correct.Verdict)
			assert.Contains(t, correct.Pulumi[0].State["node.app"].DependsOn, "module.database.node.server")
			crosstests.RunFiles(t, databaseCase, withComponents(newProvider(ignoresDependsOn)), crosstests.Expect{Aspect: compare.Order})
		})
	}
}

func TestPlantedComponentFaultsAreDetectedAndMinimized(t *testing.T) {
	t.Parallel()
	const server, backup = "module.database.node.server", "module.database.node.backup"
	for f, expected := range map[fault]struct {
		location string
		// rootResources are the resources that remain in the root module.
		rootResources []string
	}{
		dropsInputDeps:   {"order of " + server + " (source of a value)", []string{"network"}},
		dropsOutputDeps:  {"order of node.app (source of a value)", []string{"app"}},
		ignoresDependsOn: {"order of " + backup, []string{"permit"}},
		losesSecret:      {"secrecy of " + server + " at parent", nil},
		losesUnknown:     {"inputs of " + server + " at parent (raw config in plan)", []string{"network"}},
	} {
		t.Run(string(f), func(t *testing.T) {
			t.Parallel()
			runner, c := newRunner(t, withComponents(crosstests.ComponentProvider{Construct: f.construct})), readCase(t, databaseCase)
			minimized, err := runner.Minimize(t.Context(), c)
			require.NoError(t, err)
			t.Logf("%s\n%s", minimized.Case.Print(), minimized.Result)
			assert.Equal(t, crosstests.Diverge, minimized.Result.Verdict)
			assert.Equal(t, expected.location, crosstests.Describe(minimized.Cause.Finding))
			assert.Equal(t, compare.Remote, minimized.Cause.Finding.Form)
			expectedStepCount := 1
			if f == ignoresDependsOn { // The destroy is kept for the worst consequence, a delete out of order.
				expectedStepCount = 2
			}
			require.Len(t, minimized.Case.Steps, expectedStepCount)
			var rootResources []string
			for _, r := range minimized.Case.Steps[0].Config.Resources {
				rootResources = append(rootResources, r.Name)
			}
			assert.Equal(t, expected.rootResources, rootResources)
			correct := newRunner(t, withComponents(crosstests.ComponentProvider{Construct: noFault.construct})).Run(t.Context(), minimized.Case)
			assert.Equal(t, crosstests.Agree, correct.Verdict, "the minimized case must reproduce only the planted fault\n%s", correct)
		})
	}
}

func TestComponentErrorsAreReported(t *testing.T) {
	t.Parallel()
	run := func(p crosstests.ComponentProvider) crosstests.Result {
		return newRunner(t, withComponents(p)).RunFile(t.Context(), databaseCase)
	}
	assert.Contains(t, run(crosstests.ComponentProvider{Construct: addsExtraChild.construct}).Details(), "action of module.unknown.node.database-spare")
	assert.Contains(t, run(crosstests.ComponentProvider{Construct: panics.construct}).Steps[0].Pulumi.Error, "planted component panic")
	assert.Contains(t, run(crosstests.ComponentProvider{Binary: "false"}).Error, "starting false: the process exited without printing its port")
	assert.Contains(t, run(crosstests.ComponentProvider{Binary: "echo"}).Error, "in place of its port")
	assert.Contains(t, run(crosstests.ComponentProvider{Binary: "./no-such-program"}).Error, "no such file")
}

func TestInvalidOptionsAreRejected(t *testing.T) {
	t.Parallel()
	correct := withComponents(crosstests.ComponentProvider{Construct: noFault.construct})
	for message, options := range map[string]crosstests.Options{
		"exactly one of":      withComponents(crosstests.ComponentProvider{}),
		"needs Types":         {Components: &crosstests.ComponentProvider{Binary: "x"}},
		"PACKAGE:MODULE:NAME": {Components: &crosstests.ComponentProvider{Binary: "x", Types: map[string]string{"a": "Database"}}},
		"not both":            {Components: correct.Components, TerraformModule: "x"},
		"pulumi CLI":          {Components: correct.Components, PulumiCLI: true},
		"no such file":        {TerraformModule: "./no-such-program"},
	} {
		_, err := crosstests.NewRunner(options)
		assert.ErrorContains(t, err, message)
	}
	other := readCase(t, "../../fixtures/cases/suppressed-diff.hcl")
	assert.Contains(t, newRunner(t, correct).Run(t.Context(), other).Error, "the case has no module")
}

var nodes = crosstests.Provider{SDKv2: &schema.Provider{ResourcesMap: map[string]*schema.Resource{
	"node": {Schema: map[string]*schema.Schema{"parent": {Type: schema.TypeString, Optional: true}}},
}}}

func writeDirectory(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestModuleDirectoryIsTheReference(t *testing.T) {
	t.Parallel()
	dir := writeDirectory(t, map[string]string{
		"versions.tf": "\ufeffterraform {\r\n\trequired_version = \">= 1.0\" # ünï\r\n}\r\nvariable \"network_id\" {}\r\n",
		"main.tf": `resource "node" "server" { parent = var.network_id }
			module "safety" { source = "./safety" }
			output "server_id" { value = node.server.id }`,
		"safety/main.tf": `resource "node" "backup" {}`,
	})
	result := crosstests.Run(t, nodes, []crosstests.Step{
		crosstests.Apply(
			crosstests.Declare("node.network", nil),
			crosstests.Module("database", dir, "network_id = node.network.id"),
			crosstests.Declare("node.app", crosstests.HCL("parent = module.database.server_id"))),
		crosstests.Destroy(),
	}, withComponents(crosstests.ComponentProvider{Construct: noFault.construct}))
	assert.Equal(t, []string{"module.database.module.safety.node.backup", "module.database.node.server", "node.app", "node.network"},
		slices.Sorted(maps.Keys(result.Pulumi[0].State)))
}

func TestInvalidModuleDirectoryErrorHasLineNumber(t *testing.T) {
	t.Parallel()
	for message, text := range map[string]string{
		"main.tf:3:3: a module's source must be a directory": "terraform {}\nmodule \"a\" {\n  source = \"hashicorp/consul/aws\"\n}",
		"more than 16 deep":      `module "a" { source = "./" }`,
		"there are no .tf files": `module "a" { source = "./gone" }`,
		"main.tf:2":              "\nresource {",
	} {
		assert.ErrorContains(t, schemas.ReadModule(&schemas.Config{}, writeDirectory(t, map[string]string{"main.tf": text})), message)
	}
}

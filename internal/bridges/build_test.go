package bridges

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest"
)

func TestEmbeddedSourceIsComplete(t *testing.T) {
	for path, text := range serverFiles() {
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		require.NoError(t, err)
		for _, imported := range file.Imports {
			if pkg, own := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), OwnModule+"/"); own {
				found, err := fs.Glob(crosstest.ProviderSource, pkg+"/*.go")
				require.NoError(t, err)
				assert.NotEmpty(t, found, "%s imports %s: add that to source.go", path, pkg)
			}
		}
	}
}

func createCheckout(t *testing.T, goMod string) string {
	dir := filepath.Join(t.TempDir(), "my bridge")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o600))
	return dir
}

func TestParseSource(t *testing.T) {
	dir := createCheckout(t, "module "+Module+"\r\n")
	for text, expected := range map[string]Source{
		"v3.81.0": {Version: "v3.81.0"}, "3.81.0": {Version: "v3.81.0"}, "v3.81": {Version: "v3.81.0"}, dir: {Dir: dir},
	} {
		actual, err := ParseSource(text)
		require.NoError(t, err)
		assert.Equal(t, expected, actual)
	}
	for text, expected := range map[string]string{
		"v2.0.0": "begin with v3", "latest": "neither a version", createCheckout(t, "module other"): `its module is "other"`,
	} {
		_, err := ParseSource(text)
		assert.ErrorContains(t, err, expected)
	}
}

func TestGoModKeepsBridgeRequirements(t *testing.T) {
	dir := createCheckout(t, "module "+Module+`
go 1.21
require (
	github.com/hashicorp/terraform-plugin-mux v0.1.0
	example.invalid/inner v0.0.0
)
replace example.invalid/inner => ./inner
replace github.com/hashicorp/terraform-plugin-sdk/v2 => example.invalid/fork/v2 v2.1.0
`)
	goMod, err := buildGoMod(Source{Dir: dir}, dir, serverRecipe())
	require.NoError(t, err)
	for _, expected := range []string{
		"module " + OwnModule, "terraform-plugin-mux v0.1.0", "terraform-plugin-framework v1.7.0",
		"=> example.invalid/fork/v2 v2.1.0", Module + ` => "` + dir + `"`, "github.com/agext/levenshtein v",
	} {
		assert.Contains(t, string(goMod), expected)
	}
	assert.NotContains(t, string(goMod), "inner")
}

// This is the quick part of make test-bridges: all of the provider side that needs no bridge.
func TestCasesCompileOnTheOldestLibraries(t *testing.T) {
	modFile := filepath.Join(t.TempDir(), "go.mod")
	sums, err := os.ReadFile("../../go.sum")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(modFile), "go.sum"), sums, 0o600))
	current, err := os.ReadFile("../../go.mod")
	require.NoError(t, err)
	const bridge81Replacements = `
replace github.com/zclconf/go-cty => github.com/zclconf/go-cty v1.14.2
replace github.com/hashicorp/hcl/v2 => github.com/hashicorp/hcl/v2 v2.19.1
replace github.com/hashicorp/terraform-plugin-go => github.com/hashicorp/terraform-plugin-go v0.22.0
`
	require.NoError(t, os.WriteFile(modFile, append(current, bridge81Replacements...), 0o600))
	out, err := exec.CommandContext(t.Context(), "go", "build", "-tags=bridge_process", "-mod=mod", "-modfile="+modFile, "../../schemas").CombinedOutput()
	assert.NoError(t, err, string(out))
}

func TestGoCommandKeepsUserGoFlags(t *testing.T) {
	dir := createCheckout(t, "module example.invalid/m\ngo 1.27\n")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte("//go:build mine\n\npackage m\n"), 0o600))
	t.Setenv("GOFLAGS", "-tags=mine -mod=vendor -modfile=other.mod")
	files, err := goCommand{dir}.readOutput(t.Context(), "list", "-f", "{{.GoFiles}}")
	require.NoError(t, err)
	assert.Equal(t, "[a.go]", files)
}

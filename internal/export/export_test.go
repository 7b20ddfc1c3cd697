package export

import (
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

const caseWithMarkup = "description = \"A <b>default</b> | in ``` ticks\"\n" + `
resource_type "lamp" {
  attribute "color" {
    type    = string
    default = "r` + "`" + `d %s"
  }
}
apply {
  resource "lamp" "main" {}
}
refresh {}
`

func TestExportedGoTestReproducesFinding(t *testing.T) {
	c, err := schemas.Parse("private/path.hcl", []byte(caseWithMarkup))
	require.NoError(t, err)
	kept := t.TempDir()
	runner, err := crosstests.NewRunner(crosstests.Options{Keep: kept, Verbose: true})
	require.NoError(t, err)
	files, err := Report{Result: runner.Run(t.Context(), c), Programs: os.DirFS(kept), Package: "finding_test"}.Files()
	require.NoError(t, err)
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Path] = file.Text
		assert.NotContains(t, file.Text, "private/path", file.Path)
	}
	assert.Contains(t, texts["step-1-apply/main.tf"], `resource "lamp" "main"`)
	assert.Contains(t, texts["step-1-apply/Pulumi.yaml"], "runtime: yaml")
	assert.Equal(t, string(c.Print()), texts["case.hcl"])
	assert.Contains(t, texts["README.md"], "A \\<b\\>default\\</b\\> \\| in \\`\\`\\` ticks\n")
	assert.Contains(t, texts["README.md"], "````hcl\n"+texts["case.hcl"]+"````\n")

	// A file that is named on the command line is built with the module of the working directory.
	test := filepath.Join(t.TempDir(), "finding_test.go")
	require.NoError(t, os.WriteFile(test, []byte(texts["finding_test.go"]), 0o600))
	output, err := exec.CommandContext(t.Context(), "go", "test", "-ldflags=-s", "-vet=off", test).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "--- FAIL: TestFinding")
	assert.Contains(t, string(output), "inputs of lamp.main at color")
	assert.Contains(t, string(output), "\"r`d %s\"")
}

func TestGoStringRoundTrips(t *testing.T) {
	const text = "a`b\r\n\ufeff\x00\t\"é`"
	value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, quoteGoString(text))
	require.NoError(t, err)
	assert.Equal(t, text, constant.StringVal(value.Value))
}

package crosstests_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/baseline"
)

// TestBaselineChild is the user's test that [TestGoTestBaseline] runs in a subprocess. It reads its
// subtests from CHILD_SUBTESTS, as NAME=DEFAULT,DEFAULT..., with one call for each default value.
func TestBaselineChild(t *testing.T) {
	for subtest := range strings.FieldsSeq(os.Getenv("CHILD_SUBTESTS")) {
		name, defaults, _ := strings.Cut(subtest, "=")
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); defaults == "skip" {
				t.SkipNow()
			}
			for value := range strings.SplitSeq(defaults, ",") {
				// Pulumi puts a default into the raw config, which is a known finding.
				lamp := crosstests.SDKv2(&schema.Resource{Schema: map[string]*schema.Schema{
					"color": {Type: schema.TypeString, Optional: true, Default: value, Sensitive: name == "secret"},
				}})
				options := []crosstests.Option{crosstests.Options{ShowSecrets: true}}
				if name == "secret" {
					options = append(options, crosstests.RecordPreviews())
				}
				crosstests.Create(t, lamp, nil, options...)
			}
		})
	}
}

func TestGoTestBaseline(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(directory, "x_test.go"), []byte("func TestBaselineChild(t *testing.T) {}"), 0o600))
	executable, err := os.Executable()
	require.NoError(t, err)
	run := func(update, subtests string, args ...string) (output string, passed bool) {
		cmd := exec.CommandContext(t.Context(), executable, append([]string{"-test.run=^TestBaselineChild$"}, args...)...)
		cmd.Dir, cmd.Env = directory, append(os.Environ(), "CROSSTEST_UPDATE="+update, "CHILD_SUBTESTS="+subtests)
		text, err := cmd.CombinedOutput()
		return string(text), err == nil
	}
	records := filepath.Join(directory, "testdata", "crosstest")
	readRecord := func(name string) string {
		text, err := os.ReadFile(filepath.Join(records, "TestBaselineChild", name+".baseline"))
		require.NoError(t, err)
		return string(text)
	}

	output, passed := run("1", "a=red,blue b=red b=green secret=hunter2-password")
	require.True(t, passed, output)
	assert.Contains(t, readRecord("a%20call%202"), `crosstest_resource.main at color => Terraform null | Pulumi "blue"`)
	assert.NotContains(t, readRecord("secret"), "hunter2")
	assert.Contains(t, readRecord("secret"), "(create)")

	output, passed = run("", "a=red,blue b=red b=skip secret=hunter2-password", "-test.count=2", "-test.skip=/^b$")
	assert.True(t, passed, "skipped and filtered subtests keep their records: %s", output)

	require.NoError(t, baseline.Directory(records).Write(baseline.File{Name: "TestDeleted/x", Previews: true}))
	const edited = "a=red b=pink c=red"
	output, passed = run("", edited)
	assert.False(t, passed)
	assert.Contains(t, output, `+ Terraform null | Pulumi "pink"`)
	assert.Contains(t, output, "FAIL: TestBaselineChild/c", "a test without a record must have no findings")
	assert.Contains(t, output, "a%20call%202.baseline is stale")
	assert.Contains(t, output, "x.baseline is stale")

	output, passed = run("1", edited)
	require.True(t, passed, output)
	remaining, err := fs.Glob(os.DirFS(records), "*/*")
	require.NoError(t, err)
	assert.Equal(t, []string{"TestBaselineChild/a.baseline", "TestBaselineChild/b.baseline", "TestBaselineChild/c.baseline"}, remaining)
}

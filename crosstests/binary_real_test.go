//go:build binaries

package crosstests_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
)

// newBinaryRunner lets change alter what the dynamic bridge says that it has created.
func newBinaryRunner(t *testing.T, change func(outputs map[string]*structpb.Value)) *crosstests.Runner {
	paths, err := filepath.Glob("../.tools/providers/plugins/*/*/*/*/*/terraform-provider-*")
	require.NoError(t, err)
	require.Len(t, paths, 3, "make test-binaries installs them")
	runner, err := crosstests.NewRunnerContext(t.Context(), crosstests.Options{
		ProviderBinaries: paths, Verbose: true, BuildProgress: crosstests.BuildProgress{Notes: os.Stderr},
		Intercept: func(_ string, request, reply proto.Message, send func() error) error {
			err := send()
			if created, ok := reply.(*pulumirpc.CreateResponse); ok && err == nil && !request.(*pulumirpc.CreateRequest).GetPreview() {
				change(created.GetProperties().GetFields())
			}
			return err
		},
	})
	require.NoError(t, err)
	return runner
}

func newBinaryCase(t *testing.T, provider, config string) *schemas.Case {
	c, err := schemas.Parse("case.hcl", fmt.Appendf(nil, "provider_binary %q {}\napply {\n%s\n}", provider, config))
	require.NoError(t, err)
	return c
}

func TestRealBinariesAgree(t *testing.T) {
	scratch := shortTempDir(t)
	files, err := crosstests.CaseFiles("../testdata/binaries")
	require.NoError(t, err)
	for result := range newBinaryRunner(t, func(map[string]*structpb.Value) {}).RunFiles(t.Context(), files) {
		require.Equal(t, crosstests.Agree, result.Verdict, result.Details())
		assert.NotEmpty(t, result.Pulumi[0].State)
		assert.NotEmpty(t, result.Pulumi[0].Calls)
		assert.Empty(t, result.Pulumi[len(result.Pulumi)-1].State, "what was made is destroyed")
	}
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("TMPDIR", dir)
	return dir
}

func TestRealBinariesAlteredRandomValueIsCaught(t *testing.T) {
	runner := newBinaryRunner(t, func(outputs map[string]*structpb.Value) {
		outputs["hex"] = structpb.NewStringValue(outputs["hex"].GetStringValue() + "0")
	})
	result := runner.Run(t.Context(), newBinaryCase(t, "random", `resource "random_id" "a" { byte_length = 4 }`))
	require.NotEmpty(t, result.Findings, result.Details())
	assert.Equal(t, "state of random_id.a at hex", crosstests.Describe(result.Findings[0]))
}

func TestRealBinariesLeakedSecretIsCaughtAndNotShown(t *testing.T) {
	var mu sync.Mutex
	var key string
	runner := newBinaryRunner(t, func(outputs map[string]*structpb.Value) {
		mu.Lock()
		defer mu.Unlock()
		key = outputs["privateKeyPem"].GetStructValue().GetFields()["value"].GetStringValue()
		outputs["privateKeyPem"], outputs["publicKeyPem"] = structpb.NewStringValue(key), structpb.NewStringValue("see "+key)
	})
	result := runner.Run(t.Context(), newBinaryCase(t, "tls", `resource "tls_private_key" "a" { algorithm = "ED25519" }`))
	aspects := map[compare.Aspect]bool{}
	for _, f := range result.Findings {
		aspects[f.Aspect] = true
	}
	assert.True(t, aspects[compare.Secrecy] && aspects[compare.State], result.Details())

	encoded, err := json.Marshal(result)
	require.NoError(t, err)
	all := fmt.Sprint(string(encoded), result.Details(), result.Terraform, result.Pulumi)
	assert.Contains(t, all, "see (secret ")
	assert.NotContains(t, all, strings.Split(key, "\n")[1])
	assert.NotContains(t, all, "PRIVATE KEY")
}

func TestRealBinariesCheckTheCase(t *testing.T) {
	result := newBinaryRunner(t, nil).Run(t.Context(), newBinaryCase(t, "random", `resource "random_pet" "a" { lengh = 1 }`))
	assert.True(t, result.Invalid)
	assert.Regexp(t, `case.hcl:3:.*"length"`, result.Error)
}

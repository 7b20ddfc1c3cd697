package crosstests_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/tfdriver"
)

// shortTimeout is still far above what a call that does not hang takes on a busy machine.
const shortTimeout = 3 * time.Second

func newMemoCase(t *testing.T, note string) *schemas.Case {
	c, err := schemas.Parse(note+".hcl", fmt.Appendf(nil, `
		resource_type "memo" {
		  attribute "note" { type = string }
		  warn "create" { message = "this is slow" }
		}
		apply {
		  resource "memo" "main" { note = %q }
		}`, note))
	require.NoError(t, err)
	return c
}

// useEmptyTempDir sets TMPDIR to a directory that must be empty when the test ends.
func useEmptyTempDir(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		left, err := os.ReadDir(dir)
		assert.NoError(t, err)
		// The bridge keeps one file for each distinct asset, which other processes may be reading: see docs/limits.md.
		assert.Empty(t, slices.DeleteFunc(left, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), "pulumi-asset-") }))
	})
	return dir
}

func TestTerraformTimeoutFailsOnlyItsCase(t *testing.T) {
	temporary := useEmptyTempDir(t)
	var directoryModes sync.Map
	release, err := userprovider.Provider{SDKv2: &schema.Provider{ResourcesMap: map[string]*schema.Resource{"memo": {
		Schema: map[string]*schema.Schema{"note": {Type: schema.TypeString, Optional: true}},
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			sockets, _ := filepath.Glob(filepath.Join(temporary, "*", "*.sock"))
			for _, socket := range sockets {
				if stat, err := os.Stat(filepath.Dir(socket)); err == nil {
					directoryModes.Store(stat.Mode().Perm(), true)
				}
			}
			if d.SetId("m-1"); d.Get("note") == "stuck" {
				<-t.Context().Done() // It ignores its own context.
			}
			return nil
		},
	}}}}.Release(t.Context(), userprovider.Usage{Members: map[userprovider.Member]bool{{Name: "memo"}: true}})
	require.NoError(t, err)
	driver, err := tfdriver.New(tfdriver.Options{Timeout: shortTimeout})
	require.NoError(t, err)
	run := func(note string) error {
		_, err := driver.Run(t.Context(), &fixtures.Subject{Case: newMemoCase(t, note), Releases: []*fixtures.Release{release}, Live: true})
		return err
	}

	var both sync.WaitGroup
	both.Go(func() { assert.ErrorContains(t, run("stuck"), "the provider did not answer within 3s") })
	both.Go(func() { assert.NoError(t, run("sound")) })
	both.Wait()

	var modes []any
	directoryModes.Range(func(mode, _ any) bool { modes = append(modes, mode); return true })
	assert.Equal(t, []any{os.FileMode(0o700)}, modes, "only this user can reach the provider's socket")
}

func TestPulumiTimeoutFailsOnlyItsCase(t *testing.T) {
	for _, cli := range []bool{false, true} {
		t.Run(fmt.Sprint("cli=", cli), func(t *testing.T) {
			useEmptyTempDir(t)
			runner, err := crosstests.NewRunner(crosstests.Options{
				PulumiCLI: cli, Timeout: shortTimeout,
				Intercept: func(_ string, request, _ proto.Message, send func() error) error {
					if create, ok := request.(*pulumirpc.CreateRequest); ok && strings.Contains(create.String(), "stuck") {
						<-t.Context().Done()
					}
					return send()
				},
			})
			require.NoError(t, err)
			errors := map[string]string{}
			for result := range runner.RunAll(t.Context(), []*schemas.Case{newMemoCase(t, "stuck"), newMemoCase(t, "sound")}) {
				errors[result.Case] = result.Error
			}
			assert.Equal(t, map[string]string{
				"stuck.hcl": "under Pulumi, step 1: timed out: the provider did not answer within 3s", "sound.hcl": "",
			}, errors)
		})
	}
}

func TestEnvironmentIsIgnoredAndRestored(t *testing.T) {
	runner, err := crosstests.NewRunner(crosstests.Options{})
	require.NoError(t, err)
	clean := runner.Run(t.Context(), newMemoCase(t, "a"))
	require.Equal(t, crosstests.Known, clean.Verdict, "TF_LOG=WARN would show the warning that Pulumi drops")
	temporary := useEmptyTempDir(t)
	settings := map[string]string{
		"TF_LOG": "WARN", "TF_LOG_PATH": filepath.Join(temporary, "log"), "TF_CLI_ARGS_plan": "-destroy",
		"PULUMI_DEBUG_GRPC": filepath.Join(temporary, "grpc.json"), "PULUMI_HOME": filepath.Join(temporary, "pulumi"),
	}
	for name, value := range settings {
		t.Setenv(name, value)
	}

	result := runner.Run(t.Context(), newMemoCase(t, "a"))

	assert.Equal(t, clean.Steps, result.Steps)
	assert.Equal(t, clean.Findings, result.Findings)
	for name, value := range settings {
		assert.Equal(t, value, os.Getenv(name))
	}
}

// An engine that continues on errors hangs on the first of these, and crashes on the second.
func TestFailedDeleteAndConfigureDoNotCrashEngine(t *testing.T) {
	for expected, source := range map[string]string{
		"create; replace fails": `
			resource_type "disk" {
			  attribute "zone" {
			    type      = string
			    force_new = true
			  }
			  fail "delete" {}
			}
			apply {
			  resource "disk" "main" { zone = "a" }
			}
			apply {
			  resource "disk" "main" { zone = "b" }
			}`,
		"fails": `
			provider_schema {
			  fail "configure" {}
			}
			resource_type "disk" {}
			apply {
			  resource "disk" "main" {}
			}`,
	} {
		c, err := schemas.Parse("case.hcl", []byte(source))
		require.NoError(t, err)
		for _, cli := range []bool{false, true} {
			t.Run(fmt.Sprint(expected, ", cli=", cli), func(t *testing.T) {
				t.Parallel()
				runner, err := crosstests.NewRunner(crosstests.Options{PulumiCLI: cli})
				require.NoError(t, err)
				result := runner.Run(t.Context(), c)
				require.Equal(t, crosstests.Agree, result.Verdict, result.Details())
				assert.Equal(t, expected, formatActions(result.Pulumi))
			})
		}
	}
}

func TestCancellationAtEachRPCEndsOnlyItsCase(t *testing.T) {
	useEmptyTempDir(t)
	for nth := int64(1); ; nth++ {
		ctx, cancel := context.WithCancel(t.Context())
		var calls atomic.Int64
		runner, err := crosstests.NewRunner(crosstests.Options{Intercept: func(_ string, _, _ proto.Message, send func() error) error {
			if calls.Add(1) == nth {
				cancel()
			}
			return send()
		}})
		require.NoError(t, err)
		result := runner.Run(ctx, newMemoCase(t, "a"))
		if cancel(); calls.Load() < nth {
			require.Greater(t, nth, int64(5))
			return
		}
		assert.Contains(t, result.Error, "context canceled")
	}
}

package campaign

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

// corruptLabel is an interceptor that sends Create and Update the wrong label.
func corruptLabel(_ string, request, _ proto.Message, send func() error) error {
	var inputs *structpb.Struct
	switch q := request.(type) {
	case *rpc.CreateRequest:
		inputs = q.Properties
	case *rpc.UpdateRequest:
		inputs = q.News
	}
	if inputs.GetFields()["label"].GetStringValue() != "" {
		inputs.Fields["label"] = structpb.NewStringValue("planted")
	}
	return send()
}

func runPlantedWorker() {
	if err := RunWorker(context.Background(), runner.Options{Intercept: corruptLabel}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

const twoTypes = `{"provider_schemas": {"p": {"resource_schemas": {
  "plain": {"block": {"attributes": {"size": {"type": "number", "required": true}}}},
  "labelled": {"block": {"attributes": {"label": {"type": "string", "required": true}, "size": {"type": "number", "optional": true}}}}
}}}}`

func TestPlantedBugYieldsOneMinimalConfirmedFinding(t *testing.T) {
	t.Parallel()
	dir, options := t.TempDir(), newTestOptions(t, "planted", 12)
	options.Budget, options.ConfirmModes, options.MaxInFlight = nil, []string{"cli", "nodejs"}, 12
	options.Plan.Schema = filepath.Join(t.TempDir(), "schema.json")
	require.NoError(t, os.WriteFile(options.Plan.Schema, []byte(twoTypes), 0o600))
	options.Plan.Avoid = slices.DeleteFunc(generate.AllFeatures(), func(f generate.Feature) bool {
		return f == generate.SDKv2 || f == generate.Required || f == generate.Computed || f == generate.OptionalComputed
	})
	record, err := runCampaign(t.Context(), t, dir, options)
	require.NoError(t, err)
	assert.Equal(t, Counts{Cases: 12, Agree: 6, Diverge: 6}, record.Counts, "the cases alternate between the two types")
	assert.Equal(t, Cell{Cases: 12, Diverge: 6}, record.Coverage[generate.SDKv2]["create"])
	require.Len(t, record.Findings(), 1)
	found := record.Findings()[0]
	assert.Equal(t, Minimal, found.Stage)
	assert.Equal(t, Confirmed, found.Confirmation, found.Note)
	assert.Equal(t, Confirmed, found.NodeConfirmation, found.Note)
	assert.Equal(t, 6, found.Hits)
	assert.Equal(t, `"planted"`, found.Example.Differences[0].Pulumi)
	saved, err := schemas.ReadFile(filepath.Join(dir, found.File()))
	require.NoError(t, err)
	assert.Len(t, saved.Steps, 1)
	assert.Len(t, saved.Resources[0].Fields, 1)
}

func TestKnownDivergenceDoesNotHideLaterNewFinding(t *testing.T) {
	t.Parallel()
	c, err := schemas.Parse("both.hcl", []byte(`
resource_type "lamp" {
  attribute "label" { type = string }
  attribute "color" {
    type    = string
    default = "red"
  }
}
apply {
  resource "lamp" "main" {}
}
apply {
  resource "lamp" "main" { label = "a" }
}`))
	require.NoError(t, err)
	runner, err := runner.New(t.Context(), runner.Options{Intercept: corruptLabel})
	require.NoError(t, err)
	o := (&worker{runner: runner}).runCase(t.Context(), c)
	assert.Equal(t, result.Diverge, o.Verdict)
	assert.Contains(t, o.Known, "default-in-raw-config")
	require.NotEmpty(t, o.Examples)
	for _, example := range o.Examples {
		assert.Equal(t, 2, example.Differences[0].Step)
		assert.Contains(t, example.Differences[0].Location, "at label")
	}
}

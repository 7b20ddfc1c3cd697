package minimize_test

import (
	"sync/atomic"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/internal/testutil/faults"
)

func TestNewFindingIsPreferredOverKnownFinding(t *testing.T) {
	t.Parallel()
	runner, err := crosstests.NewRunner(crosstests.Options{Intercept: faults.DeleteSkipped})
	require.NoError(t, err)
	found, err := runner.Minimize(t.Context(), parseCase(t, `
resource_type "lamp" {
  attribute "color" {
    type    = string
    default = "red"
  }
}
apply {
  resource "lamp" "main" {}
}
refresh {}
destroy {}`))
	require.NoError(t, err)
	assert.True(t, found.Minimal)
	assert.Equal(t, "resource_type \"lamp\" {}\n\napply {\n  resource \"lamp\" \"main\" {}\n}\n\ndestroy {}\n", string(found.Case.Print()))
}

func TestNondeterministicDivergenceReturnsErrFlaky(t *testing.T) {
	t.Parallel()
	var injected atomic.Bool
	runner, err := crosstests.NewRunner(crosstests.Options{Intercept: func(method string, request, reply proto.Message, send func() error) error {
		if create, ok := request.(*rpc.CreateRequest); ok && !create.Preview && !injected.Swap(true) {
			return faults.WrongInput(method, request, reply, send)
		}
		return send()
	}})
	require.NoError(t, err)
	_, err = runner.Minimize(t.Context(), parseCase(t, `
resource_type "memo" {
  attribute "note" { type = string }
}
apply {
  resource "memo" "main" { note = "a" }
}`))
	require.ErrorIs(t, err, crosstests.ErrFlaky)
	assert.ErrorContains(t, err, "1 of 3 runs")
}

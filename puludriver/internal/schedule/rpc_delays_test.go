package schedule

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const (
	networkURN = "urn:pulumi:test::crosstest::crosstest:index:Node::node.network"
	serverURN  = "urn:pulumi:test::crosstest::crosstest:index:Node::node.server"
)

// newLostEdgeDelays returns the delays for a server whose dependency on a network Pulumi has not stored.
func newLostEdgeDelays(t *testing.T, network trace.Change) *Delays {
	s := &Scheduler{
		Applied: &schemas.Config{Resources: []*schemas.Resource{
			{Type: "node", Name: "network"}, {Type: "node", Name: "server", DependsOn: []string{"node.network"}},
		}},
		Stored:     []apitype.ResourceV3{{URN: networkURN, Custom: true}, {URN: serverURN, Custom: true}},
		Changes:    map[string]trace.Change{"node.network": network, "node.server": {Action: trace.Delete}},
		GetAddress: resource.URN.Name,
	}
	return s.NewDelays(t.Context(), nil)
}

func TestDeleteWaitsForSlowDependency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delays, start := newLostEdgeDelays(t, trace.Change{Action: trace.Delete}), time.Now()
		time.AfterFunc(time.Hour, func() { delays.Delay(&pulumirpc.DeleteRequest{Urn: networkURN})(false) })
		delays.Delay(&pulumirpc.DeleteRequest{Urn: serverURN})(false)
		assert.GreaterOrEqual(t, time.Since(start), time.Hour)
	})
}

func TestDeleteDoesNotWaitForReplacementThatOnlyThePreviewHad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delays, start := newLostEdgeDelays(t, trace.Change{Action: trace.Replace, CreateFirst: true}), time.Now()
		delays.Delay(&pulumirpc.DeleteRequest{Urn: serverURN})(false)
		assert.LessOrEqual(t, time.Since(start), probeDelay)
	})
}

func TestFailureEndsEveryWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		delays, start := newLostEdgeDelays(t, trace.Change{Action: trace.Delete}), time.Now()
		time.AfterFunc(time.Minute, func() { delays.Delay(&pulumirpc.DiffRequest{Urn: networkURN})(true) })
		delays.Delay(&pulumirpc.DeleteRequest{Urn: serverURN})(false)
		assert.Equal(t, time.Minute, time.Since(start))
	})
}

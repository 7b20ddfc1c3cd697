// Package openstack tests a real provider against the in-memory cloud. It needs no account, as
// the provider is never configured and none of its operations run.
package openstack

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/stretchr/testify/assert"
	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/trace"
)

var provider = crosstests.Provider{
	SDKv2:  openstack.Provider(),
	Info:   providerInfo(),
	Config: crosstests.Values{"auth_url": "https://openstack.invalid", "password": "not-a-real-one"},
}

// providerInfo stands for the function in a bridged provider's resources.go.
func providerInfo() *info.Provider {
	settings := &info.Provider{P: shimv2.NewProvider(openstack.Provider()), Name: "openstack"}
	settings.MustComputeTokens(tokens.SingleModule("openstack_", "index", tokens.MakeStandard("openstack")))
	settings.SetAutonaming(255, "-")
	return settings
}

func TestInstanceIsResizedInPlace(t *testing.T) {
	t.Parallel()
	instance := provider.Resource("openstack_compute_instance_v2")
	base := crosstests.Values{"name": "web", "flavor_name": "small", "security_groups": []string{"a", "b"}}
	result := crosstests.Diff(t, instance, base, crosstests.Merge(base, crosstests.Values{"flavor_name": "large"}))
	assert.Equal(t, trace.Update, result.Steps[1].Pulumi.Actions[instance.Address()])
}

// The provider's CustomizeDiff replaces an instance whose flavor has been deleted. Pulumi
// replaces it too, but does not say that the flavor is why.
func TestInstanceWithoutItsFlavorIsReplaced(t *testing.T) {
	t.Parallel()
	instance := provider.Resource("openstack_compute_instance_v2")
	config := instance.With(crosstests.Values{"name": "web", "flavor_name": "small"})
	result := crosstests.Run(t, provider, []crosstests.Step{
		crosstests.Apply(config),
		crosstests.Drift(instance.Address(), crosstests.Values{"flavor_name": ""}),
		crosstests.Refresh(),
		crosstests.Plan(config),
	}, crosstests.Expect{Step: 4, Aspect: "paths", Path: "flavor_name"})
	assert.Equal(t, trace.Replace, result.Steps[3].Pulumi.Actions[instance.Address()])
}

func TestPeerNeedsAPassword(t *testing.T) {
	t.Parallel()
	crosstests.Create(t, provider.Resource("openstack_networking_bgp_peer_v2"),
		crosstests.Values{"peer_ip": "192.0.2.1", "remote_as": 65000, "auth_type": "md5"},
		crosstests.ExpectFailure{Step: 1, Message: "password"})
}

// A port's address pairs are a set with a hash function of the provider's own.
func TestReorderedPairsChangeNothing(t *testing.T) {
	t.Parallel()
	port := provider.Resource("openstack_networking_port_v2")
	a, b := crosstests.Values{"ip_address": "192.0.2.1"}, crosstests.Values{"ip_address": "192.0.2.2"}
	result := crosstests.Diff(t, port,
		crosstests.Values{"network_id": "net", "allowed_address_pairs": []crosstests.Values{a, b}},
		crosstests.Values{"network_id": "net", "allowed_address_pairs": []crosstests.Values{b, a}})
	assert.Equal(t, trace.None, result.Steps[1].Pulumi.Actions[port.Address()])
}

// Audit needs no configurations: it finds values that the provider's validators accept.
func TestAudit(t *testing.T) {
	report := crosstests.Audit(t, provider, crosstests.AuditOptions{Budget: 3 * time.Minute},
		// A refresh drops the bridge's record that two empty collections are defaults.
		crosstests.Expect{Aspect: "program", Address: "openstack_compute_aggregate_v2.main", Path: "__defaults"})
	var total, created, changed float64
	for _, row := range report.Types {
		if row.Data {
			continue
		}
		if total++; row.HasCompleted("create") {
			created++
		}
		if row.HasCompleted("update", "replace") {
			changed++
		}
	}
	assert.GreaterOrEqual(t, created/total, 0.95)
	assert.GreaterOrEqual(t, changed/total, 0.90)
}

// A plan hook may still reject a generated configuration, so a step may fail on both sides.
func TestEveryResourceType(t *testing.T) {
	t.Parallel()
	for i, name := range slices.Sorted(maps.Keys(provider.SDKv2.ResourcesMap)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := provider.Resource(name)
			crosstests.Run(t, r, crosstests.Generate(r).Example(i), crosstests.AllowFailures())
		})
	}
}

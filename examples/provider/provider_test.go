package provider

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/trace"
)

// acme runs against the in-memory cloud, so it needs no token.
var acme = crosstests.Provider{SDKv2: SDKv2(), Framework: Framework, Info: Info()}

func TestDiskGrowsInPlace(t *testing.T) {
	t.Parallel()
	result := crosstests.Diff(t, acme.Resource("acme_disk"),
		crosstests.Values{"name": "data", "size": 10},
		crosstests.Values{"name": "data", "size": 20})
	assert.Equal(t, trace.Update, result.Steps[1].Pulumi.Actions["acme_disk.main"])
}

func TestDiskCannotShrink(t *testing.T) {
	t.Parallel()
	crosstests.Diff(t, acme.Resource("acme_disk"),
		crosstests.Values{"name": "data", "size": 20},
		crosstests.Values{"name": "data", "size": 10},
		crosstests.ExpectFailure{Step: 2, Message: "cannot shrink"})
}

func TestTagOnANewDisk(t *testing.T) {
	t.Parallel()
	crosstests.Run(t, acme, []crosstests.Step{
		crosstests.Apply(crosstests.HCL(`
			resource "acme_disk" "data" {
			  name = "data"
			  size = 10
			}
			resource "acme_tag" "owner" { disk = acme_disk.data.id }
		`)),
		crosstests.Drift("acme_tag.owner", crosstests.Values{"value": "changed"}),
		crosstests.Refresh(),
		crosstests.Destroy(),
	})
}

func TestTagAlone(t *testing.T) {
	t.Parallel()
	crosstests.Diff(t, crosstests.Framework(newTag), crosstests.HCL(`disk = "a"`), crosstests.Values{"disk": crosstests.Unknown("b")})
}

func TestDiskWithItsOwnOperations(t *testing.T) {
	t.Parallel()
	client := &Client{Sizes: map[string]int{}}
	disk := crosstests.SDKv2(resourceDisk()).WithMeta(client)
	result := crosstests.Run(t, disk, []crosstests.Step{
		crosstests.Apply(disk.With(crosstests.Values{"name": "Data", "size": 10})),
		crosstests.Do(func() { client.Sizes["data"] = 5 }),
		crosstests.Refresh(),
	})
	assert.Equal(t, "5", result.Pulumi[2].State[disk.Address()].Value.Get("size").Text)
}

func TestToken(t *testing.T) {
	t.Parallel()
	live := acme
	live.Live = true
	crosstests.Configure(t, live, crosstests.Values{"token": "not-a-real-one"})
}

func TestCaseFiles(t *testing.T) {
	t.Parallel()
	crosstests.RunFiles(t, "testdata")
}

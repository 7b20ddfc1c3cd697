//go:build bridge_opt_in_planning

package bridged

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
)

// newSDKv2Shim plans through the SDK's own server, as the big providers asked to while that was optional.
func newSDKv2Shim(p *schema.Provider) shim.Provider {
	return shimv2.NewProvider(p, shimv2.WithPlanResourceChange(func(string) bool { return true }))
}

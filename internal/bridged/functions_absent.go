//go:build bridge_no_functions

package bridged

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"

	"github.com/crosstest/crosstest/schemas"
)

const hasFunctions = false

func addFunctions(*info.Provider, []*schemas.Function, tokenSet) {}
func describeFunctions(info.Provider) map[string]Member          { return nil }

//go:build !bridge_no_functions

package bridged

import (
	"cmp"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/crosstest/crosstest/schemas"
)

const hasFunctions = true

func addFunctions(provider *info.Provider, functions []*schemas.Function, taken tokenSet) {
	given := provider.Functions
	provider.Functions = map[string]*info.Function{}
	for _, f := range functions {
		function := *cmp.Or(given[f.Name], &info.Function{})
		function.Tok = tokens.ModuleMember(taken.allocate("call", f.Name))
		provider.Functions[f.Name] = &function
	}
}

func describeFunctions(provider info.Provider) map[string]Member {
	members := map[string]Member{}
	for name, f := range provider.Functions {
		members[name] = newMember(string(f.Tok), nil)
	}
	return members
}

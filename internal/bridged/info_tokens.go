package bridged

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"

	"github.com/crosstest/crosstest/schemas"
)

type tokenSet map[string]bool

var wordPattern = regexp.MustCompile(`[A-Za-z0-9]+`)

func (taken tokenSet) allocate(verb, terraformName string) string {
	name := verb
	for _, word := range wordPattern.FindAllString(terraformName, -1) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if name == "" || name[0] <= '9' {
		name = "Resource" + name
	}
	for taken[name] {
		name += "X"
	}
	taken[name] = true
	return formatToken(name)
}

func formatToken(name string) string {
	return fmt.Sprintf("%s:index/%s:%s", schemas.ProviderName, strings.ToLower(name[:1])+name[1:], name)
}

// newTokenStrategy returns the strategy that described's settings name. The provider's prefix is the first
// word of the types' names, and the known modules are their second words.
func newTokenStrategy(provider *info.Provider, described *schemas.Provider) (info.Strategy, error) {
	if described.Bridge == nil || described.Bridge.Tokens == "" {
		return info.Strategy{}, nil
	}
	var prefix string
	var modules []string
	for _, t := range slices.Concat(described.Resources, described.DataSources) {
		words := strings.SplitAfterN(t.Name, "_", 3)
		if prefix = words[0]; len(words) == 3 && !slices.Contains(modules, words[1]) {
			modules = append(modules, words[1])
		}
	}
	finalize := tokens.MakeStandard(schemas.ProviderName)
	switch described.Bridge.Tokens {
	case schemas.SingleModule:
		return tokens.SingleModule(prefix, "index", finalize), nil
	case schemas.KnownModules:
		return tokens.KnownModules(prefix, "index", modules, finalize), nil
	default:
		return tokens.InferredModules(provider, finalize, &tokens.InferredModulesOpts{TfPkgPrefix: prefix})
	}
}

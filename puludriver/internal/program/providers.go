package program

import (
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// StackConfig is the stack's configuration of the provider's package, by Pulumi property name.
type StackConfig map[string]ConfigValue

// A ConfigValue is the value of one key of a stack's configuration. Text is JSON unless the value is a string.
type ConfigValue struct {
	Text   string
	Secret bool
}

// assignProviders decides how each provider block reaches Pulumi. The block without an alias becomes the stack's
// configuration if it is constant. Any other becomes an explicit provider, unless nothing uses it.
func (p *Program) assignProviders(needed map[string]bool) {
	used := map[string]bool{"": p.get != nil}
	for _, r := range p.Config.AllResources() {
		used[r.ProviderAlias] = true
	}
	for _, provider := range p.Config.Providers {
		if provider.Alias == "" {
			if p.StackConfig = p.evalStackConfig(provider); p.StackConfig != nil && !p.settings.ExplicitProvider {
				continue
			}
		}
		if used[provider.Alias] || needed[provider.Address()] {
			p.explicitProviders = append(p.explicitProviders, provider)
		}
	}
}

// evalStackConfig returns nil if the block cannot be evaluated without running the program.
func (p *Program) evalStackConfig(provider *schemas.ProviderConfig) StackConfig {
	for address := range p.Graph.Reach(provider.Address()) {
		if a := schemas.ParseAddress(address); a.Module != "" || a.Kind != schemas.LocalKind && a.Kind != schemas.VariableKind {
			return nil
		}
	}
	s := &scope{Program: p, module: p.Config}
	s.declare(nil)
	ctx, _, err := s.awaitContext(provider.References())
	if err != nil || provider.PulumiInputs != nil {
		return nil
	}
	object, err := provider.Eval(ctx, p.pkg.ProviderConfig.Fields)
	if err == nil {
		object, err = p.pkg.ProviderConfig.ToPulumi(object, nil)
	}
	if err != nil {
		return nil
	}
	config := StackConfig{}
	for name, v := range object.Entries() {
		text := v.Text
		if v.Kind != trace.String {
			text = shapes.EncodeJSON(v)
		}
		config[name] = ConfigValue{text, v.HasSecret()}
	}
	return config
}

// FindExplicitProvider returns the explicit provider with that alias, or nil.
func (p *Program) FindExplicitProvider(alias string) *schemas.ProviderConfig {
	for _, provider := range p.explicitProviders {
		if provider.Alias == alias {
			return provider
		}
	}
	return nil
}

// GetDefaultProviderConfig returns StackConfig, or nil if the case passes it to an explicit provider instead.
func (p *Program) GetDefaultProviderConfig() StackConfig {
	if p.settings.ExplicitProvider {
		return nil
	}
	return p.StackConfig
}

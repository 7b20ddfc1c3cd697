package divergences

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// readsWidenedOutput reports whether the value of f derives from a resource's top-level attribute that a typed SDK
// makes unknown in a preview: one that is null in Pulumi, or partly unknown.
func readsWidenedOutput(config *schemas.Config, pulumi trace.Trace, f compare.Finding) bool {
	if config == nil {
		return false
	}
	isWidened := func(v trace.Value) bool {
		return v.Kind == trace.Null || v.IsEmpty() && v.Kind != trace.Map || v.Kind != trace.Unknown && v.HasUnknown()
	}
	reads := func(prefix string, references []schemas.Reference) bool {
		return slices.ContainsFunc(references, func(r schemas.Reference) bool {
			object := pulumi[f.Step-1].Changes[prefix+r.Address].Planned
			if object.Kind == trace.Null {
				object = pulumi[f.Step-1].State[prefix+r.Address].Value
			}
			if len(r.Rest) > 0 {
				if attribute, ok := r.Rest[0].(hcl.TraverseAttr); ok {
					return object.Kind == trace.Object && isWidened(object.Get(attribute.Name))
				}
			}
			return slices.ContainsFunc(object.Items, isWidened)
		})
	}
	subject, dependencies := schemas.ParseAddress(f.Address), getDependencies(config, f.Address)
	isRelevant := func(address string) bool {
		return dependencies[address] || schemas.ParseAddress(address).CallAddress() == subject.CallAddress() ||
			subject.Kind == schemas.FunctionKind || subject.Kind == schemas.ProviderKind
	}
	var search func(prefix string, module *schemas.Config) bool
	search = func(prefix string, module *schemas.Config) bool {
		check := func(node string, references []schemas.Reference) bool {
			return isRelevant(prefix+node) && reads(prefix, references)
		}
		return slices.ContainsFunc(module.Providers, func(p *schemas.ProviderConfig) bool { return check(p.Address(), p.References()) }) ||
			slices.ContainsFunc(module.Resources, func(r *schemas.Resource) bool { return check(r.Address(), r.References()) }) ||
			slices.ContainsFunc(module.Locals, func(a *schemas.Attribute) bool { return check("local."+a.Name, a.Expr.References()) }) ||
			slices.ContainsFunc(module.Outputs, func(o *schemas.Output) bool { return check("output."+o.Name, o.Value.References()) }) ||
			slices.ContainsFunc(module.Modules, func(m *schemas.Module) bool {
				return search(prefix+m.Address()+".", &m.Config) ||
					slices.ContainsFunc(m.Arguments, func(a *schemas.Attribute) bool { return check(m.Address()+".var."+a.Name, a.Expr.References()) })
			})
	}
	return search("", config)
}

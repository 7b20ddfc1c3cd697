package minimize

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/crosstest/crosstest/schemas"
)

// repair removes references to anything that a reduction removed.
func repair(c *schemas.Case) {
	for _, t := range allTypes(c) {
		repairType(t)
	}
	declared := map[string]bool{}
	var steps []*schemas.Step
	repairBridge(c.Bridge, &c.Provider)
	for i, release := range c.Releases() {
		step := c.Steps[i]
		switch step.Kind {
		case schemas.Apply, schemas.Plan:
			repairRoot(step.Config, release, declared)
		case schemas.Upgrade:
			repairBridge(step.Release.Bridge, release)
		case schemas.Drift:
			if step.Do == nil && !declared[step.Address] {
				continue
			}
		case schemas.Existing, schemas.Get, schemas.ImportStep:
			if release.Type(false, step.Type) == nil {
				continue
			}
			declared[step.Target()] = declared[step.Target()] || step.Kind == schemas.ImportStep
		}
		steps = append(steps, step)
	}
	c.Steps = steps
}

func repairType(t *schemas.Type) {
	isRemoved := func(path string) bool {
		name, _, _ := strings.Cut(path, ".")
		return t.Fields.Get(name) == nil
	}
	t.Fields.Any(func(f *schemas.Field) bool {
		for _, constraint := range listConstraints(f) {
			*constraint.paths = slices.DeleteFunc(*constraint.paths, isRemoved)
		}
		return false
	})
	t.Identity = slices.DeleteFunc(t.Identity, func(name string) bool { return t.AllFields().Get(name) == nil })
	for _, r := range t.PlanRules {
		r.Unknown, r.Keep = slices.DeleteFunc(r.Unknown, isRemoved), slices.DeleteFunc(r.Keep, isRemoved)
		r.ForceNew = slices.DeleteFunc(r.ForceNew, isRemoved)
	}
}

func repairRoot(c *schemas.Config, p *schemas.Provider, declared map[string]bool) {
	for _, block := range c.Providers {
		dropUndeclaredFields(&block.Body, p.ConfigFields())
	}
	for repairModule(c, c, p) {
	}
	present := map[string]bool{}
	for address := range c.AllResources() {
		declared[address], present[address] = true, true
		for _, from := range c.MovedFrom(address) {
			present[from] = true
		}
	}
	c.Imports = slices.DeleteFunc(c.Imports, func(i *schemas.Import) bool { return !present[i.To] })
	c.Moves = slices.DeleteFunc(c.Moves, func(m *schemas.Move) bool { return !present[m.To] })
}

// dropUndeclaredFields removes what b sets and fields lacks, as when the upgrade that added it was removed.
func dropUndeclaredFields(b *schemas.Body, fields schemas.Fields) {
	b.Attributes = slices.DeleteFunc(b.Attributes, func(a *schemas.Attribute) bool { return fields.Get(a.Name) == nil })
	b.Blocks = slices.DeleteFunc(b.Blocks, func(block *schemas.Block) bool { return fields.Get(block.Type) == nil })
	for _, block := range b.Blocks {
		inner, _ := fields.Get(block.Type).BlockFields()
		dropUndeclaredFields(&block.Body, inner)
	}
}

// repairModule reports whether it removed a possible reference target.
func repairModule(c, root *schemas.Config, p *schemas.Provider) (changed bool) {
	// hasAttribute maps each declared address to a test for its attributes.
	hasAttribute := map[string]func(attribute string) bool{}
	alwaysTrue := func(string) bool { return true }
	c.Resources = slices.DeleteFunc(c.Resources, func(r *schemas.Resource) bool { return p.Type(r.Data, r.Type) == nil })
	for _, r := range c.Resources {
		fields := p.Type(r.Data, r.Type).AllFields()
		hasAttribute[r.Address()] = func(name string) bool { return fields.Get(name) != nil }
		if dropUndeclaredFields(&r.Body, fields); root.Provider(r.ProviderAlias) == nil {
			r.ProviderAlias = ""
		}
	}
	for _, local := range c.Locals {
		hasAttribute["local."+local.Name] = alwaysTrue
	}
	for _, v := range c.Variables {
		hasAttribute["var."+v.Name] = alwaysTrue
	}
	for _, m := range c.Modules {
		matchArguments(m)
		changed = repairModule(&m.Config, root, p) || changed
		hasAttribute[m.Address()] = func(name string) bool {
			return slices.ContainsFunc(m.Outputs, func(o *schemas.Output) bool { return o.Name == name })
		}
	}
	for _, dependsOn := range iterateDependsOn(c) {
		*dependsOn = slices.DeleteFunc(*dependsOn, func(address string) bool { return hasAttribute[address] == nil })
	}
	rewriteConfig(c, func(e *schemas.Expr, iterators []string) *schemas.Expr {
		if hasDanglingReference(e, iterators, hasAttribute, p) {
			changed = true
			return nil
		}
		return e
	})
	return changed
}

func hasDanglingReference(e *schemas.Expr, iterators []string, hasAttribute map[string]func(string) bool, p *schemas.Provider) bool {
	for _, r := range e.References(iterators...) {
		if hasAttribute[r.Address] == nil {
			return true
		}
		if len(r.Rest) > 0 {
			if attribute, ok := r.Rest[0].(hcl.TraverseAttr); ok && !hasAttribute[r.Address](attribute.Name) {
				return true
			}
		}
	}
	for _, call := range e.ProviderCalls() {
		if p.Function(strings.TrimPrefix(call.Name, schemas.FunctionPrefix)) == nil {
			return true
		}
	}
	return false
}

// matchArguments drops the arguments that have no variable, and the variables that have no value.
func matchArguments(m *schemas.Module) {
	m.Arguments = slices.DeleteFunc(m.Arguments, func(a *schemas.Attribute) bool {
		return !slices.ContainsFunc(m.Variables, func(v *schemas.Variable) bool { return v.Name == a.Name })
	})
	m.Variables = slices.DeleteFunc(m.Variables, func(v *schemas.Variable) bool {
		return v.Default == nil && !slices.ContainsFunc(m.Arguments, func(a *schemas.Attribute) bool { return a.Name == v.Name })
	})
}

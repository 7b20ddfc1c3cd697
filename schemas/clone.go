package schemas

import (
	"maps"
	"slices"
)

// Clone returns a copy of c that shares only what is immutable: expressions and types.
func (c *Case) Clone() *Case {
	return clonePointer(c, func(c *Case) {
		c.copyChildren()
		c.Steps = cloneAll(c.Steps, func(s *Step) {
			s.Config, s.Release = clonePointer(s.Config, (*Config).copyChildren), clonePointer(s.Release, (*Provider).copyChildren)
		})
		c.Binary = clonePointer(c.Binary, nil)
		c.Schedule = clonePointer(c.Schedule, nil)
		c.Known = clonePointer(c.Known, func(k *Known) { k.Matches = cloneAll(k.Matches, nil) })
	})
}

// Clone returns a copy of t that shares only what is immutable.
func (t *Type) Clone() *Type { return clonePointer(t, (*Type).copyChildren) }

// clonePointer returns a shallow copy of *p, which copyChildren, if not nil, makes deep.
func clonePointer[T any](p *T, copyChildren func(*T)) *T {
	if p == nil {
		return nil
	}
	clone := *p
	if copyChildren != nil {
		copyChildren(&clone)
	}
	return &clone
}

func cloneAll[S ~[]*T, T any](list S, copyChildren func(*T)) S {
	list = slices.Clone(list)
	for i, p := range list {
		list[i] = clonePointer(p, copyChildren)
	}
	return list
}

func (p *Provider) copyChildren() {
	p.Config = p.Config.Clone()
	p.Resources, p.DataSources = cloneAll(p.Resources, (*Type).copyChildren), cloneAll(p.DataSources, (*Type).copyChildren)
	p.Functions = cloneAll(p.Functions, func(f *Function) {
		f.Parameters, f.Failures = cloneAll(f.Parameters, nil), cloneAll(f.Failures, nil)
	})
	p.Bridge = clonePointer(p.Bridge, (*Bridge).copyChildren)
}

func (t *Type) copyChildren() {
	t.Fields = cloneAll(t.Fields, (*Field).copyChildren)
	t.Upgraders, t.Importer = cloneAll(t.Upgraders, nil), clonePointer(t.Importer, nil)
	t.Failures, t.Warnings = cloneAll(t.Failures, nil), cloneAll(t.Warnings, nil)
	t.PlanRules = cloneAll(t.PlanRules, func(r *PlanRule) {
		r.Unknown, r.Keep, r.ForceNew = slices.Clone(r.Unknown), slices.Clone(r.Keep), slices.Clone(r.ForceNew)
	})
	t.Identity = slices.Clone(t.Identity)
	t.Private, t.Timeouts = maps.Clone(t.Private), maps.Clone(t.Timeouts)
}

func (f *Field) copyChildren() {
	f.Fields = cloneAll(f.Fields, (*Field).copyChildren)
	f.Constraints = f.clone()
	f.ConflictsWith, f.PlanModifiers = slices.Clone(f.ConflictsWith), slices.Clone(f.PlanModifiers)
}

func (c *Config) copyChildren() {
	c.Providers = cloneAll(c.Providers, func(p *ProviderConfig) { p.copyChildren() })
	c.Variables, c.Locals, c.Outputs = cloneAll(c.Variables, nil), cloneAll(c.Locals, nil), cloneAll(c.Outputs, nil)
	c.Imports, c.Moves = cloneAll(c.Imports, nil), cloneAll(c.Moves, nil)
	c.Resources = cloneAll(c.Resources, func(r *Resource) {
		r.copyChildren()
		r.DependsOn = slices.Clone(r.DependsOn)
	})
	c.Modules = cloneAll(c.Modules, func(m *Module) {
		m.copyChildren()
		m.Arguments, m.DependsOn = cloneAll(m.Arguments, nil), slices.Clone(m.DependsOn)
	})
}

func (b *Body) copyChildren() {
	b.Attributes = cloneAll(b.Attributes, nil)
	b.Blocks = cloneAll(b.Blocks, func(block *Block) { block.copyChildren() })
}

package schemas

import (
	"slices"
)

// Graph maps each node of a configuration, by full address, to its direct
// dependencies. Its nodes are resources, data sources, providers, locals, variables, outputs
// ("output.NAME") and modules, which depend on their contents.
type Graph map[string][]string

// Graph returns the dependencies that c declares.
func (c *Config) Graph() Graph {
	g := Graph{}
	for _, p := range c.Providers {
		g[p.Address()] = resolveTargets("", p.References())
	}
	g.addModule(c, "", nil)
	return g
}

func resolveTargets(prefix string, references []Reference) []string {
	var targets []string
	for _, r := range references {
		target := prefix + r.Address
		if output := getTraversalNames(r.Rest); ParseAddress(r.Address).Kind == ModuleKind && len(output) > 0 {
			target += ".output." + output[0]
		}
		targets = append(targets, target)
	}
	return targets
}

func addPrefix(prefix string, addresses []string) []string {
	out := make([]string, len(addresses))
	for i, address := range addresses {
		out[i] = prefix + address
	}
	return out
}

// addModule adds the nodes of one module, whose resources all depend on inherited.
func (g Graph) addModule(c *Config, prefix string, inherited []string) {
	for _, local := range c.Locals {
		g[prefix+"local."+local.Name] = resolveTargets(prefix, local.Expr.References())
	}
	for _, o := range c.Outputs {
		g[prefix+"output."+o.Name] = resolveTargets(prefix, o.Value.References())
	}
	for _, r := range c.Resources {
		g[prefix+r.Address()] = slices.Concat(resolveTargets(prefix, r.References()), addPrefix(prefix, r.DependsOn),
			inherited, []string{ProviderAddress(r.ProviderAlias)})
	}
	for _, m := range c.Modules {
		inner := prefix + m.Address() + "."
		for _, argument := range m.Arguments {
			g[inner+"var."+argument.Name] = resolveTargets(prefix, argument.Expr.References())
		}
		g.addModule(&m.Config, inner, slices.Concat(inherited, addPrefix(prefix, m.DependsOn)))
		var contents []string
		for address := range m.AllResources() {
			contents = append(contents, inner+address)
		}
		for _, o := range m.Outputs {
			contents = append(contents, inner+"output."+o.Name)
		}
		g[prefix+m.Address()] = contents
	}
}

// Reach returns the transitive dependencies of the given nodes.
func (g Graph) Reach(from ...string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		for _, target := range g[queue[0]] {
			if !reached[target] {
				reached[target] = true
				queue = append(queue, target)
			}
		}
	}
	return reached
}

// findCycle returns the nodes of one dependency cycle, or nil.
func (g Graph) findCycle() []string {
	visited := map[string]bool{}
	var visit func(path []string, address string) []string
	visit = func(path []string, address string) []string {
		if visited[address] {
			return nil
		}
		if i := slices.Index(path, address); i >= 0 {
			return append(path[i:], address)
		}
		for _, target := range g[address] {
			if found := visit(append(path, address), target); found != nil {
				return found
			}
		}
		visited[address] = true
		return nil
	}
	for _, address := range sortedKeys(g) {
		if found := visit(nil, address); found != nil {
			return found
		}
	}
	return nil
}

// ProvidersOnly returns the provider blocks of c with their transitive dependencies. Steps
// without a configuration run with it. The receiver may be nil.
func (c *Config) ProvidersOnly() *Config {
	if c == nil || len(c.Providers) == 0 {
		return &Config{}
	}
	g := c.Graph()
	var roots []string
	for _, p := range c.Providers {
		roots = append(roots, p.Address())
	}
	// A module is kept whole, so the dependencies of all its nodes are needed too.
	usesModule := func(m *Module, needed map[string]bool) bool {
		return slices.ContainsFunc(sortedKeys(needed), func(a string) bool { return ParseAddress(m.Address()).Contains(ParseAddress(a)) })
	}
	needed := g.Reach(roots...)
	for range c.Modules {
		for _, m := range c.Modules {
			if usesModule(m, needed) {
				for address := range g {
					if _, inside := ParseAddress(address).RelativeTo(ParseAddress(m.Address())); inside {
						roots = append(roots, address)
					}
				}
			}
		}
		needed = g.Reach(roots...)
	}
	return &Config{
		Providers: c.Providers,
		Locals:    slices.DeleteFunc(slices.Clone(c.Locals), func(a *Attribute) bool { return !needed["local."+a.Name] }),
		Variables: c.Variables,
		Resources: slices.DeleteFunc(slices.Clone(c.Resources), func(r *Resource) bool { return !needed[r.Address()] }),
		Modules:   slices.DeleteFunc(slices.Clone(c.Modules), func(m *Module) bool { return !usesModule(m, needed) }),
	}
}

// DataFlowGraph is [Config.Graph] with only the edges that carry a value.
func (c *Config) DataFlowGraph() Graph {
	stripped := clonePointer(c, (*Config).copyChildren)
	stripped.Providers = nil
	for _, r := range stripped.AllResources() {
		if r.DependsOn = nil; r.PulumiInputs != nil {
			r.Body = Body{}
		}
	}
	for _, m := range stripped.AllModules() {
		m.DependsOn = nil
	}
	g := stripped.Graph()
	for address, m := range stripped.AllModules() {
		g[address] = addPrefix(address+".output.", getNames(m.Outputs))
	}
	return g
}

// HasDataFlow reports whether a value flows from the resource source into field of the resource at
// address, through no other managed resource.
func (c *Config) HasDataFlow(source, address, field string) bool {
	narrowed, managed := clonePointer(c, (*Config).copyChildren), map[string]bool{}
	for other, r := range narrowed.AllResources() {
		if managed[other] = !r.Data; other == address {
			r.Body = *r.SelectField(field)
		}
	}
	_, found := narrowed.DataFlowGraph().FindNearest(address, func(other string) bool { return managed[other] })[source]
	return found
}

// FindNearest returns the dependencies of from that satisfy stop and are reachable through no
// other such node. Each maps to the shortest path to it, excluding both endpoints.
func (g Graph) FindNearest(from string, stop func(string) bool) map[string][]string {
	found, paths := map[string][]string{}, map[string][]string{from: nil}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, target := range slices.Sorted(slices.Values(g[queue[0]])) {
			if _, seen := paths[target]; seen {
				continue
			}
			if paths[target] = append(slices.Clip(paths[queue[0]]), target); stop(target) {
				found[target] = paths[queue[0]]
			} else {
				queue = append(queue, target)
			}
		}
	}
	return found
}

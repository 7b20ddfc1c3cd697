package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A vertex is a resource, a data source or a module in a dependency graph. It depends only
// on vertices that were drawn before it, so there is no cycle.
type vertex struct {
	name string
	// parent is the enclosing module, or nil for the root module.
	parent                     *vertex
	isModule, isData           bool
	children                   []*vertex
	dependsOn                  []*vertex
	createBeforeDestroy        bool
	secret, removed            bool
	replaceCount, updateCount  int
	owner, peer, providerInput *vertex // providerInput configures the vertex's own provider.
}

const nodeType = "node"

// buildGraphCase builds a case that tests operation order: many simple resources and their dependencies.
func (g *builder) buildGraphCase() {
	newStringField := func(name string, forceNew bool) *schemas.Field {
		return &schemas.Field{Name: name, Type: cty.String, ForceNew: forceNew && g.isAllowed(ForceNew)}
	}
	g.c.Resources = []*schemas.Type{{Name: nodeType, Fields: schemas.Fields{
		newStringField("zone", true), newStringField("note", false), newStringField("owner", true), newStringField("peer", false),
	}}}
	for _, f := range []Feature{DependsOn, CreateBeforeDestroy, DataSource, ProviderAlias} {
		if g.withProbability(30) {
			g.enableFeature(f)
		}
	}
	if seed := g.intN(4); seed > 0 {
		g.c.Schedule = &schemas.Schedule{Seed: seed, DependentsFirst: g.enabled[Module] && g.enabled[DependsOn] && g.withProbability(35)}
	}
	root, leaves := &vertex{isModule: true}, []*vertex{}
	g.fillModule(root, g.intRange(2, 4), 0, &leaves)
	for step := range pick(g.randomSource, 1, 2, 2, 3) {
		if step > 0 {
			g.mutateGraph(leaves)
		}
		config := &schemas.Config{}
		(&graphWriter{builder: g, configs: map[*vertex]*schemas.Config{root: config}, calls: map[*vertex]*schemas.Module{}}).writeModule(root)
		g.addStep(schemas.Step{Kind: schemas.Apply, Config: config})
	}
	if g.isAllowed(Destroy) && g.withProbability(75) {
		g.addStep(schemas.Step{Kind: schemas.Destroy})
	}
}

func (g *builder) fillModule(m *vertex, count, depth int, leaves *[]*vertex) {
	for i := range count {
		v := &vertex{parent: m}
		if i > 0 && g.shouldUse(DependsOn, 45) {
			v.dependsOn = []*vertex{pick(g.randomSource, m.children...)}
		}
		m.children = append(m.children, v)
		if v.isModule = depth < 3 && g.shouldUse(Module, 45-10*depth); v.isModule {
			v.name = fmt.Sprintf("m%d_%d", depth+1, i+1)
			g.fillModule(v, g.intRange(1, 2), depth+1, leaves)
			continue
		}
		v.name = fmt.Sprint("n", len(*leaves)+1)
		v.isData = len(*leaves) > 0 && g.shouldUse(DataSource, 30)
		v.createBeforeDestroy, v.secret = !v.isData && g.shouldUse(CreateBeforeDestroy, 50), g.shouldUse(Secret, 50)
		v.owner, v.peer = g.pickPredecessor(*leaves, 60), g.pickPredecessor(*leaves, 30)
		if g.enabled[ProviderAlias] && g.isAllowed(ProviderSchema) && depth == 0 {
			v.providerInput = g.pickPredecessor(*leaves, 50)
		}
		*leaves = append(*leaves, v)
	}
}

func (g *builder) pickPredecessor(leaves []*vertex, percent int) *vertex {
	if len(leaves) == 0 || !g.withProbability(percent) {
		return nil
	}
	return pick(g.randomSource, leaves...)
}

func (g *builder) mutateGraph(leaves []*vertex) {
	// A provider's input is never mutated: Terraform reports a cycle if it is replaced together with that provider's
	// resources.
	first := 0
	for _, v := range leaves {
		first = max(first, slices.Index(leaves, v.providerInput)+1)
	}
	editableCount := len(leaves) - first
	i := first + min(g.intN(editableCount), g.intN(editableCount)) // Prefer early vertices, which have more dependents.
	v := leaves[i]
	switch g.intN(7) {
	case 0:
		v.updateCount++
	case 1:
		v.owner = g.pickPredecessor(leaves[:i], 60)
	case 2:
		v.peer = g.pickPredecessor(leaves[:i], 60)
	case 3:
		for _, other := range leaves[i:] {
			other.removed = other.removed || other == v || g.withProbability(50)
		}
	default:
		v.replaceCount++
	}
}

// A graphWriter writes a graph as one configuration.
type graphWriter struct {
	*builder
	configs map[*vertex]*schemas.Config
	calls   map[*vertex]*schemas.Module
}

func (v *vertex) address() string {
	switch {
	case v.isModule:
		return "module." + v.name
	case v.isData:
		return "data." + lookupType + "." + v.name
	default:
		return nodeType + "." + v.name
	}
}

func (v *vertex) isInside(m *vertex) bool {
	return v.parent != nil && (v.parent == m || v.parent.isInside(m))
}

func (w *graphWriter) writeModule(m *vertex) {
	config := w.configs[m]
	for _, v := range m.children {
		var dependsOn []string
		for _, other := range v.dependsOn {
			if !other.removed {
				dependsOn = append(dependsOn, other.address())
			}
		}
		if v.isModule {
			call := &schemas.Module{Name: v.name, DependsOn: dependsOn}
			config.Modules, w.calls[v], w.configs[v] = append(config.Modules, call), call, &call.Config
			w.writeModule(v)
			continue
		}
		r := &schemas.Resource{Type: nodeType, Name: v.name, DependsOn: dependsOn, CreateBeforeDestroy: v.createBeforeDestroy}
		if v.providerInput != nil {
			w.c.Config = &schemas.Type{Fields: schemas.Fields{{Name: "endpoint", Type: cty.String}}}
			body := schemas.BodyOf(trace.Value{}.With("endpoint", w.addReference(v.providerInput, m, false)), nil)
			config.Providers = append(config.Providers, &schemas.ProviderConfig{Alias: v.name, Body: body})
			r.ProviderAlias = v.name
		}
		if !v.removed {
			w.fillResource(r, v)
			config.Resources = append(config.Resources, r)
		}
	}
}

func (w *graphWriter) fillResource(r *schemas.Resource, v *vertex) {
	entries := map[string]trace.Value{"owner": w.addReference(v.owner, v.parent, v.secret), "peer": w.addReference(v.peer, v.parent, false)}
	if v.replaceCount > 0 {
		entries["zone"] = trace.StringValue(strings.Repeat("z", v.replaceCount))
	}
	if v.updateCount > 0 {
		entries["note"] = trace.StringValue(strings.Repeat("n", v.updateCount))
	}
	r.Body = schemas.BodyOf(trace.ObjectValue(entries), nil)
	if !v.isData {
		return
	}
	if r.Data, r.Type = true, lookupType; len(w.c.DataSources) == 0 {
		t := w.c.Resources[0].Clone()
		t.Name = lookupType
		for _, f := range t.Fields {
			f.ForceNew = false
		}
		w.c.DataSources = append(w.c.DataSources, t)
	}
}

// addReference returns an expression for the id of target in the module from, and adds the outputs and variables that
// it requires. It returns null if target is nil or removed.
func (w *graphWriter) addReference(target, from *vertex, secret bool) trace.Value {
	if target == nil || target.removed {
		return trace.Value{}
	}
	name := target.name
	if secret {
		name += "_secret"
	}
	if target.parent == from {
		v := verbatim("%s.id", target.address())
		v.Secret = secret
		return v
	}
	if !target.isInside(from) {
		call := w.calls[from]
		if !slices.ContainsFunc(call.Variables, func(v *schemas.Variable) bool { return v.Name == name }) {
			call.Variables = append(call.Variables, &schemas.Variable{Name: name})
			call.Arguments = append(call.Arguments,
				&schemas.Attribute{Name: name, Expr: schemas.Literal(w.addReference(target, from.parent, secret))})
		}
		return verbatim("var.%s", name)
	}
	child := from.children[slices.IndexFunc(from.children, target.isInside)]
	if call := w.calls[child]; !slices.ContainsFunc(call.Outputs, func(o *schemas.Output) bool { return o.Name == name }) {
		call.Outputs = append(call.Outputs,
			&schemas.Output{Name: name, Value: schemas.Literal(w.addReference(target, child, secret)), Sensitive: secret})
	}
	return verbatim("%s.%s", child.address(), name)
}

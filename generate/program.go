package generate

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A program holds the content of the next configuration.
type program struct {
	instances []*instance
	providers []*providerBlock
	// lookup is the configuration of the data source, if there is one.
	lookup *trace.Value
	// sources are the names of the resources of sourceType.
	sources   []string
	locals    []*schemas.Attribute
	variables []*schemas.Variable
	outputs   []*schemas.Field
	moves     []*schemas.Move
}

// An instance is a resource of the subject type.
type instance struct {
	// Resource holds the meta-arguments, and the Body that writeBody derives from value.
	schemas.Resource
	value         trace.Value
	bodyIsCurrent bool
}

type providerBlock struct {
	alias string
	value trace.Value
}

func (g *builder) initProgram() {
	switch {
	case !g.enabled.hasAny(ProviderSchema, ProviderAlias) || !g.isAllowed(ProviderSchema):
	case g.loadProviderSchema != nil:
		g.c.Config = g.loadProviderSchema()
	default:
		g.c.Config = &schemas.Type{Fields: g.drawFields(g.intRange(1, 3), fieldLocation{provider: true})}
		if g.withProbability(25) {
			g.addOutcomes(g.c.Config, "configure")
		}
	}
	if g.c.Config != nil {
		g.providers = append(g.providers, &providerBlock{value: g.drawRootObject(g.c.Config.Fields, literalForm)})
	}
	if g.enabled[ProviderAlias] {
		g.providers = append(g.providers, &providerBlock{"other", g.drawRootObject(g.c.ConfigFields(), literalForm)})
	}
	if g.enabled[DataSource] {
		t := &schemas.Type{Name: lookupType, Fields: g.drawFields(g.intRange(1, 3), fieldLocation{})}
		if g.withProbability(40) {
			g.addOutcomes(t, "read")
		}
		g.c.DataSources = append(g.c.DataSources, t)
		g.lookup = new(g.drawRootObject(t.Fields, referenceForm))
	}
	readable := func(f *schemas.Field) bool {
		return f.Name != legacyField && !(schemas.Fields{f}).Any(func(f *schemas.Field) bool { return f.WriteOnly })
	}
	if f := g.pickField(g.subject.Fields, readable); f != nil && g.enabled[Output] {
		g.outputs = append(g.outputs, f)
	}
}

func (g *builder) addInstance(name string, valueForm form) *instance {
	r := &instance{value: g.drawRootObject(g.subject.Fields, valueForm)}
	r.Type, r.Name, r.CreateBeforeDestroy = g.subject.Name, name, g.shouldUse(CreateBeforeDestroy, 80)
	if g.shouldUse(ProviderAlias, 80) {
		r.ProviderAlias = "other"
	}
	if g.shouldUse(IgnoreChanges, 30) {
		g.setIgnoreChanges(r, g.pickField(g.subject.Fields, canBeIgnored))
	}
	g.instances = append(g.instances, r)
	return r
}

func (g *builder) setIgnoreChanges(r *instance, f *schemas.Field) {
	switch {
	case f == nil || !canBeIgnored(f):
	case g.withProbability(8):
		r.IgnoreChanges = expr("all")
	default:
		r.IgnoreChanges = expr("[%s]", g.drawIgnoredPath(nil, f, r.value.Get(f.Name)))
	}
}

// mutateProgram makes at most one small change.
func (g *builder) mutateProgram() {
	g.remainingFieldCount = maxFieldsPerValue
	r := pick(g.randomSource, g.instances...)
	switch percentile := g.intN(100); {
	case g.shouldUse(IgnoreChanges, 50) && g.growIgnoredCollection(r):
	case percentile < 22 || g.enabled[DeepNesting] && g.withProbability(30):
	case percentile < 26:
		r.value, r.bodyIsCurrent = g.drawRootObject(g.subject.Fields, referenceForm), false
	case percentile < 30 && len(g.instances) == 1 && g.subject.ID == nil:
		g.addInstance("second", referenceForm)
	case percentile < 50 && len(g.instances) > 1:
		g.instances = g.instances[:1]
	case percentile < 50 && len(g.providers) > 0:
		p := pick(g.randomSource, g.providers...)
		p.value, _ = g.mutateObject(p.value, g.c.ConfigFields(), literalForm)
	case percentile < 50 && g.lookup != nil:
		*g.lookup, _ = g.mutateObject(*g.lookup, g.c.DataSources[0].Fields, literalForm)
	default:
		for range pick(g.randomSource, 1, 1, 1, 2) {
			var changed *schemas.Field
			r.value, changed = g.mutateObject(r.value, g.subject.Fields, referenceForm)
			if r.bodyIsCurrent = false; g.shouldUse(IgnoreChanges, 75) {
				g.setIgnoreChanges(r, changed)
			}
		}
	}
}

// growIgnoredCollection adds an element to a collection and ignores changes at a path into it. The path is often
// absent from the prior state, which each tool handles with its own logic.
func (g *builder) growIgnoredCollection(r *instance) bool {
	f := g.pickField(g.subject.Fields, func(f *schemas.Field) bool {
		s, v := g.getShape(f), r.value.Get(f.Name)
		return canBeIgnored(f) && s.isCollection() && !s.isSet() && v.Kind >= trace.List && len(v.Items) < s.maxItems
	})
	if f != nil {
		grown := g.withNewItem(r.value.Get(f.Name), g.getShape(f), g.restrictForm(f, referenceForm))
		r.value, r.bodyIsCurrent = r.value.With(f.Name, grown), false
		g.setIgnoreChanges(r, f)
	}
	return f != nil
}

// writeBody sets the Body of r from its value.
func (g *builder) writeBody(r *instance) {
	value := r.value
	for _, f := range g.subject.Fields {
		for _, other := range f.ConflictsWith {
			// Some cases keep the conflict, to test its rejection.
			if value.Get(other).Kind != trace.Null && (g.hasFixedType || !g.withProbability(20)) {
				value = value.With(f.Name, trace.Value{})
			}
		}
	}
	if g.repair != nil {
		value = g.repair(value)
	}
	if operations := slices.Sorted(maps.Keys(g.subject.Timeouts)); len(operations) > 0 && g.shouldUse(Timeouts, 60) {
		value = value.With(schemas.TimeoutsField, trace.Value{}.With(pick(g.randomSource, operations...), trace.StringValue("5m")))
	}
	fields := g.subject.AllFields()
	if r.Body, r.bodyIsCurrent = schemas.BodyOf(value, fields), true; g.enabled[DynamicBlock] {
		g.makeDynamic(&r.Body, fields)
	}
}

// buildConfig returns the current program. Steps share the parts that did not change.
func (g *builder) buildConfig() *schemas.Config {
	c := &schemas.Config{}
	for _, p := range g.providers {
		c.Providers = append(c.Providers, &schemas.ProviderConfig{Alias: p.alias, Body: schemas.BodyOf(p.value, g.c.ConfigFields())})
	}
	for _, r := range g.instances {
		if !r.bodyIsCurrent {
			g.writeBody(r)
		}
		c.Resources = append(c.Resources, new(r.Resource))
	}
	if g.lookup != nil {
		body := schemas.BodyOf(*g.lookup, g.c.DataSources[0].Fields)
		c.Resources = append(c.Resources, &schemas.Resource{Data: true, Type: lookupType, Name: "main", Body: body})
	}
	for _, name := range g.sources {
		c.Resources = append(c.Resources, &schemas.Resource{Type: sourceType, Name: name})
	}
	for _, f := range g.outputs {
		sensitive := g.enabled.hasAny(Secret, Sensitive) || (schemas.Fields{f}).Any(func(f *schemas.Field) bool { return f.Sensitive })
		c.Outputs = append(c.Outputs,
			&schemas.Output{Name: "result", Value: expr("%s.%s", g.instances[0].Address(), f.Name), Sensitive: sensitive})
	}
	c.Locals, c.Variables, c.Moves = slices.Clone(g.locals), slices.Clone(g.variables), slices.Clone(g.moves)
	return c
}

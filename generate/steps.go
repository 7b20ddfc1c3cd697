package generate

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const existingID = "z1/old"

func (g *builder) addStep(s schemas.Step) { g.c.Steps = append(g.c.Steps, &s) }

func (g *builder) addApply() { g.addStep(schemas.Step{Kind: schemas.Apply, Config: g.buildConfig()}) }

func (g *builder) addSteps() {
	g.initProgram()
	g.addFirstApply()
	var events []func()
	addEvent := func(enabled bool, event func()) {
		if enabled {
			events = slices.Insert(events, g.intN(len(events)+1), event)
		}
	}
	addEvent(g.enabled[Plan], func() {
		g.mutateProgram()
		g.addStep(schemas.Step{Kind: schemas.Plan, Config: g.buildConfig()})
	})
	addEvent(g.enabled[Refresh], g.addRefresh)
	addEvent(g.enabled[Drift], g.addDrift)
	addEvent(g.enabled[Moved], g.addMove)
	addEvent(g.enabled[Upgrade] && !g.hasFixedType, g.addUpgrade)
	change := func() {
		g.mutateProgram()
		g.addApply()
	}
	addEvent(len(events) == 0 || g.enabled[IgnoreChanges] || g.withProbability(40), change)
	addEvent(g.withProbability(25), change)
	for _, event := range events {
		event()
	}
	if g.enabled[Destroy] {
		g.addStep(schemas.Step{Kind: schemas.Destroy})
	}
}

// addFirstApply creates the main resource, or imports an existing one.
func (g *builder) addFirstApply() {
	if !g.enabled.hasAny(Get, ImportStep, ImportBlock) {
		g.addInstance("main", referenceForm)
		g.addApply()
		return
	}
	r := g.addInstance("main", storedForm)
	state := r.value
	g.addStep(schemas.Step{Kind: schemas.Existing, Type: r.Type, ID: existingID, State: schemas.Literal(state)})
	if g.subject.Fields.Any(func(f *schemas.Field) bool { return f.WriteOnly && f.Required }) {
		r.value = g.drawRootObject(g.subject.Fields, literalForm) // The stored value lacks a required field.
	}
	if g.enabled[Get] {
		get := schemas.Step{Kind: schemas.Get, Type: r.Type, Name: "found", ID: existingID}
		if len(state.Keys) > 0 && g.withProbability(25) {
			name := pick(g.randomSource, state.Keys...)
			get.State = schemas.Literal(trace.Value{}.With(name, state.Get(name)))
		}
		g.addStep(get)
	}
	if g.enabled[ImportStep] {
		r.ProviderAlias = ""
		g.addStep(schemas.Step{Kind: schemas.ImportStep, Type: r.Type, Name: r.Name, ID: existingID})
	}
	if g.withProbability(30) {
		g.mutateProgram()
	}
	g.addApply()
	if g.enabled[ImportBlock] && !g.enabled[ImportStep] {
		g.c.Steps[len(g.c.Steps)-1].Config.Imports = []*schemas.Import{{To: r.Address(), ID: existingID}}
	}
}

func (g *builder) addRefresh() {
	if g.addStep(schemas.Step{Kind: schemas.Refresh}); g.withProbability(50) {
		g.addApply()
	}
}

func (g *builder) addDrift() {
	r := g.instances[0]
	s := schemas.Step{Kind: schemas.Drift, Address: r.Address()}
	f := g.pickField(g.subject.Fields, func(f *schemas.Field) bool { return !f.WriteOnly && f.Name != "id" })
	switch {
	case f == nil || g.withProbability(15):
		s.Gone = true
	case f.IsOptional() && !f.HasBlockSyntax() && g.withProbability(15):
		s.State = expr("{ %s = null }", f.Name)
	default:
		s.State = schemas.Literal(trace.Value{}.With(f.Name, g.drawStoredValue(f)))
	}
	if g.addStep(s); g.isAllowed(Refresh) {
		g.addRefresh()
	} else {
		g.addApply()
	}
}

func (g *builder) addMove() {
	r := g.instances[0]
	from := r.Address()
	r.Name = "renamed"
	g.moves = append(g.moves, &schemas.Move{From: from, To: r.Address()})
	if g.withProbability(40) {
		g.mutateProgram()
	}
	g.addApply()
}

// legacyField is the attribute that an upgrade may drop or rename. Nothing else references it.
const legacyField = "legacy"

func (g *builder) addUpgrade() {
	t := g.subject.Clone()
	upgraded := expr("old")
	legacy := t.Fields.Get(legacyField)
	switch kind := g.intN(5); {
	case kind == 0:
		added := g.drawField("added", fieldLocation{managed: true})
		if mustBeSet(added) {
			added = &schemas.Field{Name: added.Name, Type: g.drawPrimitiveType()}
		}
		t.Fields = append(t.Fields, added)
		g.addFieldBehavior(added, nil, fieldLocation{managed: true})
	case kind == 1:
		t.Fields = slices.DeleteFunc(t.Fields, func(f *schemas.Field) bool { return f == legacy })
		upgraded = expr(`{ for k, v in old : k => v if k != %q }`, legacyField)
		g.renameInConfigs("")
	case kind == 2 && g.enabled[Upgrader]:
		legacy.Name = "modern"
		upgraded = expr(`{ for k, v in old : (k == %q ? %q : k) => v }`, legacyField, legacy.Name)
		g.renameInConfigs(legacy.Name)
	case kind == 3 && g.enabled[Upgrader]:
		upgraded = expr(`merge(old, { %s = "upgraded" })`, legacyField)
	default:
		g.relaxFields(t.Fields)
	}
	if g.enabled[Upgrader] {
		t.Version, t.Upgraders = 1, []*schemas.Upgrader{{From: 0, State: upgraded}}
	}
	g.subject = t
	g.addStep(schemas.Step{Kind: schemas.Upgrade, Release: &schemas.Provider{Resources: []*schemas.Type{t}}})
	if g.shouldUse(Refresh, 50) {
		g.addStep(schemas.Step{Kind: schemas.Refresh})
	}
	if g.withProbability(40) {
		g.mutateProgram()
	}
	g.addApply()
}

// renameInConfigs moves the value of legacyField to another attribute, or drops it.
func (g *builder) renameInConfigs(name string) {
	for _, r := range g.instances {
		if name != "" {
			r.value = r.value.With(name, r.value.Get(legacyField))
		}
		r.value, r.bodyIsCurrent = r.value.With(legacyField, trace.Value{}), false
	}
}

// relaxFields makes schema changes that keep every configuration valid.
func (g *builder) relaxFields(fields schemas.Fields) {
	for _, f := range fields {
		switch {
		case f.MaxItems == 1 && g.withProbability(70):
			f.MaxItems = 0
		case f.Default != nil:
			f.Default = schemas.Literal(g.drawStoredValue(f))
		case f.Required:
			f.Required = false
		}
		g.relaxFields(f.Fields)
	}
}

package generate

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// Failures, warnings and plan rules trigger when triggerField equals invalidValue. It is never unknown, so that a plan
// rule gives the same result at plan and at apply.
const (
	triggerField = "mode"
	invalidValue = "bad"
)

var (
	validatorExpr       = expr(`value != %q`, invalidValue)
	lowercaseExpr       = expr(`try(lower(value), value)`)
	selfIsInvalid       = expr(`try(self.%s == %q, false)`, triggerField, invalidValue)
	newIsInvalid        = expr(`try(new.%s == %q, false)`, triggerField, invalidValue)
	triggerChanged      = expr(`try(old.%s != new.%[1]s, false)`, triggerField)
	triggerUnchanged    = expr(`try(old.%s == new.%[1]s, false)`, triggerField)
	equalIgnoringCase   = expr(`lower(old) == lower(new)`)
	stringRemoved       = expr(`old != "" && new == ""`)
	blockRemoved        = expr(`endswith(key, ".#") && old == "1" && new == "0"`)
	caseInsensitiveHash = expr(`lower(jsonencode(self))`)
)

func keyHash(key *schemas.Field) *schemas.Expr {
	return expr(`jsonencode(try(self.%s, null))`, key.Name)
}

func (g *builder) addFieldBehavior(f *schemas.Field, siblings schemas.Fields, location fieldLocation) {
	if f.Computed && !location.inComputedOnly && g.withProbability(70) {
		f.Value = schemas.Literal(g.drawStoredValue(f))
		if input := g.pickField(siblings, isStoredInput); input != nil && isString(f) && g.withProbability(30) {
			f.Value = expr(`try("of-${self.%s}", "of-nothing")`, input.Name)
		}
	}
	if g.supportsDefault(f, location) && g.shouldUse(Default, 60) {
		f.Default = schemas.Literal(g.drawStoredValue(f))
	}
	// In a set the Framework pairs elements with the wrong prior state.
	if location.managed && location.setDepth == 0 && !f.WriteOnly && g.shouldUse(PlanModifiers, 60) {
		f.PlanModifiers = []string{schemas.RequiresReplace}
		if f.Computed {
			f.PlanModifiers = pick(g.randomSource, []string{schemas.UseStateForUnknown}, f.PlanModifiers,
				[]string{schemas.RequiresReplace, schemas.UseStateForUnknown},
				[]string{schemas.UseStateForUnknown, schemas.RequiresReplace})
		}
	}
	if f.IsSet() && g.shouldUse(Hash, 80) {
		if key := g.pickField(f.Fields, isStoredInput); key != nil {
			f.Hash = keyHash(key)
		} else if !f.IsBlock() && f.Type.ElementType().IsPrimitiveType() {
			f.Hash = caseInsensitiveHash
		}
	}
	if f.IsComputedOnly() {
		return
	}
	if isString(f) && g.shouldUse(Valid, 60) {
		f.Valid = validatorExpr
	}
	switch {
	case !location.managed || f.WriteOnly:
	case isString(f) && g.shouldUse(Normalize, 60):
		f.Normalize = lowercaseExpr
	case isString(f) && g.shouldUse(StateFunc, 60):
		f.StateFunc = lowercaseExpr
	case isString(f) && g.shouldUse(SuppressDiff, 60):
		f.SuppressDiff = pick(g.randomSource, equalIgnoringCase, equalIgnoringCase, stringRemoved)
	case f.MaxItems == 1 && g.shouldUse(SuppressDiff, 60):
		f.SuppressDiff = blockRemoved
	}
}

func (g *builder) supportsDefault(f *schemas.Field, location fieldLocation) bool {
	switch {
	case f.IsBlock() || f.Required || f.Computed || f.WriteOnly:
		return false
	case g.isFramework():
		// In a set the Framework applies a default over a configured value.
		return location.managed && location.setDepth == 0 && f.Type != cty.DynamicPseudoType
	default:
		return f.Type.IsPrimitiveType()
	}
}

// addSubject adds the resource type under test.
func (g *builder) addSubject() {
	if !g.hasFixedType {
		location := fieldLocation{managed: true}
		if g.enabled[DeepNesting] {
			location.remainingDepth = pick(g.randomSource, 3, 4, 4, 4, 5, 6, 7, 9)
		}
		g.subject = &schemas.Type{Name: "thing", Fields: g.drawFields(pick(g.randomSource, 1, 1, 2, 2, 2, 3, 3, 4, 5), location)}
		g.addTypeBehavior(g.subject)
	}
	g.c.Resources = append(g.c.Resources, g.subject)
}

// addString gives t an optional string attribute of that name, unless it has one.
func addString(t *schemas.Type, name string) *schemas.Field {
	if t.Fields.Get(name) == nil {
		t.Fields = append(t.Fields, &schemas.Field{Name: name, Type: cty.String})
	}
	return t.Fields.Get(name)
}

func (g *builder) addTypeBehavior(t *schemas.Type) {
	if f := g.pickField(t.Fields, (*schemas.Field).IsOptional); f != nil && g.enabled[ConflictsWith] {
		addString(t, "rival").ConflictsWith = []string{f.Name}
	}
	if key := g.pickField(t.Fields, isStoredInput); key != nil && g.enabled[CustomID] {
		t.ID = expr(`"id-${md5(jsonencode(self.%s))}"`, key.Name)
	}
	if g.enabled[Importer] && g.enabled.hasAny(Get, ImportStep, ImportBlock) {
		t.Importer = &schemas.Importer{State: expr(`{ %s = split("/", id)[0] }`, addString(t, "origin").Name)}
	}
	if g.enabled[Private] {
		t.Private = map[string]string{"token": "t-1"}
	}
	if g.enabled[Timeouts] {
		t.Timeouts = map[string]string{}
		for range g.intRange(1, 3) {
			t.Timeouts[pick(g.randomSource, "create", "update", "delete", "read")] = "10m"
		}
	}
	if g.enabled[Upgrade] {
		addString(t, legacyField)
	}
	g.addOutcomes(t, "create", "update", "update", "read", "delete")
	if g.enabled[PlanRule] {
		g.addPlanRule(t)
	}
}

func (g *builder) addOutcomes(t *schemas.Type, operations ...string) {
	drawOutcome := func(message string) *schemas.Outcome {
		o := &schemas.Outcome{Operation: pick(g.randomSource, operations...), Message: message}
		if g.withProbability(60) {
			addString(t, triggerField)
			o.When = selfIsInvalid
		}
		return o
	}
	if g.enabled[Fail] {
		o := drawOutcome("the cloud said no")
		o.Panic = g.enabled[Panic]
		o.Keep = !o.Panic && (o.Operation == "create" || o.Operation == "update") && g.withProbability(40)
		t.Failures = append(t.Failures, o)
	}
	if g.enabled[Warn] {
		t.Warnings = append(t.Warnings, drawOutcome("the cloud is unsure"))
	}
}

func (g *builder) addPlanRule(t *schemas.Type) {
	addString(t, triggerField)
	addComputed := func() []string {
		addString(t, "etag").Computed = true
		return []string{"etag"}
	}
	var rule schemas.PlanRule
	switch kind := g.intN(6); {
	case kind == 0:
		rule = schemas.PlanRule{When: triggerChanged, ForceNew: []string{triggerField}}
	case kind == 1:
		rule = schemas.PlanRule{When: triggerChanged, Unknown: addComputed()}
	case kind == 2:
		rule = schemas.PlanRule{When: triggerUnchanged, Keep: addComputed()}
	case kind == 3:
		rule = schemas.PlanRule{When: newIsInvalid, Set: expr(`{ %s = "planned" }`, addComputed()[0])}
	case kind == 4 && g.isFramework():
		rule = schemas.PlanRule{When: newIsInvalid, Warning: "this plan is unwise"}
	default:
		rule = schemas.PlanRule{When: newIsInvalid, Error: "this plan cannot work"}
	}
	t.PlanRules = append(t.PlanRules, &rule)
}

func (g *builder) addBridge() {
	r := &schemas.BridgedResource{Type: g.subject.Name, DeleteBeforeReplace: g.enabled[DeleteBeforeReplace]}
	addSetting := func(feature Feature, isEligible func(*schemas.Field) bool, set func(*schemas.BridgedField)) {
		if !g.enabled[feature] {
			return
		}
		f := g.pickField(g.subject.Fields, func(f *schemas.Field) bool {
			for _, existing := range r.Fields {
				if existing.Path == f.Name {
					return false
				}
			}
			return isSettable(f) && f.Name != legacyField && isEligible(f)
		})
		if f != nil {
			r.Fields = append(r.Fields, &schemas.BridgedField{Path: f.Name})
			set(r.Fields[len(r.Fields)-1])
		}
	}
	addSetting(ForcedMaxItemsOne, func(f *schemas.Field) bool { return isSequence(f) && f.MinItems <= 1 }, func(s *schemas.BridgedField) {
		g.flattened, s.MaxItemsOne = s.Path, new(g.subject.Fields.Get(s.Path).MaxItems != 1)
	})
	// Terraform's configuration sets the auto-name explicitly, which would violate conflicts_with.
	nameable := func(f *schemas.Field) bool { return isString(f) && !g.enabled[ConflictsWith] }
	addSetting(AutoName, nameable, func(s *schemas.BridgedField) { s.AutoName = true })
	addSetting(RenamedField, isSettable, func(s *schemas.BridgedField) { s.Name = "otherName" })
	bridge := &schemas.Bridge{AccuratePreviews: g.enabled[AccuratePreviews]}
	if r.DeleteBeforeReplace || len(r.Fields) > 0 {
		bridge.Resources = append(bridge.Resources, r)
	}
	if bridge.AccuratePreviews || len(bridge.Resources) > 0 {
		g.c.Bridge = bridge
	}
}

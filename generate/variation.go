package generate

import (
	"iter"
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A variation adds one feature to a finished case. It is undone if the case becomes invalid or uses an avoided feature.
type variation struct {
	feature Feature
	// percent is the probability of calling apply, which does nothing if the case offers no place for the feature.
	percent int
	apply   func(*variant)
	// isUsed detects the feature in any valid case.
	isUsed func(*schemas.Case) bool
	// changesSchema excludes the variation from a case whose type is fixed.
	changesSchema bool
}

// variations are applied in this order.
var variations = slices.Concat(schemaVariations, bridgeVariations, releaseVariations, programVariations, []variation{tokenVariation, looseInputVariation})

// A variant is the copy of a case that a variation modifies.
type variant struct {
	*schemas.Case
	randomSource
	// subjectName is the name of the resource type under test.
	subjectName string
}

func (g *builder) applyVariations() {
	for _, v := range variations {
		if !g.withProbability(v.percent) || !g.isAllowed(v.feature) || v.changesSchema && g.hasFixedType {
			continue
		}
		c := g.c.Clone()
		v.apply(&variant{c, g.randomSource, c.Resources[0].Name})
		if v.isUsed(c) && c.Validate() == nil && (len(g.avoid) == 0 || !detectFeatures(c).hasAny(g.avoid...)) {
			g.c = c
		}
	}
}

// insertUpgrade gives the case an upgrade between two steps that use the state, unless it has one.
func (v *variant) insertUpgrade() {
	steps := v.Steps
	if hasStep(v.Case, isUpgrade) {
		return
	}
	first := slices.IndexFunc(steps, func(s *schemas.Step) bool { return s.Kind == schemas.Apply })
	if first == len(steps)-1 {
		steps = append(steps, v.Clone().Steps[first])
	}
	v.Steps = slices.Insert(steps, v.intRange(first+1, len(steps)-1), &schemas.Step{Kind: schemas.Upgrade, Release: &schemas.Provider{}})
}

func isUpgrade(s *schemas.Step) bool { return s.Kind == schemas.Upgrade }

func hasStep(c *schemas.Case, predicate func(*schemas.Step) bool) bool {
	return slices.ContainsFunc(c.Steps, predicate)
}

// listTypes returns the resource types, data sources and provider schemas of every release.
func listTypes(c *schemas.Case) (types []*schemas.Type) {
	for _, p := range append(c.Releases(), &c.Provider) {
		for _, t := range slices.Concat(p.Resources, p.DataSources, []*schemas.Type{p.Config}) {
			if t != nil && !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	return types
}

// detectType returns a detector of the cases in which some type satisfies predicate.
func detectType(predicate func(*schemas.Type) bool) func(*schemas.Case) bool {
	return func(c *schemas.Case) bool { return slices.ContainsFunc(listTypes(c), predicate) }
}

// detectField returns a detector of the cases in which some field satisfies predicate.
func detectField(predicate func(*schemas.Field) bool) func(*schemas.Case) bool {
	return detectType(func(t *schemas.Type) bool { return t.Fields.Any(predicate) })
}

// detectResource returns a detector of the cases in which some resource or data block satisfies predicate.
func detectResource(predicate func(*schemas.Resource) bool) func(*schemas.Case) bool {
	return func(c *schemas.Case) bool {
		for _, config := range iterateConfigs(c) {
			for _, r := range config.AllResources() {
				if predicate(r) {
					return true
				}
			}
		}
		return false
	}
}

// detectBridge returns a detector of the cases in which the bridge settings of some release satisfy predicate.
func detectBridge(predicate func(*schemas.Bridge) bool) func(*schemas.Case) bool {
	return func(c *schemas.Case) bool {
		return slices.ContainsFunc(c.Releases(), func(p *schemas.Provider) bool { return p.Bridge != nil && predicate(p.Bridge) })
	}
}

// iterateConfigs yields the configuration of each apply and plan step, with its index among them.
func iterateConfigs(c *schemas.Case) iter.Seq2[int, *schemas.Config] {
	return func(yield func(int, *schemas.Config) bool) {
		index := 0
		for _, step := range c.Steps {
			if step.Config == nil {
				continue
			}
			if !yield(index, step.Config) {
				return
			}
			index++
		}
	}
}

// editSubjectTypes calls edit on the subject type of every release.
func (v *variant) editSubjectTypes(edit func(*schemas.Type)) {
	for _, t := range listTypes(v.Case) {
		if t.Name == v.subjectName {
			edit(t)
		}
	}
}

func (v *variant) addField(f schemas.Field) {
	v.editSubjectTypes(func(t *schemas.Type) { t.Fields = append(t.Fields, new(f)) })
}

// setAttributes adds to each subject resource the attributes of the object that getValues returns for its configuration.
func (v *variant) setAttributes(getValues func(configIndex int) trace.Value) {
	for i, config := range iterateConfigs(v.Case) {
		attributes := schemas.BodyOf(getValues(i), nil).Attributes
		for _, r := range config.AllResources() {
			if r.Type == v.subjectName {
				r.Attributes = slices.Concat(r.Attributes, attributes)
			}
		}
	}
}

// setAttribute gives the attribute name of the subject the values in turn. The last one applies to all later steps.
func (v *variant) setAttribute(name string, values ...trace.Value) {
	v.setAttributes(func(i int) trace.Value { return trace.Value{}.With(name, values[min(i, len(values)-1)]) })
}

// editFields calls edit on every field of every type.
func (v *variant) editFields(edit func(*schemas.Field)) {
	for _, t := range listTypes(v.Case) {
		t.Fields.Any(func(f *schemas.Field) bool {
			edit(f)
			return false
		})
	}
}

// editBridges calls edit on the bridge settings of the first release, and of each upgrade that replaces them.
func (v *variant) editBridges(edit func(*schemas.Bridge)) {
	if v.Bridge == nil {
		v.Bridge = &schemas.Bridge{}
	}
	edit(v.Bridge)
	for _, step := range v.Steps {
		if isUpgrade(step) && step.Release.Bridge != nil {
			edit(step.Release.Bridge)
		}
	}
}

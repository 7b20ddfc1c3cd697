package generate

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Features of a schema that are added to a finished case.
const (
	ExactlyOneOf          Feature = "exactly-one-of"
	AtLeastOneOf          Feature = "at-least-one-of"
	RequiredWith          Feature = "required-with"
	DefaultEnv            Feature = "default-env"
	SuppressDiffOnRefresh Feature = "suppress-diff-on-refresh"
	Bits32                Feature = "bits-32"
	NoResult              Feature = "no-result"
	Identity              Feature = "identity"
	// ReturnToDefault is an attribute with a default that one step sets and the next omits.
	ReturnToDefault Feature = "return-to-default"
)

// The attributes that constraints relate.
const (
	leftField  = "left"
	rightField = "right"
)

var schemaVariations = []variation{
	{
		feature: ExactlyOneOf, percent: 2, changesSchema: true,
		apply: func(v *variant) {
			both := schemas.Constraints{ExactlyOneOf: []string{leftField, rightField}}
			v.addConstrainedPair(both, both, []string{leftField}, []string{rightField})
		},
		isUsed: detectField(func(f *schemas.Field) bool { return len(f.ExactlyOneOf) > 0 }),
	},
	{
		feature: AtLeastOneOf, percent: 2, changesSchema: true,
		apply: func(v *variant) {
			both := schemas.Constraints{AtLeastOneOf: []string{leftField, rightField}}
			v.addConstrainedPair(both, both, []string{leftField}, []string{rightField}, []string{leftField, rightField})
		},
		isUsed: detectField(func(f *schemas.Field) bool { return len(f.AtLeastOneOf) > 0 }),
	},
	{
		feature: RequiredWith, percent: 2, changesSchema: true,
		apply: func(v *variant) {
			v.addConstrainedPair(schemas.Constraints{RequiredWith: []string{rightField}}, schemas.Constraints{},
				nil, []string{rightField}, []string{leftField, rightField})
		},
		isUsed: detectField(func(f *schemas.Field) bool { return len(f.RequiredWith) > 0 }),
	},
	{
		feature: DefaultEnv, percent: 4, changesSchema: true, apply: (*variant).addEnvironmentDefault,
		isUsed: detectField(func(f *schemas.Field) bool { return f.DefaultEnv != nil }),
	},
	{
		feature: SuppressDiffOnRefresh, percent: 50, changesSchema: true,
		apply: func(v *variant) {
			v.editFields(func(f *schemas.Field) { f.SuppressDiffOnRefresh = f.SuppressDiff != nil })
		},
		isUsed: detectField(func(f *schemas.Field) bool { return f.SuppressDiffOnRefresh }),
	},
	{
		feature: Bits32, percent: 6, changesSchema: true, apply: (*variant).add32BitNumber,
		isUsed: detectField(func(f *schemas.Field) bool { return f.Bits == 32 }),
	},
	{
		feature: NoResult, percent: 2, changesSchema: true,
		apply: func(v *variant) {
			v.DataSources = append(v.DataSources, &schemas.Type{Name: "absent", NoResult: true})
			for _, config := range iterateConfigs(v.Case) {
				config.Resources = append(config.Resources, &schemas.Resource{Data: true, Type: "absent", Name: "main"})
			}
		},
		isUsed: detectType(func(t *schemas.Type) bool { return t.NoResult }),
	},
	{
		feature: Identity, percent: 1, changesSchema: true,
		apply:  func(v *variant) { v.editSubjectTypes(func(t *schemas.Type) { t.Identity = []string{"id"} }) },
		isUsed: detectType(func(t *schemas.Type) bool { return len(t.Identity) > 0 }),
	},
	{feature: ReturnToDefault, percent: 5, changesSchema: true, apply: (*variant).addReturnToDefault, isUsed: returnsToDefault},
}

// addConstrainedPair adds two attributes. Each step usually sets one of the valid combinations, and otherwise any.
func (v *variant) addConstrainedPair(left, right schemas.Constraints, valid ...[]string) {
	v.addField(schemas.Field{Name: leftField, Type: cty.String, Constraints: left})
	v.addField(schemas.Field{Name: rightField, Type: cty.String, Constraints: right})
	v.setAttributes(func(int) (object trace.Value) {
		names := pick(v.randomSource, valid...)
		if v.withProbability(15) {
			names = pick(v.randomSource, nil, []string{leftField}, []string{leftField, rightField})
		}
		for _, name := range names {
			object = object.With(name, trace.StringValue(pick(v.randomSource, "a", "b")))
		}
		return object
	})
}

// A defaultSample is a primitive type with a default, another value, and the text of a third.
type defaultSample struct {
	ty                 cty.Type
	fallback, explicit trace.Value
	text               string
}

func (v *variant) pickDefaultSample() defaultSample {
	return pick(v.randomSource,
		defaultSample{cty.String, trace.StringValue("a"), trace.StringValue("b"), "c"},
		defaultSample{cty.Number, trace.IntValue(1), trace.IntValue(2), "3"},
		defaultSample{cty.Bool, trace.BoolValue(true), trace.BoolValue(false), "true"})
}

func (v *variant) addEnvironmentDefault() {
	sample := v.pickDefaultSample()
	f := schemas.Field{Name: "region", Type: sample.ty, Required: v.withProbability(30)}
	f.DefaultEnv = schemas.Literal(trace.StringValue(pick(v.randomSource, sample.text, sample.text, "")))
	if v.withProbability(50) {
		f.Default = schemas.Literal(sample.fallback)
	}
	v.addField(f)
	v.setAttribute(f.Name, pick(v.randomSource, trace.Value{}, sample.explicit), pick(v.randomSource, trace.Value{}, sample.explicit))
}

func (v *variant) add32BitNumber() {
	f, texts := schemas.Field{Name: "weight", Type: cty.Number, Bits: 32}, []string{"0.5", "1", "0.1", "16777216"}
	if f.Integer = v.withProbability(50); f.Integer {
		texts = []string{"1", "0", "2147483647", "-2147483648"}
	}
	v.addField(f)
	v.setAttributes(func(int) trace.Value {
		return trace.Value{}.With(f.Name, trace.Value{Kind: trace.Number, Text: pick(v.randomSource, texts...)})
	})
}

func (v *variant) addReturnToDefault() {
	sample := v.pickDefaultSample()
	v.addField(schemas.Field{Name: "shade", Type: sample.ty, Default: schemas.Literal(sample.fallback), ForceNew: v.withProbability(20)})
	// A refresh rewrites the bridge's record of which inputs are defaults.
	if first := slices.IndexFunc(v.Steps, func(s *schemas.Step) bool { return s.Kind == schemas.Apply }); v.withProbability(30) {
		v.Steps = slices.Insert(v.Steps, first+1, &schemas.Step{Kind: schemas.Refresh})
	}
	v.setAttribute("shade", sample.explicit, trace.Value{})
}

func returnsToDefault(c *schemas.Case) bool {
	applied := &schemas.Config{}
	for i, release := range c.Releases() {
		config := c.Steps[i].Config
		if config == nil {
			continue
		}
		for _, r := range config.Resources {
			old := applied.Resource(r.Address())
			if old != nil && slices.ContainsFunc(release.Type(r.Data, r.Type).Fields, func(f *schemas.Field) bool {
				return f.Default != nil && old.Attribute(f.Name) != nil && r.Attribute(f.Name) == nil
			}) {
				return true
			}
		}
		if c.Steps[i].Kind == schemas.Apply {
			applied = config
		}
	}
	return false
}

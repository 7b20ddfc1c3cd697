package generate

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Features of a bridged provider's ProviderInfo.
const (
	DefaultFromValue         Feature = "default-from-value"
	DefaultFromEnv           Feature = "default-from-env"
	DefaultFromConfig        Feature = "default-from-config"
	DefaultFromCompute       Feature = "default-from-compute"
	NamingOptions            Feature = "naming-options"
	SecretOverride           Feature = "secret-override"
	ForceNewOverride         Feature = "force-new-override"
	TypeOverride             Feature = "type-override"
	Omit                     Feature = "omit"
	SuppressEmptyMapElements Feature = "suppress-empty-map-elements"
	Asset                    Feature = "asset"
	Transform                Feature = "transform"
	TransformOutputs         Feature = "transform-outputs"
	TransformFromState       Feature = "transform-from-state"
	PreCheck                 Feature = "pre-check"
	PreConfigure             Feature = "pre-configure"
	ExtraConfig              Feature = "extra-config"
	ComputeID                Feature = "compute-id"
	DataSourceSettings       Feature = "data-source-settings"
	TokenStrategy            Feature = "token-strategy"
)

// bridgeVariations add attributes of their own, so that no validator or other behavior rejects what a setting produces.
var bridgeVariations = []variation{
	newDefaultVariation(DefaultFromValue, func(d *schemas.BridgedDefault) bool { return d.Value != nil },
		func(_ *variant, sample defaultSample) schemas.BridgedDefault {
			return schemas.BridgedDefault{Value: schemas.Literal(sample.fallback)}
		}),
	newDefaultVariation(DefaultFromEnv, func(d *schemas.BridgedDefault) bool { return d.Env != nil },
		func(v *variant, sample defaultSample) schemas.BridgedDefault {
			if v.withProbability(30) {
				return schemas.BridgedDefault{Env: expr(`""`), Value: schemas.Literal(sample.fallback)}
			}
			return schemas.BridgedDefault{Env: expr("%q", sample.text)}
		}),
	newDefaultVariation(DefaultFromConfig, func(d *schemas.BridgedDefault) bool { return d.Config != "" },
		func(v *variant, sample defaultSample) schemas.BridgedDefault {
			v.addProviderAttribute("fallback", sample.ty, sample.fallback)
			return schemas.BridgedDefault{Config: "fallback"}
		}),
	newDefaultVariation(DefaultFromCompute, func(d *schemas.BridgedDefault) bool { return d.Compute != nil },
		func(_ *variant, sample defaultSample) schemas.BridgedDefault {
			return schemas.BridgedDefault{Compute: schemas.Literal(sample.fallback)}
		}),
	newFieldVariation(NamingOptions, 2, func(s *schemas.BridgedField) bool { return s.Naming != nil }, (*variant).addNamingOptions),
	newFieldVariation(SecretOverride, 1, func(s *schemas.BridgedField) bool { return s.Secret != nil }, func(v *variant) {
		secret := !v.withProbability(25)
		v.addBridgedString(schemas.Field{Name: "phrase", Sensitive: !secret}, schemas.BridgedField{Secret: &secret}, "phrase-1", "phrase-2")
	}),
	newFieldVariation(ForceNewOverride, 1, func(s *schemas.BridgedField) bool { return s.ForceNew }, func(v *variant) {
		v.addBridgedString(schemas.Field{Name: "site"}, schemas.BridgedField{ForceNew: true}, "a", "a", "b")
	}),
	newFieldVariation(TypeOverride, 1, func(s *schemas.BridgedField) bool { return s.Type != "" }, func(v *variant) {
		v.addBridgedField(schemas.Field{Name: "serial", Type: cty.Number, Integer: true}, schemas.BridgedField{Type: "string"},
			trace.IntValue(1), trace.IntValue(2), trace.IntValue(1<<53+1), trace.Value{})
	}),
	newFieldVariation(Omit, 1, func(s *schemas.BridgedField) bool { return s.Omit }, func(v *variant) {
		v.addBridgedField(schemas.Field{Name: "hidden", Type: cty.String, Computed: v.withProbability(50)}, schemas.BridgedField{Omit: true}, trace.Value{})
	}),
	newFieldVariation(SuppressEmptyMapElements, 1, func(s *schemas.BridgedField) bool { return s.SuppressEmptyMapElements }, func(v *variant) {
		empty, full := trace.MapValue(nil), trace.MapValue(map[string]trace.Value{"a": trace.StringValue("b")})
		v.addBridgedField(schemas.Field{Name: "filters", Type: cty.List(cty.Map(cty.String))}, schemas.BridgedField{SuppressEmptyMapElements: true},
			trace.ListValue(full), trace.ListValue(empty, full), trace.ListValue(full, empty))
	}),
	newFieldVariation(Asset, 1, func(s *schemas.BridgedField) bool { return s.Asset != "" }, func(v *variant) {
		v.addBridgedString(schemas.Field{Name: "code"}, schemas.BridgedField{Asset: pick(v.randomSource, "file", "archive")}, "a", "b")
	}),
	newFieldVariation(Transform, 1, func(s *schemas.BridgedField) bool { return s.Transform != nil }, func(v *variant) {
		v.addBridgedString(schemas.Field{Name: "title"}, schemas.BridgedField{Transform: expr("lower(value)")}, "A", "a", "B")
	}),
	newFieldVariation(TransformOutputs, 1, func(s *schemas.BridgedField) bool { return s.TransformOutputs != nil }, (*variant).addStateTransforms),
	newFieldVariation(TransformFromState, 1, func(s *schemas.BridgedField) bool { return s.TransformFromState != nil }, (*variant).addStateTransforms),
	newFieldVariation(ExtraConfig, 1, func(s *schemas.BridgedField) bool { return s.Extra }, func(v *variant) {
		v.addProviderAttribute("skip_checks", cty.Bool, trace.BoolValue(true))
		v.editProviderSettings(func(p *schemas.BridgedProvider) {
			p.Fields = append(p.Fields, &schemas.BridgedField{Path: "skip_checks", Extra: true})
		})
	}),
	{
		feature: PreConfigure, percent: 1, changesSchema: true,
		apply: func(v *variant) {
			v.addProviderAttribute("account", cty.String, trace.StringValue(pick(v.randomSource, "a", "a", invalidValue)))
			v.editProviderSettings(func(p *schemas.BridgedProvider) {
				p.PreConfigure = expr(`self.account == %q ? "the account is invalid" : null`, invalidValue)
			})
		},
		isUsed: detectBridge(func(b *schemas.Bridge) bool { return b.GetProvider().PreConfigure != nil }),
	},
	{
		feature: PreCheck, percent: 1, changesSchema: true,
		apply: func(v *variant) {
			v.addField(schemas.Field{Name: "stamp", Type: cty.String})
			v.setAttributes(func(int) trace.Value {
				return trace.Value{}.With("stamp", pick(v.randomSource, trace.Value{}, trace.StringValue("a"), trace.StringValue("b")))
			})
			v.editSubjectSettings(func(r *schemas.BridgedResource) { r.PreCheck = expr(`{ stamp = upper(coalesce(self.stamp, "none")) }`) })
		},
		isUsed: detectResourceSettings(func(r *schemas.BridgedResource) bool { return r.PreCheck != nil }),
	},
	{
		feature: ComputeID, percent: 3, changesSchema: true,
		apply: func(v *variant) {
			v.editSubjectSettings(func(r *schemas.BridgedResource) { r.ComputeID = expr(`"computed-${self.id}"`) })
		},
		isUsed: detectResourceSettings(func(r *schemas.BridgedResource) bool { return r.ComputeID != nil }),
	},
	{
		feature: DataSourceSettings, percent: 15, changesSchema: true, apply: (*variant).addDataSourceDefault,
		isUsed: detectBridge(func(b *schemas.Bridge) bool { return len(b.DataSources) > 0 }),
	},
}

// newFieldVariation returns the variation of a field setting, which isUsed detects.
func newFieldVariation(feature Feature, percent int, isUsed func(*schemas.BridgedField) bool, apply func(*variant)) variation {
	return variation{feature: feature, percent: percent, changesSchema: true, apply: apply, isUsed: detectBridge(func(b *schemas.Bridge) bool {
		return slices.ContainsFunc(b.GetProvider().Fields, isUsed) ||
			slices.ContainsFunc(slices.Concat(b.Resources, b.DataSources), func(r *schemas.BridgedResource) bool { return slices.ContainsFunc(r.Fields, isUsed) })
	})}
}

// newDefaultVariation returns the variation that adds an attribute with the default that newDefault returns.
func newDefaultVariation(feature Feature, isUsed func(*schemas.BridgedDefault) bool, newDefault func(*variant, defaultSample) schemas.BridgedDefault) variation {
	return newFieldVariation(feature, 1, func(s *schemas.BridgedField) bool { return s.Default != nil && isUsed(s.Default) }, func(v *variant) {
		sample := v.pickDefaultSample()
		v.addBridgedField(schemas.Field{Name: "tier", Type: sample.ty, ForceNew: v.withProbability(20)},
			schemas.BridgedField{Default: new(newDefault(v, sample))}, trace.Value{}, sample.explicit)
	})
}

func detectResourceSettings(predicate func(*schemas.BridgedResource) bool) func(*schemas.Case) bool {
	return detectBridge(func(b *schemas.Bridge) bool { return slices.ContainsFunc(b.Resources, predicate) })
}

func (v *variant) editSubjectSettings(edit func(*schemas.BridgedResource)) {
	v.editBridges(func(b *schemas.Bridge) {
		if b.Resource(v.subjectName) == nil {
			b.Resources = append(b.Resources, &schemas.BridgedResource{Type: v.subjectName})
		}
		edit(b.Resource(v.subjectName))
	})
}

func (v *variant) editProviderSettings(edit func(*schemas.BridgedProvider)) {
	v.editBridges(func(b *schemas.Bridge) {
		b.Provider = new(b.GetProvider())
		edit(b.Provider)
	})
}

// addBridgedField adds the attribute f with setting. Each step gives it one of values, which may be null.
func (v *variant) addBridgedField(f schemas.Field, setting schemas.BridgedField, values ...trace.Value) {
	setting.Path = f.Name
	v.addField(f)
	v.editSubjectSettings(func(r *schemas.BridgedResource) { r.Fields = append(r.Fields, new(setting)) })
	v.setAttributes(func(int) trace.Value { return trace.Value{}.With(f.Name, pick(v.randomSource, values...)) })
}

func (v *variant) addBridgedString(f schemas.Field, setting schemas.BridgedField, texts ...string) {
	f.Type = cty.String
	v.addBridgedField(f, setting, trace.StringList(texts).Items...)
}

// addProviderAttribute adds an optional attribute to the provider's schema, and sets it in every provider block.
func (v *variant) addProviderAttribute(name string, ty cty.Type, value trace.Value) {
	if v.Config == nil {
		v.Config = &schemas.Type{}
	}
	v.Config.Fields = append(v.Config.Fields, &schemas.Field{Name: name, Type: ty})
	for _, config := range iterateConfigs(v.Case) {
		if config.Provider("") == nil {
			config.Providers = append(config.Providers, &schemas.ProviderConfig{})
		}
		for _, p := range config.Providers {
			p.Attributes = append(p.Attributes, &schemas.Attribute{Name: name, Expr: schemas.Literal(value)})
		}
	}
}

// addStateTransforms adds a transform of outputs with its inverse, so that the provider gets its own state back.
func (v *variant) addStateTransforms() {
	v.addBridgedField(schemas.Field{Name: "locator", Type: cty.String, Computed: true},
		schemas.BridgedField{TransformOutputs: expr(`"p-${value}"`), TransformFromState: expr(`trimprefix(value, "p-")`)}, trace.Value{})
}

func (v *variant) addNamingOptions() {
	naming := &schemas.Naming{
		RandomLength: pick(v.randomSource, 7, 7, 4, 0), Separator: pick(v.randomSource, "-", "_", ""),
		MaxLength: pick(v.randomSource, 0, 255), Charset: pick(v.randomSource, "", "xyz"),
	}
	if v.withProbability(30) {
		naming.Transform = expr("upper(value)")
	}
	if v.withProbability(30) {
		naming.PostTransform = expr(`"${value}.fifo"`)
	}
	v.addBridgedField(schemas.Field{Name: "name", Type: cty.String, Required: v.withProbability(50), ForceNew: v.withProbability(70)},
		schemas.BridgedField{AutoName: true, Naming: naming}, trace.Value{}, trace.Value{}, trace.Value{}, trace.StringValue("a"))
}

func (v *variant) addDataSourceDefault() {
	if len(v.DataSources) == 0 {
		return
	}
	t, sample := v.DataSources[0], v.pickDefaultSample()
	t.Fields = append(t.Fields, &schemas.Field{Name: "tier", Type: sample.ty})
	v.editBridges(func(b *schemas.Bridge) {
		b.DataSources = append(b.DataSources, &schemas.BridgedResource{Type: t.Name, Fields: schemas.BridgedFields{
			{Path: "tier", Default: &schemas.BridgedDefault{Value: schemas.Literal(sample.fallback)}},
		}})
	})
}

// tokenVariation follows those that add types, because every type's name must have the provider's prefix.
var tokenVariation = variation{
	feature: TokenStrategy, percent: 2, changesSchema: true, apply: (*variant).selectTokenStrategy,
	isUsed: detectBridge(func(b *schemas.Bridge) bool { return b.Tokens != "" }),
}

// selectTokenStrategy renames the subject to the form PREFIX_MODULE_NAME. A case that refers to it becomes invalid.
func (v *variant) selectTokenStrategy() {
	const name = "shop_compute_thing"
	if len(v.Resources) > 1 || len(v.DataSources) > 0 {
		return
	}
	strategy := pick(v.randomSource, schemas.SingleModule, schemas.KnownModules, schemas.InferredModules)
	v.editBridges(func(b *schemas.Bridge) {
		b.Tokens = strategy
		for _, r := range b.Resources {
			r.Type = name
		}
	})
	v.editSubjectTypes(func(t *schemas.Type) { t.Name = name })
	for _, config := range iterateConfigs(v.Case) {
		for _, r := range config.AllResources() {
			r.Type = name
		}
	}
}

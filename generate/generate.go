// Package generate generates random cases, for a campaign or for a property test with rapid.
//
// Each case enables only a few features (swarm testing). That keeps it small, and keeps one divergence from masking
// others.
package generate

import (
	"errors"
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Options restricts generation. The zero value allows every feature.
type Options struct {
	// SDK restricts cases to one SDK. If empty, both are used, and a fixed type gets SDKv2 if it is valid there.
	SDK schemas.SDK
	// Avoid lists features not to generate. Fields of a fixed type that need one are removed.
	Avoid []Feature
	// Types are fixed resource types, used round-robin instead of random types.
	Types []*schemas.Type
	// Schema supplies a real provider's types instead of Types, and its configuration schema. TypeName selects one type.
	Schema   *schemas.ProviderJSON
	TypeName string
	// RequireUpgrade puts an upgrade step, with steps before and after it, into every case.
	RequireUpgrade bool
	// Repair, if set, maps each configuration of a fixed type to one that its provider accepts. It must be deterministic.
	// Its argument holds sets as lists and has only literals, so values are then never references.
	Repair func(config trace.Value) trace.Value
}

// Validate returns an error if no case can satisfy o. The generators panic on such options.
func (o Options) Validate() error {
	for _, f := range o.Avoid {
		if _, err := ParseFeature(string(f)); err != nil {
			return err
		}
	}
	switch {
	case len(o.sdks()) == 0:
		return fmt.Errorf("no SDK is available: SDK must be %q or %q and must not be in Avoid", schemas.SDKv2, schemas.Framework)
	case o.RequireUpgrade && slices.Contains(o.Avoid, Upgrade):
		return fmt.Errorf("the feature %q is both required and avoided", Upgrade)
	case o.Schema == nil && o.TypeName != "":
		return errors.New("a type name requires a provider schema")
	case o.Schema != nil && len(o.Types) > 0:
		return errors.New("a list of types and a provider schema are mutually exclusive")
	case o.TypeName != "":
		_, err := o.Schema.Type(false, o.TypeName)
		return err
	case o.Schema != nil && len(o.Schema.ResourceNames()) == 0:
		return errors.New("the provider schema has no resource types")
	case o.Schema != nil:
		return o.Schema.CheckResourceNames()
	}
	return nil
}

func (o Options) sdks() []schemas.SDK {
	return slices.DeleteFunc([]schemas.SDK{schemas.SDKv2, schemas.Framework}, func(sdk schemas.SDK) bool {
		return o.SDK != "" && o.SDK != sdk || slices.Contains(o.Avoid, Feature(sdk))
	})
}

// Nth returns case n of a seed, counting from 0. The same arguments always give the same case.
func Nth(opts Options, seed uint64, n int) *schemas.Case {
	c := opts.draw(newSeededSource(seed, n), opts.selectFixedType(n), (*builder).buildCase)
	c.Name = fmt.Sprintf("seed-%d-case-%d", seed, n)
	return c
}

// Case draws whole cases.
func Case(opts Options) *rapid.Generator[*schemas.Case] {
	return rapid.Custom(func(t *rapid.T) *schemas.Case {
		random := newRapidSource(t)
		return opts.draw(random, opts.selectFixedType(random.intN(1<<30)), (*builder).buildCase)
	})
}

// Type draws resource types, with their behavior, for opts.SDK (SDKv2 by default).
func Type(opts Options) *rapid.Generator[*schemas.Type] {
	if sdks := opts.sdks(); len(sdks) > 0 {
		opts.SDK = sdks[0]
	}
	return rapid.Custom(func(t *rapid.T) *schemas.Type {
		return opts.draw(newRapidSource(t), nil, (*builder).addSubject).Resources[0]
	})
}

// caseProviderFeatures extend the provider or access its backend, which a Go provider does not allow.
var caseProviderFeatures = []Feature{
	Reference, DataSource, Function, ProviderSchema, ProviderAlias, Drift, Get, ImportStep, ImportBlock,
	AccuratePreviews, DeleteBeforeReplace, RenamedField, ForcedMaxItemsOne, AutoName, ZeroDefaultSchemaVersion,
	ExplicitProvider, TypedProviderArguments, RawOutputs, RawResources,
}

// Steps draws apply, plan, refresh and destroy steps that use only resourceType, so its provider can be written in Go.
func Steps(opts Options, resourceType *schemas.Type) *rapid.Generator[[]*schemas.Step] {
	opts.Avoid, opts.RequireUpgrade = slices.Concat(opts.Avoid, caseProviderFeatures), false
	return rapid.Custom(func(t *rapid.T) []*schemas.Step {
		return opts.draw(newRapidSource(t), resourceType, (*builder).buildCase).Steps
	})
}

// Config draws the configuration of the first step of [Steps].
func Config(opts Options, resourceType *schemas.Type) *rapid.Generator[*schemas.Config] {
	return rapid.Map(Steps(opts, resourceType), func(steps []*schemas.Step) *schemas.Config { return steps[0].Config })
}

// maxAttempts limits retries for a case without an avoided feature. A disabled feature, such as a duplicate element,
// can still occur randomly.
const maxAttempts = 200

func (o Options) draw(random randomSource, fixedType *schemas.Type, fill func(*builder)) *schemas.Case {
	sdks := o.sdks()
	if len(sdks) == 0 {
		panic(o.Validate())
	}
	if fixedType != nil {
		fixedType, sdks = o.adaptType(fixedType, sdks)
	}
	avoid := o.Avoid
	if o.SDK != "" {
		avoid = append(slices.Clip(avoid), Muxed, SDKMigration)
	}
	for attempt := 1; ; attempt++ {
		g := newBuilder(random, pick(random, sdks...), avoid, fixedType)
		if g.requireUpgrade = o.RequireUpgrade; g.requireUpgrade && g.withProbability(50) {
			g.enableFeature(Upgrade) // The other cases get an upgrade that changes only the version.
		}
		if fixedType != nil {
			g.repair = o.Repair
		}
		if fixedType != nil && o.Schema != nil {
			g.loadProviderSchema = func() *schemas.Type { return o.loadProviderSchema(fixedType.Name, g.c.SDK) }
		}
		fill(g)
		if len(o.Avoid) == 0 || attempt == maxAttempts || !detectFeatures(g.c).hasAny(o.Avoid...) {
			return g.c.Clone() // The builder's steps share pointers.
		}
	}
}

// A builder holds the state of one case during generation.
type builder struct {
	randomSource
	c *schemas.Case
	// enabled is the set of features that this case may use.
	enabled featureSet
	avoid   []Feature
	// hasFixedType is set when subject is the caller's type, which must not be modified.
	hasFixedType bool
	// subject is the resource type under test, in its current release.
	subject *schemas.Type
	// flattened is the name of the field with a MaxItemsOne override.
	flattened string
	// remainingFieldCount is the number of optional fields that the current value may still set.
	remainingFieldCount int
	requireUpgrade      bool
	// repair is Options.Repair, or nil.
	repair func(trace.Value) trace.Value
	// loadProviderSchema, if set, returns the configuration schema of the subject's real provider.
	loadProviderSchema func() *schemas.Type
	program
}

func newBuilder(random randomSource, sdk schemas.SDK, avoid []Feature, fixedType *schemas.Type) *builder {
	g := &builder{randomSource: random, c: &schemas.Case{Name: "generated"}, enabled: featureSet{}, avoid: avoid, subject: fixedType, hasFixedType: fixedType != nil}
	if sdk == schemas.Framework {
		g.c.SDK = sdk
	}
	for _, entry := range featureProbabilities {
		if (entry.sdk == "" || entry.sdk == Feature(sdk)) && random.withProbability(entry.percent) {
			g.enableFeature(entry.feature)
		}
	}
	for _, pair := range impliedFeatures {
		if g.shouldUse(pair.feature, pair.percent) {
			g.enableFeature(pair.implied)
		}
	}
	return g
}

func (g *builder) isAllowed(f Feature) bool { return !slices.Contains(g.avoid, f) }

func (g *builder) enableFeature(f Feature) { g.enabled.addIf(f, g.isAllowed(f)) }

// shouldUse returns true with probability percent if f is enabled.
func (g *builder) shouldUse(f Feature, percent int) bool {
	return g.enabled[f] && g.withProbability(percent)
}

func (g *builder) isFramework() bool { return g.c.SDK == schemas.Framework }

func (g *builder) buildCase() {
	if !g.hasFixedType && g.enabled.hasAny(Module, DependsOn) && g.isAllowed(Reference) {
		g.buildGraphCase()
	} else {
		g.addSubject()
		g.addBridge()
		g.addSteps()
	}
	if g.requireUpgrade {
		(&variant{Case: g.c, randomSource: g.randomSource}).insertUpgrade()
	}
	g.applyVariations()
}

func expr(format string, args ...any) *schemas.Expr {
	return schemas.MustParseExpr(fmt.Sprintf(format, args...))
}

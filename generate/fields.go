package generate

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// fieldNames exercise the bridge's naming rules for plurals, underscores and digits. Their Pulumi names are distinct,
// and none collides with a type name or a field that a behavior adds.
var fieldNames = []string{
	"zone", "rule", "item", "tags", "policy", "action", "size", "address", "key_name", "settings", "ipv6_cidr",
	"status", "port_80", "index", "block", "value", "type", "x",
}

// A fieldLocation describes the context of a field within its type.
type fieldLocation struct {
	// managed is set in a resource type, and provider in the provider's own configuration.
	managed, provider bool
	depth             int
	// remainingDepth is the number of blocks that must still be nested here.
	remainingDepth int
	// setDepth is the number of enclosing set blocks.
	setDepth int
	// Each is true if it applies to any enclosing block.
	inCollection, inAttribute, inComputed, inComputedOnly bool
}

func (g *builder) drawFields(count int, location fieldLocation) schemas.Fields {
	first := g.intN(len(fieldNames))
	fields := make(schemas.Fields, count)
	for i := range fields {
		fields[i] = g.drawField(fieldNames[(first+i)%len(fieldNames)], location)
		location.remainingDepth = 0
	}
	for _, f := range fields {
		g.addFieldBehavior(f, fields, location)
	}
	return fields
}

func (g *builder) drawField(name string, location fieldLocation) *schemas.Field {
	f := &schemas.Field{Name: name}
	g.setPresence(f, location)
	if f.Nesting = g.drawNesting(location); f.IsBlock() {
		g.fillBlock(f, location)
	} else {
		f.Type = g.drawValueType(0, location.setDepth)
		if !g.isFramework() {
			f.Type = makeHashable(f.Type, location.setDepth > 0)
		}
		if !location.inCollection && g.shouldUse(DynamicType, 50) {
			f.Type = cty.DynamicPseudoType
		}
		f.Integer = g.enabled[Integer] && containsNumbers(f.Type)
	}
	if isSequence(f) && !f.IsComputedOnly() {
		switch {
		case g.shouldUse(MaxItemsOne, 50) || location.remainingDepth > 0 && location.depth > 0 && g.isAllowed(MaxItemsOne) && g.withProbability(75):
			f.MaxItems = 1
		case g.shouldUse(ItemLimits, 60):
			f.MinItems, f.MaxItems = g.intN(2), pick(g.randomSource, 2, 3, 0)
		}
	}
	f.ForceNew = location.managed && !f.IsComputedOnly() && g.shouldUse(ForceNew, 40)
	f.Sensitive = (!g.isFramework() || !f.IsBlock() || f.AsAttribute) && g.shouldUse(Sensitive, 40)
	if !f.IsComputedOnly() && g.shouldUse(Deprecated, 40) {
		f.Deprecated = "It is going away."
	}
	f.WriteOnly = location.managed && !f.IsBlock() && f.Type.IsPrimitiveType() && !f.Computed && !f.ForceNew &&
		location.setDepth == 0 && !location.inComputed && (g.isFramework() || !location.inAttribute) && g.shouldUse(WriteOnly, 60)
	return f
}

func (g *builder) setPresence(f *schemas.Field, location fieldLocation) {
	switch {
	case location.inComputedOnly:
		f.Computed = true
	case location.provider, location.remainingDepth > 0 && g.withProbability(80):
	case g.shouldUse(Required, 35):
		f.Required = true
	case g.shouldUse(Computed, 30):
		f.Computed = true
	case g.shouldUse(OptionalComputed, 45) || g.isAllowed(OptionalComputed) && g.shouldUse(PlanModifiers, 55):
		f.Optional, f.Computed = true, true
	}
}

// maxSetDepth limits run time: each nested set multiplies the cost of hashing and sorting. The Framework squares it,
// so that depth 3 can take minutes.
func (g *builder) maxSetDepth() int {
	if g.isFramework() {
		return 2
	}
	return 3
}

// drawNesting returns "" for an attribute.
func (g *builder) drawNesting(location fieldLocation) schemas.Nesting {
	var choices []schemas.Nesting
	addChoice := func(f Feature, nesting schemas.Nesting, forDeepNesting bool) {
		if g.enabled[f] || forDeepNesting && location.remainingDepth > 0 && g.isAllowed(f) {
			choices = append(choices, nesting)
		}
	}
	// Real deep schemas are mostly a set around a chain of lists.
	addChoice(ListBlock, schemas.List, location.depth > 0 || !g.isAllowed(SetBlock) || g.withProbability(50))
	if location.setDepth < g.maxSetDepth() {
		addChoice(SetBlock, schemas.Set, location.depth == 0 || g.withProbability(20))
	}
	addChoice(SingleBlock, schemas.Single, false)
	if g.isAllowed(AsAttribute) {
		addChoice(MapBlock, schemas.Map, false)
	}
	if len(choices) == 0 || location.remainingDepth == 0 && (location.depth >= deepNestingDepth-1 || !g.withProbability(50-20*location.depth)) {
		return ""
	}
	return pick(g.randomSource, choices...)
}

func (g *builder) fillBlock(f *schemas.Field, location fieldLocation) {
	f.AsAttribute = location.inAttribute || f.Nesting == schemas.Map || g.isFramework() && f.Computed || g.shouldUse(AsAttribute, 70)
	location.depth++
	location.remainingDepth = max(location.remainingDepth-1, 0)
	location.inCollection = location.inCollection || f.Nesting != schemas.Single
	if f.Nesting == schemas.Set {
		location.setDepth++
	}
	location.inAttribute = f.AsAttribute
	location.inComputed = location.inComputed || f.Computed
	location.inComputedOnly = f.IsComputedOnly()
	count := pick(g.randomSource, 1, 1, 2, 2, 3)
	switch {
	case location.remainingDepth > 0:
		count = pick(g.randomSource, 1, 1, 1, 2)
	case !f.AsAttribute && !f.Computed && g.withProbability(4):
		count = 0
	}
	f.Fields = g.drawFields(count, location)
}

func (g *builder) drawPrimitiveType() cty.Type {
	return pick(g.randomSource, cty.String, cty.String, cty.String, cty.Number, cty.Bool)
}

func (g *builder) drawValueType(depth, setDepth int) cty.Type {
	kinds := slices.DeleteFunc([]Feature{List, Set, Map, Object, Tuple}, func(f Feature) bool {
		return !g.enabled[f] || f == Tuple && depth == 0 || f == Set && setDepth >= g.maxSetDepth()
	})
	if len(kinds) == 0 || depth > 2 || !g.withProbability(60) {
		return g.drawPrimitiveType()
	}
	element := func() cty.Type {
		ty := g.drawValueType(depth+1, setDepth)
		if ty.IsCollectionType() && !g.enabled[NestedCollection] {
			return g.drawPrimitiveType()
		}
		return ty
	}
	switch pick(g.randomSource, kinds...) {
	case List:
		return cty.List(element())
	case Set:
		setDepth++
		return cty.Set(element())
	case Map:
		if !g.isFramework() {
			return cty.Map(g.drawPrimitiveType()) // SDKv2 supports only maps of primitives.
		}
		return cty.Map(element())
	case Object:
		attributes := map[string]cty.Type{}
		for range g.intRange(1, 3) {
			name := pick(g.randomSource, fieldNames...)
			attributes[name] = g.drawValueType(depth+1, setDepth)
		}
		return cty.Object(attributes)
	default:
		return cty.Tuple([]cty.Type{g.drawPrimitiveType(), g.drawValueType(depth+1, setDepth)})
	}
}

// makeHashable replaces each map of bools inside a set in ty, on which SDKv2's default hash panics.
func makeHashable(ty cty.Type, inSet bool) cty.Type {
	switch {
	case ty.IsSetType():
		return cty.Set(makeHashable(ty.ElementType(), true))
	case ty.IsListType():
		return cty.List(makeHashable(ty.ElementType(), inSet))
	case inSet && ty.Equals(cty.Map(cty.Bool)):
		return cty.Map(cty.String)
	default:
		return ty
	}
}

func containsNumbers(ty cty.Type) bool {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return ty == cty.Number
}

func isSequence(f *schemas.Field) bool {
	return f.IsSet() || f.Nesting == schemas.List || !f.IsBlock() && f.Type.IsListType()
}

func isString(f *schemas.Field) bool { return !f.IsBlock() && f.Type == cty.String }

// pickField returns a random field that satisfies predicate, or nil.
func (g *builder) pickField(fields schemas.Fields, predicate func(*schemas.Field) bool) *schemas.Field {
	matches := slices.DeleteFunc(slices.Clone(fields), func(f *schemas.Field) bool { return !predicate(f) })
	if len(matches) == 0 {
		return nil
	}
	return pick(g.randomSource, matches...)
}

// mustBeSet reports whether f is required, or is a single block with a required field, which the Framework requires
// even when the block is absent.
func mustBeSet(f *schemas.Field) bool {
	return f.Required || f.Nesting == schemas.Single && !f.AsAttribute && slices.ContainsFunc(f.Fields, mustBeSet)
}

func isSettable(f *schemas.Field) bool { return !f.IsComputedOnly() && f.Name != "id" }

// isStoredInput reports whether f is a primitive whose state equals its configured value.
func isStoredInput(f *schemas.Field) bool {
	return !f.IsBlock() && f.Type.IsPrimitiveType() && !f.Computed && !f.WriteOnly
}

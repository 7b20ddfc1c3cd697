package generate

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

var (
	plainStrings   = []string{"a", "b", "c", "A", "B", "ab"}
	awkwardStrings = []string{
		" a", "a ", "a.b", "a\nb", "a\r\n", "\t", `"`, `\`, "${a}", "%{a}", "$${a}", "%s", "<a&b>", "é", "日本", "🙂",
		"\u2028", "true", "null", "0", "007", "1e3", "-1", "1.0", "[]", `{"a": 1}`, "~", "#", "a: b", strings.Repeat("long", 80),
	}
	plainKeys   = []string{"a", "b", "c", "d"}
	awkwardKeys = []string{
		"", "A", "a.b", "a b", "snake_case", "camelCase", "kebab-case", "0", "%", "#", "*", "a[0]", `"`, "é", "a/b",
		"__defaults", "__meta", "id", "for", "null", "${a}",
	}
	largeIntegers = []string{"2147483648", "-2147483649", "9007199254740992", "9007199254740993", "9223372036854775807"}
	largeFloats   = []string{"4294967296.5", "9007199254740992", "100000000000000000000", "-1000000000000000"}
)

// A form specifies which expressions a value may contain.
type form uint8

const (
	// storedForm is a value in a backend or a schema: only literals, and no write-only field.
	storedForm form = iota
	// literalForm is configuration without references. It may be secret.
	literalForm
	// referenceForm is configuration that may contain references.
	referenceForm
)

// maxFieldsPerValue limits the size of a value for a large or recursive schema.
const maxFieldsPerValue = 30

// drawStoredValue draws a value for f in storedForm.
func (g *builder) drawStoredValue(f *schemas.Field) trace.Value {
	g.remainingFieldCount = maxFieldsPerValue
	return g.drawFieldValue(f, storedForm)
}

// drawRootObject draws the value of a resource, data source or provider.
func (g *builder) drawRootObject(fields schemas.Fields, valueForm form) trace.Value {
	g.remainingFieldCount = maxFieldsPerValue
	return g.drawObject(fields, valueForm, false)
}

// drawObject draws values for fields. A nested object sometimes gets only its required fields.
func (g *builder) drawObject(fields schemas.Fields, valueForm form, nested bool) trace.Value {
	entries := map[string]trace.Value{}
	requiredOnly := nested && g.withProbability(20)
	first := g.intN(max(len(fields), 1)) // A random offset spreads remainingFieldCount over all fields.
	for i := range fields {
		f := fields[(first+i)%len(fields)]
		percent := 70
		switch {
		case f.Computed:
			percent = 45
		case f.IsBlock():
			percent = 85
		}
		percent = min(percent, 1+400/len(fields))
		if mustBeSet(f) || isSettable(f) && !requiredOnly && g.remainingFieldCount > 0 && (!f.WriteOnly || valueForm != storedForm) && g.withProbability(percent) {
			g.remainingFieldCount--
			entries[f.Name] = g.drawFieldValue(f, valueForm)
		}
	}
	return trace.ObjectValue(entries)
}

// restrictForm excludes unknowns from fields whose behavior would differ once the value is known.
func (g *builder) restrictForm(f *schemas.Field, valueForm form) form {
	if f.SuppressDiff != nil || g.isTrigger(f) {
		return min(valueForm, literalForm)
	}
	return valueForm
}

func (g *builder) isTrigger(f *schemas.Field) bool { return !g.hasFixedType && f.Name == triggerField }

func (g *builder) drawFieldValue(f *schemas.Field, valueForm form) trace.Value {
	valueForm = g.restrictForm(f, valueForm)
	switch {
	case g.isTrigger(f):
		return trace.StringValue(pick(g.randomSource, "a", "b", invalidValue, invalidValue))
	case f.Valid == validatorExpr && valueForm != storedForm && g.withProbability(20):
		return trace.StringValue(invalidValue)
	case f.WriteOnly && valueForm == storedForm:
		return trace.Value{}
	}
	return g.drawValue(g.getShape(f), valueForm)
}

// A shape describes the type and size constraints of a field or of a value nested in it.
type shape struct {
	// field is nil below the top of an attribute's type.
	field *schemas.Field
	// element is set for one object of a block, as opposed to the collection.
	element bool
	// ty is the type of an attribute, or of a part of one.
	ty                 cty.Type
	integer            bool
	minItems, maxItems int
}

const maxCollectionSize = 4

func (g *builder) getShape(f *schemas.Field) shape {
	s := shape{field: f, ty: f.Type, integer: f.Integer, element: f.Nesting == schemas.Single, minItems: f.MinItems, maxItems: maxCollectionSize}
	if f.Required && f.IsBlock() || !g.enabled[EmptyCollection] {
		s.minItems = max(s.minItems, 1)
	}
	if f.MaxItems > 0 {
		s.maxItems = min(f.MaxItems, s.maxItems)
	}
	if f.Name == g.flattened {
		s.maxItems = 1
	}
	s.maxItems = max(s.maxItems, s.minItems)
	return s
}

func (s shape) isBlock() bool { return s.field != nil && s.field.IsBlock() }

func (s shape) isMap() bool {
	return s.isBlock() && s.field.Nesting == schemas.Map || !s.isBlock() && s.ty.IsMapType()
}

func (s shape) isSet() bool {
	return s.isBlock() && s.field.IsSet() || !s.isBlock() && s.ty.IsSetType()
}

func (s shape) isCollection() bool { return !s.element && (s.isBlock() || s.ty.IsCollectionType()) }

// getNestedShape returns the shape of a value of type ty nested in an attribute.
func (g *builder) getNestedShape(s shape, ty cty.Type) shape {
	inner := g.getShape(&schemas.Field{Name: "*", Type: ty, Integer: s.integer})
	inner.field = nil
	return inner
}

func (g *builder) getElementShape(s shape) shape {
	if s.isBlock() {
		s.element = true
		return s
	}
	return g.getNestedShape(s, s.ty.ElementType())
}

func (g *builder) drawValue(s shape, valueForm form) trace.Value {
	if valueForm == referenceForm && g.repair == nil {
		if v, ok := g.drawIndirect(s); ok {
			return v
		}
	}
	var v trace.Value
	switch {
	case s.element:
		v = g.drawObject(s.field.Fields, valueForm, true)
	case s.isCollection():
		v = g.drawCollection(s, valueForm)
	case s.ty == cty.DynamicPseudoType:
		ty := g.drawPrimitiveType()
		return g.drawValue(g.getNestedShape(s, pick(g.randomSource, ty, ty, cty.List(ty), cty.Map(ty))), valueForm)
	case s.ty.IsObjectType():
		entries := map[string]trace.Value{}
		for _, name := range slices.Sorted(maps.Keys(s.ty.AttributeTypes())) {
			if entries[name] = (trace.Value{}); g.remainingFieldCount > 0 && g.withProbability(75) {
				g.remainingFieldCount--
				entries[name] = g.drawValue(g.getNestedShape(s, s.ty.AttributeType(name)), valueForm)
			}
		}
		v = trace.MapValue(entries) // A Map keeps the nulls, which Terraform requires to be explicit.
	case s.ty.IsTupleType():
		v = trace.ListValue()
		for i := range s.ty.Length() {
			v.Items = append(v.Items, g.drawValue(g.getNestedShape(s, adapt.ElementType(s.ty, i)), valueForm))
		}
	default:
		v = g.drawPrimitive(s)
	}
	v.Secret = valueForm != storedForm && g.shouldUse(Secret, 25)
	return v
}

// drawCollection draws a map or a list. A set is drawn as a list, to preserve source order.
func (g *builder) drawCollection(s shape, valueForm form) trace.Value {
	v := trace.ListValue()
	if s.isMap() {
		v = trace.MapValue(nil)
	}
	count := pick(g.randomSource, 1, 1, 1, 2, 2, 3, 0, 0)
	if g.remainingFieldCount <= 0 {
		count = 0
	}
	count = min(max(count, s.minItems), s.maxItems)
	for attempts := 0; len(v.Items) < count && attempts < count+2*s.minItems; attempts++ {
		v = g.withNewItem(v, s, valueForm)
	}
	for !s.isMap() && len(v.Items) < s.minItems { // There are too few distinct elements.
		v.Items = append(v.Items, v.Items[0])
	}
	return v
}

// withNewItem adds a random element to v, unless it would be a duplicate in a set.
func (g *builder) withNewItem(v trace.Value, s shape, valueForm form) trace.Value {
	var item trace.Value
	element := g.getElementShape(s)
	switch {
	// SDKv2 rejects a null in a list or a set.
	case !s.isBlock() && valueForm != storedForm && (g.isFramework() || s.isMap()) && g.shouldUse(NullElement, 30):
	case s.isSet() && len(v.Items) > 0 && g.shouldUse(DuplicateElement, 50):
		item = pick(g.randomSource, v.Items...)
	case s.isSet() && len(v.Items) > 0 && g.withProbability(40):
		item = g.mutateValue(pick(g.randomSource, v.Items...), element, valueForm)
	default:
		item = g.drawValue(element, valueForm)
	}
	if s.isMap() {
		keys := plainKeys
		if g.shouldUse(AwkwardKey, 70) {
			keys = awkwardKeys
		}
		entries := v.Entries()
		entries[pick(g.randomSource, keys...)] = item
		return withEntries(v, entries)
	}
	index := len(v.Items)
	if g.withProbability(35) {
		index = g.intN(index + 1)
	}
	return g.withItems(v, s, slices.Insert(slices.Clone(v.Items), index, item))
}

// withItems returns v with items, or v unchanged if they would put a duplicate in a set.
func (g *builder) withItems(v trace.Value, s shape, items []trace.Value) trace.Value {
	for i, item := range items {
		collides := func(other trace.Value) bool {
			return mayCollide(s.field, item, other) || s.isSet() && !g.enabled[DuplicateElement] && item.Equal(other)
		}
		if slices.ContainsFunc(items[:i], collides) {
			return v
		}
	}
	v.Items = items
	return v
}

// mayCollide reports whether a block's custom hash could be the same for two elements. Which of
// them SDKv2 then keeps depends on the order of a Go map.
func mayCollide(f *schemas.Field, a, b trace.Value) bool {
	if f == nil || f.Hash == nil {
		return false
	}
	return slices.ContainsFunc(f.Fields, func(key *schemas.Field) bool {
		x, y := a.Get(key.Name), b.Get(key.Name)
		isIndeterminate := func(v trace.Value) bool { return isVerbatim(v) || v.Kind == trace.Null && key.Default != nil }
		isUnset := func(v trace.Value) bool { return v.Kind == trace.Null || v.IsZero() }
		return f.Hash.String() == keyHash(key).String() &&
			(isIndeterminate(x) || isIndeterminate(y) || isUnset(x) && isUnset(y) || strings.EqualFold(x.Text, y.Text))
	})
}

func withEntries(v trace.Value, entries map[string]trace.Value) trace.Value {
	changed := trace.MapValue(entries)
	changed.Secret = v.Secret
	return changed
}

func (g *builder) drawPrimitive(s shape) trace.Value {
	number := func(choices ...string) trace.Value {
		return trace.Value{Kind: trace.Number, Text: pick(g.randomSource, choices...)}
	}
	zero := g.shouldUse(ZeroValue, 35)
	// A provider's JSON schema does not distinguish integers from floats.
	isInteger := s.integer || g.hasFixedType
	switch {
	case s.ty == cty.Bool:
		return trace.BoolValue(!zero && (!g.isAllowed(ZeroValue) || !g.withProbability(40)))
	case s.ty == cty.String && zero:
		return trace.StringValue("")
	case s.ty == cty.String && g.shouldUse(AwkwardString, 60):
		return trace.StringValue(pick(g.randomSource, awkwardStrings...))
	case s.ty == cty.String:
		return trace.StringValue(pick(g.randomSource, plainStrings...))
	case zero:
		return number("0")
	case s.integer && g.shouldUse(LargeNumber, 70):
		return number(largeIntegers...)
	case !isInteger && g.shouldUse(LargeNumber, 70):
		return number(largeFloats...)
	case g.shouldUse(LargeNumber, 50):
		return number(largeIntegers[:3]...)
	case isInteger:
		return number("1", "2", "3", "-1", "10")
	default:
		return number("1", "2", "-1", "0.5", "0.1", "0.000001")
	}
}

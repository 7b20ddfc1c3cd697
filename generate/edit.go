package generate

import (
	"slices"
	"strings"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// mutateObject changes, sets or unsets one field of object. It also returns that field, or nil if none is settable.
func (g *builder) mutateObject(object trace.Value, fields schemas.Fields, valueForm form) (trace.Value, *schemas.Field) {
	// Prefer non-null values, and collections most: they exercise more of the diff.
	minKind := pick(g.randomSource, trace.Null, trace.Null, trace.Bool, trace.List, trace.List)
	f := g.pickField(fields, func(f *schemas.Field) bool { return isSettable(f) && object.Get(f.Name).Kind >= minKind })
	if f == nil {
		f = g.pickField(fields, isSettable)
	}
	if f == nil {
		return object, nil
	}
	switch old := object.Get(f.Name); {
	case old.Kind == trace.Null || g.isTrigger(f) || f.WriteOnly:
		return object.With(f.Name, g.drawFieldValue(f, valueForm)), f
	case !mustBeSet(f) && (g.withProbability(15) || old.IsEmpty() && g.withProbability(50)):
		return object.With(f.Name, trace.Value{}), f
	default:
		return object.With(f.Name, g.mutateValue(old, g.getShape(f), g.restrictForm(f, valueForm))), f
	}
}

// mutateValue returns v with one small change.
func (g *builder) mutateValue(v trace.Value, s shape, valueForm form) trace.Value {
	switch {
	case valueForm != storedForm && v.Kind != trace.Null && g.shouldUse(Secret, 15):
		v.Secret = !v.Secret
		return v
	case v.Kind == trace.String && strings.ToUpper(v.Text) != v.Text && g.withProbability(25):
		v.Text = strings.ToUpper(v.Text)
		return v
	case v.Kind < trace.List || g.withProbability(8):
	case s.element:
		v, _ = g.mutateObject(v, s.field.Fields, valueForm)
		return v
	case s.isCollection():
		return g.mutateCollection(v, s, valueForm)
	case s.ty.IsObjectType() && len(v.Keys) > 0:
		entries, name := v.Entries(), pick(g.randomSource, v.Keys...)
		entries[name] = g.mutateValue(entries[name], g.getNestedShape(s, s.ty.AttributeType(name)), valueForm)
		return withEntries(v, entries)
	}
	if other := g.drawValue(s, valueForm); !other.Equal(v) {
		return other
	}
	return g.drawValue(s, valueForm)
}

func (g *builder) mutateCollection(v trace.Value, s shape, valueForm form) trace.Value {
	if len(v.Items) == 0 {
		return g.withNewItem(v, s, valueForm)
	}
	items, i := slices.Clone(v.Items), g.intN(len(v.Items))
	switch percentile := g.intN(100); {
	case percentile < 42 && len(items) < s.maxItems:
		return g.withNewItem(v, s, valueForm)
	case percentile < 60 && len(items) > s.minItems:
		v.Items = slices.Delete(items, i, i+1)
		if s.isMap() {
			v.Keys = slices.Delete(slices.Clone(v.Keys), i, i+1)
		}
		return v
	case percentile < 75 && len(items) > 1:
		j := (i + 1) % len(items)
		items[i], items[j] = items[j], items[i]
	default:
		items[i] = g.mutateValue(items[i], g.getElementShape(s), valueForm)
	}
	return g.withItems(v, s, items)
}

// drawIgnoredPath returns an ignore_changes path of random depth into v, the value of f.
func (g *builder) drawIgnoredPath(prefix trace.Path, f *schemas.Field, v trace.Value) trace.Path {
	path, s := prefix.Attr(f.Name), g.getShape(f)
	switch {
	case s.isSet() || !g.withProbability(80):
		return path
	case s.element:
	case s.isMap():
		key := pick(g.randomSource, append(slices.Clip(v.Keys), "a")...)
		if strings.Contains(key, "{") { // A path cannot contain template syntax.
			return path
		}
		path, v = path.Key(key), v.Get(key)
	case s.isCollection():
		last := max(len(v.Items)-1, 0)
		index := trace.Path{}.Index(pick(g.randomSource, last, last, last, 0, last+1))
		path, v = append(path, index...), v.At(index)
	}
	if inner := g.pickField(f.Fields, canBeIgnored); inner != nil && g.withProbability(70) {
		return g.drawIgnoredPath(path, inner, v.Get(inner.Name))
	}
	return path
}

func canBeIgnored(f *schemas.Field) bool {
	return isSettable(f) && !f.WriteOnly && f.Name != legacyField
}

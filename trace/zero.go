package trace

import "slices"

// ZeroScope selects the zero values that [Value.WithoutZeros] replaces.
type ZeroScope bool

const (
	// ZeroAttributes are those that SDKv2 cannot distinguish from null: attributes, but not elements or blocks.
	ZeroAttributes ZeroScope = false
	// AllZeros also covers elements, and each block or collection that then contains only nulls.
	AllZeros ZeroScope = true
)

// WithoutZeros replaces the zero values of v that are in scope with null.
func (v Value) WithoutZeros(scope ZeroScope) Value {
	all, isObject := scope == AllZeros, v.Kind == Object
	isNull := func(item Value) bool { return item.Kind == Null }
	v = v.MapItems(func(item Value) Value {
		if all || isObject || item.Kind == Object {
			return item.WithoutZeros(scope)
		}
		return item
	})
	switch {
	case isObject || all && v.Kind == Map:
		v = ObjectValue(v.Entries())
	case all && (v.Kind == Set || !slices.ContainsFunc(v.Items, func(item Value) bool { return !isNull(item) })):
		v.Items = slices.DeleteFunc(v.Items, isNull)
	}
	if v.IsZero() && (all || !isObject) {
		return Value{}
	}
	return v
}

// EqualWithoutZeros reports whether v and other are equal once the zero values in scope are null.
func (v Value) EqualWithoutZeros(other Value, scope ZeroScope) bool {
	return v.WithoutZeros(scope).Equal(other.WithoutZeros(scope))
}

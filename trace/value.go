package trace

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// Kind is the kind of a Value. Null, empty and unknown are distinct.
type Kind uint8

// The kinds of Value. A tuple is a List.
const (
	Null Kind = iota
	Unknown
	Bool
	Number
	String
	List
	Set
	Map
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "unknown", "bool", "number", "string", "list", "set", "map", "object"}[k]
}

// A Value is a Terraform value as plain data. The zero Value is null.
//
// Values share their slices, so treat them as immutable.
type Value struct {
	Kind Kind
	// Secret is set where Terraform marks the value sensitive or Pulumi marks it secret.
	Secret bool
	// Text is a string, a number in decimal, "true" or "false".
	Text string
	// Items are the elements of a collection, or the values under Keys.
	Items []Value
	// Keys are sorted. An Object leaves out its null attributes; a Map keeps its null elements.
	Keys []string
	// Type is the type, in Terraform's JSON notation, that a value in a dynamic attribute carries.
	Type string
}

// UnknownValue is a value that is not known until apply.
var UnknownValue = Value{Kind: Unknown}

// StringValue returns s as a Value.
func StringValue(s string) Value { return Value{Kind: String, Text: s} }

// BoolValue returns b as a Value.
func BoolValue(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// IntValue returns n as a Value.
func IntValue(n int64) Value { return Value{Kind: Number, Text: strconv.FormatInt(n, 10)} }

// FloatValue returns f as a Value, with the fewest digits that identify it.
func FloatValue(f float64) Value {
	if f == 0 {
		return IntValue(0) // Terraform has no negative zero.
	}
	return Value{Kind: Number, Text: strconv.FormatFloat(f, 'f', -1, 64)}
}

// NumberValue returns n as a Value, with the fewest digits that identify it.
func NumberValue(n *big.Float) Value {
	if i, accuracy := n.Int64(); accuracy == big.Exact {
		return IntValue(i)
	}
	if f, accuracy := n.Float64(); accuracy == big.Exact {
		return FloatValue(f)
	}
	return Value{Kind: Number, Text: n.Text('f', -1)}
}

// ListValue returns a list of items.
func ListValue(items ...Value) Value { return Value{Kind: List, Items: items} }

// StringList returns a list of strings.
func StringList(texts []string) Value {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = StringValue(text)
	}
	return ListValue(items...)
}

// SetValue sorts items in place and returns them as a set. It keeps duplicates, since a
// set that holds one is worth reporting.
func SetValue(items ...Value) Value {
	slices.SortFunc(items, Compare)
	return Value{Kind: Set, Items: items}
}

// MapValue returns a map of elements.
func MapValue(elements map[string]Value) Value {
	v := Value{Kind: Map, Keys: slices.Sorted(maps.Keys(elements)), Items: make([]Value, len(elements))}
	for i, key := range v.Keys {
		v.Items[i] = elements[key]
	}
	return v
}

// ObjectValue returns an object of attributes, without the null ones.
func ObjectValue(attributes map[string]Value) Value {
	v := Value{Kind: Object}
	for name, attribute := range attributes {
		if attribute.Kind != Null || attribute.Type != "" {
			v.Keys = append(v.Keys, name)
		}
	}
	slices.Sort(v.Keys)
	v.Items = make([]Value, len(v.Keys))
	for i, name := range v.Keys {
		v.Items[i] = attributes[name]
	}
	return v
}

// Lookup returns the attribute or map element under key.
func (v Value) Lookup(key string) (Value, bool) {
	if i, found := slices.BinarySearch(v.Keys, key); found {
		return v.Items[i], true
	}
	return Value{}, false
}

// Get returns the attribute or map element under key, or null.
func (v Value) Get(key string) Value {
	item, _ := v.Lookup(key)
	return item
}

// Entries returns a new Go map of an object's attributes or a map's elements.
func (v Value) Entries() map[string]Value {
	entries := make(map[string]Value, len(v.Keys))
	for i, key := range v.Keys {
		entries[key] = v.Items[i]
	}
	return entries
}

// With returns a copy of the object v with one attribute set.
func (v Value) With(name string, attribute Value) Value {
	entries := v.Entries()
	entries[name] = attribute
	with := ObjectValue(entries)
	with.Secret = v.Secret
	return with
}

// MapItems returns v with f applied to each item. A set is sorted again.
func (v Value) MapItems(f func(Value) Value) Value {
	if len(v.Items) == 0 {
		return v
	}
	items := make([]Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = f(item)
	}
	if v.Kind == Set {
		slices.SortFunc(items, Compare)
	}
	v.Items = items
	return v
}

// Contains reports whether test is true for v or for any value nested in it.
func (v Value) Contains(test func(Value) bool) bool {
	return test(v) || slices.ContainsFunc(v.Items, func(item Value) bool { return item.Contains(test) })
}

// HasUnknown reports whether any part of v is unknown.
func (v Value) HasUnknown() bool {
	return v.Contains(func(part Value) bool { return part.Kind == Unknown })
}

// HasSecret reports whether any part of v is secret.
func (v Value) HasSecret() bool {
	return v.Contains(func(part Value) bool { return part.Secret })
}

// WithSecretsOf returns v, with each part marked secret that is secret at the same path in marked.
func (v Value) WithSecretsOf(marked Value) Value {
	if !marked.HasSecret() {
		return v
	}
	v.Secret, v.Items = v.Secret || marked.Secret, slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = item.WithSecretsOf(marked.At(Path{}.Item(v, i)))
	}
	return v
}

// IsEmpty reports whether v is a collection or an object with nothing in it.
func (v Value) IsEmpty() bool { return v.Kind >= List && len(v.Items) == 0 }

// IsZero reports whether v is empty, "", 0 or false.
func (v Value) IsZero() bool {
	return v.IsEmpty() || v.Kind == String && v.Text == "" || v.Kind == Number && v.Text == "0" || v.Kind == Bool && v.Text == "false"
}

// Equal reports whether v and other are the same value, whatever is secret in them.
// Unknown equals unknown.
func (v Value) Equal(other Value) bool { return Compare(v, other) == 0 }

// Compare is a total order on values that ignores secrecy.
func Compare(a, b Value) int {
	if c := cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Text, b.Text), cmp.Compare(a.Type, b.Type)); c != 0 {
		return c
	}
	if c := slices.Compare(a.Keys, b.Keys); c != 0 {
		return c
	}
	return slices.CompareFunc(a.Items, b.Items, Compare)
}

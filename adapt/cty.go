// Package adapt converts values between Go literals, JSON, cty, tftypes and [trace.Value].
// A conversion to a type fills in the attributes that the value omits.
package adapt

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/crosstest/crosstest/trace"
)

type mark string

// Sensitive is the cty mark of a sensitive value.
const Sensitive = mark("sensitive")

// FromCty converts v to the type ty as Terraform would. A set keeps the order and the
// duplicates of v, as a Pulumi program's array would: see [Canonical].
func FromCty(v cty.Value, ty cty.Type) (trace.Value, error) {
	v, marks := v.Unmark()
	out, err := fromUnmarkedCty(v, ty)
	_, out.Secret = marks[Sensitive]
	return out, err
}

func fromUnmarkedCty(v cty.Value, ty cty.Type) (trace.Value, error) {
	switch {
	case ty == cty.DynamicPseudoType && v.Type() != cty.DynamicPseudoType:
		return fromDynamicCty(v)
	case !v.IsKnown():
		if from := v.Type(); from != cty.DynamicPseudoType && from.IsPrimitiveType() != ty.IsPrimitiveType() {
			return trace.Value{}, newTypeError(from, ty)
		}
		return trace.UnknownValue, nil
	case v.IsNull():
		return trace.Value{}, nil
	case ty.IsPrimitiveType():
		return fromPrimitiveCty(v, ty)
	case ty.IsMapType() || ty.IsObjectType():
		return fromCtyEntries(v, ty)
	default:
		return fromCtyElements(v, ty)
	}
}

func fromDynamicCty(v cty.Value) (trace.Value, error) {
	out, err := fromUnmarkedCty(v, v.Type())
	if err != nil {
		return out, err
	}
	name, err := ctyjson.MarshalType(v.Type())
	out.Type = string(name)
	return out, err
}

// maxBinaryExponent keeps a string such as "1e999999999" from becoming a gigabyte of digits.
const maxBinaryExponent = 4000

func fromPrimitiveCty(v cty.Value, ty cty.Type) (trace.Value, error) {
	v, err := convert.Convert(v, ty)
	switch {
	case err != nil:
		return trace.Value{}, err
	case ty == cty.String:
		return trace.StringValue(v.AsString()), nil
	case ty == cty.Bool:
		return trace.BoolValue(v.True()), nil
	case max(v.AsBigFloat().MantExp(nil), -v.AsBigFloat().MantExp(nil)) > maxBinaryExponent:
		return trace.Value{}, errors.New("the number has too many digits to format")
	default:
		return trace.NumberValue(v.AsBigFloat()), nil
	}
}

func fromCtyEntries(v cty.Value, ty cty.Type) (trace.Value, error) {
	if !v.Type().IsMapType() && !v.Type().IsObjectType() {
		return trace.Value{}, newTypeError(v.Type(), ty)
	}
	entries := map[string]trace.Value{}
	for it := v.ElementIterator(); it.Next(); {
		key, item := it.Element()
		name := key.AsString()
		itemType, ok := EntryType(ty, name)
		if !ok {
			return trace.Value{}, fmt.Errorf("there is no attribute %q%s", name,
				Suggest(name, slices.Collect(maps.Keys(ty.AttributeTypes()))))
		}
		var err error
		if entries[name], err = FromCty(item, itemType); err != nil {
			return trace.Value{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	return newMapOrObject(ty.IsMapType(), entries), nil
}

func fromCtyElements(v cty.Value, ty cty.Type) (trace.Value, error) {
	if from := v.Type(); !from.IsListType() && !from.IsSetType() && !from.IsTupleType() {
		return trace.Value{}, newTypeError(from, ty)
	}
	elements := v.AsValueSlice()
	if ty.IsTupleType() && ty.Length() != len(elements) {
		return trace.Value{}, fmt.Errorf("a tuple of %d elements is required", ty.Length())
	}
	out := trace.ListValue(make([]trace.Value, len(elements))...)
	if ty.IsSetType() {
		out.Kind = trace.Set
	}
	for i, element := range elements {
		var err error
		if out.Items[i], err = FromCty(element, ElementType(ty, i)); err != nil {
			return trace.Value{}, fmt.Errorf("element %d: %w", i, err)
		}
	}
	return out, nil
}

func newMapOrObject(isMap bool, entries map[string]trace.Value) trace.Value {
	if isMap {
		return trace.MapValue(entries)
	}
	return trace.ObjectValue(entries)
}

func newTypeError(actual, expected cty.Type) error {
	return fmt.Errorf("%s is required, not %s", expected.FriendlyName(), actual.FriendlyName())
}

// EntryType returns the type under a key of a map, an object or a dynamic value.
func EntryType(ty cty.Type, key string) (cty.Type, bool) {
	switch {
	case ty.IsMapType():
		return ty.ElementType(), true
	case ty.IsObjectType() && ty.HasAttribute(key):
		return ty.AttributeType(key), true
	default:
		return cty.DynamicPseudoType, ty == cty.DynamicPseudoType
	}
}

// ElementType returns the type at an index of a collection or a tuple, or else the dynamic type.
func ElementType(ty cty.Type, i int) cty.Type {
	switch {
	case ty.IsCollectionType():
		return ty.ElementType()
	case ty.IsTupleType() && i < ty.Length():
		return ty.TupleElementType(i)
	default:
		return cty.DynamicPseudoType
	}
}

// Canonical sorts the sets in v and drops their known duplicates.
func Canonical(v trace.Value) trace.Value {
	v = v.MapItems(Canonical)
	if v.Kind == trace.Set {
		v.Items = slices.CompactFunc(v.Items, func(a, b trace.Value) bool { return a.Equal(b) && !a.HasUnknown() })
	}
	return v
}

// Untyped returns v as JSON represents it: lists and objects only, and no types.
func Untyped(v trace.Value) trace.Value {
	v = v.MapItems(Untyped)
	v.Type = ""
	switch v.Kind {
	case trace.Set:
		v.Kind = trace.List
	case trace.Map, trace.Object:
		secret := v.Secret
		v = trace.ObjectValue(v.Entries())
		v.Secret = secret
	}
	return v
}

// ToCty converts v to a value of type ty. Secret parts get the [Sensitive] mark.
// Attributes that ty lacks are dropped.
func ToCty(v trace.Value, ty cty.Type) (cty.Value, error) {
	if ty == cty.DynamicPseudoType && v.Type != "" {
		var err error
		if ty, err = ctyjson.UnmarshalType([]byte(v.Type)); err != nil {
			return cty.NilVal, err
		}
	}
	out, err := toUnmarkedCty(v, ty)
	if err == nil && v.Secret {
		out = out.Mark(Sensitive)
	}
	return out, err
}

func toUnmarkedCty(v trace.Value, ty cty.Type) (cty.Value, error) {
	switch v.Kind {
	case trace.Null:
		return cty.NullVal(ty), nil
	case trace.Unknown:
		return cty.UnknownVal(ty), nil
	case trace.Bool:
		return convert.Convert(cty.BoolVal(v.Text == "true"), ty)
	case trace.String:
		return convert.Convert(cty.StringVal(v.Text), ty)
	case trace.Number:
		n, err := cty.ParseNumberVal(v.Text)
		if err != nil {
			return n, err
		}
		return convert.Convert(n, ty)
	case trace.List, trace.Set:
		return toCtyElements(v, ty)
	default:
		return toCtyEntries(v, ty)
	}
}

var errMixedTypes = errors.New("the elements of a collection must have one type")

func toCtyElements(v trace.Value, ty cty.Type) (cty.Value, error) {
	isTuple := ty == cty.DynamicPseudoType || ty.IsTupleType() && ty.Length() == len(v.Items)
	if !isTuple && !ty.IsListType() && !ty.IsSetType() {
		return cty.NilVal, fmt.Errorf("%s is required, not a %s", ty.FriendlyName(), v.Kind)
	}
	items := make([]cty.Value, len(v.Items))
	for i, item := range v.Items {
		var err error
		if items[i], err = ToCty(item, ElementType(ty, i)); err != nil {
			return cty.NilVal, fmt.Errorf("element %d: %w", i, err)
		}
	}
	switch {
	case isTuple:
		return cty.TupleVal(items), nil
	case len(items) == 0 && ty.IsSetType():
		return cty.SetValEmpty(ty.ElementType()), nil
	case len(items) == 0:
		return cty.ListValEmpty(ty.ElementType()), nil
	case !cty.CanListVal(items):
		return cty.NilVal, errMixedTypes
	case ty.IsSetType():
		return cty.SetVal(items), nil
	default:
		return cty.ListVal(items), nil
	}
}

func toCtyEntries(v trace.Value, ty cty.Type) (cty.Value, error) {
	keys := v.Keys
	if ty.IsObjectType() {
		keys = slices.Collect(maps.Keys(ty.AttributeTypes()))
	} else if !ty.IsMapType() && ty != cty.DynamicPseudoType {
		return cty.NilVal, fmt.Errorf("%s is required, not an object", ty.FriendlyName())
	}
	entries := make(map[string]cty.Value, len(keys))
	for _, key := range keys {
		itemType, _ := EntryType(ty, key)
		var err error
		if entries[key], err = ToCty(v.Get(key), itemType); err != nil {
			return cty.NilVal, fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case !ty.IsMapType():
		return cty.ObjectVal(entries), nil
	case len(entries) == 0:
		return cty.MapValEmpty(ty.ElementType()), nil
	case !cty.CanMapVal(entries):
		return cty.NilVal, errMixedTypes
	default:
		return cty.MapVal(entries), nil
	}
}

// Conform converts v to the type ty, with its sets in canonical form. Attributes that ty
// lacks are dropped.
func Conform(v trace.Value, ty cty.Type) (trace.Value, error) {
	typed, err := ToCty(v, ty)
	if err != nil {
		return trace.Value{}, err
	}
	v, err = FromCty(typed, ty)
	return Canonical(v), err
}

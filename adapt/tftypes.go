package adapt

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/crosstest/crosstest/trace"
)

// FromTFTypes converts v, whose type in the schema is ty.
func FromTFTypes(v tftypes.Value, ty cty.Type) trace.Value {
	if ty == cty.DynamicPseudoType && v.Type() != nil && !v.Type().Is(tftypes.DynamicPseudoType) {
		name, _ := json.Marshal(v.Type()) // Every tftypes type has a JSON form.
		out := FromTFTypes(v, CtyType(v.Type()))
		out.Type = string(name)
		return out
	}
	switch {
	case !v.IsKnown():
		return trace.UnknownValue
	case v.IsNull():
		return trace.Value{}
	case ty == cty.String:
		return trace.StringValue(mustDecode[string](v))
	case ty == cty.Bool:
		return trace.BoolValue(mustDecode[bool](v))
	case ty == cty.Number:
		n := mustDecode[big.Float](v)
		return trace.NumberValue(&n)
	case ty.IsMapType() || ty.IsObjectType():
		entries := map[string]trace.Value{}
		for key, item := range mustDecode[map[string]tftypes.Value](v) {
			itemType, _ := EntryType(ty, key)
			entries[key] = FromTFTypes(item, itemType)
		}
		return newMapOrObject(ty.IsMapType(), entries)
	}
	elements := mustDecode[[]tftypes.Value](v)
	items := make([]trace.Value, len(elements))
	for i, element := range elements {
		items[i] = FromTFTypes(element, ElementType(ty, i))
	}
	if ty.IsSetType() {
		return trace.SetValue(items...)
	}
	return trace.ListValue(items...)
}

func mustDecode[T any](v tftypes.Value) T {
	var out T
	if err := v.As(&out); err != nil {
		panic(fmt.Sprintf("a value does not have its schema's type: %v", err))
	}
	return out
}

// ToTFTypes converts v, which must already conform to ty. A fraction that is also in one of
// the sources keeps the precision that it has there, since tftypes distinguishes the decimal 0.1 from the float64 0.1.
func ToTFTypes(v trace.Value, ty tftypes.Type, sources ...tftypes.Value) tftypes.Value {
	numbers := fractions{}
	if v.Contains(func(part trace.Value) bool { return part.Kind == trace.Number && strings.Contains(part.Text, ".") }) {
		for _, source := range sources {
			numbers.collect(source)
		}
	}
	return numbers.convert(v, ty)
}

// fractions maps the decimal text of a number to its value at the original precision.
type fractions map[string]*big.Float

func (numbers fractions) collect(v tftypes.Value) {
	var items []tftypes.Value
	var entries map[string]tftypes.Value
	switch n := new(big.Float); {
	case v.IsNull() || !v.IsKnown():
	case v.Type().Is(tftypes.Number) && v.As(n) == nil:
		numbers[trace.NumberValue(n).Text] = n
	case v.As(&items) == nil || v.As(&entries) == nil:
		for _, item := range slices.AppendSeq(slices.Clip(items), maps.Values(entries)) {
			numbers.collect(item)
		}
	}
}

func (numbers fractions) convert(v trace.Value, ty tftypes.Type) tftypes.Value {
	if ty.Is(tftypes.DynamicPseudoType) && v.Type != "" {
		ty = TFType(must(ctyjson.UnmarshalType([]byte(v.Type))))
	}
	switch v.Kind {
	case trace.Null:
		return tftypes.NewValue(ty, nil)
	case trace.Unknown:
		return tftypes.NewValue(ty, tftypes.UnknownValue)
	case trace.Bool:
		return tftypes.NewValue(ty, v.Text == "true")
	case trace.String:
		return tftypes.NewValue(ty, v.Text)
	case trace.Number:
		if n := numbers[v.Text]; n != nil {
			return tftypes.NewValue(ty, n)
		}
		return tftypes.NewValue(ty, must(cty.ParseNumberVal(v.Text)).AsBigFloat())
	}
	entries := map[string]tftypes.Value{}
	var elementType func(int) tftypes.Type
	switch t := ty.(type) {
	case tftypes.Object:
		for name, attributeType := range t.AttributeTypes {
			entries[name] = numbers.convert(v.Get(name), attributeType)
		}
		return tftypes.NewValue(ty, entries)
	case tftypes.Map:
		for i, key := range v.Keys {
			entries[key] = numbers.convert(v.Items[i], t.ElementType)
		}
		return tftypes.NewValue(ty, entries)
	case tftypes.List:
		elementType = func(int) tftypes.Type { return t.ElementType }
	case tftypes.Set:
		elementType = func(int) tftypes.Type { return t.ElementType }
	case tftypes.Tuple:
		elementType = func(i int) tftypes.Type { return t.ElementTypes[i] }
	default:
		panic(fmt.Sprintf("a %s does not conform to %s", v.Kind, ty))
	}
	items := make([]tftypes.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = numbers.convert(item, elementType(i))
	}
	return tftypes.NewValue(ty, items)
}

// CtyType converts a tftypes type.
func CtyType(ty tftypes.Type) cty.Type {
	return must(ctyjson.UnmarshalType(must(json.Marshal(ty))))
}

// TFType converts a cty type.
func TFType(ty cty.Type) tftypes.Type {
	//nolint:staticcheck // The parser is marked as being for the SDKs, but is the only one.
	return must(tftypes.ParseJSONType(must(ctyjson.MarshalType(ty))))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

package adapt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/trace"
)

// Deferred is a part of a Go literal that converts itself.
type Deferred func() (trace.Value, error)

// FromGo converts a Go literal or decoded JSON: nil, bools, strings, numbers, slices, maps
// with string keys, pointers to these, and cty values at any depth. A Go map becomes a Map.
func FromGo(literal any) (trace.Value, error) {
	switch x := literal.(type) {
	case nil:
		return trace.Value{}, nil
	case trace.Value:
		return x, nil
	case Deferred:
		return x()
	case cty.Value:
		if x == cty.NilVal {
			return trace.Value{}, nil
		}
		return FromCty(x, x.Type())
	case *big.Float:
		return trace.NumberValue(x), nil
	case json.Number:
		if n, err := x.Int64(); err == nil {
			return trace.IntValue(n), nil
		}
		n, err := cty.ParseNumberVal(string(x))
		if err != nil {
			return trace.Value{}, err
		}
		return trace.NumberValue(n.AsBigFloat()), nil
	}
	return fromReflected(reflect.ValueOf(literal))
}

func fromReflected(v reflect.Value) (trace.Value, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return trace.BoolValue(v.Bool()), nil
	case kind == reflect.String:
		return trace.StringValue(v.String()), nil
	case v.CanInt():
		return trace.IntValue(v.Int()), nil
	case v.CanUint():
		return trace.NumberValue(new(big.Float).SetUint64(v.Uint())), nil
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return trace.FloatValue(v.Float()), nil
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return trace.Value{}, nil
	case kind == reflect.Pointer:
		return FromGo(v.Elem().Interface())
	case kind == reflect.Slice || kind == reflect.Array:
		items := make([]trace.Value, v.Len())
		for i := range items {
			var err error
			if items[i], err = FromGo(v.Index(i).Interface()); err != nil {
				return trace.Value{}, fmt.Errorf("element %d: %w", i, err)
			}
		}
		return trace.ListValue(items...), nil
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		entries := make(map[string]trace.Value, v.Len())
		for it := v.MapRange(); it.Next(); {
			var err error
			if entries[it.Key().String()], err = FromGo(it.Value().Interface()); err != nil {
				return trace.Value{}, fmt.Errorf("%s: %w", it.Key(), err)
			}
		}
		return trace.MapValue(entries), nil
	default:
		return trace.Value{}, fmt.Errorf("%v, a %s, is not a Terraform value", v, v.Type())
	}
}

// ToGo converts v to what encoding/json would decode it to, with numbers as json.Number.
// An unknown becomes nil.
func ToGo(v trace.Value) any {
	switch v.Kind {
	case trace.Bool:
		return v.Text == "true"
	case trace.Number:
		return json.Number(v.Text)
	case trace.String:
		return v.Text
	case trace.List, trace.Set:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = ToGo(item)
		}
		return items
	case trace.Map, trace.Object:
		entries := make(map[string]any, len(v.Keys))
		for i, key := range v.Keys {
			entries[key] = ToGo(v.Items[i])
		}
		return entries
	default:
		return nil
	}
}

// ApplyKinds gives an untyped value, such as JSON, the kinds of ty, and sorts its sets.
// It converts nothing: an element that does not match ty is unchanged, so that a comparison reports it.
func ApplyKinds(v trace.Value, ty cty.Type) trace.Value {
	switch {
	case ty == cty.DynamicPseudoType:
		return Untyped(v)
	case v.Kind == trace.List && (ty.IsListType() || ty.IsSetType() || ty.IsTupleType()):
		items := make([]trace.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = ApplyKinds(item, ElementType(ty, i))
		}
		v.Items = items
		if ty.IsSetType() {
			v.Kind, v.Items = trace.Set, trace.SetValue(items...).Items
		}
	case (v.Kind == trace.Map || v.Kind == trace.Object) && (ty.IsMapType() || ty.IsObjectType()):
		entries := make(map[string]trace.Value, len(v.Keys))
		for i, key := range v.Keys {
			itemType, _ := EntryType(ty, key)
			entries[key] = ApplyKinds(v.Items[i], itemType)
		}
		converted := newMapOrObject(ty.IsMapType(), entries)
		converted.Secret = v.Secret
		return converted
	}
	return v
}

// DecodeJSON decodes JSON without rounding its numbers.
func DecodeJSON[T any](text []byte) (T, error) {
	var decoded T
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&decoded)
	return decoded, err
}

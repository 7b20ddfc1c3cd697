package hcleval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/crosstest/crosstest/adapt"
)

var errNotCollection = errors.New("the argument must be a collection")

// newConversion differs from cty's in keeping the marks of elements on the elements.
func newConversion(ty cty.Type) function.Function {
	return newMarkAwareFunction(func(v cty.Value) (cty.Value, error) { return convert.Convert(v, ty) })
}

func isSensitive(v cty.Value) (cty.Value, error) {
	if !v.IsKnown() && !v.IsMarked() {
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(v.HasMark(adapt.Sensitive)), nil
}

func getValueLength(v cty.Value) (cty.Value, error) {
	switch {
	case v.Type() == cty.String:
		return stdlib.Strlen(v)
	case v.Type().IsObjectType() && !v.IsNull():
		return cty.NumberIntVal(int64(len(v.Type().AttributeTypes()))).WithSameMarks(v), nil
	default:
		return stdlib.Length(v)
	}
}

func findIndex(args []cty.Value) (cty.Value, error) {
	if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
		return cty.NilVal, errors.New("the first argument must be a list or a tuple")
	}
	for i, element := range args[0].AsValueSlice() {
		if equal := element.Equals(args[1]); !equal.IsKnown() {
			return cty.UnknownVal(cty.Number), nil
		} else if equal.True() {
			return cty.NumberIntVal(int64(i)), nil
		}
	}
	return cty.NilVal, errors.New("the item is not in the list")
}

func getOnlyElement(args []cty.Value) (cty.Value, error) {
	switch v := args[0]; {
	case !v.CanIterateElements():
		return cty.NilVal, errNotCollection
	case !v.Length().IsKnown():
		return cty.DynamicVal, nil
	case v.LengthInt() == 0:
		return cty.NullVal(adapt.ElementType(v.Type(), 0)), nil
	case v.LengthInt() == 1:
		return v.AsValueSlice()[0], nil
	default:
		return cty.NilVal, errors.New("the collection has more than one element")
	}
}

// lookupKey differs from cty's lookup in allowing a null default, or none.
func lookupKey(args []cty.Value) (cty.Value, error) {
	if len(args) < 2 || len(args) > 3 {
		return cty.NilVal, errors.New("lookup takes a map, a key and a default")
	}
	entries, entryMarks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	if !entries.IsKnown() || !key.IsKnown() {
		return cty.DynamicVal.WithMarks(entryMarks, keyMarks), nil
	}
	key, err := convert.Convert(key, cty.String)
	ty := entries.Type()
	if err != nil || entries.IsNull() || key.IsNull() || !ty.IsMapType() && !ty.IsObjectType() {
		return cty.NilVal, errors.New("lookup takes a map and a string")
	}
	if !entries.IsWhollyKnown() {
		return cty.DynamicVal.WithMarks(entryMarks, keyMarks), nil
	}
	if ty.IsObjectType() && ty.HasAttribute(key.AsString()) {
		return entries.GetAttr(key.AsString()).WithMarks(entryMarks, keyMarks), nil
	}
	if ty.IsMapType() && entries.HasIndex(key).True() {
		return entries.Index(key).WithMarks(entryMarks, keyMarks), nil
	}
	if len(args) == 2 {
		return cty.NilVal, fmt.Errorf("the map has no key %q", key.AsString())
	}
	return convert.Convert(args[2].WithMarks(entryMarks, keyMarks), adapt.ElementType(ty, 0))
}

func matchKeys(args []cty.Value) (cty.Value, error) {
	values := args[0]
	keyType, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	switch {
	case keyType == cty.NilType:
		return cty.NilVal, errors.New("the keys and the search set must have one type")
	case values.LengthInt() != args[1].LengthInt():
		return cty.NilVal, errors.New("the values and the keys must have one length")
	case !cty.TupleVal(args).IsWhollyKnown():
		return cty.UnknownVal(values.Type()), nil
	}
	keys, keysErr := convert.Convert(args[1], keyType)
	searchSet, searchErr := convert.Convert(args[2], keyType)
	if err := errors.Join(keysErr, searchErr); err != nil {
		return cty.NilVal, err
	}
	var matches []cty.Value
	searched, elements := searchSet.AsValueSlice(), values.AsValueSlice()
	for i, key := range keys.AsValueSlice() {
		if slices.ContainsFunc(searched, key.RawEquals) {
			matches = append(matches, elements[i])
		}
	}
	if matches == nil {
		return cty.ListValEmpty(values.Type().ElementType()), nil
	}
	return cty.ListVal(matches), nil
}

func transposeMap(args []cty.Value) (cty.Value, error) {
	ty := cty.Map(cty.List(cty.String))
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(ty), nil
	}
	transposed := map[string][]string{}
	for it := args[0].ElementIterator(); it.Next(); {
		key, list := it.Element()
		if list.IsNull() || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, fmt.Errorf("the list at key %q is null or contains null", key.AsString())
		}
		for _, element := range list.AsValueSlice() {
			transposed[element.AsString()] = append(transposed[element.AsString()], key.AsString())
		}
	}
	return gocty.ToCtyValue(transposed, ty)
}

func sumElements(args []cty.Value) (cty.Value, error) {
	elements := args[0].AsValueSlice()
	if len(elements) == 0 || slices.ContainsFunc(elements, cty.Value.IsNull) {
		return cty.NilVal, errors.New("the list is empty or contains null")
	}
	total := elements[0]
	for _, element := range elements[1:] {
		total = total.Add(element)
	}
	return total, nil
}

// newQuantifier returns anytrue if decisive is true, and otherwise alltrue. A null element counts as false.
func newQuantifier(decisive bool) function.Function {
	return newTypedFunction(func(args []cty.Value) (cty.Value, error) {
		result := cty.BoolVal(!decisive)
		for _, element := range args[0].AsValueSlice() {
			switch {
			case !element.IsKnown() && !decisive: // Terraform's alltrue stops at the first unknown.
				return cty.UnknownVal(cty.Bool), nil
			case !element.IsKnown():
				result = cty.UnknownVal(cty.Bool)
			case element.RawEquals(cty.True) == decisive:
				return cty.BoolVal(decisive), nil
			}
		}
		return result, nil
	}, cty.List(cty.Bool))
}

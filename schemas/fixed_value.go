package schemas

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/trace"
)

// ComputedText is the value of a computed string that has no value expression.
const ComputedText = "computed"

// FixedValue returns the value of a computed field that has no value expression.
func (f *Field) FixedValue() trace.Value {
	if !f.IsBlock() {
		return getFixedValueOfType(f.Type, f.Integer)
	}
	attributes := map[string]trace.Value{}
	for _, inner := range f.Fields {
		switch {
		case inner.Value != nil:
			attributes[inner.Name] = trace.UnknownValue // The caller evaluates it.
		case !inner.WriteOnly:
			attributes[inner.Name] = inner.FixedValue()
		}
	}
	return wrapElement(f.ValueType(), trace.ObjectValue(attributes))
}

func getFixedValueOfType(ty cty.Type, integer bool) trace.Value {
	switch {
	case ty == cty.Bool:
		return trace.BoolValue(true)
	case ty == cty.Number && integer:
		return trace.IntValue(42)
	case ty == cty.Number:
		return trace.FloatValue(4.5)
	case ty == cty.String:
		return trace.StringValue(ComputedText)
	case ty.IsCollectionType():
		return wrapElement(ty, getFixedValueOfType(ty.ElementType(), integer))
	case ty.IsObjectType():
		attributes := map[string]trace.Value{}
		for name, attribute := range ty.AttributeTypes() {
			attributes[name] = getFixedValueOfType(attribute, integer)
		}
		return trace.ObjectValue(attributes)
	case ty.IsTupleType():
		var items []trace.Value
		for _, element := range ty.TupleElementTypes() {
			items = append(items, getFixedValueOfType(element, integer))
		}
		return trace.ListValue(items...)
	default:
		return trace.Value{Kind: trace.String, Text: ComputedText, Type: `"string"`}
	}
}

func wrapElement(ty cty.Type, element trace.Value) trace.Value {
	switch {
	case ty.IsListType():
		return trace.ListValue(element)
	case ty.IsSetType():
		return trace.SetValue(element)
	case ty.IsMapType():
		return trace.MapValue(map[string]trace.Value{"key": element})
	default:
		return element
	}
}

package divergences

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// This file has the facts with which a match pins Pulumi's value.

func describeOrigin(origin compare.Origin) cty.Value {
	return cty.ObjectVal(schemas.Variables{
		"config": cty.BoolVal(origin&compare.InConfig != 0), "old_config": cty.BoolVal(origin&compare.InOldConfig != 0),
		"old_state": cty.BoolVal(origin&compare.InOldState != 0), "dependency": cty.BoolVal(origin&compare.InDependency != 0),
		"program": cty.BoolVal(origin&compare.InProgram != 0), "terraform": cty.BoolVal(origin&compare.InTerraform != 0), "any": cty.BoolVal(origin&compare.InAny != 0),
	})
}

// A loss is one way in which a value changes on its way through Pulumi. apply makes that change to one node of a
// value; field is nil inside an attribute.
type loss struct {
	name  string
	apply func(v trace.Value, field *schemas.Field) trace.Value
}

var losses = []loss{
	{"default", func(v trace.Value, field *schemas.Field) trace.Value {
		if field != nil && field.GetDefault() != nil && v.Kind == trace.Null {
			value, _ := field.GetDefault().EvalAs(schemas.Context(nil), field.ValueType()) // Validate has evaluated it.
			return adapt.Canonical(value)
		}
		return v
	}},
	{"rounding", func(v trace.Value, _ *schemas.Field) trace.Value {
		if v.Kind != trace.Number {
			return v
		}
		if v = roundToFloats(v); v.Text == "-9223372036854776000" { // The largest int64 rounds up, and overflows.
			v.Text = strings.TrimPrefix(v.Text, "-")
		}
		return v
	}},
	{"reserved_key", func(v trace.Value, _ *schemas.Field) trace.Value {
		return deleteMapElements(v, func(key string, _ trace.Value) bool { return key == "__meta" || key == "__defaults" })
	}},
	{"null_element", func(v trace.Value, _ *schemas.Field) trace.Value {
		return deleteMapElements(v, func(_ string, element trace.Value) bool { return element.Kind == trace.Null })
	}},
	{"empty", func(v trace.Value, _ *schemas.Field) trace.Value {
		if v.IsEmpty() && v.Kind != trace.Object {
			return trace.Value{}
		}
		return v
	}},
	{"duplicate", func(v trace.Value, _ *schemas.Field) trace.Value {
		if v.Kind == trace.Set {
			v.Items = slices.CompactFunc(slices.Clone(v.Items), trace.Value.Equal)
		}
		return v
	}},
}

func deleteMapElements(v trace.Value, isDeleted func(key string, element trace.Value) bool) trace.Value {
	if v.Kind != trace.Map {
		return v
	}
	entries := v.Entries()
	maps.DeleteFunc(entries, isDeleted)
	return trace.MapValue(entries)
}

// applyLosses applies each of applied to every node of v, innermost first.
func applyLosses(v trace.Value, field *schemas.Field, applied []loss) trace.Value {
	switch {
	case field != nil && field.IsBlock() && v.Kind == trace.Object:
		entries := v.Entries()
		for _, inner := range field.Fields {
			entries[inner.Name] = applyLosses(entries[inner.Name], inner, applied)
		}
		v = trace.ObjectValue(entries)
	case field != nil && field.IsBlock():
		v = v.MapItems(func(element trace.Value) trace.Value { return applyLosses(element, field, applied) })
	case v.Kind == trace.Object:
		v = trace.ObjectValue(v.MapItems(func(item trace.Value) trace.Value { return applyLosses(item, nil, applied) }).Entries())
	default:
		v = v.MapItems(func(item trace.Value) trace.Value { return applyLosses(item, nil, applied) })
	}
	for _, l := range applied {
		v = l.apply(v, field)
	}
	return v
}

// listLosses returns a minimal set of losses under which the two values of f are equal, or nil if there is none.
func listLosses(f compare.Finding, along schemas.Fields) (names []string) {
	var field *schemas.Field
	if len(along) > 0 && (along[len(along)-1].IsBlock() || f.Path[len(f.Path)-1].In == trace.Object) {
		field = along[len(along)-1]
	}
	equalUnder := func(applied []loss) bool {
		return applyLosses(withoutTypes(f.Terraform), field, applied).Equal(applyLosses(withoutTypes(f.Pulumi), field, applied))
	}
	if !f.IsValue() || !equalUnder(losses) {
		return nil
	}
	needed := losses
	for _, candidate := range losses {
		if fewer := slices.DeleteFunc(slices.Clone(needed), func(l loss) bool { return l.name == candidate.name }); equalUnder(fewer) {
			needed = fewer
		}
	}
	for _, l := range needed {
		// The bridge drops these elements, and never adds one.
		if isOneWay := l.name == "null_element" || l.name == "reserved_key"; isOneWay &&
			applyLosses(withoutTypes(f.Terraform), field, []loss{l}).Equal(applyLosses(withoutTypes(f.Terraform), field, nil)) {
			return nil
		}
		names = append(names, l.name)
	}
	return names
}

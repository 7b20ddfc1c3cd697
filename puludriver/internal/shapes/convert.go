package shapes

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A value in Pulumi form is a trace.Value that contains only lists and maps.

// ToPulumi converts a value of the Terraform type. Each unknown is passed through replaceUnknown, if that is not nil.
func (s *Shape) ToPulumi(v trace.Value, replaceUnknown func(trace.Value, *Shape) trace.Value) (out trace.Value, err error) {
	defer func() { out.Secret, out.Type = out.Secret || v.Secret, "" }()
	switch s.expand(); {
	case v.Kind == trace.Unknown && replaceUnknown != nil:
		return replaceUnknown(v, s), nil
	case v.Kind == trace.String && s.takesAsset():
		return NewAsset(v.Text, s.spec.Ref == archiveRef), nil
	case v.Kind < trace.List:
		return convertPrimitive(v, s.Type, s.getPulumiPrimitive()), nil
	case v.Kind >= trace.Map || s.Type.IsTupleType():
		return s.entriesToPulumi(v, replaceUnknown)
	}
	if s.IsFlattened() {
		v = adapt.Canonical(v)
	}
	items := make([]trace.Value, len(v.Items))
	for i, item := range v.Items {
		if items[i], err = s.getElementShape().ToPulumi(item, replaceUnknown); err != nil {
			return out, err
		}
	}
	switch {
	case !s.IsFlattened():
		return trace.ListValue(items...), nil
	case len(items) > 1:
		return out, fmt.Errorf("%s takes one element in Pulumi, and was given %d", s.path[:len(s.path)-1], len(items))
	case len(items) == 1:
		return items[0], nil
	default:
		return trace.Value{}, nil
	}
}

func (s *Shape) getElementShape() *Shape {
	if s.expand().element == nil {
		return Untyped
	}
	return s.element
}

func (s *Shape) entriesToPulumi(v trace.Value, replaceUnknown func(trace.Value, *Shape) trace.Value) (trace.Value, error) {
	entries := make(map[string]trace.Value, len(v.Items))
	for i, item := range v.Items {
		key, inner := formatTupleKey(i), s.getElementShape()
		if v.Keys != nil {
			key = v.Keys[i]
		}
		if p := s.byTerraform[key]; p != nil {
			key, inner = p.pulumiName, p.Shape
		}
		converted, err := inner.ToPulumi(item, replaceUnknown)
		if err != nil {
			return trace.Value{}, err
		}
		if converted.Kind != trace.Null || s.Type.IsMapType() {
			entries[key] = converted
		}
	}
	return trace.MapValue(entries), nil
}

// FromPulumi converts a value to Terraform form. A part that does not match the type is kept, so that the comparison reports
// it.
func (s *Shape) FromPulumi(v trace.Value) trace.Value { return s.fromPulumi(v, false) }

// FromPulumiOrdered is [Shape.FromPulumi], except that each set is a list in the order of v.
func (s *Shape) FromPulumiOrdered(v trace.Value) trace.Value { return s.fromPulumi(v, true) }

func (s *Shape) fromPulumi(v trace.Value, keepOrder bool) (out trace.Value) {
	defer func() { out.Secret = v.Secret }()
	convertElement := func(element trace.Value) trace.Value { return s.element.fromPulumi(element, keepOrder) }
	switch s.expand(); {
	case s.Type == cty.DynamicPseudoType:
		return adapt.Untyped(v)
	case v.Kind == trace.Unknown:
		return v
	case s.Type == cty.String && v.Get(resource.SigKey).Text != "":
		return trace.StringValue(fixtures.GetAssetPath(v.Get("hash").Text))
	case v.Kind == trace.Null && s.IsFlattened() && s.field != nil && s.field.HasBlockSyntax():
		return s.newCollection(nil, keepOrder)
	case v.Kind == trace.Null:
		return v
	case s.IsFlattened():
		return s.newCollection([]trace.Value{convertElement(v)}, keepOrder)
	case v.Kind == trace.List && (s.Type.IsListType() || s.Type.IsSetType()):
		return s.newCollection(v.MapItems(convertElement).Items, keepOrder)
	case v.Kind == trace.Map && s.Type.IsMapType():
		return v.MapItems(convertElement)
	case v.Kind == trace.Map && s.byPulumi != nil:
		return s.propertiesFromPulumi(v, keepOrder)
	default:
		return convertPrimitive(v, s.getPulumiPrimitive(), s.Type)
	}
}

func (s *Shape) newCollection(items []trace.Value, keepOrder bool) trace.Value {
	if s.Type.IsSetType() && !keepOrder {
		return trace.SetValue(items...)
	}
	return trace.ListValue(items...)
}

func (s *Shape) propertiesFromPulumi(v trace.Value, keepOrder bool) trace.Value {
	entries := make(map[string]trace.Value, len(s.byPulumi))
	for name, p := range s.byPulumi {
		entries[p.terraformName] = p.fromPulumi(v.Get(name), keepOrder)
	}
	if !s.Type.IsTupleType() {
		return trace.ObjectValue(entries)
	}
	items := make([]trace.Value, s.Type.Length())
	for i := range items {
		items[i] = entries[formatTupleKey(i)]
	}
	return trace.ListValue(items...)
}

// FromOutputs reads a resource's outputs. Its id is Pulumi's own unless the schema has a
// property for it, and is unknown when empty.
func (s *Shape) FromOutputs(outputs trace.Value, id string) trace.Value {
	v := s.FromPulumi(outputs)
	p := s.byTerraform["id"]
	switch {
	case p == nil || p.pulumiName != "id" || p.Type != cty.String:
		return v
	case id != "":
		return v.With("id", trace.StringValue(id))
	case v.Get("id").Text == "":
		return v.With("id", trace.UnknownValue)
	default:
		return v
	}
}

// TakesTimeoutsAsOption reports whether the bridge has dropped the timeouts block from the
// schema in favor of Pulumi's customTimeouts.
func (s *Shape) TakesTimeoutsAsOption() bool {
	p := s.expand().byTerraform[schemas.TimeoutsField]
	return p != nil && !p.declared
}

// CtyToPulumi is ToPulumi for a cty value.
func (s *Shape) CtyToPulumi(value cty.Value) (trace.Value, error) {
	v, err := adapt.FromCty(value, s.Type)
	if err != nil {
		return v, err
	}
	return s.ToPulumi(v, nil)
}

var primitives = map[string]cty.Type{"string": cty.String, "boolean": cty.Bool, "integer": cty.Number, "number": cty.Number}

// getPulumiPrimitive returns the primitive type that the Pulumi schema gives a value, or else the dynamic one.
func (s *Shape) getPulumiPrimitive() cty.Type {
	if s.spec != nil {
		if ty, ok := primitives[s.spec.Type]; ok {
			return ty
		}
	}
	return cty.DynamicPseudoType
}

// convertPrimitive converts a primitive whose Pulumi type a provider has overridden, such as a large integer that is a string
// in Pulumi. A value that is not of type from is kept, so that the comparison reports it.
func convertPrimitive(v trace.Value, from, to cty.Type) trace.Value {
	kinds := v.Kind == trace.String && from == cty.String || v.Kind == trace.Number && from == cty.Number || v.Kind == trace.Bool && from == cty.Bool
	if !kinds || !to.IsPrimitiveType() || from == to {
		return v
	}
	if converted, err := adapt.Conform(v, to); err == nil {
		return converted
	}
	return v
}

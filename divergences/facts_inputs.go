package divergences

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/crosstest/crosstest/schemas"
)

// describeMistypedInputs describes each top-level entry of r's pulumi_inputs whose kind is not the one that its field
// declares. It sees only the fields whose Pulumi name equals their Terraform name.
func describeMistypedInputs(release *schemas.Provider, t *schemas.Type, r *schemas.Resource) cty.Value {
	if r.PulumiInputs == nil {
		return cty.EmptyTupleVal
	}
	inputs, err := r.PulumiInputs.Eval(schemas.Context(nil))
	if inputs, _ = inputs.UnmarkDeep(); err != nil || !inputs.Type().IsObjectType() {
		return cty.EmptyTupleVal
	}
	var described []cty.Value
	for _, f := range t.Fields {
		if !inputs.Type().HasAttribute(f.Name) {
			continue
		}
		given, declared := inputs.GetAttr(f.Name), f.ValueType()
		if release.Flattens(t.Name, f) {
			declared = declared.ElementType()
		}
		if given.IsNull() || declared == cty.DynamicPseudoType || getPulumiKind(given.Type()) == getPulumiKind(declared) {
			continue
		}
		_, err := convert.Convert(given, declared)
		described = append(described, cty.ObjectVal(schemas.Variables{
			"name": stringFact(f.Name), "kind": stringFact(getPulumiKind(declared)), "block": cty.BoolVal(f.IsBlock()),
			"converts": cty.BoolVal(err == nil),
		}))
	}
	return cty.TupleVal(described)
}

func getPulumiKind(ty cty.Type) string {
	switch {
	case ty.IsObjectType() || ty.IsMapType():
		return "object"
	case ty.IsCollectionType() || ty.IsTupleType():
		return "array"
	default:
		return ty.FriendlyName()
	}
}

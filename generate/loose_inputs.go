package generate

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// LooseInput is a resource with explicit Pulumi inputs. Generated ones do not have the type that the schema declares.
const LooseInput Feature = "loose-input"

// looseInputVariation is the last variation, because it discards the rest of the case.
var looseInputVariation = variation{
	feature: LooseInput, percent: 2, changesSchema: true, apply: (*variant).replaceWithLooseInput,
	isUsed: detectResource(func(r *schemas.Resource) bool { return r.PulumiInputs != nil }),
}

// A looseInput is a field whose Pulumi name equals its Terraform name, with its value on each side.
type looseInput struct {
	field schemas.Field
	// terraform and pulumi are HCL expressions of the number n.
	terraform, pulumi string
}

var portFields = schemas.Fields{{Name: "port", Type: cty.Number, Integer: true}}

var looseInputs = []looseInput{
	{schemas.Field{Name: "size", Type: cty.Number, Integer: true}, "n", "tostring(n)"},
	{schemas.Field{Name: "ratio", Type: cty.Number}, "n + 0.5", "tostring(n + 0.5)"},
	{schemas.Field{Name: "enabled", Type: cty.Bool}, "n == 1", "tostring(n == 1)"},
	{schemas.Field{Name: "label", Type: cty.String}, "tostring(n)", "n"},
	{schemas.Field{Name: "label", Type: cty.String}, "tostring(n == 1)", "n == 1"},
	{schemas.Field{Name: "tags", Type: cty.Map(cty.String)}, "{ a = tostring(n) }", "{ a = n }"},
	{schemas.Field{Name: "ports", Type: cty.List(cty.Number), Integer: true}, "[n]", "[tostring(n)]"},
	{schemas.Field{Name: "rules", Nesting: schemas.List, Fields: portFields}, "[{ port = n }]", "[{ port = tostring(n) }]"},
	{schemas.Field{Name: "rules", Nesting: schemas.List, Fields: portFields}, "[{ port = n }]", "{ port = n }"},
	{schemas.Field{Name: "rule", Nesting: schemas.List, MaxItems: 1, Fields: portFields}, "[{ port = n }]", "[{ port = n }]"},
	// No coercion applies to these.
	{schemas.Field{Name: "size", Type: cty.Number, Integer: true}, "n", `"many"`},
	{schemas.Field{Name: "label", Type: cty.String}, "tostring(n)", "{ a = n }"},
	{schemas.Field{Name: "tags", Type: cty.Map(cty.String)}, "{ a = tostring(n) }", "[n]"},
}

// replaceWithLooseInput replaces the case with one resource of one field. Explicit inputs replace all those of a resource,
// and a rejected input fails the whole step.
func (v *variant) replaceWithLooseInput() {
	input, hasUpgrade := pick(v.randomSource, looseInputs...), hasStep(v.Case, isUpgrade)
	t := (&schemas.Type{Name: "loose", Fields: schemas.Fields{&input.field}}).Clone()
	*v.Case = schemas.Case{Name: v.Name, SDK: v.SDK, Resources: []*schemas.Type{t}}
	for range 2 {
		ctx := schemas.Context(schemas.Variables{"n": cty.NumberIntVal(int64(v.intRange(1, 2)))})
		evaluate := func(text string) trace.Value {
			object, _ := expr("{ %s = %s }", input.field.Name, text).EvalAs(ctx, cty.DynamicPseudoType) // The expressions are valid.
			return adapt.Untyped(object)
		}
		v.Steps = append(v.Steps, &schemas.Step{Kind: schemas.Apply, Config: &schemas.Config{Resources: []*schemas.Resource{{
			Type: t.Name, Name: "main", Body: schemas.BodyOf(evaluate(input.terraform), t.Fields), PulumiInputs: schemas.Literal(evaluate(input.pulumi)),
		}}}})
	}
	if hasUpgrade {
		v.insertUpgrade()
	}
}

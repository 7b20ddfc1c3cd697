package schemas

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

// ValueType returns the type of v's value, which is dynamic if none is declared.
func (v *Variable) ValueType() cty.Type {
	if v.Type == cty.NilType {
		return cty.DynamicPseudoType
	}
	return v.Type.WithoutOptionalAttributesDeep()
}

// Convert returns v's value for an argument or a default: it applies the defaults of optional
// attributes, and converts the result to v's type.
func (v *Variable) Convert(value cty.Value) (cty.Value, error) {
	if v.Type == cty.NilType {
		return value, nil
	}
	if v.AttributeDefaults != nil {
		value = v.AttributeDefaults.Apply(value)
	}
	return convert.Convert(value, v.Type)
}

// FormatType returns v's type constraint in HCL syntax, or "" if none is declared.
func (v *Variable) FormatType() string { return formatType(v.Type, v.AttributeDefaults) }

// readType reads a type constraint. Unlike Terraform it accepts quoted attribute names, since a
// provider's object type can have a name that is not an identifier.
func (r *reader) readType(syntax hclsyntax.Expression) (cty.Type, *typeexpr.Defaults) {
	errorCount := len(r.errors)
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		if !ok || len(call.Args) == 0 {
			return nil
		}
		if object, ok := call.Args[0].(*hclsyntax.ObjectConsExpr); ok && call.Name == "object" {
			unquoteKeys(object)
		}
		if call.Name == "optional" && len(call.Args) > 1 { // typeexpr evaluates the default with no cost limit.
			_, err := newExpr(r.source, call.Args[1]).Eval(Context(nil))
			r.add(err)
		}
		return nil
	})
	if len(r.errors) > errorCount {
		return cty.DynamicPseudoType, nil
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(syntax)
	r.add(fromDiagnostics(diags[:min(len(diags), 1)]))
	return ty, defaults
}

func unquoteKeys(object *hclsyntax.ObjectConsExpr) {
	for _, item := range object.Items {
		key, _ := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr)
		if quoted, ok := key.Wrapped.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() {
			name, _ := quoted.Value(nil) // A literal has no errors.
			key.Wrapped = &hclsyntax.ScopeTraversalExpr{Traversal: hcl.Traversal{hcl.TraverseRoot{Name: name.AsString()}}, SrcRange: quoted.SrcRange}
		}
	}
}

// formatType is the inverse of readType. defaults may be nil.
func formatType(ty cty.Type, defaults *typeexpr.Defaults) string {
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	var items []string
	switch {
	case ty == cty.NilType:
		return ""
	case ty.IsCollectionType():
		kind, _, _ := strings.Cut(ty.FriendlyName(), " ")
		return kind + "(" + formatType(ty.ElementType(), defaults.Children[""]) + ")"
	case ty.IsTupleType():
		for i, element := range ty.TupleElementTypes() {
			items = append(items, formatType(element, defaults.Children[trace.IntValue(int64(i)).Text]))
		}
		return "tuple([" + strings.Join(items, ", ") + "])"
	case ty.IsObjectType():
		return "object({" + strings.Join(formatAttributeTypes(ty, defaults), ", ") + "})"
	default:
		return typeexpr.TypeString(ty)
	}
}

func formatAttributeTypes(ty cty.Type, defaults *typeexpr.Defaults) (items []string) {
	// A leading "for" would start a for expression. Terraform rejects it in quotes, so it moves to the end.
	names := sortedKeys(ty.AttributeTypes())
	if len(names) > 0 && names[0] == "for" {
		names = slices.Concat(names[1:], names[:1])
	}
	for _, name := range names {
		text := formatType(ty.AttributeType(name), defaults.Children[name])
		if value, ok := defaults.DefaultValues[name]; ok {
			literal, _ := adapt.FromCty(value, value.Type()) // A value converts to its own type.
			text += ", " + literal.String()
		}
		if ty.AttributeOptional(name) {
			text = "optional(" + text + ")"
		}
		if !hclsyntax.ValidIdentifier(name) || name == "for" && len(items) == 0 {
			name = trace.Quote(name)
		}
		items = append(items, name+" = "+text)
	}
	return items
}

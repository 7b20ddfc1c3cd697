package minimize

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A shape is the type information available for an expression. It may be empty.
type shape struct {
	// ty is the type of an attribute, or of a part of one.
	ty cty.Type
	// object is set for an object of fields, and elements for a collection of those.
	object, elements *scope
}

func getShape(s scope, f *schemas.Field) shape {
	switch {
	case !f.IsBlock():
		return shape{ty: f.Type}
	case f.Nesting == schemas.Single:
		return shape{object: new(s.inside(f))}
	default:
		return shape{elements: new(s.inside(f))}
	}
}

func (s shape) item(index int, key string) shape {
	switch {
	case s.ty == cty.NilType:
		return shape{object: s.elements}
	case s.ty.IsObjectType():
		ty, _ := adapt.EntryType(s.ty, key)
		return shape{ty: ty}
	default:
		return shape{ty: adapt.ElementType(s.ty, index)}
	}
}

func attributeNames(ty cty.Type) []string { return slices.Sorted(maps.Keys(ty.AttributeTypes())) }

// getSimplestLiteral returns the simplest literal of s, non-null if possible.
func (s shape) getSimplestLiteral() string {
	switch {
	case s.object != nil:
		return "{}"
	case s.elements != nil:
		return "[]"
	case s.ty == cty.NilType || s.ty == cty.String || s.ty == cty.DynamicPseudoType:
		return `"a"`
	case s.ty == cty.Number:
		return "1"
	case s.ty == cty.Bool:
		return "true"
	case s.ty.IsMapType():
		return "{}"
	case s.ty.IsCollectionType():
		return "[]"
	default:
		return "null"
	}
}

// reduceFieldValue is reduceValue for the value of f, whose type action may change.
func (k *reducer) reduceFieldValue(location string, e *schemas.Expr, s scope, f *schemas.Field, action fieldAction) *schemas.Expr {
	switch {
	case e == nil:
		return nil
	case action == keepField:
		return k.reduceValue(location, e, getShape(s, f))
	case action == unwrapField:
		return firstItem(e)
	}
	// Distinct values must remain distinct.
	v, err := e.EvalAs(schemas.Context(nil), cty.DynamicPseudoType)
	if err != nil {
		return e
	}
	text := trace.StringValue(v.Text)
	if text.Secret, v.Secret = v.Secret, false; v.Kind >= trace.List {
		text.Text = strings.Join(identifierPattern.FindAllString(v.String(), -1), "")
	}
	return schemas.Literal(text)
}

var null = schemas.MustParseExpr("null")

// firstItem returns the first element of a literal collection or the first attribute, by
// name, of a literal object.
func firstItem(e *schemas.Expr) *schemas.Expr {
	switch node := e.Syntax().(type) {
	case *hclsyntax.TupleConsExpr:
		if len(node.Exprs) > 0 {
			return e.Part(node.Exprs[0])
		}
	case *hclsyntax.ObjectConsExpr:
		if len(node.Items) > 0 {
			return e.Part(slices.MinFunc(node.Items, func(a, b hclsyntax.ObjectConsItem) int {
				return strings.Compare(getItemKey(a), getItemKey(b))
			}).ValueExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		if node.Name == "sensitive" && len(node.Args) == 1 {
			return reparseExpr(e, "sensitive("+firstItem(e.Part(node.Args[0])).String()+")")
		}
	default:
		return e
	}
	return null
}

// getItemKey returns the key of item, or "" if it is not constant.
func getItemKey(item hclsyntax.ObjectConsItem) string {
	key, diags := item.KeyExpr.Value(nil)
	if diags.HasErrors() || !key.IsKnown() || key.IsNull() || key.Type() != cty.String {
		return ""
	}
	return key.AsString()
}

// reparseExpr parses text. It returns e if text is unchanged or invalid.
func reparseExpr(e *schemas.Expr, text string) *schemas.Expr {
	if text != e.String() {
		if changed, err := schemas.ParseExpr(text); err == nil {
			return changed
		}
	}
	return e
}

// reduceValue reduces an expression, which may be nil.
func (k *reducer) reduceValue(location string, e *schemas.Expr, s shape) *schemas.Expr {
	if e == nil {
		return nil
	}
	return reparseExpr(e, k.reduceText(location, e, s))
}

func (k *reducer) reduceText(location string, e *schemas.Expr, s shape) string {
	switch node := e.Syntax().(type) {
	case *hclsyntax.TupleConsExpr:
		var items []string
		mapReducedList(k, rankDetail, location, node.Exprs, nil, func(location string, item hclsyntax.Expression) hclsyntax.Expression {
			items = append(items, k.reduceText(location, e.Part(item), s.item(len(items), "")))
			return item
		})
		return "[" + strings.Join(items, ", ") + "]"
	case *hclsyntax.ObjectConsExpr:
		var items []string
		for _, item := range k.reduceObjectEntries(location, e, s) {
			items = append(items, item.key+" = "+item.value)
		}
		if len(items) == 0 {
			return "{}"
		}
		return "{ " + strings.Join(items, ", ") + " }"
	case *hclsyntax.FunctionCallExpr:
		if node.Name == "sensitive" && len(node.Args) == 1 {
			inner := k.reduceText(location, e.Part(node.Args[0]), s)
			if k.shouldReduce(rankDetail, location, "not sensitive") {
				return inner
			}
			return "sensitive(" + inner + ")"
		}
	}
	if v, err := e.EvalAs(schemas.Context(nil), cty.DynamicPseudoType); err == nil {
		return k.reduceConstant(location, e, v)
	}
	k.recordIdentifiers(e.String())
	if k.shouldReduce(rankDetail, location, "literal") {
		return s.getSimplestLiteral()
	}
	return k.reduceOperands(location, e, s)
}

// reduceOperands offers to replace an operation with an operand, and reduces each operand.
func (k *reducer) reduceOperands(location string, e *schemas.Expr, s shape) string {
	var operands []hclsyntax.Expression
	switch node := e.Syntax().(type) {
	case *hclsyntax.FunctionCallExpr:
		operands = node.Args
	case *hclsyntax.ConditionalExpr:
		operands = []hclsyntax.Expression{node.TrueResult, node.FalseResult}
	case *hclsyntax.BinaryOpExpr:
		operands = []hclsyntax.Expression{node.LHS, node.RHS}
	case *hclsyntax.ParenthesesExpr:
		operands = []hclsyntax.Expression{node.Expression}
	case *hclsyntax.TemplateWrapExpr:
		operands = []hclsyntax.Expression{node.Wrapped}
	case *hclsyntax.TemplateExpr:
		operands = slices.DeleteFunc(slices.Clone(node.Parts), func(part hclsyntax.Expression) bool {
			_, isReference := part.(*hclsyntax.ScopeTraversalExpr)
			return !isReference
		})
	}
	var edits []schemas.Edit
	for i, operand := range operands {
		operandLocation := location + "(" + strconv.Itoa(i) + ")"
		if k.shouldReduce(rankDetail, operandLocation, "alone") {
			return k.reduceText(operandLocation, e.Part(operand), s)
		}
		edits = append(edits, schemas.Edit{Range: operand.Range(), Text: k.reduceText(operandLocation, e.Part(operand), shape{})})
	}
	return e.ApplyEdits(edits)
}

// reduceConstant offers simpler values for a constant. The keys include the value, so that a reduction in all steps
// keeps distinct values distinct.
func (k *reducer) reduceConstant(location string, e *schemas.Expr, v trace.Value) string {
	var simpler []string
	switch v.Kind {
	case trace.String:
		simpler = []string{`"a"`, `"b"`}
		if runes := []rune(v.Text); len(runes) > 1 {
			simpler = append(simpler, trace.Quote(string(runes[:len(runes)/2])), trace.Quote(string(runes[len(runes)/2:])))
		}
	case trace.Number:
		simpler = []string{"1", "2"}
	case trace.Bool:
		simpler = []string{"true"}
	}
	for _, text := range append(simpler, v.String()) {
		if text == e.String() {
			break
		}
		if k.shouldReduce(rankDetail, location, e.String()+" to "+text) {
			return text
		}
	}
	return e.String()
}

// An entry is one item of an object literal, as text.
type entry struct{ name, key, value string }

// reduceObjectEntries returns the reduced items of an object literal.
func (k *reducer) reduceObjectEntries(location string, e *schemas.Expr, s shape) []entry {
	node, ok := e.Syntax().(*hclsyntax.ObjectConsExpr)
	if !ok {
		return nil
	}
	var entries []entry
	// Terraform requires every attribute of an object type to be explicit.
	fixedKeys := s.object != nil || s.ty != cty.NilType && s.ty.IsObjectType()
	for _, item := range node.Items {
		out := entry{name: getItemKey(item), key: e.Part(item.KeyExpr).String(), value: null.String()}
		value, itemLocation := e.Part(item.ValueExpr), location+"."+out.key
		var f *schemas.Field
		action := keepField
		if s.object != nil {
			if f = s.object.fields.Get(out.name); f != nil {
				action = k.getFieldAction(*s.object, f)
				k.configuredPaths[s.object.pathOf(f)] = k.configuredPaths[s.object.pathOf(f)] || value.String() != out.value
			}
		}
		switch {
		case action == removeField, (!fixedKeys || k.partial) && k.shouldReduce(rankDetail, itemLocation, "drop"):
			continue
		case action == hoistField:
			entries = append(entries, k.getHoistedEntries(itemLocation, value, *s.object, f)...)
			continue
		case fixedKeys && !k.partial && value.String() != out.value && k.shouldReduce(rankDetail, itemLocation, "unset"):
		case f != nil:
			out.value = k.reduceFieldValue(itemLocation, value, *s.object, f, action).String()
		default:
			out.value = k.reduceText(itemLocation, value, s.item(0, out.name))
		}
		if !fixedKeys {
			out.key = k.simplifyKey(itemLocation, node, out)
		}
		entries = append(entries, out)
	}
	return entries
}

// simplifyKey offers to replace the key of e with the first unused letter.
func (k *reducer) simplifyKey(location string, node *hclsyntax.ObjectConsExpr, e entry) string {
	for _, key := range []string{"a", "b", "c"} {
		taken := slices.ContainsFunc(node.Items, func(item hclsyntax.ObjectConsItem) bool { return getItemKey(item) == key })
		if key == e.name {
			break
		}
		if !taken && k.shouldReduce(rankDetail, location, "key "+key) {
			return key
		}
	}
	return e.key
}

// getHoistedEntries returns the items of the first object in e, the value of the block f.
func (k *reducer) getHoistedEntries(location string, e *schemas.Expr, s scope, f *schemas.Field) []entry {
	if f.Nesting != schemas.Single {
		e, location = firstItem(e), location+"[0]"
	}
	return k.reduceObjectEntries(location, e, shape{object: new(s.inside(f))})
}

package schemas

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/hcleval"
	"github.com/crosstest/crosstest/trace"
)

// An Expr is an HCL expression with its source text. It is immutable.
type Expr struct{ parsed hcleval.Expression }

// ParseExpr parses the text of one expression.
func ParseExpr(text string) (*Expr, error) {
	source := []byte(text + "\n") // A heredoc needs the newline.
	if err := fromDiagnostics(hcleval.CheckLimits(source, "")); err != nil {
		return nil, err
	}
	syntax, diags := hclsyntax.ParseExpression(source, "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, fmt.Errorf("in %s: %s; %s", text, diags[0].Summary, diags[0].Detail)
	}
	return newExpr(source, syntax), nil
}

// MustParseExpr is ParseExpr for text that is known to be valid. It panics on an error.
func MustParseExpr(text string) *Expr {
	e, err := ParseExpr(text)
	if err != nil {
		panic(err)
	}
	return e
}

// Literal returns the expression that evaluates to v, which must be wholly known.
func Literal(v trace.Value) *Expr { return MustParseExpr(v.String()) }

func newExpr(source []byte, syntax hclsyntax.Expression) *Expr {
	return &Expr{hcleval.Expression{Text: string(syntax.Range().SliceBytes(source)), Syntax: syntax}}
}

// String returns the source text.
func (e *Expr) String() string { return e.parsed.Text }

// Syntax returns the parsed form, which must not be changed.
func (e *Expr) Syntax() hclsyntax.Expression { return e.parsed.Syntax }

// Range returns the source range of e.
func (e *Expr) Range() hcl.Range { return e.parsed.Syntax.Range() }

// Part returns a node of e's syntax as an Expr of its own.
func (e *Expr) Part(node hclsyntax.Expression) *Expr {
	return &Expr{hcleval.Expression{Text: e.getText(node.Range()), Syntax: node}}
}

// getText returns the source text of a range within e.
func (e *Expr) getText(r hcl.Range) string {
	offset := e.Range().Start.Byte
	return e.parsed.Text[r.Start.Byte-offset : r.End.Byte-offset]
}

// An Edit replaces the text of a range within an expression.
type Edit struct {
	Range hcl.Range
	Text  string
}

// ApplyEdits returns the source text with edits applied. They must not overlap.
func (e *Expr) ApplyEdits(edits []Edit) string {
	slices.SortFunc(edits, func(a, b Edit) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	var b strings.Builder
	offset, copied := e.Range().Start.Byte, 0
	for _, edit := range edits {
		b.WriteString(e.parsed.Text[copied : edit.Range.Start.Byte-offset])
		b.WriteString(edit.Text)
		copied = edit.Range.End.Byte - offset
	}
	b.WriteString(e.parsed.Text[copied:])
	return b.String()
}

// Variables are the variables in scope of an expression.
type Variables = map[string]cty.Value

// Context returns a context with the pure functions and these variables.
func Context(variables Variables) *hcl.EvalContext { return hcleval.NewContext(variables) }

// Eval evaluates e in ctx. A panic in a cty operation and a cost above [hcleval.MaxCost] become errors.
func (e *Expr) Eval(ctx *hcl.EvalContext) (cty.Value, error) {
	v, diags := e.parsed.Eval(ctx)
	return v, fromDiagnostics(diags)
}

// EvalAs evaluates e in ctx and converts the result as [adapt.FromCty] does.
func (e *Expr) EvalAs(ctx *hcl.EvalContext, ty cty.Type) (trace.Value, error) {
	v, err := e.Eval(ctx)
	if err != nil {
		return trace.Value{}, err
	}
	converted, err := adapt.FromCty(v, ty)
	if err != nil {
		return converted, newErrorAt(e.Range(), "unsuitable value: %v", err)
	}
	return converted, nil
}

// EvalAttributes evaluates e to some attributes of an object of type ty. Unlike an object,
// the result distinguishes a null attribute from an omitted one.
func (e *Expr) EvalAttributes(ctx *hcl.EvalContext, ty cty.Type) (map[string]trace.Value, error) {
	object, err := e.EvalAs(ctx, ty)
	if err != nil || object.Kind != trace.Object {
		return nil, err
	}
	attributes := adapt.Canonical(object).Entries()
	whole, _ := e.Eval(ctx)
	whole, _ = whole.Unmark()
	for name := range whole.AsValueMap() {
		if _, set := attributes[name]; !set {
			attributes[name] = trace.Value{}
		}
	}
	return attributes, nil
}

// IsTrue reports whether a condition is known to be true. A nil condition is true.
func (e *Expr) IsTrue(variables Variables) (bool, error) {
	if e == nil {
		return true, nil
	}
	v, err := e.EvalAs(Context(variables), cty.Bool)
	return v.Text == "true", err
}

// Uses reports whether e references variable. The receiver may be nil.
func (e *Expr) Uses(variable string) bool {
	return e != nil && slices.ContainsFunc(e.parsed.Syntax.Variables(),
		func(t hcl.Traversal) bool { return t.RootName() == variable })
}

// Reads reports whether e references that attribute of variable, or the whole variable.
func (e *Expr) Reads(variable, attribute string) bool {
	return slices.ContainsFunc(e.parsed.Syntax.Variables(), func(t hcl.Traversal) bool {
		if t.RootName() != variable {
			return false
		}
		if len(t) == 1 {
			return true
		}
		step, _ := t[1].(hcl.TraverseAttr)
		return step.Name == attribute
	})
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

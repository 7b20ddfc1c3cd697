package program

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// maxInlineLength limits the text of an inlined local. Inlining all would double the text at each local that uses two others.
const maxInlineLength = 500

// A definition is a local or a variable. Inlining lets a reference through a local remain a YAML interpolation. The
// definitions that are not inlined are evaluated by the placeholders that use them.
type definition struct {
	expr *schemas.Expr
	// variable is nil for a local.
	variable *schemas.Variable
	// inline is the text that replaces a reference, if any does.
	inline string
}

// getDefinition returns the local or variable at address, or nil.
func (w *yamlWriter) getDefinition(address string) *definition {
	a := schemas.ParseAddress(address)
	if w.definitions[address] != nil {
		return w.definitions[address]
	}
	for _, local := range w.Config.Locals {
		if a.Kind == schemas.LocalKind && local.Name == a.Name {
			d := &definition{expr: w.inlineExpr(local.Expr, nil)}
			w.definitions[address], d.inline = d, d.formatExpr()
		}
	}
	for _, variable := range w.Config.Variables {
		if a.Kind == schemas.VariableKind && variable.Name == a.Name {
			d := &definition{expr: w.inlineExpr(variable.Default, nil), variable: variable}
			if w.definitions[address] = d; len(d.expr.References()) == 0 {
				d.inline = d.formatValue()
			} else if variable.ValueType() == cty.DynamicPseudoType && !variable.Sensitive { // It is from a flattened module.
				d.inline = d.formatExpr()
			}
		}
	}
	return w.definitions[address]
}

// formatExpr returns the expression in parentheses, or "" if it is long.
func (d *definition) formatExpr() string {
	if len(d.expr.String()) > maxInlineLength {
		return ""
	}
	return "(" + d.expr.String() + "\n)"
}

// formatValue returns a variable's value as a literal, or "" if it is long or contains a set, which has no literal.
func (d *definition) formatValue() string {
	value, err := d.eval(nil)
	if err != nil {
		return ""
	}
	v, err := adapt.FromCty(value, value.Type())
	text := schemas.WithAllAttributes(v, value.Type()).String()
	if err != nil || len(text) > maxInlineLength || v.Contains(func(part trace.Value) bool { return part.Kind == trace.Set }) {
		return ""
	}
	return "(" + text + ")"
}

func (d *definition) eval(values map[string]cty.Value) (cty.Value, error) {
	used := map[string]cty.Value{}
	for _, r := range d.expr.References() {
		used[r.Address] = values[r.Address]
	}
	v, err := d.expr.Eval(withValues(schemas.Context(nil), used))
	if err != nil || d.variable == nil {
		return v, err
	}
	if v, err = d.variable.Convert(v); err == nil && d.variable.Sensitive {
		v = v.Mark(adapt.Sensitive)
	}
	return v, err
}

// resolveDefinitions returns h with each reference to a definition replaced by the references of that definition.
func (w *yamlWriter) resolveDefinitions(h placeholder) placeholder {
	var sources []schemas.Reference
	var ordered []string // Each definition follows those that it references.
	visited := map[string]bool{}
	var visit func(references []schemas.Reference)
	visit = func(references []schemas.Reference) {
		for _, r := range references {
			if d := w.definitions[r.Address]; d == nil {
				sources = append(sources, r)
			} else if !visited[r.Address] {
				visited[r.Address] = true
				visit(d.expr.References())
				ordered = append(ordered, r.Address)
			}
		}
	}
	if visit(h.references); len(ordered) == 0 {
		return h
	}
	return placeholder{references: sources, evaluate: func(values map[string]cty.Value) (_ trace.Value, err error) {
		all := map[string]cty.Value{}
		maps.Copy(all, values)
		for _, address := range ordered {
			if all[address], err = w.definitions[address].eval(all); err != nil {
				return trace.Value{}, err
			}
		}
		return h.evaluate(all)
	}}
}

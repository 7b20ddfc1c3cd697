package minimize

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/crosstest/crosstest/schemas"
)

// A rewrite returns the replacement for e, or nil to remove the construct that contains e.
type rewrite func(e *schemas.Expr, iterators []string) *schemas.Expr

func rewriteAttributes(attributes *[]*schemas.Attribute, iterators []string, change rewrite) {
	*attributes = slices.DeleteFunc(*attributes, func(a *schemas.Attribute) bool {
		a.Expr = change(a.Expr, iterators)
		return a.Expr == nil
	})
}

func rewriteBody(b *schemas.Body, iterators []string, change rewrite) {
	rewriteAttributes(&b.Attributes, iterators, change)
	b.Blocks = slices.DeleteFunc(b.Blocks, func(block *schemas.Block) bool {
		inner := iterators
		if block.ForEach != nil {
			if block.ForEach = change(block.ForEach, iterators); block.ForEach == nil {
				return true
			}
			inner = append(slices.Clip(iterators), block.IteratorName())
		}
		rewriteBody(&block.Body, inner, change)
		return false
	})
}

// rewriteConfig rewrites the expressions in the scope of one module.
func rewriteConfig(c *schemas.Config, change rewrite) {
	for _, p := range c.Providers {
		rewriteBody(&p.Body, nil, change)
	}
	for _, r := range c.Resources {
		rewriteBody(&r.Body, nil, change)
	}
	for _, m := range c.Modules {
		rewriteAttributes(&m.Arguments, nil, change)
	}
	rewriteAttributes(&c.Locals, nil, change)
	c.Outputs = slices.DeleteFunc(c.Outputs, func(o *schemas.Output) bool {
		o.Value = change(o.Value, nil)
		return o.Value == nil
	})
}

// newSubstitution returns a rewrite that replaces dotted names, such as local.a or module.m.out, with values.
func newSubstitution(values map[string]*schemas.Expr) rewrite {
	return func(e *schemas.Expr, iterators []string) *schemas.Expr {
		var edits []schemas.Edit
		for _, r := range e.References(iterators...) {
			name, whole := r.Address, r.AddressRange()
			for _, step := range r.Rest {
				attribute, ok := step.(hcl.TraverseAttr)
				if !ok || values[name] != nil {
					break
				}
				name, whole = name+"."+attribute.Name, hcl.RangeBetween(whole, step.SourceRange())
			}
			if values[name] != nil {
				edits = append(edits, schemas.Edit{Range: whole, Text: asOperand(values[name])})
			}
		}
		return reparseExpr(e, e.ApplyEdits(edits))
	}
}

func asOperand(e *schemas.Expr) string {
	switch e.Syntax().(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.ConditionalExpr:
		return "(" + e.String() + ")"
	default:
		return e.String()
	}
}

// inlineReferences offers to replace a reference with its static value: a local's value, a variable's default, or a
// computed attribute's constant.
func (k *reducer) inlineReferences(location string, c *schemas.Config) {
	values := map[string]*schemas.Expr{}
	offer := func(name string, value *schemas.Expr) {
		if value != nil && k.shouldReduce(rankMember, location+name, "inline") {
			values[name] = value
		}
	}
	for _, local := range c.Locals {
		offer("local."+local.Name, local.Expr)
	}
	for _, v := range c.Variables {
		offer("var."+v.Name, v.Default)
	}
	for _, r := range c.Resources {
		for _, f := range k.release.Type(r.Data, r.Type).Fields {
			if f.IsComputedOnly() && f.Value != nil && len(f.Value.References()) == 0 {
				offer(r.Address()+"."+f.Name, f.Value)
			}
		}
	}
	if len(values) > 0 {
		rewriteConfig(c, newSubstitution(values))
	}
}

// makeStatic replaces a dynamic block with its first block, and drops expressions that still use the iterator.
func makeStatic(block *schemas.Block) {
	iterator := block.IteratorName()
	values := map[string]*schemas.Expr{iterator + ".key": schemas.MustParseExpr("0")}
	if first := firstItem(block.ForEach); first != block.ForEach {
		values[iterator+".value"] = first
	}
	substitute := newSubstitution(values)
	rewriteBody(&block.Body, nil, func(e *schemas.Expr, iterators []string) *schemas.Expr {
		if e = substitute(e, iterators); e.Uses(iterator) && !slices.Contains(iterators, iterator) {
			return nil
		}
		return e
	})
	block.ForEach, block.Iterator = nil, ""
}

// inlineModule replaces m in c with its content, and preserves every dependency.
func inlineModule(c *schemas.Config, m *schemas.Module) {
	inputs, outputs := map[string]*schemas.Expr{}, map[string]*schemas.Expr{}
	for _, v := range m.Variables {
		inputs["var."+v.Name] = v.Default
	}
	for _, argument := range m.Arguments {
		inputs["var."+argument.Name] = argument.Expr
	}
	rewriteConfig(&m.Config, newSubstitution(inputs))
	for _, o := range m.Outputs {
		outputs[m.Address()+"."+o.Name] = o.Value
	}
	c.Modules = slices.DeleteFunc(c.Modules, func(other *schemas.Module) bool { return other == m })
	rewriteConfig(c, newSubstitution(outputs))
	var content []string
	for address, dependsOn := range iterateDependsOn(&m.Config) {
		content, *dependsOn = append(content, address), slices.Concat(*dependsOn, m.DependsOn)
	}
	for _, dependsOn := range iterateDependsOn(c) {
		if i := slices.Index(*dependsOn, m.Address()); i >= 0 {
			*dependsOn = slices.Replace(*dependsOn, i, i+1, content...)
		}
	}
	for _, i := range c.Imports {
		to, _ := schemas.ParseAddress(i.To).RelativeTo(schemas.ParseAddress(m.Address()))
		i.To = to.String()
	}
	c.Locals, c.Resources, c.Modules = append(c.Locals, m.Locals...), append(c.Resources, m.Resources...), append(c.Modules, m.Modules...)
}

// iterateDependsOn yields the address and the depends_on of each resource and module directly in c.
func iterateDependsOn(c *schemas.Config) iter.Seq2[string, *[]string] {
	return func(yield func(string, *[]string) bool) {
		for _, r := range c.Resources {
			if !yield(r.Address(), &r.DependsOn) {
				return
			}
		}
		for _, m := range c.Modules {
			if !yield(m.Address(), &m.DependsOn) {
				return
			}
		}
	}
}

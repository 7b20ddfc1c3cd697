package schemas

import (
	"iter"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A Reference is a reference to a resource, data source, local, variable or module.
type Reference struct {
	// Address is within the module: "disk.main", "data.login.main", "local.x", "var.x", "module.db".
	Address string
	// Traversal is the whole reference, and Rest its steps after the address.
	Traversal, Rest hcl.Traversal
}

// AddressRange returns the source range of the address at the start of r.
func (r Reference) AddressRange() hcl.Range {
	return r.Traversal[:len(r.Traversal)-len(r.Rest)].SourceRange()
}

// References returns the references in e, except those to bound: the iterators of the
// enclosing dynamic blocks.
func (e *Expr) References(bound ...string) []Reference {
	var found []Reference
	for _, traversal := range e.Syntax().Variables() {
		parts := getTraversalNames(traversal)
		if slices.Contains(bound, parts[0]) {
			continue
		}
		n := 2
		if parts[0] == "data" {
			n = 3
		}
		n = min(n, len(parts))
		found = append(found, Reference{Address: DecodeKeys(strings.Join(parts[:n], ".")), Traversal: traversal, Rest: traversal[n:]})
	}
	return found
}

// Exprs yields each expression in b, with the iterators that are bound around it.
func (b *Body) Exprs(bound ...string) iter.Seq2[*Expr, []string] {
	return func(yield func(*Expr, []string) bool) {
		for _, a := range b.Attributes {
			if !yield(a.Expr, bound) {
				return
			}
		}
		for _, block := range b.Blocks {
			inner := bound
			if block.ForEach != nil {
				if !yield(block.ForEach, bound) {
					return
				}
				inner = append(slices.Clip(bound), block.IteratorName())
			}
			for e, names := range block.Exprs(inner...) {
				if !yield(e, names) {
					return
				}
			}
		}
	}
}

// References returns the references in the expressions of b.
func (b *Body) References() []Reference {
	var found []Reference
	for e, bound := range b.Exprs() {
		found = append(found, e.References(bound...)...)
	}
	return found
}

// SelectField returns the part of b that sets one field.
func (b *Body) SelectField(field string) *Body {
	selected := &Body{}
	if a := b.Attribute(field); a != nil {
		selected.Attributes = []*Attribute{a}
	}
	for _, block := range b.Blocks {
		if block.Type == field {
			selected.Blocks = append(selected.Blocks, block)
		}
	}
	return selected
}

// NestVariables converts values keyed by address into the nested objects that references traverse.
func NestVariables(values map[string]cty.Value) Variables {
	groups := map[string]map[string]cty.Value{}
	scope := Variables{}
	for address, v := range values {
		root, rest, nested := strings.Cut(EncodeKeys(address), ".")
		if !nested {
			scope[root] = v
			continue
		}
		if groups[root] == nil {
			groups[root] = map[string]cty.Value{}
		}
		groups[root][rest] = v
	}
	for root, group := range groups {
		scope[root] = cty.ObjectVal(NestVariables(group))
	}
	return scope
}

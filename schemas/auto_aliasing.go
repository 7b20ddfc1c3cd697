package schemas

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// InheritsAliases reports whether auto-aliasing makes this release, from [Case.Releases], keep
// the previous one's tokens as aliases and its flattening of lists and sets.
func (p *Provider) InheritsAliases() bool { return p.previous != nil }

// inheritAliases links p to the previous release unless auto-aliasing is off. steps start after p's upgrade.
// By default it is off only if a configuration needs several elements where it would allow one,
// which a real provider permits by a major release.
func (p *Provider) inheritAliases(previous *Provider, steps []*Step) {
	if p.previous = previous; p.Bridge != nil && p.Bridge.AutoAliasing != nil {
		if !*p.Bridge.AutoAliasing {
			p.previous = nil
		}
		return
	}
	for _, step := range steps {
		if step.Kind == Upgrade {
			return
		}
		if step.Config == nil {
			continue
		}
		for _, r := range step.Config.AllResources() {
			if t, earlier := p.Type(r.Data, r.Type), previous.Type(r.Data, r.Type); t != nil && earlier != nil && t != earlier &&
				previous.mayOverflow(r.Type, &r.Body, t.Fields, earlier.Fields) {
				p.previous = nil
				return
			}
		}
	}
}

// mayOverflow reports whether body may give several elements to a field that p flattens and the next
// release allows several for. fields are the next release's, and earlier p's.
func (p *Provider) mayOverflow(typeName string, body *Body, fields, earlier Fields) bool {
	isWidened := func(f, old *Field) bool {
		return f != nil && old != nil && f.isSequence() && f.MaxItems != 1 && p.Flattens(typeName, old)
	}
	var containsWidened func(fields, earlier Fields) bool
	containsWidened = func(fields, earlier Fields) bool {
		return slices.ContainsFunc(fields, func(f *Field) bool {
			old := earlier.Get(f.Name)
			return old != nil && (isWidened(f, old) || containsWidened(f.Fields, old.Fields))
		})
	}
	for _, a := range body.Attributes {
		f, old := fields.Get(a.Name), earlier.Get(a.Name)
		literal, isLiteral := a.Expr.Syntax().(*hclsyntax.TupleConsExpr)
		if isWidened(f, old) && (!isLiteral || len(literal.Exprs) > 1) || f != nil && old != nil && containsWidened(f.Fields, old.Fields) {
			return true
		}
	}
	seen := map[string]bool{}
	for _, block := range body.Blocks {
		f, old := fields.Get(block.Type), earlier.Get(block.Type)
		if isWidened(f, old) && (seen[block.Type] || block.ForEach != nil) ||
			f != nil && old != nil && p.mayOverflow(typeName, &block.Body, f.Fields, old.Fields) {
			return true
		}
		seen[block.Type] = true
	}
	return false
}

// findInPrevious returns the list or set in the previous release whose flattening f inherits, or nil.
func (p *Provider) findInPrevious(typeName string, f *Field) *Field {
	if p.previous == nil || !f.isSequence() {
		return nil
	}
	t, earlier := p.Type(false, typeName), p.previous.Type(false, typeName)
	if t == nil || earlier == nil {
		return nil
	}
	if old := earlier.Fields.GetByPath(t.Fields.findPath(f)); old != nil && old.isSequence() {
		return old
	}
	return nil
}

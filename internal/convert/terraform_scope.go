package convert

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// A moduleScope determines what the references of one module call resolve to.
type moduleScope struct {
	*converter
	module *terraformModule
	parent *moduleScope
	// kept has the addresses of the resources, data sources and modules that the case keeps.
	kept map[string]bool
	// definitions has the locals, and the variables that have a value.
	definitions map[string]*definition
	variables   map[string]variableDeclaration
	// providerNames has the local names of the provider under test.
	providerNames map[string]bool
	// aliases maps the module's provider aliases to those of the root module.
	aliases map[string]string
}

type variableDeclaration struct {
	ty        cty.Type
	sensitive bool
}

// A definition is the expression or value of a local or a variable.
type definition struct {
	// expr is in file, and is evaluated in scope. It is nil for a value from a variable file, which is at the position at.
	expr  hclsyntax.Expression
	file  *terraformFile
	scope *moduleScope
	at    position

	// value and unresolved are computed once. The flags are set first, which also stops a reference cycle.
	value                 cty.Value
	unresolved            bool
	evaluated, classified bool
	// secret is set once the definition is known to supply a secret.
	secret bool
}

func newModuleScope(c *converter, m *terraformModule, parent *moduleScope) *moduleScope {
	s := &moduleScope{
		converter: c, module: m, parent: parent, kept: map[string]bool{}, definitions: map[string]*definition{},
		variables: map[string]variableDeclaration{}, aliases: map[string]string{},
		providerNames: map[string]bool{c.provider.name: true},
	}
	maps.Copy(s.providerNames, c.provider.prefixes)
	for _, file := range m.files {
		for _, block := range file.body.Blocks {
			s.declare(file, block)
		}
	}
	return s
}

func (s *moduleScope) declare(file *terraformFile, block *hclsyntax.Block) {
	switch block.Type {
	case "resource", "data":
		s.kept[getBlockAddress(block)] = s.provider.typeNames[getTypeKey(block)]
	case "module":
		s.kept[getBlockAddress(block)] = s.module.children[block.Labels[0]] != nil
	case "locals":
		for name, a := range block.Body.Attributes {
			s.definitions["local."+name] = &definition{expr: a.Expr, file: file, scope: s}
		}
	case "variable":
		ty, _ := getVariableType(block)
		s.variables[getBlockAddress(block)] = variableDeclaration{ty, getConstantString(block.Body, "sensitive") == "true"}
		if a := block.Body.Attributes["default"]; a != nil {
			s.definitions[getBlockAddress(block)] = &definition{expr: a.Expr, file: file, scope: s}
		}
	case "terraform":
		for _, nested := range block.Body.Blocks {
			for name, a := range nested.Body.Attributes {
				pairs, _ := hcl.ExprMap(a.Expr) // A legacy version string has no source.
				for _, pair := range pairs {
					if nested.Type == "required_providers" && hcl.ExprAsKeyword(pair.Key) == "source" &&
						path.Base(getLiteralText(pair.Value)) == s.provider.name {
						s.providerNames[name] = true
					}
				}
			}
		}
	}
}

func getBlockAddress(block *hclsyntax.Block) string {
	switch block.Type {
	case "resource":
		return block.Labels[0] + "." + block.Labels[1]
	case "data":
		return "data." + block.Labels[0] + "." + block.Labels[1]
	case "variable":
		return "var." + block.Labels[0]
	default:
		return block.Type + "." + block.Labels[0]
	}
}

// getVariableType returns the declared type. valid is false for the type syntax of Terraform 0.11.
func getVariableType(block *hclsyntax.Block) (ty cty.Type, valid bool) {
	a := block.Body.Attributes["type"]
	if a == nil {
		return cty.DynamicPseudoType, true
	}
	ty, _, diags := typeexpr.TypeConstraintWithDefaults(a.Expr)
	if diags.HasErrors() {
		return cty.DynamicPseudoType, false
	}
	return ty.WithoutOptionalAttributesDeep(), true
}

// splitTraversal returns the address that traversal starts with, and its remaining steps.
func splitTraversal(traversal hcl.Traversal) (address string, rest hcl.Traversal) {
	address, rest = traversal.RootName(), traversal[1:]
	nameCount := 1
	if address == "data" || address == "ephemeral" {
		nameCount = 2
	}
	for ; nameCount > 0 && len(rest) > 0; nameCount-- {
		step, ok := rest[0].(hcl.TraverseAttr)
		if !ok {
			break
		}
		address, rest = address+"."+step.Name, rest[1:]
	}
	return address, rest
}

func (s *moduleScope) getRoot() *moduleScope {
	if s.parent == nil {
		return s
	}
	return s.parent.getRoot()
}

// getBuiltIn returns the value of path.module and similar references, which a case does not have.
func (s *moduleScope) getBuiltIn(address string) (string, bool) {
	switch address {
	case "path.module":
		relative, err := filepath.Rel(s.getRoot().module.dir, s.module.dir)
		return filepath.ToSlash(relative), err == nil
	case "path.root", "path.cwd":
		return ".", true
	case "terraform.workspace", "tofu.workspace":
		return "default", true
	default:
		return "", false
	}
}

// isUnresolved reports whether the case has no value for address, so that its uses need placeholders. A local or a
// variable that only forwards such a value is unresolved too: the type of a placeholder is only known where it is used.
func (s *moduleScope) isUnresolved(address string) bool {
	d := s.definitions[address]
	if d == nil {
		_, isBuiltIn := s.getBuiltIn(address)
		return !s.kept[address] && !isBuiltIn
	}
	if !d.classified && d.expr != nil {
		d.classified = true
		d.unresolved = d.scope.newRewriter(d.file).isUnresolved(d.expr, bindings{"each": false, "count": false})
	}
	return d.unresolved
}

// evaluate returns the value of expr if it depends only on constants, or else cty.NilVal.
func (s *moduleScope) evaluate(file *terraformFile, expr hclsyntax.Expression) cty.Value {
	values := map[string]cty.Value{}
	for _, traversal := range expr.Variables() {
		address, _ := splitTraversal(traversal)
		if values[address] = s.getConstant(address); values[address].Type() == cty.NilType {
			return cty.NilVal
		}
	}
	value, err := evaluateText(string(expr.Range().SliceBytes(file.source)), schemas.NestVariables(values))
	if err != nil || !value.IsWhollyKnown() {
		return cty.NilVal
	}
	value, _ = value.UnmarkDeep()
	return value
}

func (s *moduleScope) getConstant(address string) cty.Value {
	if text, ok := s.getBuiltIn(address); ok {
		return cty.StringVal(text)
	}
	d := s.definitions[address]
	if d == nil {
		return cty.NilVal
	}
	if !d.evaluated && d.expr != nil {
		d.evaluated = true
		d.value = d.scope.evaluate(d.file, d.expr)
	}
	return d.value
}

func (s *moduleScope) evaluateString(file *terraformFile, expr hclsyntax.Expression) (string, bool) {
	if value := s.evaluate(file, expr); value.Type() == cty.String && !value.IsNull() {
		return value.AsString(), true
	}
	return "", false
}

// resolveAlias returns the root module's alias for the provider alias of a resource in this module.
func (s *moduleScope) resolveAlias(alias string) string {
	if resolved, ok := s.aliases[alias]; ok {
		return resolved
	}
	if s.parent == nil {
		return alias
	}
	return s.parent.resolveAlias(alias)
}

func sortAttributes(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
}

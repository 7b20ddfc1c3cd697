package convert

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/secretname"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// bindings has the iteration variables in scope. A variable is true if it iterates over a placeholder, whose elements
// lack the attributes that the configuration reads.
type bindings map[string]bool

func (b bindings) with(name string, isPlaceholder bool) bindings {
	extended := bindings{}
	maps.Copy(extended, b)
	extended[name] = isPlaceholder
	return extended
}

// An expectation is what the context of an expression requires of it. It gives a placeholder its type.
type expectation struct {
	ty cty.Type
	// fields is the schema of the objects in ty, if they have one.
	fields schemas.Fields
	// name is the attribute or function that receives the value.
	name               string
	secret, inProvider bool
	// isHint is set if other types are valid too, as for the operand of a function or of for_each.
	isHint bool
	bound  bindings
}

// withType returns the expectation for an operand, which is not itself the value of the attribute.
func (e expectation) withType(ty cty.Type) expectation {
	return expectation{ty: ty, name: e.name, isHint: true, bound: e.bound}
}

func (e expectation) selectField(name string) expectation {
	f := e.fields.Get(name)
	if e.name, e.ty, e.fields = name, cty.DynamicPseudoType, nil; f != nil {
		if !f.HasBlockSyntax() { // The type of a block is never needed, and can have thousands of attributes.
			e.ty = f.ValueType()
		}
		e.fields, e.secret = getNestedFields(f), e.secret || isSecretField(f, e.inProvider)
	}
	return e
}

func (e expectation) selectEntry(key string) expectation {
	switch {
	case e.ty.IsMapType():
		e.ty = e.ty.ElementType()
	case e.fields != nil:
		return e.selectField(key)
	case e.ty.IsObjectType() && e.ty.HasAttribute(key):
		e.ty, e.name = e.ty.AttributeType(key), key
	default:
		e.ty, e.name = cty.DynamicPseudoType, key
	}
	return e
}

func (e expectation) selectElement() expectation {
	if e.ty.IsCollectionType() {
		e.ty = e.ty.ElementType()
	} else {
		e.ty = cty.DynamicPseudoType
	}
	return e
}

func (r *rewriter) rewriteAttribute(a *hclsyntax.Attribute, expected expectation) {
	r.rewriteChecked(a.Expr, expected, func() { r.rewriteExpression(a.Expr, expected) })
}

// rewriteCollection rewrites an expression that is iterated over, and reports whether its elements may be placeholders.
func (r *rewriter) rewriteCollection(expr hclsyntax.Expression, bound bindings) bool {
	before, expected := r.collectionPlaceholderCount, expectation{ty: stringMap, name: "for_each", isHint: true, bound: bound}
	r.rewriteChecked(expr, expected, func() { r.rewriteExpression(expr, expected) })
	return r.collectionPlaceholderCount > before
}

// rewriteChecked calls rewrite. If that inserts a placeholder with which expr no longer evaluates, as in
// split(",", PLACEHOLDER)[1], all of expr becomes a placeholder.
func (r *rewriter) rewriteChecked(expr hclsyntax.Expression, expected expectation, rewrite func()) {
	firstEdit, before := len(r.edits), r.placeholderCount
	if rewrite(); r.placeholderCount == before {
		return
	}
	rewritten, err := schemas.ParseExpr(r.render(expr.Range().Start.Byte, expr.Range().End.Byte, firstEdit))
	if err == nil {
		unknowns := schemas.Variables{}
		for _, traversal := range rewritten.Syntax().Variables() {
			unknowns[traversal.RootName()] = cty.DynamicVal
		}
		required := expected.ty
		if expected.isHint {
			required = cty.DynamicPseudoType
		}
		_, err = rewritten.EvalAs(schemas.Context(unknowns), required)
	}
	if err != nil {
		r.edits = r.edits[:firstEdit]
		r.insertPlaceholder(expr, "placeholder-"+expected.name, "the expression for "+expected.name, expected)
	}
}

func (r *rewriter) insertPlaceholder(expr hclsyntax.Expression, label, description string, expected expectation) {
	if expected.secret {
		label = r.secrets.getPlaceholder(label)
	}
	text := newPlaceholder(expected.ty, label, expected.name).String()
	if expected.ty.IsSetType() {
		text = "toset(" + text + ")"
	}
	r.replace(expr.Range(), text)
	if r.placeholderCount++; expected.ty.IsCollectionType() {
		r.collectionPlaceholderCount++
	}
	r.addNote(getPosition(expr.Range()), "replaced %s with a placeholder", description)
}

// getAccessorSource returns the expression that expr indexes, splats or takes an attribute of, or nil.
func getAccessorSource(expr hclsyntax.Expression) hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		return expr.Collection
	case *hclsyntax.RelativeTraversalExpr:
		return expr.Source
	case *hclsyntax.SplatExpr:
		return expr.Source
	case *hclsyntax.TemplateWrapExpr:
		return expr.Wrapped
	case *hclsyntax.ParenthesesExpr:
		return expr.Expression
	default:
		return nil
	}
}

// isUnresolved reports whether expr is, or is a part of, a value that the case does not have.
func (r *rewriter) isUnresolved(expr hclsyntax.Expression, bound bindings) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		address, rest := splitTraversal(expr.Traversal)
		isPlaceholder, isBound := bound[expr.Traversal.RootName()]
		if !isBound {
			return r.moduleScope.isUnresolved(address)
		}
		return isPlaceholder && (len(rest) > 0 || !strings.HasSuffix(address, ".key"))
	case *hclsyntax.FunctionCallExpr:
		return r.isUnresolvedCall(expr, bound)
	default:
		source := getAccessorSource(expr)
		return source != nil && r.isUnresolved(source, bound)
	}
}

// getDeclaredType returns the type of an unresolved expression, as far as a variable block declares it.
func (r *rewriter) getDeclaredType(expr hclsyntax.Expression) variableDeclaration {
	declared := variableDeclaration{ty: cty.DynamicPseudoType}
	var steps hcl.Traversal
	if source := getAccessorSource(expr); source != nil {
		declared = r.getDeclaredType(source)
	}
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		var address string
		if address, steps = splitTraversal(expr.Traversal); r.variables[address].ty != cty.NilType {
			declared = r.variables[address]
		}
	case *hclsyntax.RelativeTraversalExpr:
		steps = expr.Traversal
	case *hclsyntax.IndexExpr:
		declared.ty = expectation{ty: declared.ty}.selectElement().ty
	case *hclsyntax.SplatExpr:
		declared.ty = cty.List(cty.DynamicPseudoType)
	}
	if _, ty, err := schemas.TypedPath(declared.ty, steps); err == nil {
		declared.ty = ty
	} else {
		declared.ty = cty.DynamicPseudoType
	}
	return declared
}

var quotedTextPattern = regexp.MustCompile(`"(\\.|[^"\\])*"`)

func (r *rewriter) replaceUnresolved(expr hclsyntax.Expression, expected expectation) {
	declared := r.getDeclaredType(expr)
	if !declared.ty.HasDynamicTypes() || expected.ty == cty.DynamicPseudoType {
		expected.ty = declared.ty
	}
	expected.secret = expected.secret || declared.sensitive
	description := strings.Join(strings.Fields(r.getText(expr.Range())), " ")
	if wrapper, ok := expr.(*hclsyntax.TemplateWrapExpr); ok {
		description = r.getText(wrapper.Wrapped.Range())
	}
	// The arguments of a call may be secrets, so only its name and its path argument are repeated.
	if name, arguments, isCall := strings.Cut(description, "("); isCall && name != "" {
		description = name + "(...)"
		if strings.Contains(name, "file") {
			description = name + "(" + quotedTextPattern.FindString(arguments) + ")"
		}
	}
	r.insertPlaceholder(expr, description, description, expected)
}

func (r *rewriter) rewriteExpression(expr hclsyntax.Expression, expected expectation) {
	if r.isUnresolved(expr, expected.bound) {
		r.replaceUnresolved(expr, expected)
		return
	}
	if expected.secret && r.replaceSecret(expr, expected) {
		return
	}
	anyOperand := expected.withType(cty.DynamicPseudoType)
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		address, rest := splitTraversal(expr.Traversal)
		if _, isBound := expected.bound[expr.Traversal.RootName()]; isBound {
			return
		}
		r.setComputedPlaceholder(getPosition(expr.Range()), schemas.ParseAddress(address), rest, expected.name)
		if text, ok := r.getBuiltIn(address); ok {
			r.replace(expr.Range(), trace.Quote(text))
			r.addNote(getPosition(expr.Range()), "replaced %s with %q", address, text)
		}
	case *hclsyntax.FunctionCallExpr:
		r.rewriteChecked(expr, expected, func() { r.rewriteCall(expr, expected) })
	case *hclsyntax.IndexExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.SplatExpr:
		r.rewriteChecked(expr, expected, func() {
			r.rewriteExpression(getAccessorSource(expr), anyOperand)
			if index, ok := expr.(*hclsyntax.IndexExpr); ok {
				r.rewriteExpression(index.Key, anyOperand)
			}
		})
	case *hclsyntax.TemplateWrapExpr, *hclsyntax.ParenthesesExpr:
		r.rewriteExpression(getAccessorSource(expr), expected)
	case *hclsyntax.TemplateExpr:
		r.rewriteTemplate(expr, expected)
	case *hclsyntax.TemplateJoinExpr:
		r.rewriteExpression(expr.Tuple, anyOperand)
	case *hclsyntax.TupleConsExpr:
		for _, element := range expr.Exprs {
			r.rewriteExpression(element, expected.selectElement())
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range expr.Items {
			key := hcl.ExprAsKeyword(item.KeyExpr)
			if wrapper, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok && (key == "" || wrapper.ForceNonLiteral) {
				key = getLiteralText(wrapper.Wrapped)
				r.rewriteExpression(wrapper.Wrapped, expected.withType(cty.String))
			}
			r.rewriteExpression(item.ValueExpr, expected.selectEntry(key))
		}
	case *hclsyntax.ConditionalExpr:
		r.rewriteExpression(expr.Condition, expected.withType(cty.Bool))
		r.rewriteExpression(expr.TrueResult, expected)
		r.rewriteExpression(expr.FalseResult, expected)
	case *hclsyntax.BinaryOpExpr:
		r.rewriteExpression(expr.LHS, expected.withType(expr.Op.Impl.Params()[0].Type))
		r.rewriteExpression(expr.RHS, expected.withType(expr.Op.Impl.Params()[1].Type))
	case *hclsyntax.UnaryOpExpr:
		r.rewriteExpression(expr.Val, expected.withType(expr.Op.Type))
	case *hclsyntax.ForExpr:
		r.rewriteFor(expr, expected)
	}
}

// setComputedPlaceholder gives a referenced computed attribute a value that can be indexed or parsed. The cloud's
// default is the string "computed", or a collection with one element.
func (r *rewriter) setComputedPlaceholder(at position, address schemas.Address, rest hcl.Traversal, usedAs string) {
	key := typeKey{address.Data, address.Type}
	index := slices.IndexFunc(rest, func(step hcl.Traverser) bool { _, isName := step.(hcl.TraverseAttr); return isName })
	if index < 0 || !r.provider.typeNames[key] {
		return
	}
	t, err := r.provider.useType(key)
	if err != nil {
		return // rewriteResource reports it.
	}
	f := t.Fields.Get(rest[index].(hcl.TraverseAttr).Name)
	if f == nil || !f.Computed || f.IsBlock() || f.Value != nil {
		return
	}
	switch {
	case f.Type == cty.String && (f.Name == "json" || usedAs == "jsondecode"):
		f.Value = schemas.Literal(trace.StringValue("{}"))
	case f.Type == cty.String && strings.Contains(f.Name, "cidr"), isSequence(f.Type) && f.Type.ElementType() == cty.String:
		f.Value = schemas.Literal(newPlaceholder(f.Type, f.Name, usedAs))
	default:
		return
	}
	r.addNote(at, "made the cloud return a placeholder for %s.%s", t.Name, f.Name)
}

func (r *rewriter) rewriteFor(expr *hclsyntax.ForExpr, expected expectation) {
	isPlaceholder := r.rewriteCollection(expr.CollExpr, expected.bound)
	expected.bound = expected.bound.with(expr.KeyVar, false).with(expr.ValVar, isPlaceholder)
	r.rewriteExpression(expr.ValExpr, expected.selectElement())
	if expr.KeyExpr != nil {
		r.rewriteExpression(expr.KeyExpr, expected.withType(cty.String))
	}
	if expr.CondExpr != nil {
		r.rewriteExpression(expr.CondExpr, expected.withType(cty.Bool))
	}
}

// secretFragmentPattern matches the literal text of a template that is more than a separator.
var secretFragmentPattern = regexp.MustCompile(`[\pL\pN]{2}`)

func (r *rewriter) rewriteTemplate(template *hclsyntax.TemplateExpr, expected expectation) {
	for _, part := range template.Parts {
		literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
		switch {
		case !isLiteral:
			operand := expected.withType(cty.String)
			r.rewriteExpression(part, operand)
			if expected.secret {
				r.registerSecretOperands(part)
			}
		case expected.secret && literal.Val.Type() == cty.String && secretFragmentPattern.MatchString(literal.Val.AsString()):
			text := r.getText(part.Range())
			trailingSpace := text[len(strings.TrimRight(text, " \t\n")):] // A heredoc needs its last newline.
			r.replace(part.Range(), r.secrets.getPlaceholder(text)+trailingSpace)
			r.addNote(getPosition(template.Range()), "replaced the secret %s with a placeholder", expected.name)
		}
	}
}

// replaceSecret replaces expr if it is a literal. Otherwise it registers the constants that expr reads, which
// [secrets.scrubCase] then replaces where they are defined.
func (r *rewriter) replaceSecret(expr hclsyntax.Expression, expected expectation) (replaced bool) {
	var value trace.Value
	if text, ok := r.getLiteralString(expr); ok && text != "" {
		value = trace.StringValue(text)
	} else if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.Number {
		value = trace.NumberValue(literal.Val.AsBigFloat())
	} else {
		if _, isReference := expr.(*hclsyntax.ScopeTraversalExpr); isReference || getAccessorSource(expr) != nil {
			r.registerSecret(expr)
		}
		return false
	}
	r.replace(expr.Range(), r.secrets.replaceValue(value).String())
	r.addNote(getPosition(expr.Range()), "replaced the secret %s with a placeholder", expected.name)
	return true
}

func (r *rewriter) registerSecret(expr hclsyntax.Expression) {
	if constant := r.evaluate(r.file, expr); constant.Type() != cty.NilType {
		if value, err := adapt.FromCty(constant, cty.DynamicPseudoType); err == nil {
			r.secrets.replaceValue(value)
			r.addNote(getPosition(expr.Range()), "replaced the secret %s with a placeholder", r.getText(expr.Range()))
		}
	}
	// A local may be assembled from literals, none of which equals its value.
	for _, traversal := range expr.Variables() {
		address, _ := splitTraversal(traversal)
		if d := r.definitions[address]; d != nil && d.expr != nil && !d.secret {
			d.secret = true
			if _, isReference := expr.(*hclsyntax.ScopeTraversalExpr); isReference {
				d.scope.newRewriter(d.file).registerSecretOperands(d.expr)
			}
		}
	}
}

// registerSecretOperands registers the references in expr that are named like a secret. The other operands of a secret
// expression, such as a host name or a map key, are usually not secrets.
func (r *rewriter) registerSecretOperands(expr hclsyntax.Expression) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok &&
			slices.ContainsFunc(strings.Split(r.getText(reference.Range()), "."), secretname.Matches) {
			r.registerSecret(reference)
		}
		return nil
	})
}

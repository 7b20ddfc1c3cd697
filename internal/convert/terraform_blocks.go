package convert

import (
	"cmp"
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

// A rewriter edits the text of one Terraform file until it is valid in a case.
type rewriter struct {
	*moduleScope
	sourceEditor
	file *terraformFile
	// placeholderCount is the number of placeholders inserted so far, of which collectionPlaceholderCount are collections.
	placeholderCount, collectionPlaceholderCount int
	// afterParse has the changes that are simpler to make on the parsed configuration.
	afterParse []func(*schemas.Config) error
}

func (s *moduleScope) newRewriter(file *terraformFile) *rewriter {
	return &rewriter{moduleScope: s, sourceEditor: sourceEditor{source: file.source}, file: file}
}

// convertModule adds the module's files to config.
func (s *moduleScope) convertModule(config *schemas.Config) error {
	for _, file := range s.module.files {
		r := s.newRewriter(file)
		for _, block := range file.body.Blocks {
			firstEdit := len(r.edits)
			if err := r.rewriteTopLevelBlock(block); err != nil {
				return err
			}
			// Restore the line count, so that errors in later blocks have the right line numbers.
			span := block.Range()
			if lost := span.End.Line - span.Start.Line - strings.Count(r.render(span.Start.Byte, span.End.Byte, firstEdit), "\n"); lost > 0 {
				r.replace(hcl.Range{Start: span.End, End: span.End}, strings.Repeat("\n", lost))
			}
		}
		if err := schemas.ParseConfigInto(config, file.path, []byte(r.render(0, len(file.source), 0))); err != nil {
			return err
		}
		for _, change := range r.afterParse {
			if err := change(config); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rewriter) drop(span hcl.Range, format string, args ...any) {
	r.remove(span)
	r.addNote(getPosition(span), "dropped "+format, args...)
}

// dropUnsupported drops the attributes and blocks of body that have one of the names.
func (r *rewriter) dropUnsupported(body *hclsyntax.Body, owner string, names ...string) {
	for _, a := range sortAttributes(body) {
		if slices.Contains(names, a.Name) {
			r.drop(a.Range(), "%s from %s", a.Name, owner)
		}
	}
	for _, block := range body.Blocks {
		if slices.Contains(names, block.Type) {
			r.drop(block.Range(), "the %s block from %s", block.Type, owner)
		}
	}
}

func (r *rewriter) rewriteTopLevelBlock(block *hclsyntax.Block) error {
	switch block.Type {
	case "resource", "data":
		return r.rewriteResource(block)
	case "provider":
		r.rewriteProvider(block)
	case "module":
		r.rewriteModuleCall(block)
	case "variable":
		r.rewriteVariable(block)
	case "locals":
		for _, a := range sortAttributes(block.Body) {
			if r.moduleScope.isUnresolved("local." + a.Name) {
				r.drop(a.Range(), "local.%s, whose value is unavailable", a.Name)
			} else {
				r.rewriteAttribute(a, expectation{ty: cty.DynamicPseudoType, name: a.Name})
			}
		}
	case "output":
		r.dropUnsupported(block.Body, getBlockAddress(block), "depends_on", "precondition", "ephemeral", "deprecated", "type")
		if a := block.Body.Attributes["value"]; a != nil {
			isSensitive := getConstantString(block.Body, "sensitive") == "true"
			r.rewriteAttribute(a, expectation{ty: cty.DynamicPseudoType, name: block.Labels[0], secret: isSensitive})
		}
	case "import", "moved":
		if r.parent == nil {
			r.remove(block.Range()) // See convertImportsAndMoves.
			break
		}
		fallthrough
	case "terraform", "check", "removed", "ephemeral", "action":
		r.drop(block.Range(), "the %s block", strings.Join(slices.Concat([]string{block.Type}, block.Labels), " "))
	}
	return nil
}

func (r *rewriter) rewriteProvider(block *hclsyntax.Block) {
	name := block.Labels[0]
	switch {
	case !r.providerNames[name]:
		r.drop(block.Range(), "the provider %s, because a case has one provider", name)
	case r.parent != nil:
		r.drop(block.Range(), "a module's provider block; its resources use the root module's")
	default:
		r.replace(block.LabelRanges[0], trace.Quote(schemas.ProviderName))
		r.addNote(getPosition(block.DefRange()), "renamed the provider %s to %s", name, schemas.ProviderName)
		r.dropUnsupported(block.Body, "the provider", "version")
		r.rewriteBody(block.Body, expectation{fields: r.provider.config.Fields, inProvider: true}, "alias", "version")
	}
}

func (r *rewriter) rewriteResource(block *hclsyntax.Block) error {
	address, key := getBlockAddress(block), getTypeKey(block)
	if !r.kept[address] && !r.provider.prefixes[getTypePrefix(key.name)] {
		r.drop(block.Range(), "%s, which belongs to another provider", address)
		return nil
	}
	t, err := r.provider.useType(key)
	if err != nil {
		return getPosition(block.DefRange()).errorf("%w", err)
	}
	alias := ""
	if a := block.Body.Attributes["provider"]; a != nil {
		alias = r.getProviderAlias(a.Expr)
		r.remove(a.Range())
	}
	r.afterParse = append(r.afterParse, func(config *schemas.Config) error {
		for _, parsed := range config.Resources {
			if parsed.Range.Filename == r.file.path && (typeKey{parsed.Data, parsed.Type}) == key && parsed.Name == block.Labels[1] {
				parsed.ProviderAlias = r.resolveAlias(alias)
			}
		}
		return nil
	})
	r.dropUnsupported(block.Body, address, "provisioner", "connection")
	for _, nested := range block.Body.Blocks {
		if nested.Type == "lifecycle" {
			r.rewriteLifecycle(nested.Body, address)
		}
	}
	bound := r.rewriteMetaArguments(block.Body, address)
	r.rewriteBody(block.Body, expectation{fields: t.AllFields(), bound: bound},
		"count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection")
	return nil
}

// getReferenceText returns the text of a bare reference. Terraform 0.11 wrote these in quotes.
func (r *rewriter) getReferenceText(expr hcl.Expression) string {
	return cmp.Or(getLiteralText(expr), r.getText(expr.Range()))
}

func (r *rewriter) getProviderAlias(expr hcl.Expression) string {
	_, alias, _ := strings.Cut(r.getReferenceText(expr), ".")
	return alias
}

func (r *rewriter) rewriteLifecycle(body *hclsyntax.Body, address string) {
	r.dropUnsupported(body, address, "prevent_destroy", "replace_triggered_by", "precondition", "postcondition", "action_trigger")
	if a := body.Attributes["ignore_changes"]; a != nil {
		items, _ := hcl.ExprList(a.Expr) // The keyword all has no items.
		for _, item := range items {
			if unquoted := getLiteralText(item); unquoted != "" {
				r.replace(item.Range(), unquoted)
				r.addNote(getPosition(item.Range()), "unquoted %s in ignore_changes", unquoted)
			}
		}
	}
}

// rewriteMetaArguments rewrites count, for_each and depends_on, and returns the variables that they bind.
func (r *rewriter) rewriteMetaArguments(body *hclsyntax.Body, address string) bindings {
	bound := bindings{"count": false, "each": false}
	if a := body.Attributes["count"]; a != nil {
		r.rewriteAttribute(a, expectation{ty: cty.Number, name: a.Name})
	}
	if a := body.Attributes["for_each"]; a != nil {
		bound["each"] = r.rewriteCollection(a.Expr, nil)
	}
	if a := body.Attributes["depends_on"]; a != nil {
		items, diags := hcl.ExprList(a.Expr)
		var kept []string
		for _, item := range items {
			traversal, itemDiags := hclsyntax.ParseTraversalAbs([]byte(r.getReferenceText(item)), "", hcl.InitialPos)
			if diags = diags.Extend(itemDiags); itemDiags.HasErrors() {
				continue
			}
			if dependency, _ := splitTraversal(traversal); r.kept[dependency] {
				kept = append(kept, dependency)
			} else {
				r.addNote(getPosition(item.Range()), "dropped %s from the depends_on of %s", dependency, address)
			}
		}
		if !diags.HasErrors() { // Otherwise the case parser reports the error.
			r.replace(a.Expr.Range(), "["+strings.Join(kept, ", ")+"]")
		}
	}
	return bound
}

// rewriteBody rewrites the attributes and blocks of body that are not in skipped. object.fields is its schema.
func (r *rewriter) rewriteBody(body *hclsyntax.Body, object expectation, skipped ...string) {
	for _, a := range sortAttributes(body) {
		if !slices.Contains(skipped, a.Name) {
			r.rewriteAttribute(a, object.selectField(a.Name))
		}
	}
	for _, block := range body.Blocks {
		switch {
		case slices.Contains(skipped, block.Type):
		case block.Type == "dynamic" && len(block.Labels) == 1:
			r.rewriteDynamicBlock(block, object.selectField(block.Labels[0]))
		default:
			r.rewriteBody(block.Body, object.selectField(block.Type))
		}
	}
}

func (r *rewriter) rewriteDynamicBlock(block *hclsyntax.Block, object expectation) {
	iterator := block.Labels[0]
	if a := block.Body.Attributes["iterator"]; a != nil {
		iterator = hcl.ExprAsKeyword(a.Expr)
	}
	if a := block.Body.Attributes["for_each"]; a != nil {
		object.bound = object.bound.with(iterator, r.rewriteCollection(a.Expr, object.bound))
	}
	for _, content := range block.Body.Blocks {
		r.rewriteBody(content.Body, object)
	}
}

func (r *rewriter) rewriteVariable(block *hclsyntax.Block) {
	address := getBlockAddress(block)
	if r.moduleScope.isUnresolved(address) {
		r.drop(block.Range(), "%s, which has no value", address)
		return
	}
	r.dropUnsupported(block.Body, address, "validation", "nullable", "ephemeral", "deprecated")
	if _, valid := getVariableType(block); !valid {
		r.dropUnsupported(block.Body, address, "type")
	}
	declaration, d := r.variables[address], r.definitions[address]
	if value := r.getConstant(address); secretname.Matches(block.Labels[0]) && !declaration.sensitive &&
		value.Type() == cty.String && !value.IsNull() && len(value.AsString()) >= minSubstringLength {
		r.secrets.replaceValue(trace.StringValue(value.AsString()))
		r.addNote(getPosition(block.DefRange()), "replaced %s, which is named like a secret, with a placeholder", address)
	}
	if a := block.Body.Attributes["default"]; a != nil && d.expr != nil {
		r.rewriteAttribute(a, expectation{ty: declaration.ty, name: block.Labels[0], secret: declaration.sensitive})
	}
	if d.expr != nil {
		return
	}
	r.addNote(d.at, "made this value the default of %s", address)
	r.afterParse = append(r.afterParse, func(config *schemas.Config) error {
		value, err := adapt.FromCty(d.value, cty.DynamicPseudoType)
		if declaration.sensitive {
			value = r.secrets.replaceValue(value)
			r.addNote(d.at, "replaced the secret %s with a placeholder", address)
		}
		i := slices.IndexFunc(config.Variables, func(v *schemas.Variable) bool { return v.Name == block.Labels[0] })
		if err == nil {
			config.Variables[i].Default, err = schemas.ParseExpr(value.String())
		}
		if err == nil {
			_, err = config.Variables[i].Default.Eval(schemas.Context(nil))
		}
		if err != nil {
			return d.at.errorf("the value of %s: %w", address, err)
		}
		return nil
	})
}

func (r *rewriter) rewriteModuleCall(block *hclsyntax.Block) {
	address, name := getBlockAddress(block), block.Labels[0]
	if !r.kept[address] {
		r.drop(block.Range(), "%s, because its source is not a local directory with .tf files", address)
		return
	}
	child := newModuleScope(r.converter, r.module.children[name], r.moduleScope)
	r.addNote(getPosition(block.DefRange()), "inlined %s from %s", address, child.module.dir)
	bound := r.rewriteMetaArguments(block.Body, address)
	for _, a := range sortAttributes(block.Body) {
		switch a.Name {
		case "count", "for_each", "depends_on":
		case "source", "version":
			r.remove(a.Range())
		case "providers":
			pairs, _ := hcl.ExprMap(a.Expr) // Terraform accepts only a map here.
			for _, pair := range pairs {
				if localName, _, _ := strings.Cut(r.getReferenceText(pair.Value), "."); r.providerNames[localName] {
					child.aliases[r.getProviderAlias(pair.Key)] = r.resolveAlias(r.getProviderAlias(pair.Value))
				}
			}
			r.remove(a.Range())
		default:
			variable := "var." + a.Name
			unresolved := r.isUnresolved(a.Expr, bound)
			child.definitions[variable] = &definition{expr: a.Expr, file: r.file, scope: r.moduleScope, unresolved: unresolved, classified: true}
			if unresolved {
				r.drop(a.Range(), "the argument %s of %s, whose value is unavailable", a.Name, address)
				continue
			}
			expected := expectation{ty: cty.DynamicPseudoType, name: a.Name, bound: bound}
			if declaration, ok := child.variables[variable]; ok {
				expected.ty, expected.secret = declaration.ty, declaration.sensitive
			}
			r.rewriteAttribute(a, expected)
		}
	}
	r.afterParse = append(r.afterParse, func(config *schemas.Config) error {
		i := slices.IndexFunc(config.Modules, func(m *schemas.Module) bool { return m.Name == name })
		return child.convertModule(&config.Modules[i].Config)
	})
}

var instanceKeyPattern = regexp.MustCompile(`\[("(\\.|[^"\\])*"|\d+)\]`)

// convertImportsAndMoves adds the root module's import and moved blocks to config, if a case can express them.
func (s *moduleScope) convertImportsAndMoves(config *schemas.Config) {
	resources := map[string]*schemas.Resource{}
	for address, resource := range config.AllResources() {
		resources[instanceKeyPattern.ReplaceAllString(address, "")] = resource
	}
	findResource := func(address string) *schemas.Resource {
		return resources[instanceKeyPattern.ReplaceAllString(address, "")]
	}
	for _, file := range s.module.files {
		for _, block := range file.body.Blocks {
			getAddress := func(name string) string {
				if a := block.Body.Attributes[name]; a != nil {
					return string(a.Expr.Range().SliceBytes(file.source))
				}
				return ""
			}
			at, from, to := getPosition(block.DefRange()), getAddress("from"), getAddress("to")
			switch source, target := schemas.ParseAddress(from), schemas.ParseAddress(to); block.Type {
			case "moved":
				if source.IsManaged() && target.IsManaged() && source.Type == target.Type && s.provider.typeNames[typeKey{name: target.Type}] {
					config.Moves = append(config.Moves, &schemas.Move{Source: at.toSource(), From: from, To: to})
				} else {
					s.addNote(at, "dropped the moved block, because a case moves only resources of one type of its provider")
				}
			case "import":
				id := ""
				if a := block.Body.Attributes["id"]; a != nil {
					id, _ = s.evaluateString(file, a.Expr)
				}
				if id == "" || findResource(to) == nil {
					s.addNote(at, "dropped the import block, because it needs a constant id and a resource of the case")
					continue
				}
				config.Imports = append(config.Imports, &schemas.Import{Source: at.toSource(), To: to, ID: id})
				s.appendImportedObject(at, findResource(to), id)
			}
		}
	}
}

// appendImportedObject puts an object in the cloud for an import whose real state is not available.
func (c *converter) appendImportedObject(at position, r *schemas.Resource, id string) {
	state := map[string]trace.Value{}
	fields := c.provider.types[typeKey{name: r.Type}].Fields
	for _, a := range r.Attributes {
		if f := fields.Get(a.Name); f != nil && !f.WriteOnly {
			if value, err := a.Expr.EvalAs(schemas.Context(nil), f.ValueType()); err == nil && !value.HasSecret() {
				state[a.Name] = value
			}
		}
	}
	c.appendStepOnce(&schemas.Step{Source: at.toSource(), Kind: schemas.Existing, Type: r.Type, ID: id, State: schemas.Literal(trace.ObjectValue(state))})
	c.addNote(at, "added an existing object with the constant attributes of %s, for it to import", r.Address())
}

package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// placeholder are partially evaluated before the program runs. Each remaining part is a placeholder: an unknown whose text is
// an index into yamlWriter.placeholders.
type placeholder struct {
	references []schemas.Reference
	// direct is set when the expression is only its single reference.
	direct bool
	// evaluate returns the value that contains the placeholder, and indices is the path to it.
	evaluate func(values map[string]cty.Value) (trace.Value, error)
	indices  []int
}

// inlineExpr returns e with short locals inlined and provider function calls replaced by references.
func (w *yamlWriter) inlineExpr(e *schemas.Expr, bound []string) *schemas.Expr {
	var edits []schemas.Edit
	calls := e.ProviderCalls()
	within := func(r hcl.Range) bool {
		return slices.ContainsFunc(edits, func(edit schemas.Edit) bool { return edit.Range.Overlaps(r) })
	}
	for _, call := range calls {
		if !within(call.Range()) {
			edits = append(edits, schemas.Edit{Range: call.Range(), Text: w.addFunctionCall(e, call)})
		}
	}
	for _, r := range e.References(bound...) {
		if d := w.getDefinition(r.Address); d != nil && d.inline != "" && !within(r.AddressRange()) {
			edits = append(edits, schemas.Edit{Range: r.AddressRange(), Text: d.inline})
		}
	}
	if len(edits) == 0 {
		return e
	}
	edited, err := schemas.ParseExpr("(" + e.ApplyEdits(edits) + "\n)")
	if w.recordError(err); err != nil {
		return schemas.Literal(trace.Value{})
	}
	return edited
}

// addFunctionCall adds a variable that invokes a provider function, and returns the address of its result.
func (w *yamlWriter) addFunctionCall(e *schemas.Expr, call *hclsyntax.FunctionCallExpr) string {
	f := w.pkg.Release.Schema.Function(strings.TrimPrefix(call.Name, schemas.FunctionPrefix))
	signature := w.pkg.GetFunction(f)
	var values []trace.Value
	for i, syntax := range call.Args {
		argument := w.inlineExpr(e.Part(syntax), nil)
		if call.ExpandFinal || slices.ContainsFunc(argument.References(), w.isIterator) {
			w.recordError(InexpressibleError("a provider function that is called in a loop or with expanded arguments"))
			return "null"
		}
		values = append(values, w.evalExpr(argument, schemas.Context(nil), f.Parameters[min(i, len(f.Parameters)-1)].Type))
	}
	arguments := yamlMap{}
	for i, parameter := range f.Parameters {
		value := trace.ListValue(values[min(i, len(values)):]...)
		if !parameter.Variadic {
			value = values[i]
		}
		if value.Kind != trace.Null {
			arguments[signature.ParameterNames[i]] = w.convert(value, signature.Parameters[i])
		}
	}
	address := "function.call" + strconv.Itoa(len(w.calls)+1)
	w.calls[address] = signature
	w.document.Variables[w.getKey(address)] = yamlMap{"fn::invoke": yamlMap{"function": signature.Token, "arguments": arguments, "options": w.newInvokeOptions()}}
	return address
}

// getSourceShape returns the shape of the resource, data source or function result at an address, or nil.
func (w *yamlWriter) getSourceShape(address string) *shapes.Shape {
	if w.Config.Resource(address) != nil {
		shape, _ := w.pkg.Lookup(address)
		return shape
	}
	if a := schemas.ParseAddress(address); a.Kind == schemas.ModuleKind {
		return newModuleShape(w.Config.Module(a.Label()))
	}
	return w.calls[address].Result
}

// mapExprs returns a copy of body with each expression replaced by what replace returns for it and its bound iterators.
func mapExprs(body *schemas.Body, bound []string, replace func(e *schemas.Expr, bound []string) *schemas.Expr) *schemas.Body {
	mapped := &schemas.Body{}
	for _, a := range body.Attributes {
		mapped.Attributes = append(mapped.Attributes, &schemas.Attribute{Name: a.Name, Expr: replace(a.Expr, bound)})
	}
	for _, original := range body.Blocks {
		block, inner := *original, bound
		if block.ForEach != nil {
			block.ForEach, inner = replace(block.ForEach, bound), append(slices.Clip(bound), block.IteratorName())
		}
		block.Body = *mapExprs(&block.Body, inner, replace)
		mapped.Blocks = append(mapped.Blocks, &block)
	}
	return mapped
}

// dropIteratorReferences drops the references to the iterators of dynamic blocks.
func (w *yamlWriter) dropIteratorReferences(references []schemas.Reference) []schemas.Reference {
	return slices.DeleteFunc(references, w.isIterator)
}

func (w *yamlWriter) isIterator(r schemas.Reference) bool {
	return w.getSourceShape(r.Address) == nil && w.definitions[r.Address] == nil
}

func (w *yamlWriter) evalBody(body *schemas.Body, ctx *hcl.EvalContext, fields schemas.Fields) trace.Value {
	entries := map[string]trace.Value{}
	for _, a := range body.Attributes {
		entries[a.Name] = w.evalExpr(a.Expr, ctx, fields.Get(a.Name).ValueType())
	}
	for _, block := range body.Blocks {
		if _, result := entries[block.Type]; !result {
			entries[block.Type] = w.evalBlocks(body.SelectField(block.Type), ctx, fields)
		}
	}
	return trace.ObjectValue(entries)
}

// evalBlocks evaluates the blocks of one type.
func (w *yamlWriter) evalBlocks(only *schemas.Body, ctx *hcl.EvalContext, fields schemas.Fields) trace.Value {
	f := fields.Get(only.Blocks[0].Type)
	if slices.ContainsFunc(only.Blocks, func(b *schemas.Block) bool {
		return b.ForEach != nil && len(w.dropIteratorReferences(b.ForEach.References())) > 0
	}) {
		return w.evalWithPlaceholders(placeholder{references: w.dropIteratorReferences(only.References()), evaluate: func(values map[string]cty.Value) (trace.Value, error) {
			object, err := only.Eval(withValues(ctx, values), fields)
			return object.Get(f.Name), err
		}})
	}
	inner, _ := f.BlockFields()
	var objects []trace.Value
	for _, block := range only.Blocks {
		iterations, _, err := block.Iterations(ctx)
		w.recordError(err)
		for _, iteration := range iterations {
			objects = append(objects, w.evalBody(&block.Body, iteration, inner))
		}
	}
	switch {
	case len(objects) == 0:
		return trace.Value{}
	case f.Nesting == schemas.Single:
		return objects[0]
	case f.IsSet():
		return trace.Value{Kind: trace.Set, Items: objects}
	default:
		return trace.ListValue(objects...)
	}
}

// evalExpr decomposes constructors, so that each placeholder waits only for its own references.
func (w *yamlWriter) evalExpr(e *schemas.Expr, ctx *hcl.EvalContext, ty cty.Type) trace.Value {
	references := w.dropIteratorReferences(e.References())
	if len(references) > 0 {
		if v, ok := w.evalConstructor(e, ctx, ty); ok {
			return v
		}
	}
	_, direct := e.Syntax().(*hclsyntax.ScopeTraversalExpr)
	return w.evalWithPlaceholders(placeholder{references: references, direct: direct, evaluate: func(values map[string]cty.Value) (trace.Value, error) {
		return e.EvalAs(withValues(ctx, values), ty)
	}})
}

func (w *yamlWriter) evalConstructor(e *schemas.Expr, ctx *hcl.EvalContext, ty cty.Type) (trace.Value, bool) {
	switch syntax := e.Syntax().(type) {
	case *hclsyntax.ParenthesesExpr:
		return w.evalExpr(e.Part(syntax.Expression), ctx, ty), true
	case *hclsyntax.TemplateWrapExpr:
		return w.evalExpr(e.Part(syntax.Wrapped), ctx, ty), true
	case *hclsyntax.FunctionCallExpr:
		if syntax.Name == "sensitive" && !syntax.ExpandFinal {
			v := w.evalExpr(e.Part(syntax.Args[0]), ctx, ty)
			v.Secret = true
			return v, true
		}
	case *hclsyntax.TupleConsExpr:
		items := make([]trace.Value, len(syntax.Exprs))
		for i, item := range syntax.Exprs {
			items[i] = w.evalExpr(e.Part(item), ctx, adapt.ElementType(ty, i))
		}
		return trace.ListValue(items...), true
	case *hclsyntax.ObjectConsExpr:
		entries := map[string]trace.Value{}
		for _, item := range syntax.Items {
			key, err := e.Part(item.KeyExpr).EvalAs(ctx, cty.String)
			if err != nil {
				return trace.Value{}, false // The key itself refers to something.
			}
			itemType, _ := adapt.EntryType(ty, key.Text)
			entries[key.Text] = w.evalExpr(e.Part(item.ValueExpr), ctx, itemType)
		}
		return trace.MapValue(entries), true
	}
	return trace.Value{}, false
}

// evalWithPlaceholders evaluates with every reference unknown, and makes a placeholder of each remaining unknown.
func (w *yamlWriter) evalWithPlaceholders(whole placeholder) trace.Value {
	whole = w.resolveDefinitions(whole)
	unknowns := map[string]cty.Value{}
	for _, r := range whole.references {
		unknowns[r.Address] = cty.UnknownVal(w.getSourceShape(r.Address).Type)
	}
	partial, err := whole.evaluate(unknowns)
	w.recordError(err)
	var mark func(v trace.Value, indices []int) trace.Value
	mark = func(v trace.Value, indices []int) trace.Value {
		if v.Kind == trace.Unknown {
			h := whole
			h.indices, v.Text, w.placeholders = indices, strconv.Itoa(len(w.placeholders)), append(w.placeholders, &h)
		}
		for i, item := range v.Items {
			v.Items[i] = mark(item, append(slices.Clip(indices), i))
		}
		return v
	}
	return mark(partial, nil)
}

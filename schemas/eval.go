package schemas

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

// Eval evaluates b to an object with these fields. It contains only what b sets, and its sets
// are as written: see [adapt.FromCty].
func (b *Body) Eval(ctx *hcl.EvalContext, fields Fields) (trace.Value, error) {
	var found errorList
	entries := map[string]trace.Value{}
	for _, a := range b.Attributes {
		switch f := fields.Get(a.Name); {
		case f == nil:
			found.add(newUnknownFieldError(a.Range, a.Name, fields))
		case f.HasBlockSyntax():
			found.addAt(a.Range, "%q is a block: write it without \"=\"", a.Name)
		default:
			v, err := a.Expr.EvalAs(ctx, f.ValueType())
			entries[a.Name] = v
			found.add(err)
		}
	}
	for _, block := range b.Blocks {
		f := fields.Get(block.Type)
		if f == nil {
			found.add(newUnknownFieldError(block.Range, block.Type, fields))
			continue
		}
		var err error
		entries[f.Name], err = block.appendElements(entries[f.Name], ctx, f)
		found.add(err)
	}
	return trace.ObjectValue(entries), found.err()
}

func newUnknownFieldError(at hcl.Range, name string, fields Fields) error {
	if unsupportedFeatures[name] != "" {
		return newUnsupportedError(at, name)
	}
	return newErrorAt(at, "the schema has no attribute or block %q here%s", name, adapt.Suggest(name, getNames(fields)))
}

// BlockFields returns the fields of each element when f is written as blocks, and whether
// its type allows that. SDKv2 allows it for every list or set of objects.
func (f *Field) BlockFields() (Fields, bool) {
	if f.IsBlock() {
		return f.Fields, f.Nesting != Map
	}
	if !f.Type.IsListType() && !f.Type.IsSetType() || !f.Type.ElementType().IsObjectType() {
		return nil, false
	}
	var fields Fields
	attributes := f.Type.ElementType().AttributeTypes()
	for _, name := range sortedKeys(attributes) {
		fields = append(fields, &Field{Name: name, Type: attributes[name], Integer: f.Integer, Computed: f.IsComputedOnly()})
	}
	return fields, true
}

// appendElements returns v, the value of f, with the elements of b appended.
func (b *Block) appendElements(v trace.Value, ctx *hcl.EvalContext, f *Field) (trace.Value, error) {
	fields, ok := f.BlockFields()
	if !ok {
		return v, newErrorAt(b.Range, "%q is an attribute: write %[1]s = ...", f.Name)
	}
	if v.Kind == trace.Unknown { // Terraform does not evaluate the blocks that follow an unknown one.
		ctx = stubProviderFunctions(ctx)
	}
	iterations, known, err := b.Iterations(ctx)
	for _, inner := range iterations {
		object, err := b.Eval(inner, fields)
		switch {
		case err != nil:
			return v, err
		case !known || v.Kind == trace.Unknown:
			v = trace.UnknownValue
		case f.Nesting == Single && v.Kind != trace.Null:
			return v, newErrorAt(b.Range, "there can be only one %s block here", f.Name)
		case f.Nesting == Single:
			v = object
		case f.Nesting == Set || !f.IsBlock() && f.Type.IsSetType():
			v.Kind, v.Items = trace.Set, append(v.Items, object)
		default:
			v.Kind, v.Items = trace.List, append(v.Items, object)
		}
	}
	return v, err
}

// Iterations returns a context for each block that b expands to. When a dynamic block's
// collection is not known, there is one, in which the iterator is unknown.
func (b *Block) Iterations(ctx *hcl.EvalContext) (iterations []*hcl.EvalContext, known bool, err error) {
	if b.ForEach == nil {
		return []*hcl.EvalContext{ctx}, true, nil
	}
	collection, err := b.ForEach.Eval(ctx)
	if err != nil {
		return nil, false, err
	}
	collection, marks := collection.Unmark()
	add := func(key, value cty.Value) {
		inner := ctx.NewChild()
		inner.Variables = Variables{b.IteratorName(): cty.ObjectVal(Variables{"key": key, "value": value}).WithMarks(marks)}
		iterations = append(iterations, inner)
	}
	switch {
	case !collection.IsKnown():
		ctx = stubProviderFunctions(ctx)
		add(cty.DynamicVal, cty.DynamicVal)
	case collection.IsNull() || !collection.CanIterateElements():
		return nil, false, newErrorAt(b.ForEach.Range(), "for_each needs a list, a set or a map")
	default:
		for it := collection.ElementIterator(); it.Next(); {
			add(it.Element())
		}
	}
	return iterations, collection.IsKnown(), nil
}

// getStepKey returns the attribute name or the index of a step, or else an unknown.
func getStepKey(step hcl.Traverser) cty.Value {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return cty.StringVal(step.Name)
	case hcl.TraverseIndex:
		return step.Key
	default:
		return cty.DynamicVal
	}
}

// TypedPath follows a relative traversal into a value of type ty. It returns the path and
// the type at its end, or on an error the part of the path that it could follow.
func TypedPath(ty cty.Type, traversal hcl.Traversal) (trace.Path, cty.Type, error) {
	var path trace.Path
	for _, step := range traversal {
		key, dynamic := getStepKey(step), ty == cty.DynamicPseudoType
		switch {
		case key.IsNull():
			return path, ty, newErrorAt(step.SourceRange(), "an index cannot be null")
		case key.Type() == cty.Number && (ty.IsListType() || ty.IsTupleType() || dynamic):
			i, _ := key.AsBigFloat().Int64()
			path, ty = path.Index(int(i)), adapt.ElementType(ty, int(i))
		case key.Type() == cty.String && ty.IsMapType():
			path, ty = path.Key(key.AsString()), ty.ElementType()
		case key.Type() == cty.String && (ty.IsObjectType() || dynamic):
			inner, ok := adapt.EntryType(ty, key.AsString())
			if !ok {
				return path, ty, newErrorAt(step.SourceRange(), "there is no attribute %q%s", key.AsString(),
					adapt.Suggest(key.AsString(), sortedKeys(ty.AttributeTypes())))
			}
			path, ty = path.Attr(key.AsString()), inner
		default:
			return path, ty, newErrorAt(step.SourceRange(), "a %s cannot be indexed that way", ty.FriendlyName())
		}
	}
	return path, ty, nil
}

// BodyOf returns the body that sets these fields to an object's values. A block may be
// given as one object instead of a list of them. An unknown name becomes an attribute, for
// [Case.Validate] to report.
func BodyOf(object trace.Value, fields Fields) Body {
	var body Body
	for i, name := range object.Keys {
		v, f := object.Items[i], fields.Get(name)
		v.Secret = v.Secret || object.Secret
		switch {
		case v.Kind == trace.Null:
		case f != nil && f.HasBlockSyntax() && v.Kind >= trace.List:
			elements := v.Items
			if v.Kind == trace.Map || v.Kind == trace.Object {
				elements = []trace.Value{v}
			}
			for _, element := range elements {
				element.Secret = element.Secret || v.Secret
				body.Blocks = append(body.Blocks, &Block{Type: name, Body: BodyOf(element, f.Fields)})
			}
		default:
			if f != nil {
				v = WithAllAttributes(v, f.ValueType())
			}
			body.Attributes = append(body.Attributes, &Attribute{Name: name, Expr: Literal(v)})
		}
	}
	return body
}

// WithAllAttributes adds the null attributes that Terraform requires in an object literal.
func WithAllAttributes(v trace.Value, ty cty.Type) trace.Value {
	if v.Kind < trace.List || ty == cty.DynamicPseudoType {
		return v
	}
	items := make([]trace.Value, len(v.Items))
	for i, item := range v.Items {
		itemType := adapt.ElementType(ty, i)
		if v.Keys != nil {
			itemType, _ = adapt.EntryType(ty, v.Keys[i])
		}
		items[i] = WithAllAttributes(item, itemType)
	}
	if v.Items = items; ty.IsObjectType() && v.Kind >= trace.Map {
		entries := v.Entries()
		for name := range ty.AttributeTypes() {
			entries[name] = v.Get(name)
		}
		full := trace.MapValue(entries)
		full.Secret = v.Secret
		return full
	}
	return v
}

// IgnoredPaths returns the paths that ignore_changes names. The word all names every field
// that a configuration can set.
func (r *Resource) IgnoredPaths(fields Fields) ([]trace.Path, error) {
	return parsePathList("ignore_changes", r.IgnoreChanges, fields)
}

func parsePathList(name string, e *Expr, fields Fields) ([]trace.Path, error) {
	if e == nil {
		return nil, nil
	}
	var paths []trace.Path
	if hcl.ExprAsKeyword(e.Syntax()) == "all" {
		for _, f := range fields {
			if !f.IsComputedOnly() {
				paths = append(paths, trace.Path{}.Attr(f.Name))
			}
		}
		return paths, nil
	}
	list, ok := e.Syntax().(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil, newErrorAt(e.Range(), "%s is a list of attributes, or the word all", name)
	}
	for _, item := range list.Exprs {
		traversal, diags := hcl.RelTraversalForExpr(item)
		if diags.HasErrors() {
			return nil, newErrorAt(item.Range(), "%s takes bare attribute paths, such as tags[\"a\"]", name)
		}
		path, _, err := TypedPath(fields.ObjectType(), traversal)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

package crosstests

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A literalWriter converts Go values to configuration. The only item of an unknown is its value after the apply.
type literalWriter struct {
	// zero refers to a 0 that is unknown in the plan. Without it, unknowns are written as known.
	zero string
	// usesUnknown is set once zero has been used.
	usesUnknown bool
}

func (w *literalWriter) write(body *schemas.Body, object trace.Value, fields schemas.Fields) error {
	switch {
	case object.Contains(func(v trace.Value) bool { return v.Kind == trace.Unknown && len(v.Items) == 0 }):
		return errors.New("an unknown needs a value for the apply: write crosstests.Unknown(value)")
	case object.Kind != trace.Null && object.Kind < trace.Map:
		return fmt.Errorf("an object is required, not a %s", object.Kind)
	}
	for i, name := range object.Keys {
		v, f := object.Items[i], fields.Get(name)
		v.Secret = v.Secret || object.Secret
		var err error
		switch {
		case f == nil:
			return fmt.Errorf("the schema has no attribute or block %q%s", name, adapt.Suggest(name, getFieldNames(fields)))
		case v.Kind == trace.Null:
		case f.HasBlockSyntax():
			err = w.writeBlocks(body, v, f)
		default:
			err = w.writeAttribute(body, v, f)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func getFieldNames(fields schemas.Fields) (names []string) {
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}

// resolveUnknown returns the value of an unknown after the apply, or v itself.
func resolveUnknown(v trace.Value) trace.Value {
	if v.Kind != trace.Unknown {
		return v
	}
	inner := resolveUnknown(v.Items[0])
	inner.Secret = inner.Secret || v.Secret
	return inner
}

func (w *literalWriter) writeBlocks(body *schemas.Body, v trace.Value, f *schemas.Field) error {
	all := resolveUnknown(v)
	elements := all.Items
	if all.Kind != trace.List && all.Kind != trace.Set && all.Kind != trace.Null {
		elements = []trace.Value{all}
	}
	if len(elements) == 0 && v.Kind == trace.Unknown && w.zero != "" {
		body.Blocks = append(body.Blocks, &schemas.Block{Type: f.Name, ForEach: schemas.MustParseExpr(w.wrapUnknown("[]"))})
	}
	for _, element := range elements {
		nested := &schemas.Block{Type: f.Name}
		if (v.Kind == trace.Unknown || element.Kind == trace.Unknown) && w.zero != "" {
			nested.ForEach = schemas.MustParseExpr(w.wrapUnknown("[0]"))
		}
		element = resolveUnknown(element)
		element.Secret = element.Secret || all.Secret
		if err := w.write(&nested.Body, element, f.Fields); err != nil {
			return err
		}
		body.Blocks = append(body.Blocks, nested)
	}
	return nil
}

func (w *literalWriter) writeAttribute(body *schemas.Body, v trace.Value, f *schemas.Field) error {
	v = wrapBlock(v, f)
	e, err := schemas.ParseExpr(new(literalWriter).formatExpr(v, f.ValueType()))
	if err != nil {
		return err
	}
	plain, err := e.Eval(schemas.Context(nil))
	if err == nil {
		_, err = adapt.FromCty(plain, f.ValueType())
	}
	if err == nil && v.HasUnknown() {
		e, err = schemas.ParseExpr(w.formatExpr(v, f.ValueType()))
	}
	body.Attributes = append(body.Attributes, &schemas.Attribute{Name: f.Name, Expr: e})
	return err
}

// wrapNestedBlocks wraps in a list each block, at any depth, that object gives without one.
func wrapNestedBlocks(object trace.Value, fields schemas.Fields) trace.Value {
	if object.Kind < trace.Map {
		return object
	}
	object.Items = slices.Clone(object.Items)
	for i, name := range object.Keys {
		object.Items[i] = wrapBlock(object.Items[i], fields.Get(name))
	}
	return object
}

func wrapBlock(v trace.Value, f *schemas.Field) trace.Value {
	switch {
	case f == nil || !f.IsBlock():
		return v
	case v.Kind == trace.Unknown:
		return v.MapItems(func(later trace.Value) trace.Value { return wrapBlock(later, f) })
	case f.Nesting == schemas.Single:
		return wrapNestedBlocks(v, f.Fields)
	case f.Nesting != schemas.Map && v.Kind >= trace.Map:
		v = trace.ListValue(v)
	}
	return v.MapItems(func(object trace.Value) trace.Value { return wrapNestedBlocks(object, f.Fields) })
}

func (w *literalWriter) wrapUnknown(text string) string {
	if w.zero == "" {
		return text
	}
	w.usesUnknown = true
	return "[" + text + "][" + w.zero + "]"
}

// formatExpr returns the expression for v, with every attribute that its objects omit.
func (w *literalWriter) formatExpr(v trace.Value, ty cty.Type) string {
	switch {
	case !v.HasUnknown():
		return schemas.WithAllAttributes(v, ty).String()
	case v.Secret:
		v.Secret = false
		return "sensitive(" + w.formatExpr(v, ty) + ")"
	case v.Kind == trace.Unknown:
		return w.wrapUnknown(w.formatExpr(v.Items[0], ty))
	}
	// Each item is formatted separately and substituted for a placeholder.
	var replacements []string
	placeholders := make([]trace.Value, len(v.Items))
	for i, item := range v.Items {
		itemType := adapt.ElementType(ty, i)
		if v.Keys != nil {
			itemType, _ = adapt.EntryType(ty, v.Keys[i])
		}
		placeholders[i] = trace.StringValue(rand.Text())
		replacements = append(replacements, placeholders[i].String(), w.formatExpr(item, itemType))
	}
	v.Items = placeholders
	return strings.NewReplacer(replacements...).Replace(w.formatExpr(v, ty))
}

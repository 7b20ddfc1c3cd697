package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// placeholderListLength allows small indexes, as in var.zones[count.index].
const placeholderListLength = 3

var nonAlphanumericPattern = regexp.MustCompile(`[^A-Za-z0-9]+`)

// newPlaceholder returns a value of the type ty for something that the input does not have. Its strings are derived
// from label, so one reference has the same value in every step. usedAs names the attribute or function that receives it.
func newPlaceholder(ty cty.Type, label, usedAs string) trace.Value {
	label = strings.Trim(nonAlphanumericPattern.ReplaceAllString(label, "-"), "-")
	return newPlaceholderElement(ty, label, strings.ToLower(usedAs+" "+label), 0)
}

// newPlaceholderElement returns the element at the 1-based index of a collection, or a standalone value if index is 0.
func newPlaceholderElement(ty cty.Type, label, hint string, index int) trace.Value {
	switch {
	case ty == cty.Bool:
		return trace.BoolValue(true)
	case ty == cty.Number:
		return trace.IntValue(int64(max(index, 1)))
	case ty.IsMapType():
		return trace.MapValue(map[string]trace.Value{"placeholder": newPlaceholderElement(ty.ElementType(), label, hint, index)})
	case ty.IsObjectType():
		entries := map[string]trace.Value{}
		for name, attribute := range ty.AttributeTypes() {
			entries[name] = newPlaceholderElement(attribute, label+"-"+name, name, index)
		}
		return trace.ObjectValue(entries)
	case ty.IsTupleType():
		list := trace.ListValue()
		for i, element := range ty.TupleElementTypes() {
			list.Items = append(list.Items, newPlaceholderElement(element, label, hint, i+1))
		}
		return list
	case ty.IsCollectionType():
		list, length := trace.ListValue(), 1
		if ty.ElementType() == cty.String {
			length = placeholderListLength
		}
		for i := range length {
			list.Items = append(list.Items, newPlaceholderElement(ty.ElementType(), label, hint, i+1))
		}
		return list
	case strings.Contains(hint, "cidr") && !strings.HasPrefix(label, secretPrefix):
		return trace.StringValue(fmt.Sprintf("10.%d.0.0/16", index))
	case index > 0:
		return trace.StringValue(fmt.Sprintf("%s-%d", label, index))
	default:
		return trace.StringValue(label)
	}
}

// addRequiredFields gives a placeholder to each required field that body omits, and returns their names.
func addRequiredFields(body *schemas.Body, fields schemas.Fields) (added []string) {
	for _, f := range fields {
		isSet := body.Attribute(f.Name) != nil || slices.ContainsFunc(body.Blocks, func(b *schemas.Block) bool { return b.Type == f.Name })
		if !f.Required || isSet {
			continue
		}
		added = append(added, f.Name)
		if f.HasBlockSyntax() {
			block := &schemas.Block{Type: f.Name}
			addRequiredFields(&block.Body, f.Fields)
			body.Blocks = append(body.Blocks, block)
			continue
		}
		value := newFieldPlaceholder(f, "placeholder-"+f.Name)
		body.Attributes = append(body.Attributes, &schemas.Attribute{Name: f.Name, Expr: schemas.Literal(value)})
	}
	return added
}

// newFieldPlaceholder returns a placeholder for f that sets only the required nested fields.
func newFieldPlaceholder(f *schemas.Field, label string) trace.Value {
	if !f.IsBlock() {
		return newPlaceholder(f.Type, label, f.Name)
	}
	object := newObjectPlaceholder(f.Fields, label)
	switch f.Nesting {
	case schemas.Single:
		return object
	case schemas.Map:
		return trace.MapValue(map[string]trace.Value{"placeholder": object})
	default:
		return trace.ListValue(object)
	}
}

func newObjectPlaceholder(fields schemas.Fields, label string) trace.Value {
	entries := map[string]trace.Value{}
	for _, f := range fields {
		if f.Required {
			entries[f.Name] = newFieldPlaceholder(f, label+"-"+f.Name)
		}
	}
	return trace.ObjectValue(entries)
}

package solver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A node is a field or a collection element in a configuration. Sets are held as lists, so every node has a path.
type node struct {
	path trace.Path
	// attribute is as in a [Diagnostic].
	attribute string
	field     *schemas.Field
	value     trace.Value
}

func (n node) isSet() bool { return n.value.Kind != trace.Null }

func (n node) isField() bool { return n.path[len(n.path)-1].In == trace.Object }

func (n node) isOptionalField() bool { return n.isField() && !isRequired(n.field) }

// isRequired includes a single block with a required field, which the Framework requires even if the block is absent.
func isRequired(f *schemas.Field) bool {
	return f.Required || f.Nesting == schemas.Single && !f.AsAttribute && slices.ContainsFunc(f.Fields, isRequired)
}

// getElementField describes one element of the collection f. It returns nil if f is no collection.
func getElementField(f *schemas.Field) *schemas.Field {
	switch {
	case f.IsBlock() && f.Nesting != schemas.Single:
		return &schemas.Field{Name: f.Name, Nesting: schemas.Single, Fields: f.Fields}
	case !f.IsBlock() && f.Type.IsCollectionType():
		return &schemas.Field{Name: f.Name, Type: f.Type.ElementType(), Integer: f.Integer, Sensitive: f.Sensitive}
	}
	return nil
}

// getSettableFields returns the configurable fields of the object f, and whether f is an object.
func getSettableFields(f *schemas.Field) (fields schemas.Fields, isObject bool) {
	if f.IsBlock() {
		return slices.DeleteFunc(slices.Clone(f.Fields), (*schemas.Field).IsComputedOnly), f.Nesting == schemas.Single
	}
	if !f.Type.IsObjectType() {
		return nil, false
	}
	for _, name := range slices.Sorted(maps.Keys(f.Type.AttributeTypes())) {
		fields = append(fields, &schemas.Field{Name: name, Type: f.Type.AttributeType(name), Integer: f.Integer, Sensitive: f.Sensitive})
	}
	return fields, true
}

func joinAttribute(prefix, name string) string { return strings.TrimPrefix(prefix+"."+name, ".") }

func (s *Solver) getRootField() *schemas.Field {
	return &schemas.Field{Nesting: schemas.Single, Fields: s.Fields}
}

// listNodes returns the nodes of config in breadth-first order, including the unset fields of each object.
func (s *Solver) listNodes(config trace.Value) []node {
	nodes := []node{{field: s.getRootField(), value: config}}
	for i := 0; i < len(nodes); i++ {
		n := nodes[i]
		if element := getElementField(n.field); element != nil {
			for j, item := range n.value.Items {
				path := n.path.Index(j)
				if n.value.Keys != nil {
					path = n.path.Key(n.value.Keys[j])
				}
				nodes = append(nodes, node{path, n.attribute, element, item})
			}
		} else if fields, _ := getSettableFields(n.field); n.isSet() {
			for _, f := range fields {
				nodes = append(nodes, node{n.path.Attr(f.Name), joinAttribute(n.attribute, f.Name), f, n.value.Get(f.Name)})
			}
		}
	}
	return nodes[1:]
}

// replaceAt returns a copy of container with v at path, whose parent must exist.
func replaceAt(container trace.Value, path trace.Path, v trace.Value) trace.Value {
	if len(path) == 0 {
		return v
	}
	step, replaced := path[0], container
	if step.In == trace.Object {
		return container.With(step.Key, replaceAt(container.Get(step.Key), path[1:], v))
	}
	if step.In == trace.Map {
		step.Index = slices.Index(container.Keys, step.Key)
	}
	replaced.Items = slices.Clone(container.Items)
	replaced.Items[step.Index] = replaceAt(container.Items[step.Index], path[1:], v)
	return replaced
}

func convertSetsToLists(v trace.Value) trace.Value {
	if v.Kind == trace.Set {
		v.Kind = trace.List
	}
	return v.MapItems(convertSetsToLists)
}

// listSeedValues returns the primitives that the seeds have for attribute.
func (s *Solver) listSeedValues(attribute string) (values []trace.Value) {
	for _, seed := range s.Seeds {
		for _, n := range s.listNodes(seed) {
			if n.attribute == attribute && n.isSet() && n.value.Kind < trace.List {
				values = append(values, n.value)
			}
		}
	}
	return values
}

// newValue returns a smallest non-null value of f. Different variants give different primitives.
func (s *Solver) newValue(f *schemas.Field, attribute string, variant int) trace.Value {
	return s.newValueLike(trace.Value{}, f, attribute, variant)
}

// newValueLike is newValue with the optional fields that the object template sets.
func (s *Solver) newValueLike(template trace.Value, f *schemas.Field, attribute string, variant int) trace.Value {
	if getElementField(f) != nil {
		return s.resizeCollection(node{attribute: attribute, field: f}, max(1, f.MinItems))
	}
	if fields, isObject := getSettableFields(f); isObject {
		entries := map[string]trace.Value{}
		for _, inner := range fields {
			if like := template.Get(inner.Name); isRequired(inner) || like.Kind != trace.Null {
				entries[inner.Name] = s.newValueLike(like, inner, joinAttribute(attribute, inner.Name), variant)
			}
		}
		return trace.ObjectValue(entries)
	}
	if f.Type.IsTupleType() {
		tuple := trace.ListValue()
		for _, ty := range f.Type.TupleElementTypes() {
			tuple.Items = append(tuple.Items, s.newValue(&schemas.Field{Name: f.Name, Type: ty}, attribute, variant))
		}
		return tuple
	}
	if seeded := s.listSeedValues(attribute); variant < len(seeded) {
		return seeded[variant]
	}
	switch f.Type {
	case cty.Bool:
		return trace.BoolValue(variant%2 == 0)
	case cty.Number:
		return trace.IntValue(int64(variant + 1))
	default:
		return trace.StringValue(newString(f, attribute, variant))
	}
}

// resizeCollection returns the collection n truncated or extended to size elements.
func (s *Solver) resizeCollection(n node, size int) trace.Value {
	items := slices.Clone(n.value.Items[:min(size, len(n.value.Items))])
	for len(items) < size {
		items = append(items, s.newValueLike(n.value.At(trace.Path{}.Index(0)), getElementField(n.field), n.attribute, len(items)))
	}
	if !n.field.ValueType().IsMapType() {
		return trace.ListValue(items...)
	}
	entries := map[string]trace.Value{}
	for i, item := range items {
		key := fmt.Sprint("key", i+1)
		if i < len(n.value.Keys) {
			key = n.value.Keys[i]
		}
		entries[key] = item
	}
	return trace.MapValue(entries)
}

package solver

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Complete returns a valid configuration with the values of partial, which may be null, and few others. If it finds
// none, it returns partial with its required fields, and the first error in that.
func (s *Solver) Complete(partial trace.Value) (trace.Value, error) {
	config := convertSetsToLists(partial)
	if config.Kind == trace.Null {
		config = trace.ObjectValue(nil)
	}
	nodes := s.listNodes(config)
	for _, n := range nodes {
		if !n.isSet() && n.isField() && isRequired(n.field) {
			config = replaceAt(config, n.path, s.newValue(n.field, n.attribute, 0))
		}
	}
	return s.repair(config, func(next trace.Value) bool {
		return !slices.ContainsFunc(nodes, func(n node) bool {
			return n.isSet() && n.value.Kind < trace.List && !next.At(n.path).Equal(n.value)
		})
	})
}

const (
	// maxDepth and maxAddedFieldCount limit a configuration of a large or recursive schema.
	maxDepth           = 4
	maxAddedFieldCount = 150
	// maxExtensionCount limits the configurations that cover mutually exclusive fields.
	maxExtensionCount = 3
)

// Extend returns valid configurations that together set as many fields as possible. The first has every field of the
// valid configuration base. The others set fields that conflict with it.
func (s *Solver) Extend(base trace.Value) []trace.Value {
	covered := map[string]bool{}
	var configs []trace.Value
	for len(configs) < maxExtensionCount {
		config, coveredCount := s.addFields(base, covered, len(configs) == 0), len(covered)
		for _, attribute := range s.ListSetAttributes(config) {
			covered[attribute] = true
		}
		if len(configs) > 0 && len(covered) == coveredCount {
			break
		}
		configs = append(configs, config)
	}
	return configs
}

// addFields sets each field of config that is not covered, unless it conflicts with one that it set earlier or, with
// keepExisting, with one that config sets.
func (s *Solver) addFields(config trace.Value, covered map[string]bool, keepExisting bool) trace.Value {
	var pinned []trace.Path
	for _, n := range s.listNodes(config) {
		if n.isSet() && keepExisting {
			pinned = append(pinned, n.path)
		}
	}
	tried := map[string]bool{}
	for len(tried) < maxAddedFieldCount {
		nodes := s.listNodes(config)
		i := slices.IndexFunc(nodes, func(n node) bool {
			return !n.isSet() && !tried[n.attribute] && countFields(n.path) <= maxDepth && !covered[n.attribute]
		})
		if i < 0 {
			break
		}
		n := nodes[i]
		tried[n.attribute] = true
		paths := append(slices.Clip(pinned), n.path)
		next, err := s.repair(replaceAt(config, n.path, s.newValue(n.field, n.attribute, 0)), func(next trace.Value) bool {
			return !slices.ContainsFunc(paths, func(path trace.Path) bool { return next.At(path).Kind == trace.Null })
		})
		if err == nil {
			config, pinned = next, paths
		}
	}
	return config
}

func countFields(path trace.Path) (count int) {
	for _, step := range path {
		if step.In == trace.Object {
			count++
		}
	}
	return count
}

// ListSetAttributes returns the dot-separated name of each field that config sets.
func (s *Solver) ListSetAttributes(config trace.Value) (attributes []string) {
	for _, n := range s.listNodes(config) {
		if n.isSet() && n.isField() {
			attributes = append(attributes, n.attribute)
		}
	}
	return attributes
}

// An Edit returns a valid configuration that differs from config in one field, or false if it finds none.
type Edit func(config trace.Value) (trace.Value, bool)

// ListChanges returns an edit for each primitive of base that changes it, and one for each collection that adds an element.
func (s *Solver) ListChanges(base trace.Value) (edits []Edit) {
	for _, n := range s.listNodes(base) {
		switch size := len(n.value.Items); {
		case !n.isSet():
		case n.value.Kind == trace.Bool:
			edits = append(edits, s.newEdit(n, func(n node) trace.Value { return trace.BoolValue(n.value.Text != "true") }))
		case n.value.Kind < trace.List:
			edits = append(edits, s.newEdit(n, func(n node) trace.Value {
				// Variants 0 and 1 are those of a collection's elements.
				return s.newValue(n.field, n.attribute, 2)
			}))
		case n.value.Kind == trace.Map && s.isInSet(n):
			// A set's hash function often iterates over a Go map, so a second key would make it nondeterministic.
		case getElementField(n.field) != nil && (n.field.MaxItems == 0 || size < n.field.MaxItems):
			edits = append(edits, s.newEdit(n, func(n node) trace.Value { return s.resizeCollection(n, size+1) }))
		}
	}
	return edits
}

func (s *Solver) isInSet(n node) bool {
	return slices.ContainsFunc(s.Fields.ResolvePath(n.path), (*schemas.Field).IsSet)
}

// ListRemovals returns an edit for each optional field of base that unsets it.
func (s *Solver) ListRemovals(base trace.Value) (edits []Edit) {
	for _, n := range s.listNodes(base) {
		if n.isSet() && n.isOptionalField() {
			edits = append(edits, s.newEdit(n, func(node) trace.Value { return trace.Value{} }))
		}
	}
	return edits
}

// newEdit returns the edit that replaces the value at the path of n with the result of mutate, or with a valid substitute.
func (s *Solver) newEdit(n node, mutate func(node) trace.Value) Edit {
	return func(config trace.Value) (trace.Value, bool) {
		old := n
		if old.value = config.At(n.path); !old.isSet() {
			return config, false
		}
		v := mutate(old)
		if v.Kind == trace.Number && v.Equal(old.value) {
			v = trace.IntValue(1)
		}
		v.Secret = old.value.Secret && v.Kind != trace.Null
		next, err := s.repair(replaceAt(config, n.path, v), func(next trace.Value) bool {
			actual := next.At(n.path)
			return actual.Kind == v.Kind && !actual.Equal(old.value)
		})
		return next, err == nil && !next.Equal(config)
	}
}

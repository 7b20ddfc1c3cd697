package compare

import (
	"slices"

	"github.com/crosstest/crosstest/trace"
)

// This file checks the indices of a diff's entries.

// listEntryIndices returns the sorted indices of groups.
func listEntryIndices(groups map[trace.PathStep][]trace.DiffEntry) []int {
	var indices []int
	for step := range groups {
		indices = append(indices, step.Index)
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}

// checkList accepts entries that compare the lists by position, and entries that form an edit script.
func (c diffChecker) checkList(n diffNode) []Finding {
	groups := n.groupEntries()
	indices := listEntryIndices(groups)
	for i := range max(len(n.before.Items), len(n.after.Items)) {
		indices = append(indices, i)
	}
	slices.Sort(indices)
	var byPosition, wrongFlags []Finding
	var elements []diffNode
	for _, i := range slices.Compact(indices) {
		element := n.descend(trace.PathStep{In: trace.List, Index: i})
		element.entries = groups[trace.PathStep{Index: i}]
		byPosition, elements = append(byPosition, c.check(element)...), append(elements, element)
		if entry, found := element.getOwnEntry(); found {
			wrongFlags = append(wrongFlags, c.checkReplaceFlag(element, entry)...)
		}
	}
	switch {
	case len(byPosition) == 0:
		return nil
	case c.isEditScript(n, elements):
		return wrongFlags
	case n.fields == nil: // One misplaced insertion shifts all later elements.
		return byPosition[:1]
	default:
		return byPosition
	}
}

// isEditScript reports whether the lists at n are equal without the elements that the entries name. A delete has an
// index in the old list, an add has one in the new list, and an update is both. elements has a node for each index.
func (c diffChecker) isEditScript(n diffNode, elements []diffNode) bool {
	var keptBefore, keptAfter []trace.Value
	for _, element := range elements {
		i, kind := element.path[len(n.path)].Index, element.getStatedKind()
		_, hasOwnEntry := element.getOwnEntry()
		isRemoved, isInserted := kind != noChange && kind != trace.DiffAdd, kind != noChange && kind != trace.DiffDelete
		isNoOp := isRemoved && isInserted && len(keptBefore) == len(keptAfter) && element.before.Equal(element.after)
		if kind != noChange && !hasOwnEntry || isNoOp || isRemoved && i >= len(n.before.Items) || isInserted && i >= len(n.after.Items) || i < 0 {
			return false
		}
		if !isRemoved && i < len(n.before.Items) {
			keptBefore = append(keptBefore, element.before)
		}
		if !isInserted && i < len(n.after.Items) {
			keptAfter = append(keptAfter, element.after)
		}
	}
	n.before, n.after = trace.ListValue(keptBefore...), trace.ListValue(keptAfter...)
	return !c.needsEntry(n)
}

// subtractElements returns the elements of the sorted set a that are not in b. An unknown equals nothing.
func subtractElements(a, b trace.Value) []trace.Value {
	return slices.DeleteFunc(slices.Clone(a.Items), func(item trace.Value) bool {
		_, found := slices.BinarySearchFunc(b.Items, item, trace.Compare)
		return found && !item.HasUnknown()
	})
}

// isSameElement reports whether before and after are one element of the set at n, with no change that needs an entry.
func (c diffChecker) isSameElement(n diffNode, before, after trace.Value) bool {
	element := n.descend(trace.PathStep{In: trace.Set})
	element.before, element.after = before, after
	return !c.needsEntry(element)
}

// listChangedElements returns the elements of the set at n whose removal or addition must be in the diff.
func (c diffChecker) listChangedElements(n diffNode) (removed, added []trace.Value) {
	onlyBefore, onlyAfter := subtractElements(n.before, n.after), subtractElements(n.after, n.before)
	for _, before := range onlyBefore {
		if !slices.ContainsFunc(onlyAfter, func(after trace.Value) bool { return c.isSameElement(n, before, after) }) {
			removed = append(removed, before)
		}
	}
	for _, after := range onlyAfter {
		if !slices.ContainsFunc(onlyBefore, func(before trace.Value) bool { return c.isSameElement(n, before, after) }) {
			added = append(added, after)
		}
	}
	return removed, added
}

// A setEntry is the entries at one index of a set, with the elements that the index can stand for.
type setEntry struct {
	diffNode
	// befores is nil for an add, and afters for a delete.
	befores, afters []trace.Value
}

// checkSet checks that the entries name the elements that are removed and added, and no others. A delete has an index
// in n.old, an add has one in n.new, and an update is both.
func (c diffChecker) checkSet(n diffNode) []Finding {
	var entries []setEntry
	var namedBefore, namedAfter, repeated []trace.Value
	groups := n.groupEntries()
	for _, i := range listEntryIndices(groups) {
		e := setEntry{diffNode: n.descend(trace.PathStep{In: trace.Set})}
		e.entries, e.old, e.new = groups[trace.PathStep{Index: i}], n.old.At(trace.Path{}.Index(i)), n.new.At(trace.Path{}.Index(i))
		if e.getStatedKind() != trace.DiffAdd {
			e.befores = c.findElements(e.diffNode, n.old, i, n.before)
		}
		if e.getStatedKind() != trace.DiffDelete {
			e.afters = c.findElements(e.diffNode, n.new, i, n.after)
		}
		if c.isDisplay && isRepeated(n.old, i) {
			repeated = append(repeated, e.befores...)
		}
		if c.isDisplay && isRepeated(n.new, i) {
			repeated = append(repeated, e.afters...)
		}
		entries, namedBefore, namedAfter = append(entries, e), append(namedBefore, e.befores...), append(namedAfter, e.afters...)
	}

	var found []Finding
	onlyBefore, onlyAfter := subtractElements(n.before, n.after), subtractElements(n.after, n.before)
	if c.isDisplay { // A diff by position also names an element that moves, and one that the program repeats.
		onlyBefore, onlyAfter = slices.Concat(onlyBefore, namedAfter, repeated), slices.Concat(onlyAfter, namedBefore, repeated)
	}
	for _, e := range entries {
		found = append(found, c.checkSetEntry(e, onlyBefore, onlyAfter)...)
	}
	if len(found) > 0 {
		return found
	}
	removed, added := c.listChangedElements(n)
	element := n.descend(trace.PathStep{In: trace.Set})
	element.old, element.new, element.isSecret = trace.Value{}, trace.Value{}, n.isSecret || n.old.HasSecret() || n.new.HasSecret()
	for _, before := range removed {
		if !slices.ContainsFunc(namedBefore, before.Equal) {
			element.before, element.after = before, trace.Value{}
			found = append(found, c.report(element)...)
		}
	}
	for _, after := range added {
		if !slices.ContainsFunc(namedAfter, after.Equal) {
			element.before, element.after = trace.Value{}, after
			found = append(found, c.report(element)...)
		}
	}
	return found
}

// isRepeated reports whether ordered.Items[i] equals another item.
func isRepeated(ordered trace.Value, i int) bool {
	return i >= 0 && i < len(ordered.Items) && slices.ContainsFunc(slices.Concat(ordered.Items[:i], ordered.Items[i+1:]), ordered.Items[i].Equal)
}

// checkSetEntry returns no finding if e is true of some elements that it can stand for. removable and addable are the
// elements that an entry may name.
func (c diffChecker) checkSetEntry(e setEntry, removable, addable []trace.Value) []Finding {
	kind, isNested := e.getStatedKind(), len(e.entries[0].Path) > len(e.path)
	intersect := func(elements, allowed []trace.Value, isUnused bool) []trace.Value {
		if isUnused {
			return []trace.Value{{}}
		}
		// The display repeats the computed fields of an unchanged element, and those entries are checked by themselves.
		return slices.DeleteFunc(slices.Clone(elements), func(v trace.Value) bool {
			return !slices.ContainsFunc(allowed, v.Equal) && (!c.isDisplay || !isNested)
		})
	}
	befores, afters := intersect(e.befores, removable, kind == trace.DiffAdd), intersect(e.afters, addable, kind == trace.DiffDelete)
	if len(befores) == 0 || len(afters) == 0 { // The index is out of range, or its element does not change.
		named := e.afters
		if len(befores) == 0 {
			named = e.befores
		}
		if len(named) > 0 {
			e.before, e.after = named[0], named[0]
		}
		return c.report(e.diffNode)
	}
	var fewest []Finding
	for _, e.before = range befores {
		for _, e.after = range afters {
			found := c.check(e.diffNode)
			if entry, isOwn := e.getOwnEntry(); isOwn && e.before.Kind == trace.Null && e.after.Kind == trace.Null {
				found = c.checkReplaceFlag(e.diffNode, entry) // The element itself is null.
			}
			if len(found) == 0 {
				return nil
			}
			if fewest == nil || len(found) < len(fewest) {
				fewest = found
			}
		}
	}
	return fewest
}

// findElements returns the elements of set that ordered.Items[i] can stand for. If the provider has changed it beyond
// recognition, those are all that no other item stands for. element is the node of the set's elements.
func (c diffChecker) findElements(element diffNode, ordered trace.Value, i int, set trace.Value) []trace.Value {
	if ordered.Kind == trace.Unknown {
		return set.Items
	}
	if i < 0 || i >= len(ordered.Items) {
		return nil
	}
	filter := func(keep func(trace.Value) bool) []trace.Value {
		return slices.DeleteFunc(slices.Clone(set.Items), func(v trace.Value) bool { return !keep(v) })
	}
	if found := filter(func(v trace.Value) bool { return c.isSourceOf(element, ordered.Items[i], v) }); len(found) > 0 {
		return found
	}
	return filter(func(v trace.Value) bool {
		return !slices.ContainsFunc(ordered.Items, func(item trace.Value) bool { return c.isSourceOf(element, item, v) })
	})
}

// isSourceOf reports whether the provider can have planned or stored v for source, an input or an output at n.
func (c diffChecker) isSourceOf(n diffNode, source, v trace.Value) bool {
	isFilledIn := n.field != nil && (n.field.Computed || n.field.Default != nil) && n.path[len(n.path)-1].In == trace.Object
	switch {
	case c.isAbsent(n, source) && (c.isAbsent(n, v) || isFilledIn && (source.Kind == trace.Null || v.Kind == trace.Unknown || source.IsEmpty())):
		return true
	case n.field != nil && n.field.WriteOnly, v.Kind == trace.Unknown && source.HasUnknown():
		return true
	case v.Kind < trace.List || source.Kind < trace.List:
		return source.Kind == v.Kind && source.Text == v.Text
	case v.Kind == trace.Set: // Each pair is tested once, or the cost would double at each level of nesting.
		element, isMatched := n.descend(trace.PathStep{In: trace.Set}), make([]bool, len(v.Items))
		for _, item := range source.Items {
			hasMatch := false
			for i, other := range v.Items {
				if c.isSourceOf(element, item, other) {
					hasMatch, isMatched[i] = true, true
				}
			}
			if !hasMatch {
				return false
			}
		}
		return !slices.Contains(isMatched, false)
	case v.Kind == trace.List && len(v.Items) != len(source.Items):
		return false
	}
	for i, item := range v.Items {
		if step := (trace.Path{}).Item(v, i); !c.isSourceOf(n.descend(step[0]), source.At(step), item) {
			return false
		}
	}
	return !slices.ContainsFunc(source.Keys, func(key string) bool {
		_, isVisited := v.Lookup(key)
		return !isVisited && !c.isSourceOf(n.descend(trace.PathStep{In: v.Kind, Key: key}), source.Get(key), trace.Value{})
	})
}

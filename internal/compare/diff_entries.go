package compare

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A diffChecker checks the entries of one resource's diff against its values before and after the change.
type diffChecker struct {
	// lenientZeros is set for SDKv2, where an attribute's zero value and null are interchangeable.
	lenientZeros bool
	// isDisplay is set for displayed entries, which have no replace flag and may diff a set by position.
	isDisplay bool
	// isRefresh is set for a refresh, which displays no drift in a computed field.
	isRefresh bool
	// isReplace is set for a replacement. Terraform plans its computed fields a second time, without the prior
	// state, and Pulumi's diff is of the first plan.
	isReplace    bool
	replacePaths []trace.Path
	// optionPaths are those of replace_on_changes, which the engine flags and the bridge does not.
	optionPaths []trace.Path
}

// A diffNode is one position in a resource, with the entries at it and below it.
type diffNode struct {
	path trace.Path
	// field is the innermost field on path, and fields are those of the objects in it.
	field  *schemas.Field
	fields schemas.Fields
	// isComputed is set if any field on path is computed, and isSecret if old or new is secret anywhere on it.
	isComputed, isSecret bool
	// before and after are the values that the entries must be true of.
	before, after trace.Value
	// old and new are the values that the entries' indices refer to.
	old, new trace.Value
	entries  []trace.DiffEntry
}

// descend returns the node at step, without entries.
func (n diffNode) descend(step trace.PathStep) diffNode {
	relative := trace.Path{step}
	child := diffNode{
		path: append(slices.Clip(n.path), step), field: n.field, fields: n.fields, isComputed: n.isComputed,
		before: n.before.At(relative), after: n.after.At(relative), old: n.old.At(relative), new: n.new.At(relative),
	}
	child.isSecret = n.isSecret || n.old.Secret || n.new.Secret
	if f := n.fields.Get(step.Key); f != nil && step.In == trace.Object {
		child.field, child.fields, child.isComputed = f, f.Fields, n.isComputed || f.Computed
	}
	return child
}

// groupEntries returns the entries below n by the next step of their path. Steps have only a Key or an Index.
func (n diffNode) groupEntries() map[trace.PathStep][]trace.DiffEntry {
	groups := map[trace.PathStep][]trace.DiffEntry{}
	for _, e := range n.entries {
		if len(e.Path) > len(n.path) {
			step := e.Path[len(n.path)]
			key := trace.PathStep{Key: step.Key, Index: step.Index}
			groups[key] = append(groups[key], e)
		}
	}
	return groups
}

// getOwnEntry returns the entry at n itself.
func (n diffNode) getOwnEntry() (trace.DiffEntry, bool) {
	if i := slices.IndexFunc(n.entries, func(e trace.DiffEntry) bool { return len(e.Path) == len(n.path) }); i >= 0 {
		return n.entries[i], true
	}
	return trace.DiffEntry{}, false
}

// getStatedKind returns the kind of change that the entries state for n as a whole.
func (n diffNode) getStatedKind() trace.DiffKind {
	if e, found := n.getOwnEntry(); found {
		return e.Kind
	}
	if len(n.entries) > 0 {
		return trace.DiffUpdate
	}
	return noChange
}

// check returns a finding for each entry below n that is false, and for each change that has no entry.
func (c diffChecker) check(n diffNode) []Finding {
	entry, hasOwnEntry := n.getOwnEntry()
	kind := max(n.before.Kind, n.after.Kind)
	switch {
	case len(n.entries) == 0 && !c.needsEntry(n):
		return nil
	case hasOwnEntry && c.isKindTrue(n, entry.Kind):
		return c.checkReplaceFlag(n, entry)
	case !hasOwnEntry && len(n.entries) > 0 && (n.after.Kind == trace.Unknown || c.isReplanned(n)):
		return nil
	case hasOwnEntry, kind < trace.List, len(n.entries) == 0 && n.before.Kind != n.after.Kind:
		return c.report(n)
	case kind == trace.List:
		return c.checkList(n)
	case kind == trace.Set:
		return c.checkSet(n)
	}
	var found []Finding
	groups := n.groupEntries()
	keys := slices.Concat(n.before.Keys, n.after.Keys)
	for step := range groups {
		keys = append(keys, step.Key)
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		child := n.descend(trace.PathStep{In: kind, Key: key})
		child.entries = groups[trace.PathStep{Key: key}]
		found = append(found, c.check(child)...)
	}
	return found
}

// report returns the finding that the entries at n do not state its change.
func (c diffChecker) report(n diffNode) []Finding {
	part, actual := PartReturned, trace.DiffUpdate
	if c.isDisplay {
		part = PartDisplayed
	}
	switch {
	case n.before.Equal(n.after) && !n.after.HasUnknown():
		actual = noChange
	case n.before.Kind == trace.Null:
		actual = trace.DiffAdd
	case n.after.Kind == trace.Null:
		actual = trace.DiffDelete
	}
	stated := describeChange(n.getStatedKind(), n.old, n.new).Entries()
	stated["secret"] = trace.BoolValue(n.isSecret || n.old.HasSecret() || n.new.HasSecret())
	return []Finding{{Aspect: Diff, Part: part, Path: n.path, Terraform: describeChange(actual, n.before, n.after), Pulumi: trace.MapValue(stated)}}
}

// isAbsent reports whether v, a value at n, is null or may stand for null.
func (c diffChecker) isAbsent(n diffNode, v trace.Value) bool {
	isAttribute := len(n.path) > 0 && n.path[len(n.path)-1].In == trace.Object
	// A block is never null in Terraform, and an empty flattened collection is null in Pulumi.
	return v.Kind == trace.Null || isAttribute && (c.lenientZeros && v.IsZero() && v.Kind != trace.Object || v.IsEmpty() && v.Kind <= trace.Set)
}

// isReplanned reports whether n.after may be from a replacement's second plan, and so differ from what was diffed.
func (c diffChecker) isReplanned(n diffNode) bool {
	return c.isReplace && n.isComputed && (n.after.Kind == trace.Unknown || c.isAbsent(n, n.after))
}

func (c diffChecker) isKindTrue(n diffNode, kind trace.DiffKind) bool {
	wasAbsent, isAbsent := c.isAbsent(n, n.before), c.isAbsent(n, n.after)
	switch {
	case kind == trace.DiffChange: // It is compared under the aspect Paths.
		return true
	case wasAbsent && isAbsent: // The bridge may see a change between null and zero that the plan does not keep.
		return c.isDisplay || c.isReplanned(n) || (kind == trace.DiffAdd) == (n.before.Kind == trace.Null)
	case kind == trace.DiffAdd:
		return wasAbsent
	case kind == trace.DiffDelete:
		return !wasAbsent && (isAbsent || c.isReplanned(n))
	default:
		return n.before.Kind != trace.Null && (n.after.Kind != trace.Null || c.isReplanned(n)) && (!n.before.Equal(n.after) || n.after.HasUnknown())
	}
}

// needsEntry reports whether a change at or below n must be in the diff. An unknown in a computed field need not be.
func (c diffChecker) needsEntry(n diffNode) bool {
	switch {
	case n.before.Equal(n.after), c.isAbsent(n, n.before) && c.isAbsent(n, n.after) && c.lenientZeros:
		return false
	case n.isComputed && (c.isRefresh || n.after.Kind == trace.Unknown), c.isReplanned(n):
		return false
	case c.isReplace && n.before.Kind == trace.String && n.new.Equal(n.before):
		return false // The input was diffed unchanged. The replacement's second Check generates another, such as an auto-name.
	case n.before.Kind != n.after.Kind || n.after.Kind < trace.List:
		return true
	case n.after.Kind == trace.Set:
		removed, added := c.listChangedElements(n)
		return len(removed)+len(added) > 0
	case n.after.Kind == trace.List && len(n.before.Items) != len(n.after.Items):
		return true
	}
	for i := range n.after.Items {
		if c.needsEntry(n.descend(trace.Path{}.Item(n.after, i)[0])) {
			return true
		}
	}
	return slices.ContainsFunc(n.before.Keys, func(key string) bool {
		_, isKept := n.after.Lookup(key)
		return !isKept && c.needsEntry(n.descend(trace.PathStep{In: n.before.Kind, Key: key}))
	})
}

// checkReplaceFlag checks the flag of the true entry at n. Terraform's replace paths end at a set, so inside one the
// schema says which fields force replacement.
func (c diffChecker) checkReplaceFlag(n diffNode, entry trace.DiffEntry) []Finding {
	if c.isDisplay || entry.Kind == trace.DiffChange || c.isAbsent(n, n.before) && c.isAbsent(n, n.after) {
		return nil
	}
	mayReplace, mustReplace := false, false
	for _, path := range c.replacePaths {
		if !path.Related(n.path) {
			continue
		}
		mayReplace = true
		// A replace path that ends at a block is about the number of its elements, or about a field in a set.
		isInBlock := slices.ContainsFunc(n.path[min(len(path), len(n.path)):], func(step trace.PathStep) bool { return step.In == trace.Object })
		mustReplace = mustReplace || n.field != nil && (!isInBlock && !n.field.IsBlock() || forcesReplacement(n.field) && !n.field.IsBlock())
	}
	if slices.ContainsFunc(c.optionPaths, n.path.Related) && (n.field == nil || !forcesReplacement(n.field)) {
		mustReplace = false
	}
	if entry.Replace && !mayReplace || !entry.Replace && mustReplace {
		return []Finding{{Aspect: Diff, Part: PartReplaceFlag, Path: n.path, Terraform: trace.BoolValue(!entry.Replace), Pulumi: trace.BoolValue(entry.Replace)}}
	}
	return nil
}

func forcesReplacement(f *schemas.Field) bool {
	return f.ForceNew || slices.Contains(f.PlanModifiers, schemas.RequiresReplace)
}

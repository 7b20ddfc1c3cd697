package compare

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// comparePaths requires each significant path of one side to have an ancestor, an equal or a
// descendant on the other, both being cut where they stop naming one thing.
func (s *step) comparePaths(address string, part trace.Part, tf, pu []trace.Path) {
	s.reportUnmatchedPaths(address, part, tf, pu, true)
	s.reportUnmatchedPaths(address, part, pu, tf, false)
}

func (s *step) reportUnmatchedPaths(address string, part trace.Part, own, other []trace.Path, inTerraform bool) {
	fields, sdk, related := s.getFields(address), s.release.SDKAt(address), pathIndex{}
	for _, path := range other {
		related.add(cutPath(fields, sdk, path))
	}
	for _, path := range s.filterSignificantPaths(address, own) {
		if cut := cutPath(fields, sdk, path); !related.has(cut) && (part != PartChanges || !s.isNullZeroChange(address, cut)) {
			s.add(Finding{
				Aspect: Paths, Address: address, Part: part, Path: cut,
				Terraform: trace.BoolValue(inTerraform), Pulumi: trace.BoolValue(!inTerraform),
			})
		}
	}
}

// cutPath truncates path at a set or a list attribute, where Pulumi's indices count insertions and removals. The
// planned values cover the elements.
func cutPath(fields schemas.Fields, sdk schemas.SDK, path trace.Path) trace.Path {
	isAttribute := func(f *schemas.Field) bool { return !f.IsBlock() || sdk == schemas.Framework && f.AsAttribute }
	path = path.CutAtSet()
	for i, step := range path {
		if step.In != trace.List {
			continue
		}
		if along := fields.ResolvePath(path[:i]); len(along) > 0 && isAttribute(along[len(along)-1]) {
			return path[:i]
		}
	}
	return path
}

// isNullZeroChange reports whether SDKv2's plan has null where its state has a zero value, or an
// empty collection for null, and is otherwise the same. Neither is a change to the SDK.
func (s *step) isNullZeroChange(address string, path trace.Path) bool {
	same, setToZero := s.classifyNullZeroChange(address, path)
	return same && !setToZero
}

// classifyNullZeroChange reports whether Terraform plans a change at a path that is only between null and zero,
// and whether that gives a primitive its zero value.
func (s *step) classifyNullZeroChange(address string, path trace.Path) (same, setToZero bool) {
	if s.release.SDKAt(address) == schemas.Framework {
		return false, false
	}
	change := s.tf.Changes[address]
	before, after := s.normalizeState(address, change.Before).At(path), s.normalizeState(address, change.Planned).At(path)
	return !before.Equal(after) && before.EqualWithoutZeros(after, trace.ZeroAttributes),
		before.Kind == trace.Null && after.Kind > trace.Unknown && after.Kind < trace.List
}

// pathIndex maps each path, and each path that leads to one, to whether it is itself in the index.
type pathIndex map[string]bool

func (index pathIndex) add(path trace.Path) {
	for n := range len(path) + 1 {
		key := path[:n].String()
		index[key] = index[key] || n == len(path)
	}
}

func (index pathIndex) has(path trace.Path) bool {
	for n := range path {
		if index[path[:n].String()] {
			return true
		}
	}
	_, leadsToOne := index[path.String()]
	return leadsToOne
}

// filterSignificantPaths drops the paths into computed values that the configuration does not set.
func (s *step) filterSignificantPaths(address string, paths []trace.Path) []trace.Path {
	if len(paths) == 0 {
		return nil
	}
	var config trace.Value
	for _, call := range s.tf.Calls {
		if call.Callback == trace.OnPlan && call.Address == address {
			config = call.Inputs[trace.PartConfig]
			break
		}
	}
	fields := s.getFields(address)
	return slices.DeleteFunc(slices.Clone(paths), func(path trace.Path) bool {
		// SDKv2 takes "" for a computed attribute as not set, and plans an unknown for it.
		blank := s.release.SDKAt(address) == schemas.SDKv2 && config.At(path).Equal(trace.StringValue("")) &&
			s.tf.Changes[address].Planned.At(path).Kind == trace.Unknown
		return blank || s.isTimeoutsOption(address, path) || isUnconfiguredComputed(path, fields, []trace.Value{config})
	})
}

// isUnconfiguredComputed follows a path through the schema and, since it cannot tell the
// elements of a set apart, through all the configured values that it could mean.
func isUnconfiguredComputed(path trace.Path, fields schemas.Fields, configs []trace.Value) bool {
	for i, step := range path {
		var inner []trace.Value
		for _, config := range configs {
			if step.In == trace.Set && config.Kind == trace.Set {
				inner = append(inner, config.Items...)
			} else {
				inner = append(inner, config.At(path[i:i+1]))
			}
		}
		configs = inner
		if step.In != trace.Object {
			continue
		}
		f := fields.Get(step.Key)
		if f == nil {
			return false
		}
		unset := func(v trace.Value) bool { return v.Kind == trace.Null || f.HasBlockSyntax() && v.IsEmpty() }
		if f.Computed && slices.ContainsFunc(configs, unset) {
			return true
		}
		fields = f.Fields
	}
	return false
}

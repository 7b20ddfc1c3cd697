package compare

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// This file finds the paths that must all be explained for a different action to be.

// findCauseOfAction links an action to the findings that account for every path behind it.
func (s *step) findCauseOfAction(f Finding) (cause int, link Link) {
	if paths := s.getActionPaths(f.Address); len(paths) > 0 {
		return s.findCauseOfAll(f, paths)
	}
	// Only computed values change, and any of them may have triggered the others.
	cause = -1
	for _, path := range slices.Concat(s.tf.Changes[f.Address].Paths, s.pu.Changes[f.Address].Paths) {
		if i, candidate := s.findCauseOfAll(f, []trace.Path{path}); candidate > link {
			cause, link = i, candidate
		}
	}
	return cause, link
}

// findCauseOfAll returns the weakest of the links from a differing value at each of paths, and its cause.
func (s *step) findCauseOfAll(f Finding, paths []trace.Path) (cause int, link Link) {
	cause = -1
	for _, path := range paths {
		i, candidate := s.findStrongestLink(func(other Finding) Link {
			if !s.isSameResource(other.Address, f.Address) || !s.overlapsPath(other, path) || other.Aspect == Inputs && len(other.Path) == 0 {
				return Unlinked
			}
			return s.getValueLink(other)
		})
		if cause < 0 || candidate <= link {
			cause, link = i, candidate
		}
		if link == Unlinked {
			break
		}
	}
	return cause, link
}

// getActionPaths returns the paths that force a replacement if just one side plans one, and
// otherwise those that change.
func (s *step) getActionPaths(address string) []trace.Path {
	tf, pu := s.tf.Changes[address], s.pu.Changes[address]
	switch {
	case s.kind == schemas.Refresh:
		var paths []trace.Path
		changed := func(before, after map[string]trace.Resource) []trace.Difference {
			return trace.Diff(s.normalizeState(address, before[address].Value), s.normalizeState(address, after[address].Value))
		}
		for _, d := range slices.Concat(changed(s.tfBefore, s.tf.State), changed(s.puBefore, s.pu.State)) {
			paths = append(paths, d.Path)
		}
		return paths
	case tf.Action == trace.Replace || pu.Action == trace.Replace:
		return slices.Concat(tf.ReplacePaths, pu.ReplacePaths)
	default:
		paths := s.filterSignificantPaths(address, slices.Concat(tf.Paths, pu.Paths))
		isNoOp := func(p trace.Path) bool {
			p = p.CutAtSet()
			same, _ := s.classifyNullZeroChange(address, p)
			// Once anything changes, SDKv2 drops the empty blocks of a set from its plan.
			return same || s.release.SDKAt(address) != schemas.Framework && pu.Planned.At(p).IsZero() &&
				isSetOfEmptyBlocks(s.puBefore[address].Value.At(p))
		}
		if changed := slices.DeleteFunc(slices.Clone(paths), isNoOp); len(changed) > 0 {
			return changed
		}
		return paths
	}
}

func isSetOfEmptyBlocks(v trace.Value) bool {
	return v.Kind == trace.Set && !slices.ContainsFunc(v.Items, func(item trace.Value) bool {
		return item.Kind != trace.Object || len(item.WithoutZeros(trace.ZeroAttributes).Keys) > 0
	})
}

// getRemainingActionPaths returns the paths behind an action that remain once some unknown has turned out to
// be no change. It returns nil if none did.
func (s *step) getRemainingActionPaths(address string) []trace.Path {
	planned := s.getActionPaths(address)
	left := slices.DeleteFunc(slices.Clone(planned), func(p trace.Path) bool {
		return s.tf.Changes[address].ResolvedUnchanged(p, s.tfBefore[address].Value, s.tf.State[address].Value)
	})
	if len(left) == len(planned) {
		return nil
	}
	return left
}

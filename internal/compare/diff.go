package compare

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// The parts of the aspect [Diff].
const (
	// PartReturned is the detailed diff that the bridge returned, and PartDisplayed is what Pulumi displays for it.
	PartReturned  trace.Part = "returned"
	PartDisplayed trace.Part = "displayed"
	// PartReplaceFlag is whether a returned entry is marked as forcing replacement.
	PartReplaceFlag trace.Part = "replace_flag"
)

// compareDiffs checks Pulumi's diff of each resource for which both sides have the same action.
func (s *step) compareDiffs() {
	if s.failedToPlan() {
		return
	}
	for _, address := range s.sortByDependency(listAddresses(s.tf.Changes, s.pu.Changes)) {
		diff, isDiffed := s.pu.Pulumi.Diffs[address]
		tf, pu := s.tf.Changes[address], s.pu.Changes[address]
		switch {
		case !isDiffed:
		case s.kind == schemas.Refresh:
			s.checkRefreshDiff(address, diff)
		case tf.Action == pu.Action && tf.ThenUpdate == pu.ThenUpdate && diff.Action != trace.None && !pu.Cascaded:
			s.checkPlanDiff(address, diff)
		}
	}
}

// A transition is a resource's value before and after a change.
type transition struct{ before, after trace.Value }

func (s *step) checkPlanDiff(address string, diff trace.ResourceDiff) {
	tf, pu := s.tf.Changes[address], s.pu.Changes[address]
	checker := diffChecker{
		lenientZeros: s.release.SDKAt(address) != schemas.Framework, isReplace: tf.Action == trace.Replace,
		replacePaths: tf.ReplacePaths,
	}
	if r := s.findResource(address); r != nil {
		checker.optionPaths, _ = r.GetReplaceOnChangesPaths(s.getFields(address)) // Validate has checked them.
	}
	// State in an earlier release's form does not have the shape that the entries' indices refer to.
	isStale := s.puBefore[address].Stale
	if isStale {
		diff.Old = trace.UnknownValue
		s.skip(address, reasonStaleDiff)
	}
	sides := [2]transition{{tf.Before, tf.Planned}, {diff.Prior, pu.Planned}}
	s.reportDiffMismatches(address, checker, diff, diff.Returned, sides)
	if checker.isDisplay = true; !isStale {
		s.reportDiffMismatches(address, checker, diff, diff.Displayed, sides)
	}
}

// checkRefreshDiff checks what a refresh displays against the drift that Terraform found.
func (s *step) checkRefreshDiff(address string, diff trace.ResourceDiff) {
	if !s.isRefreshComparable(address) {
		return
	}
	checker := diffChecker{lenientZeros: s.release.SDKAt(address) != schemas.Framework, isDisplay: true, isRefresh: true}
	sides := [2]transition{{s.tfBefore[address].Value, s.tf.State[address].Value}, {s.puBefore[address].Value, s.pu.State[address].Value}}
	entries := diff.Displayed
	if len(entries) == 0 && diff.Action == trace.Update && !s.hasDrift(address) {
		// The resource is displayed as updated, with no property. The properties that the bridge named are the reason.
		entries = []trace.DiffEntry{{Kind: trace.DiffUpdate}}
		for i, e := range diff.Returned {
			entries = append(entries[:i], trace.DiffEntry{Key: e.Key, Path: e.Path[:min(len(e.Path), 1)], Kind: trace.DiffUpdate})
		}
		for _, e := range entries {
			value := sides[0].after.At(e.Path)
			s.addDiffFinding(Finding{
				Aspect: Diff, Address: address, Part: PartDisplayed, Path: e.Path,
				Terraform: describeChange(noChange, value, value), Pulumi: describeChange(e.Kind, value, value),
			})
		}
		return
	}
	s.reportDiffMismatches(address, checker, diff, entries, sides)
}

// isRefreshComparable reports whether both sides refreshed the resource from state of the current release, and kept it.
func (s *step) isRefreshComparable(address string) bool {
	return !s.failed() && !s.tfBefore[address].Stale && !s.puBefore[address].Stale &&
		s.tf.State[address].Value.Kind != trace.Null && s.pu.State[address].Value.Kind != trace.Null
}

// hasDrift reports whether the refresh changed the resource's state on either side.
func (s *step) hasDrift(address string) bool {
	isChanged := func(before, after map[string]trace.Resource) bool {
		return !s.normalizeState(address, before[address].Value).Equal(s.normalizeState(address, after[address].Value))
	}
	return isChanged(s.tfBefore, s.tf.State) || isChanged(s.puBefore, s.pu.State)
}

// reportDiffMismatches reports the entries that are false of both sides' values. An entry that is true of Pulumi's own
// values only repeats a difference in the plan or the state.
func (s *step) reportDiffMismatches(address string, checker diffChecker, diff trace.ResourceDiff, entries []trace.DiffEntry, sides [2]transition) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e trace.DiffEntry) bool {
		return e.Key == trace.MetaKey || s.isTimeoutsOption(address, e.Path)
	})
	check := func(side transition) []Finding {
		return checker.check(diffNode{
			fields: s.getFields(address), entries: entries, old: diff.Old, new: diff.New,
			before: s.normalizeState(address, side.before), after: s.normalizeState(address, side.after),
		})
	}
	found := check(sides[0])
	if len(found) > 0 && sides[1].after.Kind != trace.Null {
		own := check(sides[1])
		found = slices.DeleteFunc(found, func(f Finding) bool {
			return !slices.ContainsFunc(own, func(other Finding) bool { return other.Part == f.Part && other.Path.CutAtSet().Related(f.Path) })
		})
	}
	for _, f := range found {
		if f.Address = address; !s.isDiffFaultReported(f) {
			s.addDiffFinding(f)
		}
	}
}

// addDiffFinding adds f. In a refresh, which diffs the state against the stored inputs, Pulumi's value gains the input.
func (s *step) addDiffFinding(f Finding) {
	if stored, _ := s.getStoredBefore(f.Address); s.kind == schemas.Refresh {
		stated := f.Pulumi.Entries()
		stated["input"] = stored.Config.At(f.Path.CutAtSet())
		f.Pulumi = trace.MapValue(stated)
	}
	s.addAsCause(f)
}

// isDiffFaultReported reports whether the step has a finding that states the same fault as f: one of the aspect
// [Paths] or, for a displayed entry, one about the returned entry that it is derived from.
func (s *step) isDiffFaultReported(f Finding) bool {
	cut := func(path trace.Path) trace.Path {
		return cutPath(s.getFields(f.Address), s.release.SDKAt(f.Address), path)
	}
	return slices.ContainsFunc(s.findings[s.first:], func(other Finding) bool {
		switch {
		case other.Address != f.Address || !cut(other.Path).Related(cut(f.Path)):
			return false
		case other.Aspect == Paths:
			return (other.Part == PartReplaces) == (f.Part == PartReplaceFlag)
		default:
			return other.Aspect == Diff && other.Part == PartReturned && f.Part == PartDisplayed
		}
	})
}

// noChange is the kind of a value that does not change, or that has no entry.
const noChange trace.DiffKind = "none"

// describeChange returns one side's value in a finding of the aspect [Diff].
func describeChange(kind trace.DiffKind, before, after trace.Value) trace.Value {
	return trace.MapValue(map[string]trace.Value{"kind": textValue(kind), "old": before, "new": after})
}

// FormatChange returns one side's value in a finding of the aspect [Diff] as text, such as `update "a" => "b"`.
func FormatChange(v trace.Value) string {
	kind, before, after := trace.DiffKind(v.Get("kind").Text), v.Get("old").String(), v.Get("new").String()
	switch {
	case v.Kind != trace.Map:
		return v.String()
	case kind == noChange:
		return "no change"
	case kind == trace.DiffAdd:
		return "add " + after
	case kind == trace.DiffDelete:
		return "delete " + before
	case v.Get("old").Kind == trace.Null && v.Get("new").Kind == trace.Null:
		return string(kind)
	default:
		return string(kind) + " " + before + " => " + after
	}
}

package compare

import (
	"cmp"
	"slices"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

// This file pairs each call of one side with a call of the other.

// sortDeletesByDistance orders a resource's deletes, which are unordered when it has deposed objects, so that the
// one nearest to a delete in others is paired first.
func sortDeletesByDistance(calls, others []trace.Call) []trace.Call {
	isOther := func(c trace.Call) bool { return c.Callback != trace.OnDelete }
	deletes, otherDeletes := slices.DeleteFunc(slices.Clone(calls), isOther), slices.DeleteFunc(slices.Clone(others), isOther)
	if len(deletes) < 2 || len(otherDeletes) == 0 {
		return calls
	}
	slices.SortFunc(deletes, func(a, b trace.Call) int {
		return cmp.Or(measureDistance(a, findNearestCall(a, otherDeletes))-measureDistance(b, findNearestCall(b, otherDeletes)), compareCalls(a, b))
	})
	return append(slices.DeleteFunc(slices.Clone(calls), func(c trace.Call) bool { return !isOther(c) }), deletes...)
}

// filterPlansWithCounterpart drops the plans of a replacement's second half if the other side plans none.
func filterPlansWithCounterpart(own, other []trace.Call) []trace.Call {
	return slices.DeleteFunc(slices.Clone(own), func(call trace.Call) bool {
		return !slices.ContainsFunc(other, func(o trace.Call) bool {
			return isCreatePlan(o) == isCreatePlan(call) && o.Inputs[trace.PartID].Equal(call.Inputs[trace.PartID])
		})
	})
}

func compareCalls(a, b trace.Call) int {
	for _, part := range trace.Parts {
		if order := trace.Compare(a.Inputs[part], b.Inputs[part]); order != 0 {
			return order
		}
	}
	return 0
}

func sameCall(a, b trace.Call) bool { return a.Callback == b.Callback && compareCalls(a, b) == 0 }

// findNearestCall returns the candidate that differs least from call.
func findNearestCall(call trace.Call, candidates []trace.Call) trace.Call {
	if i := slices.IndexFunc(candidates, func(other trace.Call) bool { return sameCall(call, other) }); i >= 0 {
		return candidates[i]
	}
	return slices.MinFunc(candidates, func(a, b trace.Call) int {
		return cmp.Or(measureDistance(call, a)-measureDistance(call, b), compareCalls(a, b))
	})
}

func measureDistance(a, b trace.Call) (n int) {
	for _, part := range trace.Parts {
		for _, d := range trace.Diff(a.Inputs[part], b.Inputs[part]) {
			n += weighDifference(d)
		}
	}
	return n
}

// weighDifference returns what d adds to the distance between two calls.
func weighDifference(d trace.Difference) int {
	switch {
	case len(d.Path) == 0: // A create is never paired with an update.
		return 1000
	case d.A.EqualWithoutZeros(d.B, trace.ZeroAttributes), adapt.Untyped(d.A).Equal(adapt.Untyped(d.B)):
		return 1
	case d.A.Kind == trace.Map && d.B.Kind == trace.Map: // Maps with null elements differ as a whole.
		return 5 + 10*len(trace.Diff(trace.ObjectValue(d.A.Entries()), trace.ObjectValue(d.B.Entries())))
	default:
		return 5 * (countNodes(d.A) + countNodes(d.B))
	}
}

func countNodes(v trace.Value) int {
	n := 1
	for _, item := range v.Items {
		n += countNodes(item)
	}
	return n
}

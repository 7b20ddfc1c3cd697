package result

import (
	"cmp"
	"slices"
)

// findWorstConsequences returns, for each finding, the most severe among it and all that follow from it.
func (r Result) findWorstConsequences() []Finding {
	worst := slices.Clone(r.Findings)
	for i, f := range slices.Backward(r.Findings) {
		// Of equally severe findings the earliest is kept, which is nearest to the cause.
		if cause := f.Follows - 1; cause >= 0 && worst[i].Severity.Rank() > r.Findings[cause].Severity.Rank() &&
			worst[i].Severity.Rank() >= worst[cause].Severity.Rank() {
			worst[cause] = worst[i]
		}
	}
	return worst
}

// getCauseIndexes returns the indexes of the causes, in the order of [CompareBySeverity] for their worst consequence.
func (r Result) getCauseIndexes() (indexes []int) {
	for i, f := range r.Findings {
		if f.IsCause() {
			indexes = append(indexes, i)
		}
	}
	worst := r.findWorstConsequences()
	rate := func(i int) Finding {
		f := r.Findings[i]
		f.Severity = worst[i].Severity
		return f
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return CompareBySeverity(rate(a), rate(b)) })
	return indexes
}

// CompareBySeverity orders new findings before known ones, then by descending severity, and then [Harmful] causes first.
func CompareBySeverity(a, b Finding) int {
	trueFirst := func(test func(Finding) bool) int {
		return slices.Index([]bool{true, false}, test(a)) - slices.Index([]bool{true, false}, test(b))
	}
	return cmp.Or(
		trueFirst(func(f Finding) bool { return f.Known == "" }),
		b.Severity.Rank()-a.Severity.Rank(),
		trueFirst(func(f Finding) bool { return f.IsCause() && Harmful(f.Aspect) }),
	)
}

package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crosstest/crosstest/internal/baseline"
)

// A Report summarizes a run of the suite.
type Report struct {
	bridge          string
	total, finished int
	// accepted is set when the differences were written to a baseline.
	accepted    bool
	differences baseline.Summary
	counts      map[Status]int
	// notCompared holds the names of the cases that were skipped or could not be run, by heading.
	notCompared map[string][]string
}

func (r *Report) add(outcome Outcome) {
	if r.finished++; r.counts == nil {
		r.counts, r.notCompared = map[Status]int{}, map[string][]string{}
	}
	r.counts[outcome.Status]++
	r.differences.Add(outcome.Case, outcome.Description, outcome.Differences)
	if outcome.Reason != "" {
		heading := fmt.Sprintf("%-7s  %s", outcome.Status, strconv.Quote(outcome.Reason))
		r.notCompared[heading] = append(r.notCompared[heading], outcome.Case)
	}
}

// HasDifferences reports whether a case has a difference that is not accepted.
func (r *Report) HasDifferences() bool {
	return !r.accepted && r.finished > r.counts[Pass]+r.counts[Skipped]+r.counts[Error]
}

// HasErrors reports whether a case could not be run, or none was compared.
func (r *Report) HasErrors() bool { return r.counts[Error] > 0 || r.counts[Skipped] == r.total }

// String formats the differences by cause, the cases that were not compared, and the totals.
func (r *Report) String() string {
	var b strings.Builder
	b.WriteString(r.differences.String())
	for _, heading := range slices.Sorted(maps.Keys(r.notCompared)) {
		fmt.Fprintf(&b, "%s\n  in %s\n\n", heading, baseline.FormatNames(r.notCompared[heading]))
	}
	fmt.Fprintf(&b, "Bridge %s, %d cases: %d pass", r.bridge, r.total, r.counts[Pass])
	for _, kind := range baseline.Kinds {
		fmt.Fprintf(&b, ", %d %s", r.counts[Status(kind)], kind)
	}
	for i, count := range []int{r.counts[Skipped], r.counts[Error], r.total - r.finished} {
		if count > 0 {
			fmt.Fprintf(&b, ", %d %s", count, []string{"skipped", "could not be run", "not run after the first failure"}[i])
		}
	}
	return b.String() + "\n"
}

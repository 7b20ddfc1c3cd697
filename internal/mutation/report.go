package mutation

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Status is the result of a mutant.
type Status string

// The statuses.
const (
	// Killed means that the conformance suite fails.
	Killed Status = "killed"
	// Changed means that the bridge's output changed and the suite passes.
	Changed Status = "changed"
	// Unchanged means that no case's output changed.
	Unchanged Status = "unchanged"
	// NotReached means that no case gives the condition the other value. A sample has no such mutant.
	NotReached Status = "not reached"
)

// A MutantResult is the result of one mutant.
type MutantResult struct {
	Name              string `json:"name"`
	Function          string `json:"function"`
	Condition         string `json:"condition"`
	Status            Status `json:"status"`
	ReachingCaseCount int    `json:"reaching_cases"`
	// Case is the first case with that status, and Evidence its first difference or the outputs that changed.
	Case     string `json:"case,omitempty"`
	Evidence string `json:"evidence,omitempty"`
}

// FileCoverage is the condition coverage of one file of the bridge.
type FileCoverage struct {
	File         string `json:"file"`
	OutcomeCount int    `json:"outcomes"`
	ReachedCount int    `json:"reached"`
	// Unreached has "LINE:COLUMN:VALUE FUNCTION" for each of the other outcomes.
	Unreached []string `json:"unreached"`
}

// A Report is the result of [Measure].
type Report struct {
	Bridge    string `json:"bridge"`
	Seed      uint64 `json:"seed"`
	CaseCount int    `json:"cases"`
	// Skipped has the name and the error of each case that could not be run.
	Skipped []string       `json:"skipped,omitempty"`
	Files   []FileCoverage `json:"files"`
	Mutants []MutantResult `json:"mutants"`
}

func summarizeCoverage(p *Program, reached []Outcome) (files []FileCoverage) {
	reached = slices.Sorted(slices.Values(reached))
	for outcome := range Outcome(2 * len(p.Conditions)) {
		condition := p.Conditions.get(outcome)
		if !p.linkedFiles[condition.File] {
			continue
		}
		if len(files) == 0 || files[len(files)-1].File != condition.File {
			files = append(files, FileCoverage{File: condition.File, Unreached: []string{}})
		}
		file := &files[len(files)-1]
		file.OutcomeCount++
		if _, isReached := slices.BinarySearch(reached, outcome); isReached {
			file.ReachedCount++
		} else {
			file.Unreached = append(file.Unreached, strings.TrimPrefix(p.Conditions.FormatName(outcome), file.File+":")+" "+condition.Function)
		}
	}
	return files
}

func formatRatio(part, total int) string {
	if total == 0 {
		return "0 of 0"
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", part, total, 100*float64(part)/float64(total))
}

// String formats the coverage of each file, the result of each mutant, and the totals.
func (r *Report) String() string {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	reachedCount, outcomeCount := 0, 0
	for _, file := range r.Files {
		reachedCount, outcomeCount = reachedCount+file.ReachedCount, outcomeCount+file.OutcomeCount
		fmt.Fprintf(table, "%s\t%s\n", file.File, formatRatio(file.ReachedCount, file.OutcomeCount))
	}
	fmt.Fprintln(table)
	counts := map[Status]int{}
	for _, status := range []Status{Killed, NotReached, Unchanged, Changed} {
		for _, mutant := range r.Mutants {
			if mutant.Status == status {
				counts[status]++
				detail := fmt.Sprintf("%s: %.80s  %s %.100s", mutant.Function, mutant.Condition, mutant.Case, mutant.Evidence)
				fmt.Fprintf(table, "%s\t%s\t%s\n", status, mutant.Name, strings.TrimSpace(detail))
			}
		}
	}
	_ = table.Flush() // It writes to memory.
	for _, skipped := range r.Skipped {
		fmt.Fprintf(&b, "skipped %s\n", skipped)
	}
	fmt.Fprintf(&b, "\nBridge %s, %d cases: %s condition outcomes reached.\n", r.Bridge, r.CaseCount, formatRatio(reachedCount, outcomeCount))
	fmt.Fprintf(&b, "%d mutants: %d killed, %d changed the output but passed, %d changed nothing.\n",
		len(r.Mutants), counts[Killed], counts[Changed], counts[Unchanged]+counts[NotReached])
	fmt.Fprintf(&b, "Of those that changed the output, %s were killed.\n", formatRatio(counts[Killed], counts[Killed]+counts[Changed]))
	return b.String()
}

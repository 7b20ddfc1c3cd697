package result

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/trace"
)

// getDetailedDiffs returns the value of [SideResult.DetailedDiffs], which is nil if step has no entry.
func getDetailedDiffs(step trace.Step) (diffs map[string]map[string]string) {
	for address, diff := range step.Pulumi.Diffs {
		if !diff.Detailed || len(diff.Returned) == 0 {
			continue
		}
		if diffs == nil {
			diffs = map[string]map[string]string{}
		}
		diffs[address] = map[string]string{}
		for _, entry := range diff.Returned {
			diffs[address][entry.Key] = entry.FormatKind()
		}
	}
	return diffs
}

func formatDetailedDiffs(step trace.Step) string {
	var b strings.Builder
	diffs := getDetailedDiffs(step)
	for _, address := range slices.Sorted(maps.Keys(diffs)) {
		for _, key := range slices.Sorted(maps.Keys(diffs[address])) {
			fmt.Fprintf(&b, "%s  %s  %s\n", address, diffs[address][key], key)
		}
	}
	return b.String()
}

// GetStack returns the message and the stack of the panic that f reports, or "".
func (r Result) GetStack(f Finding) string {
	if stack := formatPanics(compare.ListPanics(f, r.PulumiOf(f))); stack != "" {
		return stack
	}
	return formatPanics(compare.ListPanics(f, r.Terraform))
}

func formatPanics(panics []trace.Panic) string {
	var b strings.Builder
	for _, p := range panics {
		fmt.Fprintf(&b, "panic: %s\n%s", p.Message, p.Stack)
	}
	return b.String()
}

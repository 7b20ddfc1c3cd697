package tfdriver

import (
	"slices"
	"strings"
)

// normalizeCycle returns a cycle error on one line with sorted members, and any other text unchanged. The order of
// the members is nondeterministic. Terraform 1.16 and later print one per line, and other CLIs separate them by commas.
func normalizeCycle(text string) string {
	list, isCycle := strings.CutPrefix(text, "Cycle:")
	if !isCycle {
		return text
	}
	separator := ", "
	if list = strings.TrimLeft(list, ": \r\n"); strings.Contains(list, "\n") {
		separator = "\n"
	}
	var members []string
	for member := range strings.SplitSeq(list, separator) {
		if member = strings.TrimSuffix(strings.TrimSpace(member), ","); member != "" {
			members = append(members, member)
		}
	}
	slices.Sort(members)
	return "Cycle: " + strings.Join(members, ", ")
}

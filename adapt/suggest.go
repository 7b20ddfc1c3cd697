package adapt

import (
	"fmt"
	"slices"

	"github.com/agext/levenshtein"
)

// Suggest returns `; did you mean "NAME"?` for the name nearest to a misspelled one, or "".
func Suggest(misspelled string, names []string) string {
	best, bestDistance := "", max(3, len(misspelled)/3+1)
	for _, name := range slices.Sorted(slices.Values(names)) {
		if distance := levenshtein.Distance(misspelled, name, nil); distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

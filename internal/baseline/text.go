package baseline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crosstest/crosstest/internal/layout"
)

const (
	// excerptContext is the number of equal characters that are shown on each side of a change.
	excerptContext   = 40
	maxRowLength     = 200
	maxRowsPerSide   = 8
	descriptionWidth = 100
)

// String formats the difference as a short diff.
func (d Difference) String() string {
	expected, actual := slices.Clone(d.Expected), slices.Clone(d.Actual)
	for i := range min(len(expected), len(actual)) {
		expected[i], actual[i] = trimCommon(expected[i], actual[i])
	}
	return fmt.Sprintf("%s: %s\n%s%s", d.Kind(), d.Key, formatRows("-", expected), formatRows("+", actual))
}

// trimCommon drops what two values share at both ends, except for some context: a row if they
// have several, and otherwise excerptContext characters.
func trimCommon(a, b string) (string, string) {
	separator, contextLength := "", excerptContext
	if strings.Contains(a+b, "\n") {
		separator, contextLength = "\n", 1
	}
	x, y := strings.Split(a, separator), strings.Split(b, separator)
	prefix, suffix := 0, 0
	for prefix < min(len(x), len(y)) && x[prefix] == y[prefix] {
		prefix++
	}
	for suffix < min(len(x), len(y))-prefix && x[len(x)-1-suffix] == y[len(y)-1-suffix] {
		suffix++
	}
	prefix, suffix = max(prefix-contextLength, 0), max(suffix-contextLength, 0)
	excerpt := func(parts []string) string {
		parts = slices.Clone(parts[prefix : len(parts)-suffix])
		if prefix > 0 {
			parts = slices.Insert(parts, 0, "…")
		}
		if suffix > 0 {
			parts = append(parts, "…")
		}
		return strings.Join(parts, separator)
	}
	return excerpt(x), excerpt(y)
}

func formatRows(sign string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	var b strings.Builder
	rows := strings.Split(strings.TrimLeft(strings.Join(values, "\n"), "\n"), "\n")
	for _, row := range rows[:min(len(rows), maxRowsPerSide)] {
		fmt.Fprintf(&b, "  %s %s\n", sign, runewidth.Truncate(escapeControls(row), maxRowLength, "…"))
	}
	if len(rows) > maxRowsPerSide {
		fmt.Fprintf(&b, "  %s (%d more rows)\n", sign, len(rows)-maxRowsPerSide)
	}
	return b.String()
}

// FormatDifferences formats the first limit differences, indented, and counts the others.
func FormatDifferences(differences []Difference, limit int) string {
	var b strings.Builder
	for _, d := range differences[:min(len(differences), limit)] {
		b.WriteString(layout.Indent(d.String(), "  "))
	}
	if len(differences) > limit {
		fmt.Fprintf(&b, "  and %d more in this case\n", len(differences)-limit)
	}
	return b.String()
}

// A Summary groups the cases that differ by cause: the kind and the topic of a case's first difference.
type Summary struct{ groups []*group }

type group struct {
	kind  Kind
	cause string
	names []string
	// example and description belong to names[0], the case with the fewest differences.
	example     []Difference
	description string
}

// Add counts a case with differences in the order that [Compare] returns.
func (s *Summary) Add(name, description string, differences []Difference) {
	if len(differences) == 0 {
		return
	}
	first := differences[0]
	cause := fmt.Sprintf("%s %s", first.Section, strings.TrimSuffix(first.Topic, localFormSuffix))
	i := slices.IndexFunc(s.groups, func(g *group) bool { return g.kind == first.Kind() && g.cause == cause })
	if i < 0 {
		i, s.groups = len(s.groups), append(s.groups, &group{kind: first.Kind(), cause: cause, example: differences, description: description})
	}
	if g := s.groups[i]; len(differences) < len(g.example) {
		g.names, g.example, g.description = slices.Insert(g.names, 0, name), differences, description
	} else {
		g.names = append(g.names, name)
	}
}

// String formats each cause with the diff of one case, and the names of some others.
func (s *Summary) String() string {
	const maxDifferences = 3
	var b strings.Builder
	for _, g := range slices.SortedStableFunc(slices.Values(s.groups), func(a, b *group) int {
		return cmp.Or(slices.Index(Kinds, a.kind)-slices.Index(Kinds, b.kind), len(b.names)-len(a.names))
	}) {
		fmt.Fprintf(&b, "%-7s  %s, in %s\n", g.kind, g.cause, FormatNames(g.names))
		if g.description != "" {
			b.WriteString(layout.Indent(strings.Join(layout.Wrap(escapeControls(g.names[0]+": "+g.description), descriptionWidth), "\n"), "  "))
		}
		b.WriteString(FormatDifferences(g.example, maxDifferences))
		b.WriteByte('\n')
	}
	return b.String()
}

// FormatNames lists the first few names, and counts the others.
func FormatNames(names []string) string {
	const maxNames = 3
	text := escapeControls(strings.Join(names[:min(len(names), maxNames)], ", "))
	if len(names) > maxNames {
		text += fmt.Sprintf(" and %d more", len(names)-maxNames)
	}
	return text
}

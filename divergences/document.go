package divergences

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/markdown"
	"github.com/crosstest/crosstest/schemas"
)

// Aspects returns the aspects that an entry has matches for.
func Aspects(entry *schemas.Case) []string {
	var aspects []string
	for _, match := range entry.Known.Matches {
		for _, aspect := range compare.Aspects {
			if appliesTo(match, aspect) && !slices.Contains(aspects, string(aspect)) {
				aspects = append(aspects, string(aspect))
			}
		}
	}
	return aspects
}

// Markdown documents the catalogue: a table of the entries, and then each with its case.
func (c Catalogue) Markdown() string {
	var table, sections strings.Builder
	table.WriteString("| Entry | Severity | Cause | SDK of its case | What differs |\n|---|---|---|---|---|\n")
	bySeverity := slices.Clone(c)
	slices.SortStableFunc(bySeverity, func(a, b *schemas.Case) int {
		return compare.Severity(b.Known.Severity).Rank() - compare.Severity(a.Known.Severity).Rank()
	})
	for _, entry := range bySeverity {
		id, description := entry.Known.ID, markdown.Text(entry.Description)
		fmt.Fprintf(&table, "| [%s](#%s) | %s | %s | %s | %s |\n", markdown.Text(id), strings.ToLower(strings.ReplaceAll(id, ".", "")),
			entry.Known.Severity, entry.Known.Cause, cmp.Or(entry.SDK, schemas.SDKv2), description)
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n\nIt shows in `%s`.", markdown.Text(id), description, strings.Join(Aspects(entry), "`, `"))
		if entry.Known.Location != "" {
			fmt.Fprintf(&sections, " Source: `%s`.", entry.Known.Location)
		}
		if entry.Known.Link != "" {
			fmt.Fprintf(&sections, " Reported at <%s>.", entry.Known.Link)
		}
		caseOnly := *entry
		caseOnly.Description, caseOnly.Known = "", nil
		fmt.Fprintf(&sections, "\n\n%s", markdown.Block("hcl", string(caseOnly.Print())))
	}
	return table.String() + sections.String()
}

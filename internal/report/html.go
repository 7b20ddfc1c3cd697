package report

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/campaign"
	"github.com/crosstest/crosstest/internal/graphsvg"
)

//go:embed page.html page.css page.js
var pageFiles embed.FS

var page = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"number": formatNumber, "count": formatCount, "highlight": highlightDifference, "truncateCase": truncateCase, "join": strings.Join, "summarizeSides": summarizeSides,
	"graphs":     graphsvg.Draw,
	"operations": func() []campaign.Operation { return campaign.Operations },
	"duration":   func(seconds float64) time.Duration { return time.Duration(math.Round(seconds)) * time.Second },
	"rate":       func(run *campaign.Run) string { return fmt.Sprintf("%.1f", run.Rate()) },
	"isWeb":      regexp.MustCompile(`^https?://`).MatchString,
	"inc":        func(i int) int { return i + 1 },
	"lines":      func(text string) string { return formatCount(strings.Count(text, "\n"), "line") },
}).ParseFS(pageFiles, "page.*"))

func (c reportData) renderHTML() ([]byte, error) {
	var out bytes.Buffer
	err := page.Execute(&out, c)
	return out.Bytes(), err
}

func formatNumber(n int) string { return humanize.Comma(int64(n)) }

// maxCaseLength bounds the report's size when a case on a real schema is not minimized.
const maxCaseLength = 40_000

func truncateCase(f campaign.Finding) string {
	if text := f.Example.Text; len(text) > maxCaseLength {
		return text[:strings.LastIndexByte(text[:maxCaseLength], '\n')+1] + "# The rest is in " + f.File() + ".\n"
	}
	return f.Example.Text
}

// summarizeSides returns the two sides' values if both are short, and otherwise their kinds.
func summarizeSides(e campaign.Example) []string {
	if d := e.Differences; len(d) > 0 && max(len(d[0].Terraform), len(d[0].Pulumi)) <= maxHighlightLength {
		return []string{d[0].Terraform, d[0].Pulumi}
	}
	return []string{e.Signature.Terraform, e.Signature.Pulumi}
}

// A highlightedText is split around the part that differs from its counterpart.
type highlightedText struct{ Before, Differs, After string }

// maxHighlightLength is the longest text that is highlighted in full.
const maxHighlightLength = 60

// highlightDifference splits text only at word boundaries.
func highlightDifference(text, counterpart string) highlightedText {
	a, b := []rune(text), []rune(counterpart)
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	if start == len(a) && start == len(b) {
		return highlightedText{Before: text}
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	isWordCharacter := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
	for start > 0 && isWordCharacter(a[start-1]) {
		start--
	}
	for end > 0 && isWordCharacter(a[len(a)-end]) {
		end--
	}
	if start+end == 0 && len(a) > maxHighlightLength {
		return highlightedText{Before: text}
	}
	return highlightedText{string(a[:start]), string(a[start : len(a)-end]), string(a[len(a)-end:])}
}

type knownRow struct {
	ID string
	*campaign.KnownHits
}

// KnownRows returns the matched known divergences, the most frequent first.
func (c reportData) KnownRows() []knownRow {
	var rows []knownRow
	for id, hits := range c.Known {
		rows = append(rows, knownRow{id, hits})
	}
	slices.SortFunc(rows, func(a, b knownRow) int { return cmp.Or(b.Cases-a.Cases, strings.Compare(a.ID, b.ID)) })
	return rows
}

type coverageRow struct {
	Feature generate.Feature
	Cells   []coverageCell
}

type coverageCell struct {
	campaign.Cell
	Operation campaign.Operation
	// Shade is the number of digits in Cases, up to darkest.
	Shade int
}

const maxShade = 4

// coveragePanelCount is the number of adjacent tables that the features are split into.
const coveragePanelCount = 3

// CoveragePanels returns a row for every feature, including those without a case.
func (c reportData) CoveragePanels() [][]coverageRow {
	var rows []coverageRow
	for _, feature := range generate.AllFeatures() {
		row := coverageRow{Feature: feature}
		for _, operation := range campaign.Operations {
			cell := coverageCell{Cell: c.Coverage[feature][operation], Operation: operation}
			if cell.Cases > 0 {
				cell.Shade = min(len(fmt.Sprint(cell.Cases)), maxShade)
			}
			row.Cells = append(row.Cells, cell)
		}
		rows = append(rows, row)
	}
	return slices.Collect(slices.Chunk(rows, (len(rows)+coveragePanelCount-1)/coveragePanelCount))
}

// CoveredPairs formats the number of nonempty coverage cells.
func (c reportData) CoveredPairs() string {
	coveredCount := 0
	for _, row := range c.Coverage {
		coveredCount += len(row)
	}
	return fmt.Sprintf("%s of %s", formatNumber(coveredCount), formatNumber(len(generate.AllFeatures())*len(campaign.Operations)))
}

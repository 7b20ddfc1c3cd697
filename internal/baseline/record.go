// Package baseline records exactly what a case did, as sorted lines of text, and compares such records.
// It answers "did behavior change?", and ignores the catalogue.
package baseline

import (
	"cmp"
	"slices"
	"strings"
)

// A Section is a kind of line in a record.
type Section string

// The sections.
const (
	// Findings are the differences from Terraform.
	Findings Section = "finding"
	// Schema is the generated Pulumi schema, and the mapping that `pulumi convert` uses.
	Schema Section = "schema"
	// Replies are the bridge's replies to every RPC but Diff. They include the inputs and outputs that Pulumi stores.
	Replies Section = "reply"
	// Diffs are the bridge's replies to Diff, with the detailed diff.
	Diffs Section = "diff"
	// Previews are the previews as Pulumi renders them.
	Previews Section = "preview"
	// Diagnostics are the errors and warnings that Pulumi displays.
	Diagnostics Section = "diagnostic"
	// ProviderInputs are the arguments of each provider callback, without normalization.
	ProviderInputs Section = "provider"
)

// sectionOrder is the order of sections within a step.
var sectionOrder = []Section{Findings, Schema, Replies, Diffs, Previews, Diagnostics, ProviderInputs}

// The sets of sections in use.
var (
	// FindingSections is the default of a baseline.
	FindingSections = []Section{Findings}
	// PreviewSections replaces golden files of Pulumi's output.
	PreviewSections = []Section{Findings, Diffs, Previews}
	// AllSections is every output of the bridge. It omits Previews, which the engine derives from the replies.
	AllSections = []Section{Findings, Schema, Replies, Diffs, Diagnostics, ProviderInputs}
)

// A Key identifies what a line is about.
type Key struct {
	// Step counts from 1. It is 0 for replies that do not depend on the step.
	Step    int
	Section Section
	// Topic is the part of the key that is the same across cases, such as "Diff detailedDiff".
	Topic string
	// Subject is an address, a path or a token. It may be empty.
	Subject string
}

// A Line is one observation. A key has several lines if a call was repeated with different values.
type Line struct {
	Key
	Value string
}

// Nondeterministic is the value of a key that varies between runs. It matches any values, or none.
const Nondeterministic = "(nondeterministic)"

// A Record is a sorted set of lines.
type Record []Line

func compareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.Step, b.Step), slices.Index(sectionOrder, a.Section)-slices.Index(sectionOrder, b.Section),
		strings.Compare(a.Subject, b.Subject), strings.Compare(a.Topic, b.Topic))
}

func compareLines(a, b Line) int {
	return cmp.Or(compareKeys(a.Key, b.Key), strings.Compare(a.Value, b.Value))
}

func sortLines(lines []Line) Record {
	slices.SortFunc(lines, compareLines)
	return slices.Compact(lines)
}

func (r Record) contains(line Line) bool {
	_, found := slices.BinarySearchFunc(r, line, compareLines)
	return found
}

func (r Record) filter(keep func(Line) bool) Record {
	return slices.DeleteFunc(slices.Clone(r), func(line Line) bool { return !keep(line) })
}

// Without returns r without the keys for which ignore is true. A nil ignore keeps all.
func (r Record) Without(ignore func(Key) bool) Record {
	return r.filter(func(line Line) bool { return ignore == nil || !ignore(line.Key) })
}

// subtract returns the lines of r that other lacks.
func (r Record) subtract(other Record) Record {
	return r.filter(func(line Line) bool { return !other.contains(line) })
}

// MergeRuns returns the record of repeated runs of one case. A key whose values differ between
// them gets the value [Nondeterministic].
func MergeRuns(runs []Record) Record {
	varying := map[Key]bool{}
	for _, run := range runs[1:] {
		for _, difference := range Compare(runs[0], run) {
			varying[difference.Key] = true
		}
	}
	merged := runs[0].filter(func(line Line) bool { return !varying[line.Key] })
	for key := range varying {
		merged = append(merged, Line{key, Nondeterministic})
	}
	return sortLines(merged)
}

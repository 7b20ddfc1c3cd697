// Package regress compares the behavior of two bridges on the same cases.
package regress

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

// A Change is how one case differs between a base bridge and another. Its JSON form is a line of
// `crosstest regress --json`.
type Change struct {
	Case string `json:"case"`
	// Broken are the findings that only the other bridge has, and Fixed those that only the base has.
	Broken []result.Finding `json:"broken"`
	Fixed  []result.Finding `json:"fixed"`
	// Changed are the differences in outputs that have no Terraform counterpart.
	Changed []baseline.Difference `json:"changed"`
	// Error is why the case could not be compared, and Invalid is set if the case is at fault.
	Error   string `json:"error,omitempty"`
	Invalid bool   `json:"invalid,omitempty"`

	after result.Result
}

// Tested returns the case, or nil if it could not be read.
func (c Change) Tested() *schemas.Case { return c.after.Tested() }

// Same reports whether the case was compared and nothing changed.
func (c Change) Same() bool { return len(c.Broken)+len(c.Fixed)+len(c.Changed) == 0 && c.Error == "" }

// IsChangedOnly reports whether the case has a difference, and no finding came or went that would explain it.
func (c Change) IsChangedOnly() bool { return len(c.Broken)+len(c.Fixed) == 0 && len(c.Changed) > 0 }

// String reports the error, or the findings that came and went, as [result.Result.String] does.
func (c Change) String() string {
	if c.Error != "" {
		return result.NotRun(c.Case, nil, errors.New(c.Error), c.Invalid).String()
	}
	var b strings.Builder
	for i, findings := range [][]result.Finding{c.Broken, c.Fixed} {
		if report := c.after; len(findings) > 0 {
			report.Case, report.Findings, report.Verdict = c.Case, findings, result.Verdict(baseline.Kinds[i])
			b.WriteString(report.String())
		}
	}
	return b.String()
}

// Options configure [Run].
type Options struct {
	// Base and Head run the two bridges. Both need KeepRPCs, unless FindingsOnly is set.
	Base, Head *runner.Runner
	// FindingsOnly ignores the outputs that have no Terraform counterpart.
	FindingsOnly bool
	// Baseline, if set, holds the accepted differences. Update adds the current ones to it.
	Baseline baseline.Directory
	Update   bool
}

// Run runs cases on both bridges, and yields the changes in order. Both are compared with the same
// Terraform run. Known findings are compared like new ones.
func Run(ctx context.Context, inputs []Input, options Options) iter.Seq[Change] {
	options.Base, options.Head = options.Base.WithReruns(runner.UnconfirmedLabels), options.Head.WithReruns(runner.UnconfirmedLabels)
	return runner.RunEach(ctx, options.Head, inputs, options.compareCase)
}

func (o Options) compareCase(ctx context.Context, input Input) Change {
	change := Change{Case: input.Name, Broken: []result.Finding{}, Fixed: []result.Finding{}, Changed: []baseline.Difference{}}
	c, err := input.Load()
	if err != nil {
		change.Error, change.Invalid = err.Error(), true
		return change
	}
	before, after, err := o.runBoth(ctx, c)
	if change.after = after; err != nil {
		change.Error, change.Invalid = err.Error(), after.Invalid
		return change
	}
	sections := baseline.AllSections
	if o.FindingsOnly {
		sections = baseline.FindingSections
	}
	differences, err := baseline.Check{
		Directory: o.Baseline, Name: input.RecordName, Update: o.Update, RetainStored: true,
		Sections: sections, Reference: baseline.NewRecord(before, sections),
		Rerun: func() (baseline.Record, result.Result, error) {
			before, after, err := o.runBoth(ctx, c)
			return baseline.NewRecord(before, sections), after, err
		},
	}.Run(after)
	if err != nil {
		change.Error = err.Error()
		return change
	}
	var added, removed []baseline.Line
	for _, d := range differences {
		actual, expected := d.GetLines()
		// An accepted finding that is gone has no counterpart in before, so it is reported as a line.
		if d.Kind() == baseline.Changed || len(actual)+len(selectFindings(before, expected)) == 0 {
			change.Changed = append(change.Changed, d)
		} else {
			added, removed = append(added, actual...), append(removed, expected...)
		}
	}
	change.Broken, change.Fixed = selectFindings(after, added), selectFindings(before, removed)
	return change
}

func (o Options) runBoth(ctx context.Context, c *schemas.Case) (before, after result.Result, err error) {
	if after = o.Head.Run(ctx, c); after.Verdict == result.Error {
		return before, after, fmt.Errorf("on bridge %s: %s", o.Head.Bridge(), after.Error)
	}
	if before, err = o.Base.RunPulumiAgainst(ctx, after); err != nil {
		err = fmt.Errorf("on bridge %s: %w", o.Base.Bridge(), err)
	}
	return before, after, err
}

// selectFindings returns the findings of res that have one of lines.
func selectFindings(res result.Result, lines []baseline.Line) []result.Finding {
	return append([]result.Finding{}, compare.Filter(res.Findings, func(f result.Finding) bool {
		return slices.ContainsFunc(baseline.GetFindingLines(f), func(line baseline.Line) bool { return slices.Contains(lines, line) })
	})...)
}

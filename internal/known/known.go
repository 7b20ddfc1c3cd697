// Package known checks the entries of a catalogue of known divergences, and writes new ones.
package known

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

// Status is the outcome of running an entry's own case.
type Status string

// The statuses.
const (
	// Holds means that the entry matches a finding, and that none is new.
	Holds Status = "holds"
	// NotInYAML means that it holds, but not through the pulumi CLI, whose program is Pulumi YAML.
	NotInYAML Status = "not_in_yaml"
	// NotInNodeJS means that it holds, but not on the Node.js SDK.
	NotInNodeJS Status = "not_in_nodejs"
	// Fixed means that the two sides now agree.
	Fixed Status = "fixed"
	// Inconclusive means that they agree, but the case no longer exercises what the entry is about.
	Inconclusive Status = "inconclusive"
	// Unmatched means that they still differ, but not as the entry says.
	Unmatched Status = "unmatched"
	// Incomplete means that the case has a new finding beside the entry's.
	Incomplete Status = "incomplete"
	NotRun     Status = "error"
)

// Check returns the status of entry, given the result of its case.
func Check(entry *schemas.Case, res result.Result) Status {
	switch {
	case res.Verdict == result.Error:
		return NotRun
	case len(res.Findings) == 0 && slices.ContainsFunc(res.Steps, func(s result.StepResult) bool { return s.Pulumi.Error != "" }) && !expectsFailure(entry):
		return Inconclusive
	case len(res.Findings) == 0:
		return Fixed
	case !slices.ContainsFunc(markWithEntry(entry, res), func(f result.Finding) bool { return f.Known != "" }):
		return Unmatched
	case len(res.New()) > 0:
		return Incomplete
	default:
		return Holds
	}
}

// expectsFailure reports whether entry is about an error, in which case a fix can make both sides fail.
func expectsFailure(entry *schemas.Case) bool {
	hasFailure := func(t *schemas.Type) bool { return len(t.Failures) > 0 }
	return slices.Contains(divergences.Aspects(entry), string(compare.Error)) || slices.ContainsFunc(entry.Resources, hasFailure)
}

// markWithEntry returns a result's findings as they would be with no other entry in the catalogue.
func markWithEntry(entry *schemas.Case, res result.Result) []result.Finding {
	findings := slices.Clone(res.Findings)
	for i := range findings {
		findings[i].Known = ""
	}
	divergences.Catalogue{entry}.Mark(res.Tested(), res.Terraform, res.Pulumi, findings)
	return findings
}

// A Label holds the user's metadata for a new entry. Only ID is required.
type Label struct{ ID, Description, Link string }

var validID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$`)

// Validate refuses an id that cannot name a file, or that the catalogue has.
func (l Label) Validate(catalogue divergences.Catalogue) error {
	if !validID.MatchString(l.ID) {
		return fmt.Errorf("an id is up to 100 letters, digits, dots, dashes and underscores, not %q: give one with --id", l.ID)
	}
	if other := catalogue.Entry(l.ID); other != nil {
		return fmt.Errorf("the id %q is already used by %s: give another with --id", l.ID, other.Name)
	}
	return nil
}

// ErrNothingNew is the error for a result that needs no entry.
var ErrNothingNew = errors.New("it has no new finding")

// NewEntry returns a result's case with a known block that covers its new findings.
func NewEntry(res result.Result, label Label) (*schemas.Case, error) {
	if len(res.New()) == 0 {
		return nil, ErrNothingNew
	}
	entry := res.Tested().Clone()
	entry.Description = cmp.Or(label.Description, entry.Description, res.Causes()[0].Signature.String())
	entry.Known = &schemas.Known{ID: label.ID, Link: label.Link}
	for i, f := range res.Findings {
		if f.Known != "" || markWithEntry(entry, res)[i].Known != "" {
			continue
		}
		match, err := buildMatch(res, result.Cause{Signature: res.Signature(f), Finding: f})
		if err != nil {
			return nil, err
		}
		if entry.Known.Matches = append(entry.Known.Matches, match); markWithEntry(entry, res)[i].Known == "" {
			return nil, fmt.Errorf("no match could be written for the %s", result.Describe(f))
		}
	}
	return entry, nil
}

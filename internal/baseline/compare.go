package baseline

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

// Kind classifies a difference between two records.
type Kind string

// The kinds, from the most important.
const (
	// Broken is a divergence from Terraform that is new or has new values.
	Broken Kind = "broken"
	// Fixed is a divergence from Terraform that is gone.
	Fixed Kind = "fixed"
	// Changed is a change in an output that has no Terraform counterpart.
	Changed Kind = "changed"
)

// Kinds lists the kinds, from the most important.
var Kinds = []Kind{Broken, Fixed, Changed}

// A Difference is a key whose values differ between the expected record and the actual one.
type Difference struct {
	Key
	// Expected and Actual hold the values that only one of the records has.
	Expected, Actual []string
}

// GetLines returns the values as lines.
func (d Difference) GetLines() (actual, expected []Line) {
	for _, value := range d.Actual {
		actual = append(actual, Line{d.Key, value})
	}
	for _, value := range d.Expected {
		expected = append(expected, Line{d.Key, value})
	}
	return actual, expected
}

// Kind classifies the difference. A failure that only changed its details is [Changed].
func (d Difference) Kind() Kind {
	aspect, _, _ := strings.Cut(d.Topic, " ")
	sameFailure := func(a, b string) bool {
		a, b = trimCommon(a, b) // MaskMessage keeps only the start of a message.
		return result.MaskMessage(a) == result.MaskMessage(b)
	}
	switch {
	case d.Section != Findings, aspect == string(compare.Error) && slices.EqualFunc(d.Expected, d.Actual, sameFailure):
		return Changed
	case len(d.Actual) > 0:
		return Broken
	default:
		return Fixed
	}
}

// MarshalJSON implements [json.Marshaler].
func (d Difference) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Kind     Kind     `json:"kind"`
		Step     int      `json:"step"`
		Section  Section  `json:"section"`
		Topic    string   `json:"topic"`
		Subject  string   `json:"subject"`
		Expected []string `json:"expected"`
		Actual   []string `json:"actual"`
	}{d.Kind(), d.Step, d.Section, d.Topic, d.Subject, append([]string{}, d.Expected...), append([]string{}, d.Actual...)})
}

// Compare returns the differences between two records, by kind and then by key.
func Compare(expected, actual Record) []Difference {
	byKey := map[Key]Difference{}
	for _, line := range expected.subtract(actual) {
		byKey[line.Key] = Difference{Key: line.Key, Expected: append(byKey[line.Key].Expected, line.Value)}
	}
	for _, line := range actual.subtract(expected) {
		byKey[line.Key] = Difference{line.Key, byKey[line.Key].Expected, append(byKey[line.Key].Actual, line.Value)}
	}
	maps.DeleteFunc(byKey, func(key Key, _ Difference) bool { return expected.contains(Line{key, Nondeterministic}) })
	return slices.SortedFunc(maps.Values(byKey), func(a, b Difference) int {
		return cmp.Or(slices.Index(Kinds, a.Kind())-slices.Index(Kinds, b.Kind()), compareKeys(a.Key, b.Key))
	})
}

// withLocalComponentsOf returns r with the findings that other has with local components. It completes
// the record of a run through the pulumi CLI, which has only remote components.
func (r Record) withLocalComponentsOf(other Record) Record {
	return sortLines(append(other.filter(func(line Line) bool { return strings.HasSuffix(line.Topic, localFormSuffix) }), r...))
}

// MayVary reports whether c has a set of blocks. What SDKv2 reads from one can depend on Go's map iteration order.
func MayVary(c *schemas.Case) bool {
	var hasSetBlock func(*schemas.Field) bool
	hasSetBlock = func(f *schemas.Field) bool {
		return f.IsBlock() && f.IsSet() || slices.ContainsFunc(f.Fields, hasSetBlock)
	}
	return c != nil && c.Binary == nil && slices.ContainsFunc(c.Releases(), func(release *schemas.Provider) bool {
		return slices.ContainsFunc(slices.Concat(release.Resources, release.DataSources, []*schemas.Type{release.Config}), func(t *schemas.Type) bool {
			return t != nil && slices.ContainsFunc(t.Fields, hasSetBlock)
		})
	})
}

// confirmationRunCount reduces the chance of a false alarm to 1 in 10,000 when both records come from
// runs that return a rare value 1 time in 8.
const confirmationRunCount = 5

// confirm returns the differences whose keys also differ in every rerun, if c [MayVary], and otherwise all of them.
func confirm(c *schemas.Case, differences []Difference, rerun func() ([]Difference, error)) ([]Difference, error) {
	for i := 0; i < confirmationRunCount && len(differences) > 0 && MayVary(c); i++ {
		repeated, err := rerun()
		if err != nil {
			return differences, err
		}
		differences = slices.DeleteFunc(differences, func(d Difference) bool {
			return !slices.ContainsFunc(repeated, func(other Difference) bool { return other.Key == d.Key })
		})
	}
	return differences, nil
}

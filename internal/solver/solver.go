// Package solver finds configurations that a provider accepts. It treats the provider's validators as a black box,
// and edits a configuration according to their diagnostics. Equal inputs give equal results.
package solver

import (
	"cmp"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Diagnostic is one error that a provider returns for a configuration.
type Diagnostic struct {
	// Attribute is the dot-separated field names of the error's path, without indexes. It may be empty.
	Attribute string
	Text      string
	// FromPlan is set for an error of a plan hook, which runs only if validation succeeds.
	FromPlan bool
}

// A Solver searches the configurations of one resource type, data source or provider.
type Solver struct {
	Fields schemas.Fields
	// Validate returns the errors in config, in any order.
	Validate func(config trace.Value) []Diagnostic
	// Seeds are configurations whose values are tried before generated ones.
	Seeds []trace.Value
}

const (
	// maxValidationCount and maxEditCount limit one search.
	maxValidationCount = 2000
	maxEditCount       = 64
	// validationErrorCost ranks one validation error above any number of plan errors, which it hides.
	validationErrorCost = 1000
)

// An attempt is a configuration with its sorted diagnostics.
type attempt struct {
	config      trace.Value
	diagnostics []Diagnostic
	cost        int
}

// A search is the state of one call of repair.
type search struct {
	*Solver
	invariant func(config trace.Value) bool
	// visited holds the text of each configuration that was validated.
	visited map[string]bool
}

// Repair returns a valid configuration that is close to config. If it finds none, it returns config and its first error.
func (s *Solver) Repair(config trace.Value) (trace.Value, error) {
	return s.repair(config, func(trace.Value) bool { return true })
}

// repair is Repair among the configurations that satisfy invariant.
func (s *Solver) repair(config trace.Value, invariant func(trace.Value) bool) (trace.Value, error) {
	state := &search{Solver: s, invariant: invariant, visited: map[string]bool{config.String(): true}}
	first := state.validate(config)
	current, found := first, true
	for editCount := 0; found && current.cost > 0 && editCount < maxEditCount; editCount++ {
		current, found = state.fixFirstError(current)
	}
	if !found || current.cost > 0 {
		return config, errors.New(first.diagnostics[0].Text)
	}
	return current.config, nil
}

func (s *search) validate(config trace.Value) attempt {
	a := attempt{config: config, diagnostics: s.Validate(config)}
	slices.SortFunc(a.diagnostics, func(x, y Diagnostic) int {
		return cmp.Or(strings.Compare(x.Attribute, y.Attribute), strings.Compare(x.Text, y.Text))
	})
	for _, d := range a.diagnostics {
		if a.cost++; !d.FromPlan {
			a.cost += validationErrorCost
		}
	}
	return a
}

// validateEach validates those of configs that are new and satisfy the invariant.
func (s *search) validateEach(configs iter.Seq[trace.Value]) iter.Seq[attempt] {
	return func(yield func(attempt) bool) {
		for config := range configs {
			if len(s.visited) >= maxValidationCount {
				return
			}
			if text := config.String(); !s.visited[text] && s.invariant(config) {
				if s.visited[text] = true; !yield(s.validate(config)) {
					return
				}
			}
		}
	}
}

// presenceMessage matches the SDKs' errors about which fields are set: those of ConflictsWith, ExactlyOneOf,
// AtLeastOneOf, RequiredWith and their Framework equivalents. No other value fixes them.
var presenceMessage = regexp.MustCompile(`conflicts with|(must|can|cannot) be (specified|configured)|Invalid Attribute Combination|Missing required argument`)

// fixFirstError returns the best edit that removes the first error of current.
func (s *search) fixFirstError(current attempt) (best attempt, found bool) {
	d := current.diagnostics[0]
	suspects := findSuspects(s.listNodes(current.config), d)
	if len(suspects) == 0 {
		suspects = s.listNodes(current.config)
	} else if !presenceMessage.MatchString(d.Text) {
		// A message usually quotes the value, so only a lower cost shows that the error is fixed.
		for next := range s.validateEach(s.proposeValues(current.config, suspects, d.Text)) {
			if next.cost < current.cost {
				return next, true
			}
		}
	}
	// Setting a field can add an error about its value, which the next edit fixes.
	for next := range s.validateEach(s.proposeStructures(current.config, suspects, d.Text)) {
		if !slices.Contains(next.diagnostics, d) && (!found || next.cost < best.cost) {
			if best, found = next, true; best.cost < current.cost {
				break
			}
		}
	}
	return best, found
}

var identifierPattern = regexp.MustCompile(`\w+`)

// findSuspects returns the nodes at or below the path of d, and the fields that its text names. Those that satisfy
// both come first.
func findSuspects(nodes []node, d Diagnostic) []node {
	identifiers := identifierPattern.FindAllString(d.Text, -1)
	var groups [3][]node
	for _, n := range nodes {
		isNamed := slices.Contains(identifiers, n.field.Name)
		// SDKv2 truncates a path at a set.
		isAtPath := d.Attribute != "" && strings.HasPrefix(n.attribute+".", d.Attribute+".")
		switch {
		case isAtPath && isNamed:
			groups[0] = append(groups[0], n)
		case isAtPath:
			groups[1] = append(groups[1], n)
		case isNamed && (d.Attribute == "" || !n.isSet() || presenceMessage.MatchString(d.Text)):
			groups[2] = append(groups[2], n)
		}
	}
	return slices.Concat(groups[:]...)
}

// proposeValues yields config with another value for one primitive among suspects.
func (s *Solver) proposeValues(config trace.Value, suspects []node, message string) iter.Seq[trace.Value] {
	return func(yield func(trace.Value) bool) {
		for _, n := range suspects {
			if !n.isSet() || n.value.Kind >= trace.List {
				continue
			}
			siblings := config.At(n.path[:len(n.path)-1])
			for _, v := range slices.Concat(s.listSeedValues(n.attribute), listCandidates(n.field, n.value, message)) {
				if siblings.Kind == trace.List && slices.ContainsFunc(siblings.Items, v.Equal) {
					continue // It could be a duplicate in a set.
				}
				if v.Secret = n.value.Secret; !yield(replaceAt(config, n.path, v)) {
					return
				}
			}
		}
	}
}

// maxCollectionSize is the largest size in a message that a collection is given.
const maxCollectionSize = 16

// proposeStructures yields config with one of suspects set, resized or unset.
func (s *Solver) proposeStructures(config trace.Value, suspects []node, message string) iter.Seq[trace.Value] {
	return func(yield func(trace.Value) bool) {
		for _, n := range suspects {
			if !n.isSet() && !yield(replaceAt(config, n.path, s.newValue(n.field, n.attribute, 0))) {
				return
			}
			if !n.isSet() || getElementField(n.field) == nil {
				continue
			}
			for _, size := range parseSizes(message, maxCollectionSize) {
				if !yield(replaceAt(config, n.path, s.resizeCollection(n, size))) {
					return
				}
			}
		}
		for _, n := range suspects {
			if n.isSet() && n.isOptionalField() && !yield(replaceAt(config, n.path, trace.Value{})) {
				return
			}
		}
	}
}

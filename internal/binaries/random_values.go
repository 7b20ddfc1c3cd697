package binaries

import (
	"slices"
	"strings"
	"sync"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/trace"
)

// A valueLocation identifies a value that the providers of both sides generate.
type valueLocation struct {
	address, path string
	// applyCount counts the creates, updates and deletes of the resource so far.
	applyCount int
}

// providerValues holds the values that one side's provider returned and had not received.
type providerValues struct {
	mu          sync.Mutex
	applyCounts map[string]int
	values      map[valueLocation][]trace.Value
}

func (c *providerValues) add(e fixtures.Exchange) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.Address == "" || e.Returned.Kind == trace.Null {
		return
	}
	if c.values == nil {
		c.applyCounts, c.values = map[string]int{}, map[valueLocation][]trace.Value{}
	}
	if e.Applies {
		c.applyCounts[e.Address]++
	}
	for _, d := range append(trace.Diff(e.Given, e.Returned), trace.Difference{Path: trace.Path{}.Key("private"), B: e.Private}) {
		location := valueLocation{e.Address, d.Path.String(), c.applyCounts[e.Address]}
		if !slices.ContainsFunc(c.values[location], d.B.Equal) {
			c.values[location] = append(c.values[location], d.B)
		}
	}
}

// A RandomValueMatcher recognizes differences that are caused by random values.
//
// Values of the same shape that the two providers generated at the same location are treated as equal. A random value
// that the bridge drops, modifies or fails to update is still a finding.
type RandomValueMatcher struct {
	// pairs holds Terraform's text and Pulumi's.
	pairs [][2]string
	// declared are the paths that the case compares only by shape.
	declared []string
}

func newRandomValueMatcher(tf, pu *providerValues, declared []string) RandomValueMatcher {
	c := RandomValueMatcher{declared: declared}
	for location, values := range tf.values {
		for _, a := range values {
			for _, b := range pu.values[location] {
				if !slices.ContainsFunc(pu.values[location], a.Equal) && !slices.ContainsFunc(values, b.Equal) {
					c.addPairs(a, b)
				}
			}
		}
	}
	return c
}

func (c *RandomValueMatcher) addPairs(a, b trace.Value) {
	if !haveSameShape(a, b) {
		return
	}
	if a.Text != b.Text {
		c.pairs = append(c.pairs, [2]string{a.Text, b.Text})
	}
	for i := range a.Items {
		c.addPairs(a.Items[i], b.Items[i])
	}
}

// haveSameShape compares kind, emptiness, length and keys, but not contents.
func haveSameShape(a, b trace.Value) bool {
	return a.Kind == b.Kind && a.Type == b.Type && (a.Text == "") == (b.Text == "") && len(a.Items) == len(b.Items) && slices.Equal(a.Keys, b.Keys)
}

// Matches reports whether the two sides' values at address and path differ only in random values.
func (c RandomValueMatcher) Matches(address string, path trace.Path, terraform, pulumi trace.Value) bool {
	fullPath := address + "." + path.String()
	if slices.ContainsFunc(c.declared, func(random string) bool {
		return fullPath == random || strings.HasPrefix(fullPath, random+".") || strings.HasPrefix(fullPath, random+"[")
	}) {
		return matchValues(terraform, pulumi, func(_, _ string) bool { return true })
	}
	return matchValues(terraform, pulumi, c.matchText)
}

func matchValues(a, b trace.Value, equalText func(a, b string) bool) bool {
	if !haveSameShape(a, b) || !equalText(a.Text, b.Text) {
		return false
	}
	others := slices.Clone(b.Items)
	for _, item := range a.Items {
		i := slices.IndexFunc(others, func(other trace.Value) bool { return matchValues(item, other, equalText) })
		if i < 0 || i > 0 && a.Kind != trace.Set {
			return false
		}
		others = slices.Delete(others, i, i+1)
	}
	return true
}

// matchText reports whether replacing substrings of a with their counterparts in pairs can produce b.
func (c RandomValueMatcher) matchText(a, b string) bool {
	type position struct{ a, b int }
	reached := map[position]bool{}
	for pending := []position{{}}; len(pending) > 0; {
		location := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; reached[location] {
			continue
		}
		reached[location] = true
		restA, restB := a[location.a:], b[location.b:]
		if restA == restB {
			return true
		}
		if restA != "" && restB != "" && restA[0] == restB[0] {
			pending = append(pending, position{location.a + 1, location.b + 1})
		}
		for _, pair := range c.pairs {
			if strings.HasPrefix(restA, pair[0]) && strings.HasPrefix(restB, pair[1]) {
				pending = append(pending, position{location.a + len(pair[0]), location.b + len(pair[1])})
			}
		}
	}
	return false
}

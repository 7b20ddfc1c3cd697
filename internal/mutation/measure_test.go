package mutation

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/internal/baseline"
)

func newObservation(recorded string, raw ...string) observation {
	o := observation{baseline.Record{{Section: baseline.Replies, Value: recorded}}, rawOutput{}}
	for _, part := range raw {
		o.output.add("reply", part)
	}
	return o
}

func TestClassify(t *testing.T) {
	same, differing, hidden := newObservation("a", "a"), newObservation("b", "b"), newObservation("a", "a", "extra")
	stable := newReference([]observation{same, same})
	varying := newReference([]observation{newObservation("a", "a", "random 1"), newObservation("a", "a", "random 2")})
	for name, test := range map[string]struct {
		reference reference
		runs      []observation
		expected  Status
	}{
		"equal output":              {stable, []observation{same}, Unchanged},
		"recorded difference":       {stable, []observation{differing, differing}, Killed},
		"difference in one run":     {stable, []observation{differing, same}, Unchanged},
		"unrecorded difference":     {stable, []observation{hidden, hidden}, Changed},
		"nondeterministic output":   {varying, []observation{newObservation("a", "a", "random 3")}, Unchanged},
		"lost deterministic output": {varying, []observation{newObservation("a"), newObservation("a")}, Changed},
	} {
		status, _ := classify(test.reference, 2, func() (next observation, _ error) {
			next, test.runs = test.runs[0], test.runs[1:]
			return next, nil
		})
		assert.Equal(t, test.expected, status, name)
	}
	status, evidence := classify(stable, 2, func() (observation, error) { return observation{}, errors.New("crashed\nstack") })
	assert.Equal(t, Killed, status)
	assert.Equal(t, "error: crashed", evidence)
}

func TestSampleIsSeededAndForcesTheOppositeOfReachedOutcomes(t *testing.T) {
	var conditions Conditions
	var reached []Outcome
	for i := range 26 {
		conditions = append(conditions, Condition{File: string(rune('a' + i)), Positions: []string{"1:1"}})
		reached = append(reached, Outcome(2*i))
	}
	sample := sampleMutants(conditions, reached, 1, 5)
	assert.Len(t, sample, 5)
	assert.Equal(t, sample, sampleMutants(conditions, reached, 1, 100)[:5])
	assert.NotEqual(t, sample, sampleMutants(conditions, reached, 2, 5))
	for _, mutant := range sample {
		assert.Regexp(t, ":true$", conditions.FormatName(mutant))
	}
}

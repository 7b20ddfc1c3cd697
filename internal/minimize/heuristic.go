package minimize

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Location identifies a finding within a case. Step counts from 1, and is 0 if unknown.
type Location struct {
	Step    int
	Address string
	Path    trace.Path
}

// tryHeuristics tests a few candidates without the parts unrelated to the finding's location. One usually replaces the
// first rounds, whose candidates are the most expensive.
func (s *search) tryHeuristics(ctx context.Context) error {
	var proposals []*candidate
	for _, reductions := range s.opts.Location.proposeReductions(s.Case, s.opts.FreezeSchema) {
		if c := s.buildCandidate(proposals, reductions...); c != nil && CountFields(c.Case) <= maxBatchFieldCount {
			proposals = append(proposals, c)
		}
	}
	passed, err := s.testCandidates(ctx, proposals)
	if len(passed) > 0 {
		s.accept(passed[0])
	}
	return err
}

func (p Location) proposeReductions(c *schemas.Case, frozen bool) [][]reduction {
	if p.Step == 0 {
		return nil
	}
	// The finding may need all the steps before its own, the first of them, the last, or none.
	stop := []reduction{stopBefore(p.Step)}
	var earlier []reduction
	for i := range p.Step - 1 {
		earlier = append(earlier, dropStep(i))
	}
	steps := [][]reduction{stop, slices.Concat(stop, earlier)}
	if len(earlier) > 1 {
		steps = append(steps, slices.Concat(stop, earlier[1:]), slices.Concat(stop, earlier[:len(earlier)-1]))
	}
	address := schemas.ParseAddress(p.Address)
	t := c.Releases()[p.Step-1].Type(address.Data, address.Type)
	if t == nil {
		return steps
	}
	var others []reduction
	for path, other := range allTypes(c) {
		if other.Name != t.Name {
			others = append(others, reduction{key: path + ": drop"})
		}
	}
	fields, path := [][]reduction{nil}, typePath(address.Data, t.Name)
	pathFields := t.Fields.ResolvePath(p.Path)
	// simplifications turn the field into a top-level string.
	var simplifications []reduction
	for i, f := range pathFields {
		if path += "." + f.Name; i == 0 || i == len(pathFields)-1 {
			fields = append(fields, []reduction{{key: path + keepOnly}})
		}
		if !frozen && i < len(pathFields)-1 {
			simplifications = append(simplifications, reduction{key: path + ": hoist"})
		} else if !frozen && f.Type != cty.String {
			simplifications = append(simplifications, reduction{key: path + ": string"})
		}
	}
	proposals := [][]reduction{stop, slices.Concat(stop, fields[len(fields)-1])}
	for _, fewerSteps := range steps {
		smallest := slices.Concat(fewerSteps, others, fields[len(fields)-1])
		proposals = append(proposals, smallest, slices.Concat(smallest, simplifications))
	}
	for _, fewerFields := range fields {
		proposals = append(proposals, slices.Concat(stop, others, fewerFields))
	}
	return proposals
}

// Package minimize reduces a case while it reproduces a finding. It runs nothing itself: the caller tests the
// candidates.
package minimize

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/crosstest/crosstest/schemas"
)

// Options specifies how to test candidates and which reductions are allowed.
type Options struct {
	// Test reports which candidates reproduce the finding. They are valid and uniquely named. It must not modify them.
	Test func(ctx context.Context, candidates []*schemas.Case) ([]bool, error)
	// Progress, if set, receives the current result after each call of Test.
	Progress func(Result)
	// Location, if set, determines the reductions to try first.
	Location Location
	// FreezeSchema is for a provider written in Go. The provider is not modified, except for fields that CanDrop
	// allows, and candidates are checked with ValidateSteps.
	FreezeSchema bool
	// CanDrop reports whether a field can be removed from a frozen schema. path lists the enclosing blocks and then
	// the field. Nil allows no removal.
	CanDrop func(t *schemas.Type, path []string) bool
}

// Result is the smallest case found.
type Result struct {
	Case *schemas.Case
	// Minimal is set once no single reduction preserves the finding.
	Minimal bool
	// Calls counts the calls of Test, and Candidates the cases that they were given.
	Calls, Candidates int
}

const (
	// maxBatchSize and maxBatchFieldCount limit one call of Test. A larger candidate runs alone.
	maxBatchSize       = 32
	maxBatchFieldCount = 4000
	// largeSchemaFieldCount is the schema size from which unused fields are removed first.
	largeSchemaFieldCount = 100
)

// Minimize reduces a copy of c, which must be valid and reproduce the finding. When ctx is done or Test fails, it
// returns the smallest case so far with the error.
func Minimize(ctx context.Context, c *schemas.Case, opts Options) (Result, error) {
	s := &search{opts: opts, Case: c.Clone(), verdicts: map[digest]bool{}, failed: map[string]bool{}}
	if err := s.validate(c); err != nil {
		return s.Result, err
	}
	s.accept(newCandidate(s.Case, nil))
	err := s.tryHeuristics(ctx)
	if err == nil {
		err = s.dropUnusedFields(ctx)
	}
	for err == nil && !s.Minimal {
		err = s.runRound(ctx)
	}
	return s.Result, err
}

type digest = [sha256.Size]byte

type search struct {
	opts Options
	Result
	// verdicts caches the results of Test. An accepted case is stored as false, which prevents cycles.
	verdicts map[digest]bool
	// failed is the set of reductions that have failed on any case. They are tried last.
	failed map[string]bool
}

type candidate struct {
	*schemas.Case
	reductions []reduction
	digest     digest
	size       int
}

func (s *search) validate(c *schemas.Case) error {
	if s.opts.FreezeSchema {
		return c.ValidateSteps()
	}
	return c.Validate()
}

func newCandidate(c *schemas.Case, reductions []reduction) *candidate {
	text := c.Print()
	return &candidate{Case: c, reductions: reductions, digest: sha256.Sum256(text), size: len(text)}
}

// buildCandidate applies reductions to the current case. It returns nil if the result is invalid, known to fail, or a
// duplicate of one of others.
func (s *search) buildCandidate(others []*candidate, reductions ...reduction) *candidate {
	c := newCandidate(newReducer(s.opts, reductions).apply(s.Case), reductions)
	if passes, tested := s.verdicts[c.digest]; tested && !passes ||
		slices.ContainsFunc(others, func(other *candidate) bool { return other.digest == c.digest }) {
		return nil
	}
	if s.validate(c.Case) != nil {
		s.verdicts[c.digest] = false
		return nil
	}
	return c
}

// testCandidates returns the candidates that reproduce the finding, smallest first.
func (s *search) testCandidates(ctx context.Context, candidates []*candidate) ([]*candidate, error) {
	var untested []*candidate
	var cases []*schemas.Case
	for _, c := range candidates {
		if _, tested := s.verdicts[c.digest]; !tested {
			named := *c.Case
			named.Name = fmt.Sprintf("%s (candidate %d)", c.Name, s.Candidates+len(cases)+1)
			untested, cases = append(untested, c), append(cases, &named)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(cases) > 0 {
		verdicts, err := s.opts.Test(ctx, cases)
		if err != nil {
			return nil, err
		}
		if len(verdicts) != len(cases) {
			return nil, fmt.Errorf("Options.Test returned %d verdicts for %d candidates", len(verdicts), len(cases))
		}
		s.Calls, s.Candidates = s.Calls+1, s.Candidates+len(cases)
		for i, c := range untested {
			s.verdicts[c.digest] = verdicts[i]
		}
	}
	passed := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !s.verdicts[c.digest] })
	slices.SortStableFunc(passed, func(a, b *candidate) int { return a.size - b.size })
	if len(cases) > 0 && s.opts.Progress != nil {
		progress := s.Result
		if len(passed) > 0 {
			progress.Case = passed[0].Case
		}
		s.opts.Progress(progress)
	}
	return passed, ctx.Err()
}

func (s *search) accept(c *candidate) { s.Case, s.verdicts[c.digest] = c.Case, false }

// dropUnusedFields tests a large schema with only the referenced fields, and then with increasing levels of
// unreferenced ones. Each candidate runs alone, because the next costs far more.
func (s *search) dropUnusedFields(ctx context.Context) error {
	total := CountFields(s.Case)
	if total < largeSchemaFieldCount {
		return nil
	}
	enumerator := newReducer(s.opts, nil)
	enumerator.apply(s.Case)
	for levels := 0; ; levels++ {
		reductions := enumerator.findUnusedFields(s.Case, levels)
		if len(reductions) == 0 {
			return nil
		}
		c := s.buildCandidate(nil, reductions...)
		if c == nil {
			continue
		}
		passed, err := s.testCandidates(ctx, []*candidate{c})
		if len(passed) > 0 {
			s.accept(c)
		}
		if len(passed) > 0 || err != nil {
			return err
		}
	}
}

// runRound tests the highest-priority reductions individually, and then combinations of those that passed.
func (s *search) runRound(ctx context.Context) error {
	batch, err := s.nextBatch(ctx)
	if s.Minimal = len(batch) == 0 && err == nil; len(batch) == 0 {
		return err
	}
	passed, err := s.testCandidates(ctx, batch)
	for _, c := range batch {
		s.failed[c.reductions[0].key] = !s.verdicts[c.digest]
	}
	if len(passed) == 0 {
		return err
	}
	best := passed[0]
	if err == nil {
		var combined []*candidate
		if combined, err = s.testCandidates(ctx, s.combineCandidates(passed)); len(combined) > 0 && combined[0].size < best.size {
			best = combined[0]
		}
	}
	s.accept(best)
	return err
}

func (s *search) nextBatch(ctx context.Context) ([]*candidate, error) {
	enumerator := newReducer(s.opts, nil)
	enumerator.apply(s.Case)
	getPriority := func(c reduction) int {
		if s.failed[c.key] {
			return int(c.rank + rankCount)
		}
		return int(c.rank)
	}
	slices.SortStableFunc(enumerator.offered, func(a, b reduction) int { return cmp.Or(getPriority(a)-getPriority(b), b.weight-a.weight) })
	var batch []*candidate
	fields := 0
	for _, next := range enumerator.offered {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := s.buildCandidate(batch, next)
		if c == nil {
			continue
		}
		if fields += CountFields(c.Case); len(batch) > 0 && fields > maxBatchFieldCount {
			break
		}
		if batch = append(batch, c); len(batch) == maxBatchSize {
			break
		}
	}
	return batch, nil
}

// combineCandidates applies the passed reductions cumulatively, and returns an even sample of the results.
func (s *search) combineCandidates(passed []*candidate) []*candidate {
	var chain []*candidate
	last := passed[0]
	for _, next := range passed[1:] {
		// Two exclusive reductions together would retain neither field.
		if next.reductions[0].exclusive && slices.ContainsFunc(last.reductions, func(c reduction) bool { return c.exclusive }) {
			continue
		}
		if c := s.buildCandidate(chain, slices.Concat(last.reductions, next.reductions)...); c != nil && c.digest != passed[0].digest {
			chain, last = append(chain, c), c
		}
	}
	const maxCombinationCount = 8
	if len(chain) <= maxCombinationCount {
		return chain
	}
	sample := make([]*candidate, maxCombinationCount)
	for i := range sample {
		sample[i] = chain[(i+1)*len(chain)/maxCombinationCount-1]
	}
	return sample
}

// CountFields returns the number of attributes and blocks in all the schemas of a case.
func CountFields(c *schemas.Case) int {
	count := 0
	for _, t := range allTypes(c) {
		count += countFields(t.Fields)
	}
	return count
}

func countFields(fields schemas.Fields) int {
	count := len(fields)
	for _, f := range fields {
		count += countFields(f.Fields)
	}
	return count
}

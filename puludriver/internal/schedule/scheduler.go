// Package schedule controls the order of the engine's concurrent work, so that a missing dependency
// reproduces on every run.
package schedule

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Scheduler decides the order of the concurrent work in one operation.
type Scheduler struct {
	Seed, StepIndex int
	// Applied is the configuration that was last applied, or nil.
	Applied *schemas.Config
	// Stored is the checkpoint before the operation.
	Stored []apitype.ResourceV3
	// Changes and PreviewEvents come from the operation's preview.
	Changes       map[string]trace.Change
	PreviewEvents []apitype.EngineEvent
	// GetAddress returns the Terraform address of one of the provider's resources, and "" for any other URN.
	GetAddress func(resource.URN) string
}

// OrderRegistrations returns the barrier that fixes the order of a program's registrations. If the
// driver does not make every registration, controlsAll is false and isRacy reports whether deletes can race.
func (s *Scheduler) OrderRegistrations(l Layout, createFirst map[string]bool, controlsAll bool) (barrier *Barrier, isRacy bool) {
	after := schemas.Graph{}
	for address := range l.Deferred {
		after[address] = slices.DeleteFunc(slices.Collect(maps.Keys(l.waits.Reach(address))),
			func(other string) bool { return !schemas.ParseAddress(other).IsManaged() })
	}
	racing := s.listRacingDeletes(l, createFirst)
	for i := 1; i < len(racing); i++ {
		switch {
		case l.waits.Reach(racing[i])[racing[i-1]]:
		case controlsAll:
			after[racing[i]] = append(after[racing[i]], racing[i-1])
		default:
			isRacy = true
		}
	}
	return newBarrier(after), isRacy
}

// listRacingDeletes returns the resources that may be deleted while the program runs, if any of them depends on another. The
// seed selects their order among those that the program permits.
func (s *Scheduler) listRacingDeletes(l Layout, createFirst map[string]bool) []string {
	var remaining []string
	for address, change := range s.Changes {
		// An update in a preview may turn out to be a replacement.
		if (change.Action == trace.Replace || change.Action == trace.Update) && !createFirst[address] {
			remaining = append(remaining, address)
		}
	}
	if len(remaining) < 2 || s.Applied == nil {
		return nil
	}
	dependsOnRemaining := func(g schemas.Graph) func(string) bool {
		return func(address string) bool {
			reached := g.Reach(address)
			return slices.ContainsFunc(remaining, func(other string) bool { return reached[other] })
		}
	}
	if !slices.ContainsFunc(remaining, dependsOnRemaining(s.Applied.Graph())) {
		return nil
	}
	s.shuffle(remaining)
	var ordered []string
	for blocked := dependsOnRemaining(l.waits); len(remaining) > 0; {
		next := slices.IndexFunc(remaining, func(address string) bool { return !blocked(address) })
		ordered, remaining = append(ordered, remaining[next]), slices.Delete(remaining, next, next+1)
	}
	return ordered
}

// shuffle orders addresses by the seed and the step index only. Removing one address does not reorder the others.
func (s *Scheduler) shuffle(addresses []string) {
	rank := func(address string) string {
		sum := sha256.Sum256(fmt.Append(nil, s.Seed, s.StepIndex, address))
		return string(sum[:])
	}
	slices.SortFunc(addresses, func(a, b string) int { return strings.Compare(rank(a), rank(b)) })
}

package minimize

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/crosstest/crosstest/schemas"
)

// A rank is the priority of a reduction. Lower ranks are tried first.
type rank int

const (
	// rankDeclaration covers steps, types, resources and modules.
	rankDeclaration rank = iota
	// rankMember covers fields, blocks and behavior.
	rankMember
	// rankDetail covers flags and values.
	rankDetail
	// rankSingleStep covers a reduction within a resource that applies to one step only.
	rankSingleStep
	rankCount
)

// A reduction is one edit that makes a case smaller.
type reduction struct {
	// key identifies the edit and its location in the unreduced case. Any reductions can therefore be combined, and
	// one reduction can apply at several locations.
	key string
	// Reductions are sorted by rank and then by weight, an estimate of the size removed.
	rank   rank
	weight int
	// exclusive marks a reduction that removes all fields but one.
	exclusive bool
}

// A reducer traverses a copy of a case and applies the selected reductions. With none selected, it enumerates the
// available reductions in offered.
type reducer struct {
	opts     Options
	selected map[string]bool
	offered  []reduction
	// offeredKeys is the set of keys in offered. It is nil unless the reducer is enumerating.
	offeredKeys map[string]bool
	// step is the key prefix of reductions that apply to the current step only.
	step string
	// release is the unreduced provider at the current step.
	release *schemas.Provider
	// partial is set in a step whose objects may omit attributes.
	partial bool
	// retainedPaths are the field paths of the selected exclusive reductions.
	retainedPaths []string
	// typeFieldCount is the number of fields in the current type.
	typeFieldCount int
	// configuredPaths is the set of field paths that steps set, and identifiers the names in expressions.
	configuredPaths, identifiers map[string]bool
}

func newReducer(opts Options, reductions []reduction) *reducer {
	k := &reducer{opts: opts, selected: map[string]bool{}, configuredPaths: map[string]bool{}, identifiers: map[string]bool{}}
	if len(reductions) == 0 {
		k.offeredKeys = map[string]bool{}
	}
	for _, c := range reductions {
		k.selected[c.key] = true
		if path, ok := strings.CutSuffix(c.key, keepOnly); ok {
			k.retainedPaths = append(k.retainedPaths, path)
		}
	}
	return k
}

// offer reports whether c is selected. Within a step it offers two variants: for all steps, and for this one.
func (k *reducer) offer(c reduction) bool {
	selected := k.offerOne(c)
	if k.step == "" {
		return selected
	}
	stepOnly := reduction{key: k.step + c.key, rank: rankSingleStep, weight: c.weight}
	if c.rank == rankDeclaration {
		stepOnly.rank = rankMember
	}
	return k.offerOne(stepOnly) || selected
}

func (k *reducer) offerOne(c reduction) bool {
	if k.offeredKeys != nil && !k.offeredKeys[c.key] {
		k.offeredKeys[c.key], k.offered = true, append(k.offered, c)
	}
	return k.selected[c.key]
}

func (k *reducer) shouldReduce(r rank, location, operation string) bool {
	return k.offer(reduction{key: location + ": " + operation, rank: r})
}

// resetSetting offers to give a setting its zero value.
func resetSetting[T comparable](k *reducer, r rank, location, operation string, setting *T) {
	var zero T
	if *setting != zero && k.shouldReduce(r, location, "no "+operation) {
		*setting = zero
	}
}

// reduceList offers to drop each item of list, and calls walk on the remaining items. name identifies an item across
// steps. If it is nil, the index does.
func reduceList[S ~[]T, T any](k *reducer, r rank, location string, list *S, name func(T) string, walk func(location string, item T)) {
	*list = mapReducedList(k, r, location, *list, name, func(location string, item T) T {
		if walk != nil {
			walk(location, item)
		}
		return item
	})
}

func mapReducedList[S ~[]T, T any](k *reducer, r rank, location string, list S, name func(T) string, walk func(location string, item T) T) S {
	isRemoved := k.selectDroppedRanges(r, location, len(list))
	var out S
	for i, item := range list {
		itemLocation := location + "[" + strconv.Itoa(i) + "]"
		if name != nil {
			itemLocation = location + " " + name(item)
		}
		if !k.shouldReduce(r, itemLocation, "drop") && !isRemoved[i] {
			out = append(out, walk(itemLocation, item))
		}
	}
	return out
}

// selectDroppedRanges offers to drop the halves of a long list, its quarters and so on.
func (k *reducer) selectDroppedRanges(r rank, location string, length int) []bool {
	const minRangeLength = 3
	isRemoved := make([]bool, length)
	for rangeLength := (length + 1) / 2; rangeLength >= minRangeLength; rangeLength = (rangeLength + 1) / 2 {
		for start := 0; start < length; start += rangeLength {
			if k.offer(reduction{key: fmt.Sprintf("%s: drop %d from %d", location, rangeLength, start), rank: r, weight: rangeLength}) {
				for i := start; i < min(start+rangeLength, length); i++ {
					isRemoved[i] = true
				}
			}
		}
	}
	return isRemoved
}

const stepWeight = 1000

func stopBefore(index int) reduction {
	return reduction{key: fmt.Sprintf("step %d: stop before", index+1)}
}
func dropStep(index int) reduction {
	return reduction{key: fmt.Sprintf("step %d: drop", index+1), weight: stepWeight}
}

// apply returns a copy of base with the selected reductions applied.
func (k *reducer) apply(base *schemas.Case) *schemas.Case {
	c := base.Clone()
	releases := base.Releases()
	var steps []*schemas.Step
	for i, step := range c.Steps {
		stop := stopBefore(i)
		if stop.weight = stepWeight * (len(c.Steps) - i); i > 0 && k.offer(stop) {
			break
		}
		if k.offer(dropStep(i)) {
			continue
		}
		if k.step = fmt.Sprintf("step %d, ", i+1); k.offeredKeys != nil && hasIdenticalAdjacentStep(base, i) {
			k.step = ""
		}
		k.walkStep(step, releases[i])
		k.step, k.partial = "", false
		resetSetting(k, rankMember, fmt.Sprint("step ", i+1), "run_program", &step.RunProgram)
		if step.Refresh && k.shouldReduce(rankMember, fmt.Sprint("step ", i+1), "no refresh") {
			step.Refresh, step.RunProgram = false, false
		}
		if step.Release != nil && !k.opts.FreezeSchema {
			resetSetting(k, rankMember, fmt.Sprint("step ", i+1), "sdk", &step.Release.SDK)
		}
		if step.Release != nil {
			k.reduceProvider(step.Release)
		}
		steps = append(steps, step)
	}
	c.Steps = steps
	k.reduceProvider(&c.Provider)
	if resetSetting(k, rankMember, "case", "schedule", &c.Schedule); c.Schedule != nil {
		resetSetting(k, rankDetail, "schedule", "seed", &c.Schedule.Seed)
		resetSetting(k, rankDetail, "schedule", "dependents_first", &c.Schedule.DependentsFirst)
	}
	resetSetting(k, rankMember, "pulumi", "explicit_provider", &c.Pulumi.ExplicitProvider)
	resetSetting(k, rankMember, "pulumi", "typed_provider_arguments", &c.Pulumi.TypedProviderArguments)
	resetSetting(k, rankMember, "pulumi", "raw_outputs", &c.Pulumi.RawOutputs)
	resetSetting(k, rankMember, "pulumi", "raw_resources", &c.Pulumi.RawResources)
	if k.offeredKeys == nil {
		repair(c)
	}
	return c
}

// hasIdenticalAdjacentStep reports whether a step adjacent to step i has the same configuration. Such steps are
// reduced only together, to preserve the empty diff between them.
func hasIdenticalAdjacentStep(c *schemas.Case, i int) bool {
	step := c.Steps[i]
	return step.Config != nil && slices.ContainsFunc(c.Steps[max(0, i-1):min(len(c.Steps), i+2)], func(other *schemas.Step) bool {
		return other != step && other.Config != nil && other.Config.Text() == step.Config.Text()
	})
}

// providers returns the first release of c and the release of each upgrade step.
func providers(c *schemas.Case) []*schemas.Provider {
	all := []*schemas.Provider{&c.Provider}
	for _, step := range c.Steps {
		if step.Release != nil {
			all = append(all, step.Release)
		}
	}
	return all
}

// allTypes yields every type of every release, with the prefix of its field paths.
func allTypes(c *schemas.Case) iter.Seq2[string, *schemas.Type] {
	return func(yield func(string, *schemas.Type) bool) {
		for _, p := range providers(c) {
			if p.Config != nil && !yield(providerPath, p.Config) {
				return
			}
			for i, t := range slices.Concat(p.Resources, p.DataSources) {
				if !yield(typePath(i >= len(p.Resources), t.Name), t) {
					return
				}
			}
		}
	}
}

const providerPath = "provider"

func typePath(data bool, name string) string {
	if data {
		return "data " + name
	}
	return "type " + name
}

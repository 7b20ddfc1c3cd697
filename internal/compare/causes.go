package compare

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Link is the evidence that ties a consequence to its cause. Being downstream of a known finding excuses
// nothing by itself, so the Link decides whether the cause's catalogue entry also covers the consequence.
// The constants are in order of strength.
type Link uint8

const (
	// Unlinked is the Link of a cause.
	Unlinked Link = iota
	// Unverified consequences are downstream of their cause, but Pulumi's value has no source in its own
	// config or state. They need a match of their own.
	Unverified
	// FromConfig consequences have a source in a raw config or in SDKv2's unfinished plan. A difference there
	// usually changes nothing else, so only an entry for a lossy input covers them.
	FromConfig
	// Incomparable consequences cannot be checked, because the sides no longer do the same thing. They are
	// covered, and listed as skipped.
	Incomparable
	// Propagated consequences carry the value of their cause.
	Propagated
)

// findCause returns the index of the earlier finding with the strongest link to f, and that link.
func (s *step) findCause(f Finding) (int, Link) {
	best, link := s.findStrongestLink(func(cause Finding) Link { return s.linkTo(cause, f) })
	consider := func(i int, candidate Link) {
		if i >= 0 && candidate > link {
			best, link = i, candidate
		}
	}
	for _, address := range slices.Sorted(maps.Keys(s.unobservedFailures)) {
		if s.isSameResource(address, f.Address) && f.Part != trace.PartConfig || address == providerAddress && f.Address == address {
			consider(s.unobservedFailures[address], s.limitByOrigin(f, Incomparable))
		}
	}
	switch {
	case f.Aspect == Error: // A failure that persists is repeated at later steps.
		consider(slices.IndexFunc(s.findings, f.repeats), Propagated)
	case f.Aspect == Calls && f.Callback == "": // Unknowns may have hidden a different action until apply.
		consider(s.findCauseOfAll(f, s.getRemainingActionPaths(f.Address)))
	case f.Aspect == Action:
		consider(s.findCauseOfAction(f))
	case f.Aspect == State && isID(f): // The cloud numbers its ids, so an extra create shows in every later id.
		consider(slices.IndexFunc(s.findings, func(cause Finding) bool {
			return (cause.Aspect == Calls && cause.Callback == "" || cause.Aspect == State && isID(cause)) && s.isSameResource(cause.Address, f.Address)
		}), Incomparable)
	}
	return best, link
}

// findStrongestLink searches the findings of this step and the persistent ones. It returns -1 if none is linked.
func (s *step) findStrongestLink(getLink func(cause Finding) Link) (best int, link Link) {
	best = -1
	candidates := slices.Clone(s.persistentFindings)
	for i := s.first; i < len(s.findings); i++ {
		candidates = append(candidates, i)
	}
	for _, i := range candidates {
		if candidate := getLink(s.findings[i]); candidate > link {
			if best, link = i, candidate; link == Propagated {
				break
			}
		}
	}
	return best, link
}

func isID(f Finding) bool { return f.Part == trace.PartID || f.Path.String() == "id" }

// linkTo returns how cause leads to f.
func (s *step) linkTo(cause, f Finding) Link {
	incomparableIf := func(linked bool) Link {
		if !linked {
			return Unlinked
		}
		return s.limitByOrigin(f, Incomparable)
	}
	switch {
	case f.Aspect == Secrecy || cause.Aspect == Secrecy:
		return s.linkSecrecy(cause, f)
	case f.Part == PartReason && cause.Aspect != Inputs:
		return Unlinked
	case isProgramValue(f):
		return s.linkProgramValue(cause, f)
	case cause.Aspect == Error:
		// The side that failed stopped early, which does not change the inputs of the calls that it made.
		return incomparableIf(cause.IsFailure() && f.Aspect != Inputs && f.Aspect != Hashes || cause.Part == PartReason && f.Part == PartMessage)
	case f.Aspect == Error:
		return s.linkError(cause, f)
	case f.Aspect == Order || cause.Aspect == Order:
		return incomparableIf(s.explainsOrder(cause, f))
	case cause.Address == providerAddress && f.Address != providerAddress:
		// The provider's configuration reaches a resource only through the values that the provider computes.
		return min(s.getValueLink(cause), incomparableIf(f.IsValue() && s.isProviderComputed(f)))
	case !s.isSameResource(cause.Address, f.Address):
		// A dependent's values change only through its raw config. A dependency's action can change its calls.
		return incomparableIf((f.Aspect == Calls || f.Aspect == Action) && changesIdentity(cause) && s.dependsOn(f.Address, cause.Address))
	case changesIdentity(cause):
		return incomparableIf(true)
	case f.Aspect == Action || f.Aspect == Calls:
		return Unlinked // These need a cause for every path: see findCauseOfAction.
	case f.Part == trace.PartTimeout: // A timeout is not derived from the resource's values.
		return Unlinked
	case isSameDifference(cause, f) && cause.Path.Related(f.Path):
		if !s.changesValue(cause) && s.changesValue(f) {
			return FromConfig
		}
		return Propagated
	case cause.Step < f.Step && s.overlapsPath(cause, f.Path) && s.isLostWrite(f):
		return min(s.getValueLink(cause), Unverified)
	case f.Aspect != Hashes && s.overlapsPath(cause, f.Path) && len(f.Path) > 0 == (len(cause.Path) > 0), isID(cause) && isID(f):
		return s.limitByOrigin(f, s.getValueLink(cause))
	case f.Aspect == Hashes && cause.Aspect == Inputs && cause.Path.CutAtSet().Related(f.Path): // A different element has a different hash.
		return Incomparable
	case f.IsValue() && s.isComputedFrom(f, cause):
		return min(s.getValueLink(cause), Incomparable)
	default:
		return Unlinked
	}
}

func isSameDifference(a, b Finding) bool {
	return a.IsValue() && b.IsValue() &&
		adapt.Untyped(a.Terraform).Equal(adapt.Untyped(b.Terraform)) && adapt.Untyped(a.Pulumi).Equal(adapt.Untyped(b.Pulumi))
}

// getValueLink returns the strongest link that a value computed from cause can have.
func (s *step) getValueLink(cause Finding) Link {
	switch {
	case s.changesValue(cause):
		return Propagated
	case cause.Aspect == Inputs:
		return FromConfig
	default:
		return Unlinked
	}
}

// changesValue reports whether f is a difference in a value that the provider computes with.
func (s *step) changesValue(f Finding) bool {
	switch {
	case f.Aspect != Inputs:
		return f.Aspect == Planned || f.Aspect == State && f.Part != trace.PartVersion
	case f.fromUpstream, f.Part == trace.PartState, f.Part == trace.PartOldGetters, f.Part == trace.PartID:
		return true
	case f.Part == trace.PartPlan, f.Part == trace.PartGetters:
		// SDKv2's plan callback runs before the bridge has applied ignore_changes and the defaults.
		return f.Callback != trace.OnPlan || s.release.SDKAt(f.Address) == schemas.Framework
	default: // The Framework's Configure, data sources and functions receive nothing but the raw config.
		return isSharedAddress(f.Address) && s.release.SDKAt(f.Address) == schemas.Framework
	}
}

// overlapsPath reports whether path is related to the path of cause. A set element that a failure left partly
// written has a different hash, so all its fields overlap.
func (s *step) overlapsPath(cause Finding, path trace.Path) bool {
	leftByFailure := cause.Aspect == State && !cause.IsCause() && s.findings[cause.Follows-1].IsFailure()
	return cause.Path.Related(path) || leftByFailure && cause.Path.CutAtSet().Related(path)
}

// isComputedFrom reports whether f is a computed value that depends on the field of cause: an id that the provider
// derives from it, or a Framework attribute, all of which are planned as unknown once anything changes.
func (s *step) isComputedFrom(f, cause Finding) bool {
	t := s.release.TypeAt(f.Address)
	if f.Aspect == State && isID(f) {
		return len(cause.Path) > 0 && t != nil && t.ID != nil && t.ID.Reads("self", cause.Path[0].Key)
	}
	along := s.getFields(f.Address).ResolvePath(f.Path)
	return s.release.SDKAt(f.Address) == schemas.Framework && f.Part == trace.PartPlan && rankUnknown(f) > 0 &&
		len(along) > 0 && along[len(along)-1].Computed
}

// linkSecrecy links an exposed secret to the same one at an earlier point or in a dependency, or to the reason why
// Pulumi still stores what it stored before.
func (s *step) linkSecrecy(cause, f Finding) Link {
	same := s.isSameResource(cause.Address, f.Address)
	before, wasStored := s.puBefore[f.Address]
	switch {
	case f.Aspect != Secrecy:
		return Unlinked
	case cause.Aspect == Secrecy && (same && cause.Path.Related(f.Path) ||
		s.hasReference(f) && s.getDependencies(f.Address)[cause.Address] && s.listLeavesAt(f).includesAny(s.listLeavesAt(cause))):
		return Propagated
	case f.Part == "" && wasStored && before.Value.Equal(s.pu.State[f.Address].Value) && !before.Value.At(f.Path.CutAtSet()).HasSecret() &&
		(cause.IsFailure() || same && changesIdentity(cause)):
		return Incomparable
	default:
		return Unlinked
	}
}

// linkError links a diagnostic to a different call or to different inputs of the call that returned it.
func (s *step) linkError(cause, f Finding) Link {
	if changesIdentity(cause) && (f.Address == "" || s.isSameResource(cause.Address, f.Address) || s.dependsOn(f.Address, cause.Address)) {
		return Incomparable
	}
	if cause.Aspect != Inputs && cause.Aspect != State || f.Part != "" && s.isProviderDiagnostic(s.tf, f) && s.isProviderDiagnostic(s.pu, f) {
		return Unlinked
	}
	returnedIt := func(call trace.Call) bool {
		return call.Address == trimDeposedSuffix(cause.Address) && (call.Failed && f.Part != PartWarning || f.Part == PartWarning && call.Callback == f.Callback)
	}
	if slices.ContainsFunc(s.tf.Calls, returnedIt) || slices.ContainsFunc(s.pu.Calls, returnedIt) {
		return Incomparable
	}
	return Unlinked
}

func (s *step) isProviderDiagnostic(side trace.Step, f Finding) bool {
	return hasProviderDiagnostic(side, f.Terraform.Text) || hasProviderDiagnostic(side, f.Pulumi.Text)
}

func hasProviderDiagnostic(side trace.Step, text string) bool {
	return slices.ContainsFunc(side.ProviderDiagnostics, func(m trace.Diagnostic) bool { return m.Text == text })
}

// changesIdentity reports whether, after f, the two sides manage different objects at its address.
func changesIdentity(f Finding) bool {
	switch f.Aspect {
	case Action:
		return true
	case Calls:
		return f.Callback != trace.OnPlan
	case State:
		return f.Part != trace.PartVersion && len(f.Path) == 0
	default:
		return false
	}
}

package compare

import (
	"strings"

	"github.com/crosstest/crosstest/trace"
)

// This file traces a value that the program computes to the dependency that it is taken from.

// isProgramValue reports whether f is a value that the program computes: a raw config, an argument or an output.
// No difference in actions or calls affects it, except through the values that it refers to.
func isProgramValue(f Finding) bool {
	return f.Aspect == Inputs && (f.Part == trace.PartConfig || f.Part == trace.PartArguments) ||
		f.Aspect == State && isOutputAddress(f.Address)
}

// linkProgramValue links a value that the program computes to the same difference in an earlier call, or to a
// dependency from which Pulumi's value is taken.
func (s *step) linkProgramValue(cause, f Finding) Link {
	switch {
	case s.isSameResource(cause.Address, f.Address) && isProgramValue(cause) && isSameDifference(cause, f) && cause.Path.Related(f.Path):
		return Propagated
	case cause.Aspect == Error || !s.hasReference(f) || s.isSameResource(cause.Address, f.Address) && !isSharedAddress(f.Address) || !s.dependsOn(f.Address, cause.Address):
		return Unlinked
	case !changesIdentity(cause) && (!s.changesValue(cause) || cause.Aspect == Inputs && !isSharedAddress(cause.Address)):
		return Unlinked // A dependent sees only what its dependency planned and stored.
	case f.Origin&InDependency == 0:
		return Unverified
	case changesIdentity(cause):
		return Incomparable
	case carriesDifference(cause, f):
		return Propagated
	default:
		return Unverified
	}
}

// carriesDifference reports whether what differs in f includes what differs in cause, on the same side.
func carriesDifference(cause, f Finding) bool {
	subtract := func(a, b trace.Value) leafSet {
		remaining := leafSet{}.add("", a)
		for l := range (leafSet{}).add("", b) {
			delete(remaining, l)
		}
		return remaining
	}
	if lost := subtract(f.Terraform, f.Pulumi); len(lost) > 0 {
		return lost.includesAny(leafSet{}.add("", cause.Terraform))
	}
	if gained := subtract(f.Pulumi, f.Terraform); len(gained) > 0 {
		return gained.includesAny(leafSet{}.add("", cause.Pulumi))
	}
	return cause.Terraform.EqualWithoutZeros(cause.Pulumi, trace.AllZeros) || len(subtract(cause.Terraform, cause.Pulumi)) == 0
}

// includesAny reports whether the text of a leaf of set is that of one of parts, or has it as a substring.
func (set leafSet) includesAny(parts leafSet) bool {
	for whole := range set {
		for part := range parts {
			if whole.text == part.text || len(part.text) > 1 && strings.Contains(whole.text, part.text) {
				return true
			}
		}
	}
	return false
}

// listLeavesAt returns the leaves of Pulumi's planned, stored and returned values at the path of f.
func (s *step) listLeavesAt(f Finding) leafSet {
	path := f.Path.CutAtSet()
	return leafSet{}.add("", s.pu.Changes[f.Address].Planned.At(path)).add("", s.pu.State[f.Address].Value.At(path)).add("", s.pu.Results[f.Address].At(path))
}

// isTakenFromDependency reports whether each part of Pulumi's value of f that Terraform's lacks is unknown, or
// includes a value that Pulumi has for a dependency.
func (s *step) isTakenFromDependency(f Finding) bool {
	upstream, shared := leafSet{}, map[string]bool{unknownText: true}
	for address := range s.getDependencies(f.Address) {
		for _, v := range []trace.Value{s.pu.Changes[address].Planned, s.puBefore[address].Value, s.pu.State[address].Value, s.pu.Results[address]} {
			upstream.add("", v)
		}
	}
	inTerraform := leafSet{}.add("", f.Terraform)
	for _, call := range s.tf.Calls { // Terraform's unknown has a value in its later calls.
		if call.Address == f.Address && f.Terraform.HasUnknown() {
			inTerraform.add("", call.Inputs[trace.PartConfig].At(f.Path.CutAtSet()))
		}
	}
	for l := range inTerraform {
		shared[l.text] = true
	}
	for l := range (leafSet{}).add("", f.Pulumi) {
		if !shared[l.text] && !(leafSet{l: true}).includesAny(upstream) {
			return false
		}
	}
	return true
}

// hasReference reports whether the configuration of the top-level field of f refers to anything.
func (s *step) hasReference(f Finding) bool {
	r := s.findResource(f.Address)
	if r == nil || len(f.Path) == 0 {
		return true
	}
	key := [2]string{f.Address, f.Path[0].Key}
	if _, cached := s.fieldHasReference[key]; !cached {
		s.fieldHasReference[key] = len(r.SelectField(f.Path[0].Key).References()) > 0
	}
	return s.fieldHasReference[key]
}

package compare

import (
	"slices"

	"github.com/crosstest/crosstest/trace"
)

// markRetriedCreates adds a difference by design for each resource that is partially created on both sides:
// Terraform replaces it and Pulumi updates it. Its consequences are by design too, by the usual rules.
func (s *step) markRetriedCreates() {
	if s.config == nil {
		return
	}
	for address := range s.config.AllResources() {
		// A failed update leaves only Pulumi's resource marked, and both tools retry it.
		isPartial := func(stored string) bool { return s.tfBefore[stored].Tainted && s.puBefore[stored].Tainted }
		if slices.ContainsFunc(append(s.config.MovedFrom(address), address), isPartial) {
			s.findings = append(s.findings, Finding{Step: s.number, Aspect: Action, Address: address, Part: trace.PartState, byDesign: true})
		}
	}
}

func (s *step) isRetriedCreate(address string) bool {
	return slices.ContainsFunc(s.findings[s.first:], func(f Finding) bool { return f.byDesign && f.IsCause() && f.Address == address })
}

// canFollowByDesign reports whether calling another callback of the provider can account for f. It cannot for an
// exposed secret, a crash, or a tool's own error.
func (s *step) canFollowByDesign(f Finding) bool {
	switch {
	case f.Aspect != Error:
		return f.Aspect != Secrecy
	case len(s.pu.Panics) > 0:
		return false
	case f.IsFailure() && f.Pulumi.Kind == trace.Null:
		return hasFailedCall(s.tf)
	case f.IsFailure():
		return DisplaysProviderError(s.pu)
	default:
		return f.Part == PartMessage || f.Part == PartWarning
	}
}

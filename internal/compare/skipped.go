package compare

import (
	"cmp"
	"slices"
)

// A Skip is something that was not compared, so that its silence is not taken for agreement.
type Skip struct {
	// Step counts from 1.
	Step int `json:"step"`
	// Address is empty if the skip concerns the whole step.
	Address string `json:"address"`
	Reason  string `json:"reason"`
}

// The reasons for a Skip.
const (
	reasonPlanFailed       = "planning failed, so actions, planned values and lifecycle calls are not compared"
	reasonStepFailed       = "the step failed, so outputs, data source results and the order of calls are not compared"
	reasonStaleInPulumi    = "Pulumi's state is still in an earlier release's form, so it is compared only when the provider receives it"
	reasonStaleInTerraform = "Terraform's state is still in an earlier release's form, so it is compared only when the provider receives it"
	reasonPartialCreate    = "Terraform replaces a partially created resource and Pulumi updates it, so its action, calls and computed values are not compared"
	reasonIgnored          = "the value varies between runs of the provider under Terraform"
	reasonFindingLimit     = "only the first 1,000 differences in one value are examined"
	reasonDeleteOrder      = "the order of its deletes is not compared, because it has a deposed object or an uncontrolled delete-first replacement"
	reasonFailedPlan       = "the Framework's plan is incomplete after an error, in an order that varies"
	reasonImportPlan       = "Pulumi previews no values for an import, so only its action, calls and state are compared"
	reasonCascaded         = "Pulumi makes no diff of a replacement that a dependency forces, so its changed paths are not compared"
	reasonStaleDiff        = "Pulumi's state is in an earlier release's form, so the displayed diff and the old indices of sets are not checked"
	reasonImportProgram    = "the configuration generated from the imported state is invalid or plans a change under Terraform, so the generated program is not checked"
	reasonFirstError       = "each tool stopped at a different error of the provider"
)

// IsFindingLimit reports whether differences were dropped, any of which may be new.
func (s Skip) IsFindingLimit() bool { return s.Reason == reasonFindingLimit }

func (s *step) skip(address, reason string) {
	s.skipped = append(s.skipped, Skip{s.number, address, reason})
}

// MergeSkips returns the distinct skips of several lists, sorted.
func MergeSkips(lists ...[]Skip) []Skip {
	merged := slices.Concat(lists...)
	slices.SortFunc(merged, func(a, b Skip) int {
		return cmp.Or(a.Step-b.Step, cmp.Compare(a.Address, b.Address), cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(merged)
}

// ListIncomparable returns a Skip for each known finding whose values could not be checked.
func ListIncomparable(findings []Finding) (skipped []Skip) {
	for _, f := range findings {
		if f.Known != "" && f.Link == Incomparable {
			skipped = append(skipped, Skip{f.Step, f.Address, "after " + f.Known + " the sides do different things, so their other differences are not verified"})
		}
	}
	return MergeSkips(skipped)
}

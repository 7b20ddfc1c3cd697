package compare

import (
	"cmp"
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// comparePlans compares the action, the paths and the planned state of each resource.
func (s *step) comparePlans() {
	if s.failedToPlan() || s.failed() && (s.kind == schemas.Refresh || s.kind == schemas.ImportStep) {
		s.skip("", reasonPlanFailed)
		return
	}
	for _, address := range s.sortByDependency(listAddresses(s.tf.Changes, s.pu.Changes)) {
		tf, pu := s.tf.Changes[address], s.pu.Changes[address]
		// A refresh also stores the upgraded form, which only one side may have done before.
		if s.kind == schemas.Refresh && (s.tfBefore[address].Stale || s.puBefore[address].Stale) &&
			tf.Action != trace.Delete && pu.Action != trace.Delete {
			s.skipStale(address, s.puBefore[address])
			continue
		}
		if s.kind == schemas.Refresh {
			tf, pu = s.normalizeRefreshAction(address, tf, s.tfBefore, s.tf.State), s.normalizeRefreshAction(address, pu, s.puBefore, s.pu.State)
		}
		if s.isRetriedCreate(address) || !s.compareActions(address, tf, pu) {
			continue
		}
		if tf.Action == trace.Import {
			s.skip(address, reasonImportPlan)
			continue
		}
		s.addAll(diffValues(Finding{Aspect: Planned, Address: address}, s.normalizeState(address, tf.Planned), s.normalizeState(address, pu.Planned)))
		if pu.Cascaded { // Pulumi names only the paths that come from the dependency.
			s.skip(address, reasonCascaded)
			s.reportUnmatchedPaths(address, PartReplaces, pu.ReplacePaths, slices.Concat(tf.ReplacePaths, tf.Paths), false)
			continue
		}
		s.comparePaths(address, PartChanges, tf.Paths, pu.Paths)
		s.comparePaths(address, PartReplaces, tf.ReplacePaths, pu.ReplacePaths)
	}
}

// sortByDependency sorts addresses so that a cause is found before its consequences.
func (s *step) sortByDependency(addresses []string) []string {
	if len(addresses) > 1 {
		depth := make(map[string]int, len(addresses))
		for _, address := range addresses {
			depth[address] = len(s.getDependencies(trimDeposedSuffix(address)))
		}
		slices.SortStableFunc(addresses, func(a, b string) int { return depth[a] - depth[b] })
	}
	return addresses
}

func (s *step) compareActions(address string, tf, pu trace.Change) bool {
	differ := func(part trace.Part, describe func(trace.Change) string) bool {
		if describe(tf) != describe(pu) {
			s.add(Finding{Aspect: Action, Address: address, Part: part, Terraform: textValue(describe(tf)), Pulumi: textValue(describe(pu))})
		}
		return describe(tf) != describe(pu)
	}
	either := func(yes bool, ifYes, ifNo string) string {
		if yes {
			return ifYes
		}
		return ifNo
	}
	return !differ("", func(c trace.Change) string { return string(cmp.Or(c.Action, trace.None)) }) &&
		!differ(PartReplaceOrder, func(c trace.Change) string { return either(c.CreateFirst, "create first", "delete first") }) &&
		!differ(PartReplaceOrder, func(c trace.Change) string {
			return either(c.UnexpectedDeleteFirst, "the provider asks to delete first", "the provider accepts either order")
		}) &&
		!differ(PartAfterImport, func(c trace.Change) string { return either(c.ThenUpdate, "import, then update", "import") })
}

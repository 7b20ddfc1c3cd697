package compare

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// PartValue marks a dependency that Pulumi has only by way of a component, though a value
// passes along it. Pulumi then does not carry a replacement over to the dependent.
const PartValue trace.Part = "value"

// An Edge is the dependency that a finding about order concerns. It starts at the finding's address.
type Edge struct {
	To string `json:"to"`
	// Via holds the variables, outputs, data sources, modules and providers that it passes through.
	Via []string `json:"via,omitempty"`
	// Stored is set when Pulumi has it and still ran the two ends out of order.
	Stored bool `json:"stored,omitempty"`
	// OvertakenAt is the step at which Pulumi went on to delete To before its dependent, or 0.
	OvertakenAt int `json:"overtaken_at,omitempty"`
}

// configuredOrder holds the dependencies that a configuration declares.
type configuredOrder struct {
	graph   schemas.Graph
	managed map[string]bool
	// flows is nil where there is no module to lose the source of a value.
	flows schemas.Graph
}

func newConfiguredOrder(config *schemas.Config) *configuredOrder {
	c := &configuredOrder{graph: config.Graph(), managed: map[string]bool{}}
	for address, r := range config.AllResources() {
		c.managed[address] = !r.Data
	}
	if len(config.Modules) > 0 {
		c.flows = config.DataFlowGraph()
	}
	return c
}

func (c *configuredOrder) nearest(g schemas.Graph, from string) map[string][]string {
	return g.FindNearest(from, func(address string) bool { return c.managed[address] })
}

func getStoredGraph(state map[string]trace.Resource) schemas.Graph {
	g := schemas.Graph{}
	for address, r := range state {
		if len(r.DependsOn) > 0 {
			g[address] = r.DependsOn
		}
	}
	return g
}

func (s *step) compareOrder() {
	before := s.applied
	switch {
	case s.failedToPlan() && s.tf.Failed == s.pu.Failed:
	case s.failed() && s.kind != schemas.Plan && s.kind != schemas.Get:
		s.applied = nil
	case s.kind == schemas.Apply:
		if s.applied = nil; len(getStoredGraph(s.tf.State)) > 0 {
			s.applied = newConfiguredOrder(s.config)
		}
	}
	if s.applied != nil {
		s.compareStoredEdges()
	}
	if s.failed() {
		s.skip("", reasonStepFailed)
		return
	}
	if before != nil {
		s.compareDeleteOrder(before)
	}
	if s.applied != nil && s.kind == schemas.Apply {
		s.compareWriteOrder()
	}
}

// compareStoredEdges reports each dependency of Terraform's that Pulumi lacks, even indirectly. One
// that others imply is left out, and so is one that Terraform has kept after the
// configuration dropped it.
func (s *step) compareStoredEdges() {
	tf, pu := getStoredGraph(s.tf.State), getStoredGraph(s.pu.State)
	for _, address := range s.sortByDependency(listAddresses(tf, nil)) {
		dependent, inPulumi := s.pu.State[address]
		if !inPulumi {
			continue
		}
		inTerraform, reached := tf.Reach(address), pu.Reach(address)
		direct, sources := s.applied.nearest(s.applied.graph, address), s.applied.nearest(s.applied.flows, address)
		for _, other := range slices.Sorted(maps.Keys(direct)) {
			_, exists := s.pu.State[other]
			via, isSource := sources[other]
			named := slices.Contains(dependent.DependsOn, other) && !slices.Contains(dependent.Indirect, other)
			switch f := (Finding{Aspect: Order, Address: address}); {
			case !exists || !inTerraform[other]:
			case !reached[other]:
				f.Terraform, f.Pulumi, f.Edge = textValue("depends on "+other), textValue("does not"), &Edge{To: other, Via: direct[other]}
				s.addPersistent(f)
			case isSource && !named && !dependent.ValuesUntracked:
				f.Terraform, f.Pulumi = textValue("takes a value from "+other), textValue("only comes after it")
				f.Part, f.Edge = PartValue, &Edge{To: other, Via: via}
				s.addPersistent(f)
			}
		}
	}
}

// indexAppliedCalls returns, by address, the index of the last apply-phase call of one of callbacks.
func indexAppliedCalls(side trace.Step, callbacks ...trace.Callback) map[string]int {
	at := map[string]int{}
	for i, call := range side.Calls {
		if call.Phase == trace.Applying && slices.Contains(callbacks, call.Callback) {
			at[call.Address] = i
		}
	}
	return at
}

// isOrderSwapped reports whether Terraform ran first's call before second's, and Pulumi the other way round.
func isOrderSwapped(tf, pu map[string]int, first, second string) bool {
	inOrder := func(at map[string]int, a, b string) bool {
		i, ranA := at[a]
		j, ranB := at[b]
		return ranA && ranB && i < j
	}
	return inOrder(tf, first, second) && inOrder(pu, second, first)
}

// DeletesFirst reports whether a change is a replacement that deletes before it creates.
func DeletesFirst(c trace.Change) bool {
	return c.Cascaded || c.Action == trace.Replace && !c.CreateFirst
}

// compareDeleteOrder reports each delete that overtook that of a dependent.
func (s *step) compareDeleteOrder(before *configuredOrder) {
	tf, pu := indexAppliedCalls(s.tf, trace.OnDelete), indexAppliedCalls(s.pu, trace.OnDelete)
	tfEdges, puEdges := getStoredGraph(s.tfBefore), getStoredGraph(s.puBefore)
	hasDeposed := func(address string) bool { return trace.HasDeposed(s.puBefore, address) }
	deleted := listAddresses(pu, nil)
	for _, address := range deleted {
		inTerraform, configured, reached := tfEdges.Reach(address), before.graph.Reach(address), puEdges.Reach(address)
		for _, other := range deleted {
			unspecified := s.pu.DeleteOrderUnspecified && DeletesFirst(s.pu.Changes[address]) && DeletesFirst(s.pu.Changes[other])
			if !inTerraform[other] || !configured[other] {
				continue
			}
			if unspecified || hasDeposed(address) || hasDeposed(other) {
				s.skip(address, reasonDeleteOrder)
				continue
			}
			if !isOrderSwapped(tf, pu, address, other) {
				continue
			}
			via := before.graph.FindNearest(address, func(target string) bool { return target == other })[other]
			i := s.add(Finding{
				Aspect: Order, Address: address, Callback: trace.OnDelete, Edge: &Edge{To: other, Via: via, Stored: reached[other]},
				Terraform: textValue("is deleted before " + other), Pulumi: textValue("is overtaken by the delete of " + other),
			})
			if i >= 0 && !s.findings[i].IsCause() {
				if lost := s.findings[s.findings[i].Follows-1]; lost.Address == address && lost.Edge != nil && lost.Edge.To == other && lost.Edge.OvertakenAt == 0 {
					lost.Edge.OvertakenAt = s.number
				}
			}
		}
	}
}

// compareWriteOrder reports each create or update that overtook a dependency which Pulumi has stored.
func (s *step) compareWriteOrder() {
	tf, pu := indexAppliedCalls(s.tf, trace.OnCreate, trace.OnUpdate), indexAppliedCalls(s.pu, trace.OnCreate, trace.OnUpdate)
	edges := getStoredGraph(s.pu.State)
	for _, address := range listAddresses(pu, nil) {
		reached := edges.Reach(address)
		for _, other := range slices.Sorted(maps.Keys(s.applied.graph.Reach(address))) {
			if reached[other] && isOrderSwapped(tf, pu, other, address) {
				s.add(Finding{
					Aspect: Order, Address: address, Callback: s.pu.Calls[pu[address]].Callback, Edge: &Edge{To: other, Stored: true},
					Terraform: textValue("waits for " + other), Pulumi: textValue("overtakes " + other),
				})
			}
		}
	}
}

// explainsOrder reports whether a missing edge let a delete run out of order, or the two sides manage different
// objects. No difference in a value explains one in order.
func (s *step) explainsOrder(cause, f Finding) bool {
	switch {
	case f.Aspect != Order:
		return false
	case cause.Aspect != Order:
		return changesIdentity(cause) && (s.isSameResource(cause.Address, f.Address) || trimDeposedSuffix(cause.Address) == f.Edge.To)
	case f.Callback != trace.OnDelete || cause.Callback != "" || cause.Part == "" && f.Edge.Stored:
		return false
	}
	edges := getStoredGraph(s.tfBefore)
	leads := func(from, to string) bool { return from == to || edges.Reach(from)[to] }
	return leads(f.Address, cause.Address) && leads(cause.Edge.To, f.Edge.To)
}

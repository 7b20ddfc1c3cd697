package schedule

import (
	"slices"

	pkgresource "github.com/pulumi/pulumi/pkg/v3/resource"
	"github.com/pulumi/pulumi/pkg/v3/resource/graph"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

// A StoredGraph lists, for each resource in a checkpoint, the indices of its dependencies according to the engine. They all
// precede it.
type StoredGraph [][]int

// NewStoredGraph returns nil if no resource names a dependency.
func NewStoredGraph(stored []apitype.ResourceV3) StoredGraph {
	if !slices.ContainsFunc(stored, func(r apitype.ResourceV3) bool { return len(r.Dependencies) > 0 }) {
		return nil
	}
	return newFullGraph(stored)
}

// newFullGraph uses the engine's graph, which expands dependencies on components.
func newFullGraph(stored []apitype.ResourceV3) StoredGraph {
	states, indices := make([]*pkgresource.State, len(stored)), map[*pkgresource.State]int{}
	for i, r := range stored {
		states[i] = &pkgresource.State{
			URN: r.URN, Custom: r.Custom, Parent: r.Parent, Provider: r.Provider,
			Dependencies: r.Dependencies, PropertyDependencies: r.PropertyDependencies, DeletedWith: r.DeletedWith,
		}
		indices[states[i]] = i
	}
	engineGraph, g := graph.NewDependencyGraph(states), make(StoredGraph, len(stored))
	for i, state := range states {
		for _, other := range engineGraph.DependenciesOf(state).ToSlice() {
			g[i] = append(g[i], indices[other])
		}
	}
	return g
}

// assignDeleteBatches numbers the deleted resources so that those the engine deletes concurrently have the same number. It only
// affects scheduling, never a finding.
func (g StoredGraph) assignDeleteBatches(isDeleted func(i int) bool) map[int]int {
	batches := map[int]int{}
	for i, dependencies := range g {
		if !isDeleted(i) {
			continue
		}
		batches[i] = 1
		for _, other := range dependencies {
			batches[i] = max(batches[i], batches[other]+1)
		}
	}
	return batches
}

package schedule

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	sdkproviders "github.com/pulumi/pulumi/sdk/v3/go/common/providers"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// probeDelay is how long an RPC is delayed when no other is expected to overtake it.
const probeDelay = 3 * time.Millisecond

// Delays blocks provider RPCs to force the worst order that the engine's dependency graph permits.
type Delays struct {
	scheduler *Scheduler
	// dependencies makes a delete wait for the deletes of its dependencies, if the engine runs them concurrently.
	dependencies *Barrier
	graph        StoredGraph

	mu sync.Mutex
	// deletedLast contains the addresses whose stored object the engine deletes after the program has run.
	// started contains those whose Delete has started.
	deletedLast, started map[string]bool
	// checked contains the URNs that the program has registered so far.
	checked map[resource.URN]bool
	// writes and deletes each delay one RPC, selected by the seed, for probeDelay.
	writes, deletes *Barrier
	// ctx is canceled when an RPC fails, after which the engine skips others.
	ctx    context.Context
	cancel context.CancelFunc
}

// NewDelays returns nil if no two changes depend on each other. graph is nil for an operation with no program.
func (s *Scheduler) NewDelays(ctx context.Context, graph schemas.Graph) *Delays {
	if len(s.Changes) < 2 {
		return nil
	}
	hasAction := func(actions ...trace.Action) func(string) bool {
		return func(address string) bool { return slices.Contains(actions, s.Changes[address].Action) }
	}
	deletesAfter, writesAfter := schemas.Graph{}, schemas.Graph{}
	if s.Applied != nil {
		deletesAfter = getInducedClosure(s.Applied.Graph(), hasAction(trace.Delete, trace.Replace))
	}
	for address, dependencies := range getInducedClosure(graph, hasAction(trace.Create, trace.Update, trace.Replace)) {
		for _, dependency := range dependencies {
			writesAfter[dependency] = append(writesAfter[dependency], address)
		}
	}
	if len(deletesAfter)+len(writesAfter) == 0 {
		return nil
	}
	h := &Delays{
		scheduler: s, writes: s.pickOneWait(writesAfter), deletes: s.pickOneWait(deletesAfter), dependencies: newBarrier(deletesAfter),
		graph: newFullGraph(s.Stored), deletedLast: map[string]bool{}, started: map[string]bool{}, checked: map[resource.URN]bool{},
	}
	h.ctx, h.cancel = context.WithCancel(ctx)
	for address, change := range s.Changes {
		h.deletedLast[address] = change.Action == trace.Delete && !change.Cascaded
	}
	return h
}

// getInducedClosure returns the transitive closure of g, restricted to the chosen nodes.
func getInducedClosure(g schemas.Graph, chosen func(string) bool) schemas.Graph {
	edges := schemas.Graph{}
	for address := range g {
		if !chosen(address) {
			continue
		}
		for other := range g.Reach(address) {
			if chosen(other) {
				edges[address] = append(edges[address], other)
			}
		}
	}
	return edges
}

func (s *Scheduler) pickOneWait(after schemas.Graph) *Barrier {
	addresses := slices.Collect(maps.Keys(after))
	if s.shuffle(addresses); len(addresses) == 0 {
		return nil
	}
	return newBarrier(schemas.Graph{addresses[0]: after[addresses[0]]})
}

// listConcurrentDeletes returns the dependencies of address whose deletes the engine starts in one batch with its own.
// Replacements count once their Create has been called, because a preview can predict one that does not happen.
func (h *Delays) listConcurrentDeletes(address string) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.started[address] = true; h.dependencies == nil || !h.deletedLast[address] {
		return nil
	}
	addresses := make([]string, len(h.scheduler.Stored))
	for i, r := range h.scheduler.Stored {
		a := schemas.ParseAddress(h.scheduler.GetAddress(r.URN))
		a.Deposed = r.Delete
		addresses[i] = a.String()
	}
	batches := map[string]int{}
	isDeleted := func(i int) bool {
		urn := h.scheduler.Stored[i].URN
		if sdkproviders.IsDefaultProvider(urn) { // The CLI logs no event for it. It survives if the program registered it.
			return !h.checked[urn]
		}
		return h.deletedLast[addresses[i]] || addresses[i] == "" && h.scheduler.isPreviewedDelete(urn)
	}
	for i, batch := range h.graph.assignDeleteBatches(isDeleted) {
		if r := h.scheduler.Stored[i]; r.ViewOf == "" && !r.PendingReplacement {
			batches[addresses[i]] = batch
		}
	}
	return slices.DeleteFunc(slices.Clone(h.dependencies.after[address]), func(other string) bool {
		return batches[other] == 0 || batches[other] != batches[address]
	})
}

func (s *Scheduler) isPreviewedDelete(urn resource.URN) bool {
	return slices.ContainsFunc(s.PreviewEvents, func(event apitype.EngineEvent) bool {
		e := event.ResourcePreEvent
		return e != nil && e.Metadata.Old != nil && e.Metadata.Old.URN == string(urn) &&
			(e.Metadata.Op == apitype.OpDelete || e.Metadata.Op == apitype.OpDeleteReplaced)
	})
}

// Delay blocks request as the schedule specifies. It returns the function to call when the RPC ends, with whether it
// failed. The receiver may be nil.
func (h *Delays) Delay(request any) (finish func(failed bool)) {
	withURN, ok := request.(interface{ GetUrn() string })
	if h == nil || !ok || !resource.URN(withURN.GetUrn()).IsValid() {
		return func(bool) {}
	}
	address := h.scheduler.GetAddress(resource.URN(withURN.GetUrn()))
	var probe, dependencies *Barrier
	switch request.(type) {
	case *pulumirpc.CheckRequest, *pulumirpc.CheckConfigRequest:
		h.mu.Lock()
		h.checked[resource.URN(withURN.GetUrn())] = true
		h.mu.Unlock()
	case *pulumirpc.CreateRequest:
		h.mu.Lock()
		probe, h.deletedLast[address] = h.writes, !h.started[address]
		h.mu.Unlock()
	case *pulumirpc.UpdateRequest:
		probe = h.writes
	case *pulumirpc.DeleteRequest:
		probe, dependencies = h.deletes, h.dependencies
		dependencies.waitFor(h.ctx, h.listConcurrentDeletes(address))
	}
	ctx, cancel := context.WithTimeout(h.ctx, probeDelay)
	defer cancel()
	probe.Wait(ctx, address)
	return func(failed bool) {
		if failed {
			h.cancel()
		}
		dependencies.MarkDone(address)
		probe.MarkDone(address)
	}
}

// GetMinParallelism returns how many engine workers ensure that a delayed delete does not starve
// those it waits for. The receiver may be nil.
func (h *Delays) GetMinParallelism() int32 {
	if h == nil || h.dependencies == nil {
		return 0
	}
	return int32(len(h.scheduler.Stored) + 1) //nolint:gosec // A case's size is bounded.
}

package schedule

import (
	"context"
	"slices"
	"sync"

	"github.com/crosstest/crosstest/schemas"
)

// A Barrier blocks each address until its predecessors are done. A nil Barrier never blocks.
type Barrier struct {
	after schemas.Graph
	// finished has an entry for each address in after.
	finished map[string]chan struct{}
	mu       sync.Mutex
}

func newBarrier(after schemas.Graph) *Barrier {
	if len(after) == 0 {
		return nil
	}
	t := &Barrier{after: after, finished: map[string]chan struct{}{}}
	for address, others := range after {
		for _, watched := range append(slices.Clip(others), address) {
			t.finished[watched] = make(chan struct{})
		}
	}
	return t
}

// Tracks reports whether the barrier involves the resource at address, or any resource in the module at address.
func (t *Barrier) Tracks(address string) bool { return len(t.listChannels(address)) > 0 }

func (t *Barrier) listChannels(address string) []chan struct{} {
	if t == nil {
		return nil
	}
	var found []chan struct{}
	for watched, finished := range t.finished {
		if schemas.ParseAddress(address).Contains(schemas.ParseAddress(watched)) {
			found = append(found, finished)
		}
	}
	return found
}

// MarkDone marks the resource at address as done, or all resources in the module at address.
func (t *Barrier) MarkDone(address string) {
	for _, finished := range t.listChannels(address) {
		t.mu.Lock()
		select {
		case <-finished:
		default:
			close(finished)
		}
		t.mu.Unlock()
	}
}

// Wait blocks until the predecessors of address are done, or ctx is. It has no timeout of its own, because
// one that expired under load would change the order.
func (t *Barrier) Wait(ctx context.Context, address string) {
	if t != nil {
		t.waitFor(ctx, t.after[address])
	}
}

func (t *Barrier) waitFor(ctx context.Context, addresses []string) {
	for _, address := range addresses {
		select {
		case <-t.finished[address]:
		case <-ctx.Done():
		}
	}
}

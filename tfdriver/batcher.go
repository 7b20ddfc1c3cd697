package tfdriver

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Operations with equal batch keys can share a run.
type batchKey struct {
	// kind is apply, plan, refresh or destroy.
	kind schemas.StepKind
	// refresh makes the plan refresh the state first.
	refresh bool
	// mayFailPlan operations are batched separately, because one plan error forces a retry of the whole batch.
	mayFailPlan bool
}

// An operation is one step of one case, queued for a batched run.
type operation struct {
	ctx     context.Context
	session *session
	release *fixtures.Release
	batchKey
	config *schemas.Config
	// stub is the address of an empty resource block that exists only as an import target.
	stub string
	// stored is the initial state and, once saved is set, the resulting state.
	stored []storedResource
	saved  bool

	result trace.Step
	// imported is what the import into the stub read.
	imported trace.Value
	err      error

	queuedAt time.Time
	done     chan struct{}
}

const (
	// coalesceDelay is how long an operation waits for active sessions to submit theirs.
	coalesceDelay = 30 * time.Millisecond
	// maxBatchWait is how long it waits for a batch to fill while the machine is busy.
	maxBatchWait = 20 * time.Second
)

// A batcher groups operations into runs. The fixed cost of a run exceeds that of many operations, so it delays small
// batches.
type batcher struct {
	size    int
	execute func([]*operation)
	// busy reports whether the caller has enough other work to saturate the machine.
	busy func() bool

	mu    sync.Mutex
	queue []*operation
	// activeSessions counts the sessions that have no operation queued or running.
	activeSessions, runningBatches int
	timer                          *time.Timer
}

func newBatcher(size int, execute func([]*operation), busy func() bool) *batcher {
	b := &batcher{size: size, execute: execute, busy: busy}
	b.timer = time.AfterFunc(time.Hour, func() { b.update(func() {}) })
	b.timer.Stop()
	return b
}

func (b *batcher) addSession()    { b.update(func() { b.activeSessions++ }) }
func (b *batcher) removeSession() { b.update(func() { b.activeSessions-- }) }

// submit blocks until op has run and the run's resources are released.
func (b *batcher) submit(op *operation) {
	op.queuedAt, op.done = time.Now(), make(chan struct{})
	b.update(func() { b.activeSessions, b.queue = b.activeSessions-1, append(b.queue, op) })
	<-op.done
}

// update calls change under the lock, then starts every batch that is ready.
func (b *batcher) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	for len(b.queue) > 0 && b.runningBatches < max(2, runtime.GOMAXPROCS(0)) {
		next, wait := b.selectBatch(time.Now())
		if wait > 0 {
			b.timer.Reset(wait)
			return
		}
		var batch []*operation
		b.queue = slices.DeleteFunc(b.queue, func(op *operation) bool {
			taken := op.batchKey == next && len(batch) < b.size
			if taken {
				batch = append(batch, op)
			}
			return taken
		})
		b.runningBatches++
		go b.run(batch)
	}
}

// selectBatch returns the key of the next batch, and the delay before it starts.
func (b *batcher) selectBatch(now time.Time) (batchKey, time.Duration) {
	counts := map[batchKey]int{}
	oldest, largest := b.queue[0], b.queue[0].batchKey
	for _, op := range b.queue {
		if counts[op.batchKey]++; counts[op.batchKey] > counts[largest] {
			largest = op.batchKey
		}
	}
	switch waited := now.Sub(oldest.queuedAt); {
	case counts[largest] >= b.size:
		return largest, 0
	case waited >= maxBatchWait:
		return oldest.batchKey, 0
	case b.runningBatches > 0:
		return largest, maxBatchWait - waited
	case b.busy != nil && b.busy():
		return largest, coalesceDelay
	case b.activeSessions > 0:
		return largest, coalesceDelay - waited
	default:
		return largest, 0
	}
}

func (b *batcher) run(batch []*operation) {
	b.execute(batch)
	b.update(func() { b.runningBatches, b.activeSessions = b.runningBatches-1, b.activeSessions+len(batch) })
	for _, op := range batch {
		close(op.done)
	}
}

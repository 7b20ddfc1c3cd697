package tfdriver

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/crosstest/crosstest/schemas"
)

func TestSelectBatch(t *testing.T) {
	apply, plan := batchKey{kind: schemas.Apply}, batchKey{kind: schemas.Plan}
	mayFail := batchKey{kind: schemas.Apply, mayFailPlan: true}
	const elapsed = 10 * time.Millisecond
	for _, test := range []struct {
		name                           string
		queue                          []batchKey
		waited                         time.Duration
		activeSessions, runningBatches int
		busy                           bool
		expectedKey                    batchKey
		expectedDelay                  time.Duration
	}{
		{name: "idle starts the largest batch", queue: []batchKey{plan, apply, apply}, expectedKey: apply},
		{name: "full batch starts under load", queue: []batchKey{plan, apply, apply, apply}, runningBatches: 1, busy: true, expectedKey: apply},
		{
			name: "mayFailPlan does not fill a batch", queue: []batchKey{apply, apply, mayFail},
			waited: elapsed, runningBatches: 1, expectedKey: apply, expectedDelay: maxBatchWait - elapsed,
		},
		{name: "oldest starts after maxBatchWait", queue: []batchKey{plan, apply, apply}, waited: maxBatchWait, busy: true, expectedKey: plan},
		{name: "busy machine is polled", queue: []batchKey{apply}, waited: time.Second, busy: true, expectedKey: apply, expectedDelay: coalesceDelay},
		{
			name: "active session gets coalesceDelay", queue: []batchKey{apply},
			waited: elapsed, activeSessions: 1, expectedKey: apply, expectedDelay: coalesceDelay - elapsed,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			start := time.Now()
			b := &batcher{size: 3, activeSessions: test.activeSessions, runningBatches: test.runningBatches, busy: func() bool { return test.busy }}
			for _, key := range test.queue {
				b.queue = append(b.queue, &operation{batchKey: key, queuedAt: start})
			}
			key, delay := b.selectBatch(start.Add(test.waited))
			assert.Equal(t, test.expectedKey, key)
			assert.Equal(t, test.expectedDelay, delay)
		})
	}
}

func TestBatcherRunsEveryOperationWithinTheSizeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes := make(chan int, 5)
		b := newBatcher(2, func(batch []*operation) { sizes <- len(batch) }, nil)
		for range cap(sizes) {
			b.addSession()
		}
		var group sync.WaitGroup
		for range cap(sizes) {
			group.Go(func() {
				defer b.removeSession()
				b.submit(&operation{})
			})
		}
		group.Wait()
		assert.ElementsMatch(t, []int{2, 2, 1}, []int{<-sizes, <-sizes, <-sizes})
	})
}

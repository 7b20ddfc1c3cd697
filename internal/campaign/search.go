package campaign

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/result"
)

const (
	// minSearchDuration is the shortest search that justifies starting workers.
	minSearchDuration = 5 * time.Second
	// estimatedWorkerRate is the assumed cases per second of a worker until the rate has been measured.
	estimatedWorkerRate = 10
)

// search runs new cases for one round.
func (c *campaign) search(ctx context.Context) error {
	startTime, inFlight, maxInFlight, rampUpCount := time.Now(), 0, 0, 0
	c.update(func() {
		c.retryQueue = slices.Clone(c.run.Unfinished)
		if c.Duration == 0 {
			maxInFlight = min(c.MaxInFlight, c.countRemainingCases()/c.Workers+1)
			return
		}
		maxInFlight = min(c.MaxInFlight, int(c.getRemainingTime().Seconds()*estimatedWorkerRate)+1)
		if c.completedCount == 0 {
			rampUpCount = max(0, maxInFlight-c.getInitialBatchSize())
		}
	})
	next := func() (t task, more bool) {
		c.update(func() {
			if more = c.countRemainingCases() > 0 && time.Since(startTime) < roundDuration && c.hasTimeFor(inFlight); more {
				t, inFlight = task{Kind: searchTask, ID: c.takeCase()}, inFlight+1
			}
		})
		return t, more
	}
	recordOutcome := func(n int, o *outcome) error {
		c.update(func() {
			hit := Hit{Seed: c.Plan.Seed, Case: n, Time: time.Now().UTC().Truncate(time.Second), Seconds: math.Round(c.run.Seconds*10) / 10}
			c.directory.Record.add(hit, o)
			c.run.Unfinished = slices.DeleteFunc(c.run.Unfinished, func(m int) bool { return m == n })
			c.completedCount, inFlight = c.completedCount+1, inFlight-1
		})
		return nil
	}
	searchCtx, stop := context.WithCancel(ctx)
	defer stop()
	go c.stopAtTriageReserve(searchCtx, stop)
	err := c.runOnAllWorkers(searchCtx, func(ctx context.Context) error {
		return c.superviseWorker(ctx, taskSource{
			next: next, maxInFlight: max(maxInFlight, 1), rampUpCount: rampUpCount,
			onReply: func(r reply) error { return recordOutcome(r.ID, r.Outcome) },
			onCrash: func(t task, crash *workerCrash) error {
				o, err := c.buildCrashOutcome(t.ID, crash)
				if err != nil {
					return err
				}
				return recordOutcome(t.ID, o)
			},
		})
	})
	if errors.Is(err, context.Canceled) {
		return ctx.Err()
	}
	return err
}

// stopAtTriageReserve cancels the cases in flight when they would use the time reserved for triage.
func (c *campaign) stopAtTriageReserve(ctx context.Context, stop func()) {
	for c.Duration > 0 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
		c.update(func() {
			if reserve := c.getTriageReserve(); reserve > 0 && c.getRemainingTime()+minSearchDuration < reserve {
				stop()
			}
		})
	}
}

// getInitialBatchSize returns a worker's initial case count when Duration is set. The cases of a batch complete
// together, so a slow machine might complete none of a full batch.
func (c *campaign) getInitialBatchSize() int {
	return min(c.MaxInFlight, 8+int(c.Duration.Seconds()/2))
}

// hasTimeFor reports whether one more case can complete after those in flight.
func (c *campaign) hasTimeFor(inFlight int) bool {
	if c.Duration == 0 || c.completedCount+inFlight == 0 {
		return true
	}
	rate := float64(estimatedWorkerRate * c.Workers)
	if c.completedCount >= c.getInitialBatchSize()*c.Workers {
		rate = c.getRate()
	}
	return (c.getRemainingTime() - c.getTriageReserve()).Seconds() > float64(inFlight)/rate
}

func (c *campaign) countRemainingCases() int {
	if c.Duration > 0 {
		return math.MaxInt
	}
	retryCount, _ := slices.BinarySearch(c.retryQueue, c.Cases)
	return retryCount + max(0, c.Plan.Shard.countCasesBelow(c.Cases)-c.Plan.Shard.countCasesBelow(c.run.Next))
}

func (c *campaign) takeCase() (n int) {
	if len(c.retryQueue) > 0 {
		n, c.retryQueue = c.retryQueue[0], c.retryQueue[1:]
		return n
	}
	n, c.run.Next = c.run.Next, c.run.Next+c.Plan.Shard.Count
	c.run.Unfinished = append(c.run.Unfinished, n)
	return n
}

// buildCrashOutcome regenerates case n, which crashed a worker.
func (c *campaign) buildCrashOutcome(n int, crash *workerCrash) (*outcome, error) {
	generator, err := c.Plan.Generator()
	if err != nil {
		return nil, err
	}
	return &outcome{Verdict: result.Error, Examples: []Example{crash.toExample()}, Text: string(generate.Nth(generator, c.Plan.Seed, n).Print())}, nil
}

func (crash *workerCrash) toExample() Example {
	return Example{Signature: result.NotRunSignature(crash.reason), Error: crash.Error(), Fatal: true}
}

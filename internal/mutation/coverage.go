package mutation

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/internal/mutation/probe"
	"github.com/crosstest/crosstest/internal/subprocess"
)

const counterSize = 4

// counters reads the counters of one bridge process. The process must run one case at a time, so that each
// increment belongs to that case.
type counters struct {
	path     string
	previous []byte
}

// newCounters creates a counter file that is removed when ctx is canceled, and returns the program that writes to it.
func (p *Program) newCounters(ctx context.Context) (*counters, bridges.Program, error) {
	dir, err := subprocess.MkdirTemp()
	if err != nil {
		return nil, bridges.Program{}, err
	}
	context.AfterFunc(ctx, func() { _ = subprocess.RemoveTemp(dir) })
	c := &counters{filepath.Join(dir, "counters"), make([]byte, 2*len(p.Conditions)*counterSize)}
	return c, p.withEnvironment(probe.CountersVariable + "=" + c.path), os.WriteFile(c.path, c.previous, 0o600)
}

// readReached returns the outcomes that were reached since the previous call, in ascending order.
func (c *counters) readReached() (reached []Outcome, _ error) {
	current, err := os.ReadFile(c.path)
	if err != nil {
		return nil, err
	}
	for offset := 0; offset < len(current); offset += counterSize {
		if !bytes.Equal(current[offset:offset+counterSize], c.previous[offset:offset+counterSize]) {
			reached = append(reached, Outcome(offset/counterSize))
		}
	}
	c.previous = current
	return reached, nil
}

// A workerPool lends each of its workers to one goroutine at a time.
type workerPool[W any] chan W

// newWorkerPool creates one worker for each core.
func newWorkerPool[W any](newWorker func() (W, error)) (workerPool[W], error) {
	pool := make(workerPool[W], runtime.GOMAXPROCS(0))
	for range cap(pool) {
		worker, err := newWorker()
		if err != nil {
			return nil, err
		}
		pool <- worker
	}
	return pool, nil
}

// forEach calls work for each index below count, and stops at the first error.
func (pool workerPool[W]) forEach(ctx context.Context, count int, work func(worker W, index int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	for index := 0; index < count && groupCtx.Err() == nil; index++ {
		worker := <-pool
		group.Go(func() error {
			defer func() { pool <- worker }()
			return work(worker, index)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

package tfdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// execute commits a result or an error for every operation in batch. One case's failure before apply aborts the CLI, so
// that case is removed and the others are retried.
func (d *Driver) execute(batch []*operation) {
	for {
		batch = slices.DeleteFunc(slices.Clone(batch), func(op *operation) bool { return op.ctx.Err() != nil })
		if len(batch) == 0 {
			return
		}
		restores := make([]func(), len(batch))
		for i, op := range batch {
			restores[i] = op.session.checkpoint()
		}
		r := &run{driver: d}
		err := r.runBatch(batch)
		var retries []*operation
		for i, m := range r.members {
			if !m.committed {
				restores[i]()
				retries = append(retries, m.operation)
			}
			// The side effects of user code cannot be rolled back for a retry.
			if !m.committed && r.applied && m.session.subject.Live {
				retries, m.err = retries[:len(retries)-1], err
			}
		}
		switch {
		case len(retries) < len(batch):
			batch = retries
		case len(batch) == 1:
			batch[0].err = err
			return
		default: // The error identifies no case: bisect.
			d.execute(batch[:len(batch)/2])
			batch = batch[len(batch)/2:]
		}
	}
}

// runBatch runs the CLI once and commits the results that it can. The error explains the uncommitted members.
func (r *run) runBatch(batch []*operation) (err error) {
	ctx, cancel := mergeContexts(batch)
	defer cancel()
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.prepare(ctx, batch); err != nil {
		return err
	}
	const noLock, asJSON = "-lock=false", "-json"
	kind := batch[0].kind
	if kind == schemas.Refresh {
		if err := r.runStage(ctx, trace.Applying, "apply", "-refresh-only", "-auto-approve", "-backup=-", noLock, asJSON); err != nil {
			return r.commitFailures(trace.Applying, err)
		}
		return r.finish(nil, nil)
	}
	args := []string{"plan", fmt.Sprint("-refresh=", batch[0].refresh), "-out=" + planFile, noLock, asJSON}
	if kind == schemas.Destroy {
		args = append(args, "-destroy")
	}
	if err := r.runStage(ctx, trace.Planning, args...); err != nil {
		return r.commitFailures(trace.Planning, err)
	}
	planRead := make(chan error, 1)
	go func() { planRead <- r.readPlan(ctx) }()
	var applyErr error
	if r.applied = kind != schemas.Plan; r.applied {
		applyErr = r.runStage(ctx, trace.Applying, "apply", "-backup=-", noLock, asJSON, planFile)
	}
	return r.finish(<-planRead, applyErr)
}

// mergeContexts returns a context that is canceled when the contexts of all operations are.
func mergeContexts(batch []*operation) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var canceledCount atomic.Int64
	stops := make([]func() bool, len(batch))
	for i, op := range batch {
		stops[i] = context.AfterFunc(op.ctx, func() {
			if canceledCount.Add(1) == int64(len(batch)) {
				cancel()
			}
		})
	}
	return ctx, func() {
		for _, stop := range stops {
			stop()
		}
		cancel()
	}
}

// commitFailures commits the members that have errors from a stage that failed without writing state.
func (r *run) commitFailures(phase trace.Phase, cause error) error {
	for _, m := range r.members {
		if len(m.errors) > 0 {
			m.commitResult(phase)
		}
	}
	return cause
}

// finish commits every member of a run that reached its last stage.
func (r *run) finish(planErr, applyErr error) error {
	attributed := slices.ContainsFunc(r.members, func(m *member) bool { return len(m.errors) > 0 })
	if planErr != nil || applyErr != nil && (!attributed || r.unattributed || !isErrorExit(applyErr)) {
		return cmp.Or(applyErr, planErr)
	}
	if r.members[0].kind != schemas.Plan {
		if err := r.readState(); err != nil {
			return fmt.Errorf("reading Terraform's state: %w", err)
		}
	}
	for _, m := range r.members {
		m.commitResult(trace.Applying)
	}
	return nil
}

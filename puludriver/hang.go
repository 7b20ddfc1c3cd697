package puludriver

import (
	"context"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crosstest/crosstest/trace"
)

// hangTimeout is how long an engine may make no RPC, after a failed delete-before-replace, before it counts as hung.
const hangTimeout = 3 * time.Second

// A hangDetector interrupts an operation that continues on errors, and so waits forever for the create that was
// to follow a failed delete. The nil hangDetector does nothing.
type hangDetector struct {
	// isDeletedFirst reports whether the operation replaces the resource by deleting first.
	isDeletedFirst func(resource.URN) bool
	interrupt      context.CancelFunc

	mu            sync.Mutex
	inFlightCount int
	// timer is nil until such a delete has failed.
	timer *time.Timer
}

func (s *session) newHangDetector(op operation, changes map[string]trace.Change, interrupt context.CancelFunc) *hangDetector {
	if !op.continueOnError {
		return nil
	}
	return &hangDetector{interrupt: interrupt, isDeletedFirst: func(urn resource.URN) bool {
		address, _ := s.lookupManaged(urn)
		change := changes[op.program.ResolveMove(address)]
		return change.Action == trace.Replace && !change.CreateFirst
	}}
}

// track records the start of an RPC, and returns the function that records its end.
func (d *hangDetector) track(request any) (finish func(error)) {
	if d == nil {
		return func(error) {}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.inFlightCount++; d.timer != nil {
		d.timer.Stop()
	}
	return func(err error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if deletion, ok := request.(*pulumirpc.DeleteRequest); ok && err != nil && d.timer == nil && d.isDeletedFirst(resource.URN(deletion.GetUrn())) {
			d.timer = time.AfterFunc(hangTimeout, d.interrupt)
			d.timer.Stop()
		}
		if d.inFlightCount--; d.inFlightCount == 0 && d.timer != nil {
			d.timer.Reset(hangTimeout)
		}
	}
}

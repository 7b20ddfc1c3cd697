package puludriver

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crosstest/crosstest/puludriver/internal/schedule"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// scheduling is the state that controls the order of Pulumi's concurrent work.
type scheduling struct {
	components components
	// delays belongs to the running operation.
	delays atomic.Pointer[schedule.Delays]
	hangs  atomic.Pointer[hangDetector]
	// deferredConfigure is set when deferredConfigureError has taken effect.
	deferredConfigure atomic.Bool
	// previewEvents contains the events of the previous operation.
	previewEvents []apitype.EngineEvent
	// operationContext is canceled when the operation ends, and processes counts the plugins that have yet to exit.
	operationContext context.Context
	processes        sync.WaitGroup
}

// runScheduled runs an operation. result has the step's plan, if one has been made.
func (s *session) runScheduled(ctx context.Context, op operation, result *trace.Step) (outcome, error) {
	var end context.CancelFunc
	s.operationContext, end = context.WithCancel(ctx)
	defer s.processes.Wait()
	defer end()
	if err := s.components.prepare(ctx, op); err != nil {
		return outcome{}, err
	}
	s.applySchedule(op, result)
	interrupted, interrupt := context.WithCancel(ctx)
	defer interrupt()
	op.interrupted = interrupted
	s.hangs.Store(s.newHangDetector(op, result.Changes, interrupt))
	out, err := s.stack.run(ctx, op)
	if interrupted.Err() != nil {
		result.EngineFault = trace.EngineHang
	} else if s.deferredConfigure.Swap(false) {
		result.EngineFault = trace.EngineCrashAvoided
	}
	s.previewEvents = out.events
	return out, err
}

// applySchedule sets up the RPC delays and the registration order of op.
func (s *session) applySchedule(op operation, result *trace.Step) {
	order := &schedule.Scheduler{
		Seed: cmp.Or(s.job.Case.Schedule, &schemas.Schedule{}).Seed, StepIndex: s.stepIndex,
		Applied: s.applied, Stored: s.stored, Changes: result.Changes, PreviewEvents: s.previewEvents,
		GetAddress: func(urn resource.URN) string {
			address, _ := s.lookupManaged(urn)
			return address
		},
	}
	var graph schemas.Graph
	if p := op.program; p != nil && op.verb != verbUp {
		p.Reset(nil)
	} else if p != nil {
		barrier, isRacy := order.OrderRegistrations(p.Layout, p.CreateFirst, p.External == nil && !s.options.CLI && !s.options.NodeJS)
		p.Reset(barrier)
		graph, result.DeleteOrderUnspecified = p.Graph, result.DeleteOrderUnspecified || isRacy
	}
	// A destroy that runs the program orders deletes by the dependencies that it registers, which the delays do not know.
	if s.delays.Store(nil); !op.preview && (op.verb == verbUp || op.program == nil) {
		s.delays.Store(order.NewDelays(s.operationContext, graph))
	}
}

func (s *session) getParallelism() int32 {
	return max(defaultParallelism, s.delays.Load().GetMinParallelism())
}

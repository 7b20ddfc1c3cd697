package bridges

import (
	"context"
	"errors"
	"slices"
	"sync"

	"google.golang.org/grpc"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// ErrNoUpgrade is the error of [RunUpgrade] for a case that has no upgrade step.
var ErrNoUpgrade = errors.New("the case has no upgrade step, at which to change from the earlier bridge")

// RunUpgrade runs the release before the first upgrade step on the bridge from, and the later ones on the bridge to.
// A nil Driver is the linked bridge. If a shared process crashes, the case is retried in processes of its own.
func RunUpgrade(ctx context.Context, from, to *Driver, options puludriver.Options, job puludriver.Job) (trace.Trace, error) {
	upgradeIndex := slices.IndexFunc(job.Case.Steps, func(step *schemas.Step) bool { return step.Kind == schemas.Upgrade })
	if upgradeIndex < 0 {
		return nil, ErrNoUpgrade
	}
	run := func(isolated bool) (trace.Trace, error) {
		options.Open = func(ctx context.Context, job puludriver.Job, keepHashCalls bool) (puludriver.Side, error) {
			before, err := from.open(ctx, job, keepHashCalls, isolated)
			if err != nil {
				return nil, err
			}
			after, err := to.open(ctx, job, keepHashCalls, isolated)
			if err != nil {
				return nil, errors.Join(err, before.Close())
			}
			return &upgradeSide{before: before, after: after, active: before, upgradeIndex: upgradeIndex}, nil
		}
		driver, err := puludriver.New(options)
		if err != nil {
			return nil, err
		}
		return driver.Run(ctx, job)
	}
	steps, err := run(false)
	if errors.Is(err, errCrashed) {
		return run(true)
	}
	return steps, err
}

// A portableSide is a Side whose backend can move to another process.
type portableSide interface {
	puludriver.Side
	ExportBackend(context.Context) (fixtures.BackendSnapshot, error)
	ImportBackend(context.Context, fixtures.BackendSnapshot) error
}

func (d *Driver) open(ctx context.Context, job puludriver.Job, keepHashCalls, isolated bool) (portableSide, error) {
	switch {
	case d == nil:
		return bridged.Open(job.Subject, job.Overrides, keepHashCalls)
	case isolated:
		return (&pool{program: d.program}).open(ctx, job, keepHashCalls)
	default:
		return d.pool.open(ctx, job, keepHashCalls)
	}
}

// An upgradeSide joins the sides of two bridges. One operation can use both, as when the earlier plugin deletes a
// replaced resource, so calls are serialized and the backend moves to the side that is called.
type upgradeSide struct {
	before, after portableSide
	upgradeIndex  int

	mu sync.Mutex
	// active has the current backend. log and diagnostics are those of the calls before it became active.
	active      portableSide
	log         fixtures.Log
	diagnostics []trace.Diagnostic
}

func (s *upgradeSide) getSide(step int) portableSide {
	if step < s.upgradeIndex {
		return s.before
	}
	return s.after
}

// callActive makes side the active one, and runs call.
func (s *upgradeSide) callActive(ctx context.Context, side portableSide, call func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if side != s.active {
		snapshot, err := s.active.ExportBackend(ctx)
		if err == nil {
			err = errors.Join(side.ImportBackend(ctx, snapshot), s.collectLog(ctx, s.active))
		}
		if err != nil {
			return err
		}
		s.active = side
	}
	return call()
}

func (s *upgradeSide) collectLog(ctx context.Context, side portableSide) error {
	log, diagnostics, err := side.Drain(ctx)
	s.log.Append(log)
	s.diagnostics = append(s.diagnostics, diagnostics...)
	return err
}

func (s *upgradeSide) Package(ctx context.Context, step int) (bridged.Package, error) {
	return s.getSide(step).Package(ctx, step)
}

func (s *upgradeSide) Connect(ctx context.Context, step int) (grpc.ClientConnInterface, error) {
	conn, err := s.getSide(step).Connect(ctx, step)
	return upgradeConn{conn, s, s.getSide(step)}, err
}

func (s *upgradeSide) Change(ctx context.Context, step int, state map[string]trace.Resource) error {
	return s.callActive(ctx, s.getSide(step), func() error { return s.getSide(step).Change(ctx, step, state) })
}

func (s *upgradeSide) Drain(ctx context.Context) (fixtures.Log, []trace.Diagnostic, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := errors.Join(s.collectLog(ctx, s.before), s.collectLog(ctx, s.after))
	log, diagnostics := s.log, s.diagnostics
	s.log, s.diagnostics = fixtures.Log{}, nil
	return log, diagnostics, err
}

func (s *upgradeSide) Close() error { return errors.Join(s.before.Close(), s.after.Close()) }

type upgradeConn struct {
	grpc.ClientConnInterface
	owner *upgradeSide
	side  portableSide
}

func (c upgradeConn) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	return c.owner.callActive(ctx, c.side, func() error { return c.ClientConnInterface.Invoke(ctx, method, request, reply, options...) })
}

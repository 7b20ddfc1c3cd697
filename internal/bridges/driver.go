package bridges

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/puludriver"
	"github.com/crosstest/crosstest/trace"
)

// A Driver is a [puludriver.Driver] whose bridge is another program. All its cases share one
// process, which stops when it is idle. It is safe for concurrent use.
type Driver struct {
	program      Program
	options      puludriver.Options
	shared       *puludriver.Driver
	pool         *pool
	capabilities bridged.Capabilities
}

// defaultIdleTimeout exceeds the gap between two batches.
const defaultIdleTimeout = 10 * time.Second

// NewDriver starts a program built by [BuildServer], and queries its capabilities.
func NewDriver(ctx context.Context, program Program, options puludriver.Options) (*Driver, error) {
	d, shared := &Driver{program: program, options: options}, &pool{program: program, idleTimeout: defaultIdleTimeout}
	l, err := shared.acquire()
	if err != nil {
		return nil, err
	}
	defer shared.release(l, false)
	capabilities, err := call[bridged.Capabilities](ctx, l.process, "GetCapabilities", bridged.Request{})
	if err != nil {
		return nil, fmt.Errorf("bridge %s: %w", program.Linked, err)
	}
	d.capabilities, d.pool = capabilities, shared
	d.shared, err = d.newPoolDriver(shared)
	return d, err
}

func (d *Driver) newPoolDriver(p *pool) (*puludriver.Driver, error) {
	options := d.options
	options.Open = func(ctx context.Context, job puludriver.Job, keepHashCalls bool) (puludriver.Side, error) {
		return p.open(ctx, job, keepHashCalls)
	}
	return puludriver.New(options)
}

// Capabilities returns the optional features that this bridge supports.
func (d *Driver) Capabilities() bridged.Capabilities { return d.capabilities }

// BuildID returns an ID that changes with the contents of a checkout, or "" for a release.
func (d *Driver) BuildID() string {
	if d.program.Linked.Dir == "" {
		return ""
	}
	return filepath.Base(d.program.Path)
}

// Run is [puludriver.Driver.Run]. When the shared process crashes, each case in flight is retried in a separate process,
// so that only the crashing case fails.
func (d *Driver) Run(ctx context.Context, job puludriver.Job) (trace.Trace, error) {
	steps, err := d.shared.Run(ctx, job)
	if !errors.Is(err, errCrashed) {
		return steps, err
	}
	isolated, err := d.newPoolDriver(&pool{program: d.program})
	if err != nil {
		return nil, err
	}
	return isolated.Run(ctx, job)
}

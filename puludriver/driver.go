// Package puludriver runs cases through Pulumi's engine and the bridged provider, in this
// process or through the real CLI, and returns what they did.
package puludriver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/rpclog"
	"github.com/crosstest/crosstest/puludriver/internal/nodejs"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/trace"
)

// Options configure a Driver. The zero value works.
type Options struct {
	// CLI runs the real pulumi CLI on Pulumi YAML, in place of the engine in this process.
	CLI bool
	// NodeJS runs a TypeScript program on the generated Node.js SDK, in place of the program for the Go SDK.
	NodeJS bool
	// Timeout bounds each call of the bridge. Zero means no bound.
	Timeout time.Duration
	// Verbose keeps the rendered previews and the hash calls.
	Verbose bool
	// KeepRPCs keeps the bridge's replies in each step.
	KeepRPCs bool
	// Intercept, if set, wraps each RPC from the engine to the bridge.
	Intercept Interceptor
	// Open, if set, supplies each case's provider in place of the bridge that is linked in.
	Open func(ctx context.Context, job Job, keepHashCalls bool) (Side, error)
}

// An Interceptor wraps each RPC from the engine to the bridge, such as "Diff". It may modify request before it calls send, and
// reply afterward.
type Interceptor func(method string, request, reply proto.Message, send func() error) error

// A Side is one case's bridged provider: see [bridged.Side].
type Side interface {
	Package(ctx context.Context, step int) (bridged.Package, error)
	Connect(ctx context.Context, step int) (grpc.ClientConnInterface, error)
	Change(ctx context.Context, step int, state map[string]trace.Resource) error
	Drain(ctx context.Context) (fixtures.Log, []trace.Diagnostic, error)
	Close() error
}

// A Job is a case with what only the Pulumi side needs.
type Job struct {
	*fixtures.Subject
	Overrides bridged.Overrides
	// Remote runs modules as remote components, through Construct. The CLI always does.
	Remote bool
	// Components or TerraformModules, if set, runs modules in place of our own provider of components.
	Components       *ComponentProvider
	TerraformModules *TerraformModules
	// Keep, if set, is given the program of each step that has one, as Pulumi.yaml and as index.ts.
	Keep func(step int, name string, source []byte) error
}

// A Driver runs cases. It is safe for concurrent use.
type Driver struct {
	options Options
	tools   *cliTools
	node    *nodejs.Installation
}

// New returns a Driver. It fails if the CLI or Node.js is needed and is not installed.
func New(options Options) (*Driver, error) {
	if options.Open == nil {
		options.Open = func(_ context.Context, job Job, keepHashCalls bool) (Side, error) {
			return bridged.Open(job.Subject, job.Overrides, keepHashCalls)
		}
	}
	d := &Driver{options: options}
	var err error
	switch {
	case options.CLI && options.NodeJS:
		err = errors.New("the CLI and NodeJS options exclude each other")
	case options.CLI:
		d.tools, err = findCLITools()
	case options.NodeJS:
		d.node, err = nodejs.Install(context.Background())
	}
	return d, err
}

// Run executes the steps of job. An error means that the case could not be run. A failed step is recorded in the Trace.
func (d *Driver) Run(ctx context.Context, job Job) (steps trace.Trace, err error) {
	fixtures.ExportBridgeDefaults(job.Case)
	side, err := d.options.Open(ctx, job, d.options.Verbose)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, side.Close()) }()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := &session{job: job, options: d.options, side: side, abort: cancel, writtenBy: map[objectID]*shapes.Package{}, plugins: map[string]*release{}}
	if s.components = newComponents(s); d.options.KeepRPCs {
		s.rpcs = &rpclog.Log{}
	}
	if s.stack = newEngineStack(s); d.options.CLI {
		if s.stack, err = newCLIStack(ctx, s, d.tools); err != nil {
			return nil, err
		}
	}
	defer func() { err = errors.Join(err, s.stack.close()) }()
	if d.node != nil {
		if s.node, err = d.node.NewHost(); err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, s.node.Close()) }()
	}
	for i := range job.Case.Steps {
		result, err := s.run(ctx, i)
		if err == nil {
			result.RPCs, err = s.drainRPCs(ctx)
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			return steps, fmt.Errorf("step %d: %w", i+1, err)
		}
		steps = append(steps, result)
	}
	return steps, nil
}

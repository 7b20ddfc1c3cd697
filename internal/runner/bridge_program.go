package runner

import (
	"context"
	"time"

	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/puludriver"
)

// WithBridgeProgram returns a Runner that shares r's Terraform driver and limits, and whose bridge is a program that
// is already built. timeout and intercept apply to the calls of that bridge.
func (r *Runner) WithBridgeProgram(ctx context.Context, program bridges.Program, timeout time.Duration, intercept puludriver.Interceptor) (_ *Runner, err error) {
	derived, options := *r, puludriver.Options{Timeout: timeout, Intercept: intercept, KeepRPCs: r.options.KeepRPCs}
	derived.bridge = program.Linked
	derived.otherBridge, err = bridges.NewDriver(ctx, program, options)
	return &derived, err
}

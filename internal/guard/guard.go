// Package guard calls code under test and converts its panic or hang into an error.
package guard

import (
	"context"
	"errors"
	"fmt"
	"time"
)

type timeoutError struct{ timeout time.Duration }

func (h timeoutError) Error() string {
	return fmt.Sprintf("timed out: the provider did not answer within %s", h.timeout)
}

// IsTimeout reports whether err is the timeout error of [Call].
func IsTimeout(err error) bool { return errors.As(err, new(timeoutError)) }

// CommandTimeout returns the timeout of a whole CLI command, given the timeout of one provider call.
func CommandTimeout(timeout time.Duration) time.Duration { return 5*timeout + time.Minute }

type callHookKey struct{}

// WithCallHook returns a context under which each [Call] first calls hook.
func WithCallHook(ctx context.Context, hook func()) context.Context {
	return context.WithValue(ctx, callHookKey{}, hook)
}

// Call returns the result of call, or an error when ctx is canceled or a non-zero timeout expires. A call that ignores
// its context keeps running.
func Call[T any](ctx context.Context, timeout time.Duration, call func(context.Context) (T, error)) (T, error) {
	if hook, ok := ctx.Value(callHookKey{}).(func()); ok {
		hook()
	}
	// The context has no deadline, because a provider could read it and shorten its own timeouts.
	ctx, cancel := context.WithCancelCause(ctx)
	if timeout > 0 {
		defer time.AfterFunc(timeout, func() { cancel(timeoutError{timeout}) }).Stop()
	}
	defer cancel(nil)
	type callResult struct {
		value T
		err   error
	}
	done := make(chan callResult, 1)
	go func() {
		// This error remains if call runs runtime.Goexit, as a failed test assertion does.
		result := callResult{err: errors.New("panic: the provider's goroutine exited")}
		defer func() {
			if cause := recover(); cause != nil {
				result.err = NewPanicError(cause)
			}
			done <- result
		}()
		growStack(0)
		value, err := call(ctx)
		result = callResult{value, err}
	}()
	select {
	case result := <-done:
		if ctx.Err() == nil {
			return result.value, result.err
		}
	case <-ctx.Done():
	}
	var zero T
	return zero, context.Cause(ctx)
}

// growStack grows the goroutine's stack to the size of a provider call while it is still empty. Repeatedly copying a
// deep stack costs 5% of a case's time.
//
//go:noinline
func growStack(i int) byte {
	var padding [24 << 10]byte
	return padding[i]
}

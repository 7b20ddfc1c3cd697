package guard

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/crosstest/crosstest/trace"
)

// A PanicError is a recovered panic.
type PanicError struct{ trace.Panic }

func (e *PanicError) Error() string { return "panic: " + e.Message }

// maxStackFrames bounds the stack of a panic in a deep recursion.
const maxStackFrames = 100

// NewPanicError returns the error for cause, a result of recover. It must be called by the deferred function, while the
// stack of the panic exists. The stack has no goroutine ids or addresses, so it is the same on every run.
func NewPanicError(cause any) *PanicError {
	counters := make([]uintptr, maxStackFrames)
	frames := runtime.CallersFrames(counters[:runtime.Callers(2, counters)])
	var stack strings.Builder
	for hasMore := true; hasMore; {
		var frame runtime.Frame
		if frame, hasMore = frames.Next(); frame.Function == "runtime.gopanic" {
			stack.Reset() // The frames above it are the deferred calls.
		} else {
			fmt.Fprintf(&stack, "%s\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
		}
	}
	return &PanicError{trace.Panic{Message: strings.ToValidUTF8(fmt.Sprint(cause), "\uFFFD"), Stack: stack.String()}}
}

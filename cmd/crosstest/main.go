// Command crosstest puts a Terraform provider through the same steps under the Terraform CLI
// and under Pulumi's Terraform bridge, and says where the two differ.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/sanitize"
)

// The exit statuses. The highest that applies is given.
const (
	statusDiverged    exitStatus = 1
	statusUsageError  exitStatus = 2
	statusCouldNotRun exitStatus = 3
	statusInterrupted exitStatus = 130
)

// An exitStatus ends a command that has already printed its output.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// asError returns nil for the status 0.
func (s exitStatus) asError() error {
	if s == 0 {
		return nil
	}
	return s
}

// An environmentError is an error that is not the caller's fault.
type environmentError struct{ error }

func (e environmentError) Unwrap() error { return e.error }

// commands is filled by the file of each command.
var commands []func() *cobra.Command

// interruptGracePeriod is how long a command may take to stop after a signal.
const interruptGracePeriod = 10 * time.Second

func main() { os.Exit(int(execute())) }

func execute() exitStatus {
	// The engine makes much short-lived garbage, and the live heap is small.
	debug.SetGCPercent(400)
	// With it SDKv2 panics where it would return an error. The library leaves it for the user's other tests.
	_ = os.Unsetenv("TF_ACC")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Parsing and evaluation do not watch ctx, so they could otherwise delay the exit without bound.
	defer context.AfterFunc(ctx, func() {
		time.Sleep(interruptGracePeriod)
		fmt.Fprintln(os.Stderr, "crosstest: interrupted")
		os.Exit(int(statusInterrupted))
	})()
	// A closed pipe then fails the write instead of killing the process, so cleanup still runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	root := &cobra.Command{
		Use:           "crosstest",
		Short:         "Run a provider under Terraform and under Pulumi's bridge, and say where they differ",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(sanitize.Writer{Destination: os.Stdout})
	root.SetErr(sanitize.Writer{Destination: os.Stderr})
	for _, command := range commands {
		root.AddCommand(command())
	}
	err := root.ExecuteContext(ctx)
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "crosstest: interrupted")
		return statusInterrupted
	}
	if status, isStatus := errors.AsType[exitStatus](err); isStatus || err == nil {
		return status
	}
	fmt.Fprintln(root.ErrOrStderr(), "crosstest:", err)
	if errors.As(err, new(environmentError)) {
		return statusCouldNotRun
	}
	return statusUsageError
}

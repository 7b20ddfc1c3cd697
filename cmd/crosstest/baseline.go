package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/baseline"
)

// baselineFlags are the flags of the commands that compare with a baseline.
type baselineFlags struct {
	path   string
	update bool
}

func addBaselineFlags(cmd *cobra.Command, usage string) *baselineFlags {
	f := &baselineFlags{}
	cmd.Flags().StringVar(&f.path, "baseline", "", usage)
	cmd.Flags().BoolVar(&f.update, "update", false, "accept the differences, and write them to the baseline")
	return f
}

// open returns the baseline, or "" if the flags name none.
func (f *baselineFlags) open(cmd *cobra.Command) (baseline.Directory, error) {
	switch {
	case f.path != "":
		return baseline.Open(f.path, f.update)
	case f.update || cmd.Flags().Changed("baseline"):
		return "", errors.New("name the baseline's directory with --baseline DIR")
	default:
		return "", nil
	}
}

// reportStale prints the paths of records without a case, and returns the exit status for them.
func (f *baselineFlags) reportStale(cmd *cobra.Command, paths []string) (status exitStatus) {
	for _, path := range paths {
		if f.update {
			fmt.Fprintf(cmd.ErrOrStderr(), "removed  %s, because its case no longer exists\n", path)
		} else {
			fmt.Fprintf(cmd.ErrOrStderr(), "stale    %s has no case; --update removes it\n", path)
			status = statusDiverged
		}
	}
	return status
}

// printHint prints how to accept differences, or that they were accepted.
func (f *baselineFlags) printHint(cmd *cobra.Command) {
	if f.update {
		fmt.Fprintf(cmd.ErrOrStderr(), "The differences are now recorded in %s.\n", f.path)
	} else {
		fmt.Fprintln(cmd.ErrOrStderr(), "To accept the differences, run the command with --baseline DIR --update, and commit DIR.")
	}
}

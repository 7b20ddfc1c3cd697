package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/minimize"
	"github.com/crosstest/crosstest/internal/outfile"
	"github.com/crosstest/crosstest/internal/reduce"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

func init() { commands = append(commands, minimizeCommand) }

func minimizeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "minimize [flags] CASE",
		Aliases: []string{"minimise"},
		Short:   "Reduce a case to a minimal one with the same finding",
		Long: `Reduce a case's steps, schema and values while it reproduces the same finding:
its first new one, or else its first known one. CASE is never overwritten.

The exit status is 0 when a minimal case was written, 1 when the case does not
diverge or is flaky, 2 for a usage error or an invalid case file, and 3 when the
case could not be run. After Ctrl-C the smallest case so far is written.`,
		Args: cobra.ExactArgs(1),
	}
	flags := addRunnerFlags(cmd)
	out := cmd.Flags().StringP("output", "o", "", "write the minimal case to `FILE` (default standard output)")
	force := cmd.Flags().Bool("force", false, "overwrite FILE if it exists")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := schemas.ReadFile(args[0])
		if err != nil {
			return err
		}
		if err := checkOutput(*out, args[0], *force); err != nil {
			return err
		}
		caseRunner, err := flags.newRunner()
		if err != nil {
			return err
		}
		smallest, err := minimizeWithProgress(cmd, caseRunner, c)
		if smallest.Case == nil || err != nil && cmd.Context().Err() == nil {
			return err
		}
		if *out == "" {
			_, err = cmd.OutOrStdout().Write(smallest.Case.Print())
		} else if err = outfile.Write(*out, smallest.Case.Print(), *force); err != nil {
			_, _ = cmd.OutOrStdout().Write(smallest.Case.Print()) // Print the result, so that it is not lost.
		}
		if err != nil {
			return environmentError{err}
		}
		return nil
	}
	return cmd
}

// checkOutput refuses, before any work is done, a file that is the input or cannot be replaced.
func checkOutput(output, input string, force bool) error {
	if output == "" {
		return nil
	}
	in, err := os.Stat(input)
	if err != nil {
		return err
	}
	if out, err := os.Stat(output); err == nil && os.SameFile(in, out) {
		return fmt.Errorf("%s is the input, which is never overwritten", output)
	}
	if _, err := os.Stat(filepath.Dir(output)); err != nil {
		return err
	}
	return outfile.Check(output, force)
}

// minimizeWithProgress reports on standard error, and gives errors their exit status.
func minimizeWithProgress(cmd *cobra.Command, caseRunner *runner.Runner, c *schemas.Case) (reduce.Minimized, error) {
	stderr, start, bar := cmd.ErrOrStderr(), time.Now(), newProgressBar(-1, "candidates")
	lines := func(c *schemas.Case) int { return bytes.Count(c.Print(), []byte("\n")) }
	smallest, err := reduce.Minimize(cmd.Context(), caseRunner, c, reduce.Options{Progress: func(partial reduce.Minimized) {
		bar.Describe(fmt.Sprintf("down to %d lines", lines(partial.Case)))
		_ = bar.Set(partial.Candidates)
	}})
	_ = bar.Finish()
	switch {
	case errors.Is(err, result.ErrNoFinding), errors.Is(err, reduce.ErrFlaky):
		fmt.Fprintf(stderr, "crosstest: %s: %v\n", c.Name, err)
		return smallest, statusNothingToKeep
	case errors.Is(err, result.ErrNotRun):
		return smallest, environmentError{fmt.Errorf("%s: %w", c.Name, err)}
	case smallest.Case != nil:
		sizes := fmt.Sprintf("%d lines down to %d", lines(c), lines(smallest.Case))
		if c.Binary == nil {
			sizes += fmt.Sprintf(", and %d fields to %d", minimize.CountFields(c), minimize.CountFields(smallest.Case))
		}
		fmt.Fprintf(stderr, "%s%s, after %d candidates in %.1f s\n", smallest.Result, sizes, smallest.Candidates, time.Since(start).Seconds())
	}
	return smallest, err
}

// statusNothingToKeep is the exit status for a case without a reproducible finding.
const statusNothingToKeep exitStatus = 1

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/tfdriver"
)

// runnerFlags are the flags of every command that runs cases.
type runnerFlags struct {
	runner.Options
	pulumi string
	cmd    *cobra.Command
}

func addRunnerFlags(cmd *cobra.Command) *runnerFlags {
	f, flags := &runnerFlags{cmd: cmd}, cmd.Flags()
	flags.StringVar(&f.Terraform, "terraform", "", "the Terraform or OpenTofu `BIN` to run (default terraform, or else tofu, from PATH)")
	flags.IntVar(&f.Batch, "batch", tfdriver.DefaultBatch, "let at most `N` cases share one Terraform run")
	flags.StringVar(&f.pulumi, "pulumi", "engine", "run Pulumi's `MODE`: engine, in this process; cli; or nodejs, on the generated TypeScript SDK")
	flags.StringVar(&f.Bridge, "bridge", "", "use the bridge of this `VERSION`, or in this checkout's directory (default the one that is linked in)")
	flags.StringVar(&f.FromBridge, "from-bridge", "", "run the release before each case's first upgrade on the bridge of this `VERSION`, or in this checkout's directory")
	flags.StringArrayVar(&f.ProviderBinaries, "provider-binary", nil, "let cases perform real operations with the provider at `[NAME=]PATH`")
	flags.DurationVar(&f.Timeout, "timeout", runner.DefaultTimeout, "fail a case when one provider call exceeds this timeout")
	flags.StringArrayVar(&f.Known, "known", nil, "also use the known-divergence entries in `DIR`")
	flags.BoolVar(&f.NoCache, "no-cache", false, "run Terraform for every case file, without the cache of its traces")
	flags.BoolVar(&f.Strict, "strict", false, "count known findings as new")
	flags.StringVar((*string)(&f.FailOn), "fail-on", "", "also fail on known findings of this `SEVERITY` or above: critical, high, medium or low")
	return f
}

// getOptions validates the flags and returns them as options.
func (f *runnerFlags) getOptions() (runner.Options, error) {
	options := f.Options
	options.BuildProgress = runner.BuildProgress{
		Notes: f.cmd.ErrOrStderr(), Meter: func() io.WriteCloser { return lineCounter{newProgressBar(-1, "packages")} },
	}
	switch err := options.SetPulumiMode(f.pulumi); {
	case err != nil:
		return options, fmt.Errorf("--pulumi %w", err)
	case f.Batch < 1 || f.Timeout <= 0:
		return options, errors.New("--batch and --timeout must be above zero")
	default:
		return options, nil
	}
}

func (f *runnerFlags) newRunner() (*runner.Runner, error) { return f.newRunnerForBridge(f.Bridge) }

// newRunnerForBridge returns a Runner that uses bridge, and prints the version that was built.
func (f *runnerFlags) newRunnerForBridge(bridge string) (*runner.Runner, error) {
	options, err := f.getOptions()
	if err != nil {
		return nil, err
	}
	options.Bridge = bridge
	caseRunner, err := runner.New(f.cmd.Context(), options)
	if err == nil && bridge != "" {
		fmt.Fprintf(f.cmd.ErrOrStderr(), "Using bridge %s.\n", caseRunner.Bridge())
	}
	return caseRunner, wrapEnvironmentError(err)
}

// wrapEnvironmentError wraps err if it is not the caller's fault.
func wrapEnvironmentError(err error) error {
	if errors.Is(err, runner.ErrMissingCLI) || errors.Is(err, runner.ErrNoBridge) || errors.Is(err, result.ErrNotRun) {
		return environmentError{err}
	}
	return err
}

// A lineCounter advances a bar for each line that is written to it.
type lineCounter struct{ *progressbar.ProgressBar }

func (c lineCounter) Write(p []byte) (int, error) {
	_ = c.Add(bytes.Count(p, []byte("\n"))) // It only draws.
	return len(p), nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crosstest/crosstest/internal/campaign"
	"github.com/crosstest/crosstest/internal/report"
)

func init() { commands = append(commands, fuzzCommand) }

type fuzzFlags struct {
	*runnerFlags
	campaign.Options
	out                     string
	budget                  time.Duration
	asJSON, asWorker, force bool
}

const defaultCases = 1000

func fuzzCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fuzz [flags] --out DIR",
		Short: "Run generated cases, and report each new divergence as a minimal case",
		Long: `Run generated cases on all cores. Group the findings by cause, minimize them, and
confirm them through the pulumi CLI and Node.js where installed. DIR gets the minimal cases,
report.html and junit.xml. The same command resumes a run that was stopped.

The exit status is 0 when nothing new diverges, 1 on a new divergence, 2 for a
usage error, and 3 when a case could not be run.`,
		Args: cobra.NoArgs,
	}
	f, flags := &fuzzFlags{runnerFlags: addRunnerFlags(cmd)}, cmd.Flags()
	flags.StringVar(&f.out, "out", "", "keep the campaign in `DIR`")
	flags.Uint64Var(&f.Plan.Seed, "seed", 0, "generate the cases from seed `N` (default DIR's, or else a random one)")
	flags.IntVar(&f.Cases, "cases", defaultCases, "run the seed's first `N` cases, counted over all shards")
	flags.DurationVar(&f.Duration, "duration", 0, "run for about `D`, such as 90s or 2h, instead of a number of cases")
	flags.TextVar(&f.Plan.Shard, "shard", campaign.Shard{Index: 1, Count: 1}, "run only shard `I/N` of the cases, with I from 1 to N")
	flags.StringVar(&f.Plan.Schema, "schema", "", "generate configurations for the resource types in `FILE`, the output of terraform providers schema -json")
	flags.StringVar(&f.Plan.SchemaProvider, "schema-provider", "", "use only the provider `NAME` of --schema, such as hashicorp/google-beta")
	flags.StringVar(&f.Plan.Type, "type", "", "use only the resource type `NAME` of --schema (default all, in turn)")
	flags.DurationVar(&f.budget, "minimize-budget", 0, "spend at most `D` on minimizing and confirming, and 0 for none\n(default a third of --duration, or as long as the search took and at least 3m)")
	flags.IntVar(&f.Workers, "workers", runtime.GOMAXPROCS(0), "run `N` worker processes")
	flags.BoolVar(&f.asJSON, "json", false, "print one JSON object a line: one for each finding, and then the counts")
	flags.BoolVar(&f.force, "force", false, forceCampaignUsage)
	flags.BoolVar(&f.asWorker, "as-worker", false, "")
	flags.Lookup("as-worker").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !f.asWorker {
			return f.fuzz(cmd)
		}
		options, err := f.getOptions()
		if err != nil {
			return err
		}
		return campaign.RunWorker(cmd.Context(), options)
	}
	return cmd
}

func (f *fuzzFlags) check(flags *pflag.FlagSet) error {
	switch timed := flags.Changed("duration"); {
	case f.out == "":
		return errors.New("--out DIR is required")
	case timed && flags.Changed("cases"):
		return errors.New("give --cases or --duration, not both")
	case f.Cases < 1 || f.Workers < 1 || timed && f.Duration <= 0:
		return errors.New("--cases, --duration and --workers must be positive")
	case f.budget < 0:
		return errors.New("--minimize-budget cannot be negative")
	case f.Plan.SchemaProvider != "" && f.Plan.Schema == "":
		return errors.New("--schema-provider needs --schema")
	case f.Plan.Type != "" && f.Plan.Schema == "":
		return errors.New("--type needs --schema")
	case f.Plan.Shard.Count > 1 && !flags.Changed("seed"):
		return errors.New("--shard needs --seed, so that all shards divide the same cases")
	default:
		return nil
	}
}

// prepare fills in the options that do not come straight from a flag.
func (f *fuzzFlags) prepare(flags *pflag.FlagSet) error {
	if err := f.check(flags); err != nil {
		return err
	}
	caseRunner, err := f.newRunner()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err = errors.Join(err, f.Configure(caseRunner, f.runnerFlags.Options)); err != nil {
		return environmentError{err}
	}
	if err := f.Plan.ComputeDigests(); err != nil {
		return err
	}
	if f.Duration > 0 {
		f.Cases = 0
	}
	if flags.Changed("minimize-budget") {
		f.Budget = &f.budget
	}
	f.Plan.Flags, f.Publish = f.listReplayFlags(), report.Write
	f.Worker = slices.Concat([]string{self, "fuzz", "--as-worker", fmt.Sprint("--batch=", f.Batch)}, f.Plan.Flags)
	return nil
}

func (f *fuzzFlags) fuzz(cmd *cobra.Command) error {
	if err := f.prepare(cmd.Flags()); err != nil {
		return err
	}
	directory, err := openCampaign(f.out, f.force)
	if err != nil {
		return err
	}
	defer directory.Close()
	if !cmd.Flags().Changed("seed") {
		f.Plan.Seed = directory.ChooseSeed()
	}
	if err := directory.Adopt(f.Plan); err != nil {
		return err
	}
	stderr := cmd.ErrOrStderr()
	fmt.Fprintf(stderr, "Seed %d, %d workers.\n", f.Plan.Seed, f.Workers)
	if done := directory.Record.Counts.Cases; done > 0 {
		fmt.Fprintf(stderr, "Resuming after %d cases.\n", done)
	}
	progress := newFuzzProgress(stderr, f.Duration)
	f.Progress = progress.show
	err = directory.Run(cmd.Context(), f.Options)
	progress.end()
	if err != nil && !errors.Is(err, context.Canceled) {
		return environmentError{fmt.Errorf("%w\nThe checkpoint in %s is intact, and the same command resumes from it", err, f.out)}
	}
	if err != nil {
		fmt.Fprintln(stderr, "Stopped. The same command resumes the run.")
	}
	return printCampaign(cmd, directory, f.asJSON)
}

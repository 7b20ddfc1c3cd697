package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/conformance"
)

func init() { commands = append(commands, conformanceCommand) }

type conformanceFlags struct {
	*runnerFlags
	baseline                   *baselineFlags
	filter, corpus, references string
	failFast, asJSON           bool
}

func conformanceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "conformance [--bridge VERSION|DIR] [flags]",
		Short: "Check a bridge against exact references on the bundled corpus",
		Long: `Check a bridge against exact references on the bundled corpus. A difference is
broken (a new divergence from Terraform), fixed, or changed (an output that has no
Terraform counterpart). Each fails until a baseline accepts it.

The exit status is 0 when nothing differs, 1 on a difference, 2 for a usage error,
and 3 when a case could not be run.`,
		Args: cobra.NoArgs,
	}
	f := &conformanceFlags{runnerFlags: addRunnerFlags(cmd), baseline: addBaselineFlags(cmd, "accept the differences that are recorded in `DIR`")}
	flags := cmd.Flags()
	flags.BoolVar(&f.failFast, "fail-fast", false, "stop at the first case that fails")
	flags.BoolVar(&f.asJSON, "json", false, "print one JSON object a line, one for each case")
	flags.StringVar(&f.filter, "run", "", "run only the cases whose TOPIC/NAME matches `REGEXP`")
	flags.StringVar(&f.corpus, "corpus", "", "run the case files in `DIR` instead of the bundled corpus")
	flags.StringVar(&f.references, "write-references", "", "write the references to `DIR`")
	for _, name := range []string{"write-references", "pulumi", "known", "strict", "fail-on", "provider-binary"} {
		cobra.CheckErr(flags.MarkHidden(name))
	}
	cmd.MarkFlagsMutuallyExclusive("fail-fast", "update")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return f.run(cmd) }
	return cmd
}

func (f *conformanceFlags) loadCases() (all, selected []conformance.Case, err error) {
	filter, err := regexp.Compile(f.filter)
	if err != nil {
		return nil, nil, fmt.Errorf("--run: %w", err)
	}
	if f.corpus != "" {
		all, err = conformance.ReadCorpus(f.corpus)
	} else {
		all, err = conformance.LoadCorpus()
	}
	selected = slices.DeleteFunc(slices.Clone(all), func(c conformance.Case) bool { return !filter.MatchString(c.Name) })
	if err == nil && len(selected) == 0 {
		err = fmt.Errorf("no case matches --run %q", f.filter)
	}
	return all, selected, err
}

func (f *conformanceFlags) run(cmd *cobra.Command) error {
	if f.pulumi == "cli" {
		return errors.New("the references are those of the in-process engine, so conformance does not take --pulumi cli")
	}
	all, cases, err := f.loadCases()
	if err != nil {
		return err
	}
	if f.references != "" {
		f.baseline.path, f.baseline.update = f.references, true
	}
	directory, err := f.baseline.open(cmd)
	if err != nil {
		return err
	}
	f.KeepRPCs = true
	caseRunner, err := f.newRunner()
	if err != nil {
		return err
	}
	stale, err := conformance.FindStale(directory, all, f.baseline.update)
	if err != nil {
		return err
	}
	status := f.baseline.reportStale(cmd, stale)
	if f.references != "" {
		return conformance.WriteReferences(cmd.Context(), caseRunner, cases, directory)
	}
	bar := newProgressBar(len(cases), "cases")
	defer bar.Exit()
	report, err := conformance.Run(cmd.Context(), caseRunner, cases, conformance.Options{
		Baseline: directory, Update: f.baseline.update, FailFast: f.failFast,
		OnOutcome: func(outcome conformance.Outcome) error {
			if !f.asJSON {
				return bar.Add(1)
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(outcome)
		},
	})
	if bar.Clear(); err == nil && !f.asJSON {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report)
	}
	if err != nil {
		return environmentError{err}
	}
	if report.HasDifferences() {
		f.baseline.printHint(cmd)
		status = statusDiverged
	}
	if report.HasErrors() {
		status = statusCouldNotRun
	}
	return status.asError()
}

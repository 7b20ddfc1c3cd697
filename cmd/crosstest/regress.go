package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/casefiles"
	"github.com/crosstest/crosstest/internal/outfile"
	"github.com/crosstest/crosstest/internal/regress"
)

func init() { commands = append(commands, regressCommand) }

type regression struct {
	base, out                           string
	seed                                uint64
	cases                               int
	asJSON, corpus, findingsOnly, force bool
	baseline                            *baselineFlags
	files                               []string
}

func regressCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "regress --base VERSION|DIR [--bridge VERSION|DIR] [--seed N] [flags] [PATH...]",
		Short: "Run cases on two bridges, and report only what changed",
		Long: `Run case files, the conformance corpus or the random cases of a seed on a base
bridge and on the one that --bridge names. Report the findings that came (broken)
or went (fixed), and the other outputs of the bridge that differ (changed).

The exit status is 1 when a case is broken, or changed without a fix, 2 for a usage
error or an invalid case file, and 3 when a case could not be run on one of the two.
With --baseline, a fix that it does not accept gives 1 too.`,
	}
	flags, r := addRunnerFlags(cmd), &regression{}
	cmd.Flags().StringVar(&r.base, "base", "", "compare with the bridge of this `VERSION`, or in this checkout's directory")
	cmd.Flags().Uint64Var(&r.seed, "seed", 1, "draw random cases from seed `N`")
	cmd.Flags().IntVar(&r.cases, "cases", 1000, "draw `N` random cases")
	cmd.Flags().StringVar(&r.out, "out", "crosstest-changed", "write the random cases that changed to `DIR`")
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print one JSON object a line, one for each case that changed")
	cmd.Flags().BoolVar(&r.corpus, "conformance", false, "also run the cases of the conformance suite")
	cmd.Flags().BoolVar(&r.findingsOnly, "findings-only", false, "compare only the divergences from Terraform")
	cmd.Flags().BoolVar(&r.force, "force", false, "overwrite files in the --out directory that have other content")
	r.baseline = addBaselineFlags(cmd, "accept the differences that are recorded in `DIR`")
	cobra.CheckErr(cmd.MarkFlagRequired("base"))
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if !cmd.Flags().Changed("seed") && !cmd.Flags().Changed("cases") {
			r.cases = 0
		}
		if r.files, err = casefiles.Find(paths...); err != nil {
			return err
		}
		if r.cases < 0 || r.cases+len(r.files) == 0 && !r.corpus {
			return errors.New("there are no cases to run: name some files, a --seed or --conformance")
		}
		return r.run(cmd, flags)
	}
	return cmd
}

func (r *regression) run(cmd *cobra.Command, flags *runnerFlags) error {
	directory, err := r.baseline.open(cmd)
	if err != nil {
		return err
	}
	flags.KeepRPCs = !r.findingsOnly
	options := regress.Options{FindingsOnly: r.findingsOnly, Baseline: directory, Update: r.baseline.update}
	if options.Base, err = flags.newRunnerForBridge(r.base); err != nil {
		return err
	}
	if options.Head, err = flags.newRunner(); err != nil {
		return err
	}
	if options.Base.Bridge() == options.Head.Bridge() {
		return fmt.Errorf("both bridges are %s: name another with --bridge", options.Base.Bridge())
	}
	inputs, err := options.ListFiles(r.files)
	if err != nil {
		return err
	}
	if r.corpus {
		supported, skipped, err := options.ListCorpus()
		if inputs = append(inputs, supported...); err != nil {
			return environmentError{err}
		} else if len(skipped) > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "Skipping %s: a bridge or the Terraform CLI lacks their features.\n", baseline.FormatNames(skipped))
		}
	}
	generated, err := options.ListGenerated(r.seed, r.cases, r.out)
	if err != nil {
		return environmentError{err}
	}
	return r.report(cmd, options, append(inputs, generated...), len(inputs))
}

// report compares inputs, of which those from firstGenerated on have no file yet.
func (r *regression) report(cmd *cobra.Command, options regress.Options, inputs []regress.Input, firstGenerated int) error {
	bar := newProgressBar(len(inputs), "cases")
	defer bar.Exit()
	var totals changeSummary
	for change := range regress.Run(cmd.Context(), inputs, options) {
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		if totals.add(change); !change.Same() {
			bar.Clear()
			if err := r.printChange(cmd, change, totals.cases > firstGenerated); err != nil {
				return environmentError{err}
			}
		}
		bar.Add(1)
	}
	bar.Finish()
	if !r.asJSON {
		if _, err := fmt.Fprintf(cmd.OutOrStdout(), "\n%sFrom %s to %s, of %d: %d broken, %d fixed, %d changed, %d not compared\n", &totals.byCause,
			options.Base.Bridge(), options.Head.Bridge(), totals.cases, totals.broken, totals.fixed, totals.changed, totals.notCompared); err != nil {
			return environmentError{err}
		}
	}
	if totals.broken+totals.changed > 0 || totals.fixed > 0 && options.Baseline != "" {
		if r.baseline.printHint(cmd); !options.Update {
			totals.status = max(totals.status, statusDiverged)
		}
	}
	return totals.status.asError()
}

func (r *regression) printChange(cmd *cobra.Command, change regress.Change, isGenerated bool) error {
	if c := change.Tested(); isGenerated && c != nil {
		if err := outfile.Write(change.Case, c.Print(), r.force); err != nil {
			return err
		}
	}
	if r.asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(change)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), change)
	return err
}

// A changeSummary counts cases, and keeps the exit status for those that were not compared.
type changeSummary struct {
	cases, broken, fixed, changed, notCompared int
	// byCause groups the changed cases.
	byCause baseline.Summary
	status  exitStatus
}

func (s *changeSummary) add(change regress.Change) {
	switch s.cases++; {
	case change.Invalid:
		s.notCompared, s.status = s.notCompared+1, max(s.status, statusUsageError)
	case change.Error != "":
		s.notCompared, s.status = s.notCompared+1, statusCouldNotRun
	case len(change.Broken) > 0:
		s.broken++
	case change.IsChangedOnly():
		s.changed++
		s.byCause.Add(change.Case, change.Tested().Description, change.Changed)
	}
	if len(change.Fixed) > 0 {
		s.fixed++
	}
}

package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/regress"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
)

// reportAgainstBaseline runs case files, and prints how they differ from their records.
func (o *output) reportAgainstBaseline(cmd *cobra.Command, r *runner.Runner, files []string, flags *baselineFlags, check baseline.Check) error {
	names, err := check.Directory.NameCaseFiles(files)
	if err != nil {
		return err
	}
	stale, err := check.Directory.FindStale(names.IsStale, check.Update)
	if err != nil {
		return err
	}
	bar := newProgressBar(len(files), "cases")
	defer bar.Exit()
	var totals summary
	status, differing := flags.reportStale(cmd, stale), 0
	for checked := range regress.CheckFiles(cmd.Context(), r, files, names, check) {
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		bar.Clear()
		if err := o.printDifferences(cmd, checked); err != nil {
			return environmentError{err}
		}
		if totals.add(checked.Result); len(checked.Differences) > 0 {
			differing++
		}
		if checked.Reaches(o.failOn) {
			status = statusDiverged
		}
		bar.Add(1)
	}
	bar.Finish()
	if !o.asJSON {
		if _, err := fmt.Fprintf(cmd.OutOrStdout(), "\n%s; %d differ from the baseline\n", totals, differing); err != nil {
			return environmentError{err}
		}
	}
	if differing > 0 {
		if flags.printHint(cmd); !check.Update {
			status = statusDiverged
		}
	}
	if totals.status > statusDiverged {
		status = totals.status
	}
	return status.asError()
}

func (o *output) printDifferences(cmd *cobra.Command, checked regress.BaselineResult) (err error) {
	const maxDifferences = 5
	stdout := cmd.OutOrStdout()
	switch differences := checked.Differences; {
	case o.asJSON:
		err = json.NewEncoder(stdout).Encode(checked)
	case checked.Verdict == result.Error:
		err = o.print(stdout, cmd.ErrOrStderr(), checked.Result, 1)
	case o.verbose:
		_, err = fmt.Fprintf(stdout, "%s%s\n", checked.Details(), baseline.FormatDifferences(differences, len(differences)))
	case len(differences) > 0:
		_, err = fmt.Fprintf(stdout, "%-7s  %s\n%s", differences[0].Kind(), baseline.FormatNames([]string{checked.Case}), baseline.FormatDifferences(differences, maxDifferences))
	case checked.Reaches(o.failOn):
		_, err = fmt.Fprint(stdout, checked.Result)
	}
	return err
}

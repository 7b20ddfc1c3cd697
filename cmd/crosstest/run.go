package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/crosstest/crosstest/internal/baseline"
	"github.com/crosstest/crosstest/internal/casefiles"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/result"
)

func init() { commands = append(commands, runCommand) }

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] PATH...",
		Short: "Run case files, or directories of them, and report where the two sides differ",
		Long: `Run case files, or directories of them, and report where the two sides differ.

The exit status is 0 when nothing new diverges, 1 on a new divergence, 2 for a
usage error or an invalid case file, and 3 when a case could not be run.
With --baseline, 1 means that a case differs from its record, or a record is stale.`,
	}
	flags, out := addRunnerFlags(cmd), &output{}
	cmd.Flags().BoolVar(&out.asJSON, "json", false, "print one JSON object a line, one for each case")
	cmd.Flags().BoolVarP(&flags.Verbose, "verbose", "v", false, "show every finding, both tools' own plans and the set hashes")
	cmd.Flags().StringVar(&flags.Keep, "keep", "", "leave each case's HCL, Pulumi YAML and TypeScript in `DIR`")
	baselineFlags := addBaselineFlags(cmd, "fail on any finding that differs from the records in `DIR`, known or not")
	previews := cmd.Flags().Bool("previews", false, "also record Pulumi's detailed diffs and rendered previews in the baseline")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			return errors.New("name at least one case file or directory")
		}
		files, err := casefiles.Find(paths...)
		if err != nil {
			return err
		}
		directory, err := baselineFlags.open(cmd)
		if err != nil {
			return err
		}
		if *previews && directory == "" {
			return errors.New("--previews needs --baseline DIR")
		}
		flags.KeepRPCs = directory != ""
		caseRunner, err := flags.newRunner()
		if err != nil {
			return err
		}
		out.verbose, out.failOn = flags.Verbose, flags.FailOn
		if directory != "" {
			check := baseline.Check{
				Directory: directory, Update: baselineFlags.update, Sections: baseline.FindingSections, RemoteComponentsOnly: caseRunner.UsesPulumiCLI(),
			}
			if *previews {
				check.Sections = baseline.PreviewSections
			}
			return out.reportAgainstBaseline(cmd, caseRunner, files, baselineFlags, check)
		}
		return out.report(cmd, len(files), caseRunner.RunFiles(cmd.Context(), files))
	}
	return cmd
}

// output prints results as they come.
type output struct {
	asJSON, verbose bool
	// failOn is the severity from which a finding fails even if a baseline records it.
	failOn compare.Severity
}

// maxListedCases is the case count above which passing cases are not listed.
const maxListedCases = 25

func (o *output) report(cmd *cobra.Command, total int, results iter.Seq[result.Result]) error {
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	bar := newProgressBar(total, "cases")
	defer bar.Exit()
	var totals summary
	for res := range results {
		if cmd.Context().Err() != nil {
			return cmd.Context().Err()
		}
		bar.Clear()
		if err := o.print(stdout, stderr, res, total); err != nil {
			return environmentError{err}
		}
		totals.add(res)
		bar.Add(1)
	}
	bar.Finish()
	if !o.asJSON {
		if _, err := fmt.Fprintf(stdout, "\n%s\n", totals); err != nil {
			return environmentError{err}
		}
	}
	return totals.status.asError()
}

func (o *output) print(stdout, stderr io.Writer, res result.Result, total int) (err error) {
	switch {
	case o.asJSON:
		if res.Invalid {
			_, _ = fmt.Fprintln(stderr, res.Error) // The line below has it too.
		}
		err = json.NewEncoder(stdout).Encode(res)
	case res.Invalid:
		_, err = fmt.Fprint(stderr, res)
	case o.verbose:
		_, err = fmt.Fprintln(stdout, res.Details())
	case total <= maxListedCases || res.Verdict == result.Diverge || res.Verdict == result.Error:
		_, err = fmt.Fprint(stdout, res)
	}
	return err
}

// newProgressBar returns a bar on standard error that shows only in a terminal.
func newProgressBar(total int, unit string) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString(unit),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
}

// A summary counts verdicts and keeps the exit status that they call for.
type summary struct {
	cases, agree, known, diverge, notRun, invalid, skipped int
	status                                                 exitStatus
}

func (t *summary) add(res result.Result) {
	t.skipped += len(res.Skipped)
	switch t.cases++; {
	case res.Invalid:
		t.invalid, t.status = t.invalid+1, max(t.status, statusUsageError)
	case res.Verdict == result.Error:
		t.notRun, t.status = t.notRun+1, statusCouldNotRun
	case res.Verdict == result.Diverge:
		t.diverge, t.status = t.diverge+1, max(t.status, statusDiverged)
	case res.Verdict == result.Known:
		t.known++
	default:
		t.agree++
	}
}

func (t summary) String() string {
	noun := "cases"
	if t.cases == 1 {
		noun = "case"
	}
	text := fmt.Sprintf("%d %s: %d agree, %d known, %d diverge", t.cases, noun, t.agree, t.known, t.diverge)
	if t.notRun > 0 {
		text += fmt.Sprintf(", %d could not be run", t.notRun)
	}
	if t.invalid > 0 {
		text += fmt.Sprintf(", %d invalid", t.invalid)
	}
	if t.skipped == 1 {
		text += "; 1 comparison skipped"
	} else if t.skipped > 1 {
		text += fmt.Sprintf("; %d comparisons skipped", t.skipped)
	}
	return text
}

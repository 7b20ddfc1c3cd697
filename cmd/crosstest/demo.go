package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

func init() { commands = append(commands, demoCommand) }

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run the bundled cases, which restate public bug reports, and show what differs",
		Long: `Run the bundled cases, which restate public bug reports, and show what differs.

Differences are what it is meant to show, so it fails only when a case could not be run.`,
		Args: cobra.NoArgs,
	}
	flags := addRunnerFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		caseRunner, err := flags.newRunner()
		if err != nil {
			return err
		}
		cases, err := fixtures.LoadBundledCases()
		if err != nil {
			return environmentError{err}
		}
		var totals summary
		var agreeing, others strings.Builder
		cases = slices.DeleteFunc(cases, func(c *schemas.Case) bool {
			reason := caseRunner.Supports(c)
			if reason != nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "%s is skipped: %v\n", c.Name, reason)
			}
			return reason != nil
		})
		for res := range caseRunner.RunAll(cmd.Context(), cases) {
			headline, findings, _ := strings.Cut(res.String(), "\n")
			if res.Verdict == result.Agree {
				fmt.Fprintln(&agreeing, headline)
			} else {
				fmt.Fprintf(&others, "\n%s\n  %s\n%s", headline, cases[totals.cases].Description, findings)
			}
			totals.add(res)
		}
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%s%s\n%s\n", &agreeing, &others, totals); err != nil {
			return environmentError{err}
		}
		if totals.status > statusDiverged {
			return statusCouldNotRun
		}
		return nil
	}
	return cmd
}

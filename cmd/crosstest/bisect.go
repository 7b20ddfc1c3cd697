package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/bisect"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
)

func init() { commands = append(commands, bisectCommand) }

func bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect --good VERSION --bad VERSION [flags] CASE",
		Short: "Name the release of the bridge that broke or fixed a finding",
		Long: `Name the release of the bridge that broke or fixed a finding: one that the bad
release has and the good one lacks. Either may be the older. Releases that cannot
be fetched or built, or cannot run the case, are skipped.

The exit status is 0 when the change was found, 1 when there is no such finding,
2 for a usage error or an invalid case file, and 3 when the case could not be run
on the good or the bad release.`,
		Args: cobra.ExactArgs(1),
	}
	flags, search := addRunnerFlags(cmd), bisect.Options{}
	cmd.Flags().StringVar(&search.Good, "good", "", "a `VERSION` that lacks the finding")
	cmd.Flags().StringVar(&search.Bad, "bad", "", "a `VERSION` that has the finding")
	cmd.Flags().StringVar((*string)(&search.Aspect), "aspect", "", "track a finding of this `ASPECT`, such as action or state")
	asJSON := cmd.Flags().Bool("json", false, "print the result as JSON")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("good"), cmd.MarkFlagRequired("bad"), cmd.Flags().MarkHidden("bridge")))
	cmd.MarkFlagsMutuallyExclusive("bridge", "good")
	search.OnTested = func(version string, bad bool, skipped error) {
		outcome := map[bool]string{true: "bad", false: "good"}[bad]
		if skipped != nil {
			outcome = "skipped: " + skipped.Error()
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%-9s %s\n", version, outcome)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := schemas.ReadFile(args[0])
		if err != nil {
			return err
		}
		options, err := flags.getOptions()
		if err != nil {
			return err
		}
		found, err := bisect.Run(cmd.Context(), options, c, search)
		switch {
		case errors.Is(err, result.ErrNoFinding):
			fmt.Fprintf(cmd.ErrOrStderr(), "crosstest: %s: %v\n", c.Name, err)
			return statusNothingToKeep
		case err != nil:
			return wrapEnvironmentError(err)
		case *asJSON:
			return json.NewEncoder(cmd.OutOrStdout()).Encode(found)
		default:
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s\n", found.Result, formatConclusion(found))
			return err
		}
	}
	return cmd
}

func formatConclusion(found bisect.Bisection) string {
	verb, before := "Broken", "good"
	if found.Fixed {
		verb, before = "Fixed", "bad"
	}
	text := fmt.Sprintf("%s by %s. The last %s release is %s.", verb, found.Release, before, found.Before)
	if len(found.Untested) > 0 {
		text += fmt.Sprintf(" It may have been %s, which could not be tested.", strings.Join(found.Untested, " or "))
	}
	if len(found.Unavailable) > 0 {
		text += fmt.Sprintf(" It may have been %s, which the module proxy does not have.", strings.Join(found.Unavailable, " or "))
	}
	return text
}

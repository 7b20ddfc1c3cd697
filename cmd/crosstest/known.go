package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/known"
	"github.com/crosstest/crosstest/internal/runner"
)

func init() { commands = append(commands, knownCommand) }

func knownCommand() *cobra.Command {
	cmd := knownListCommand()
	cmd.Use, cmd.Short, cmd.Args = "known", "List and check the known divergences, or add one of your own", cobra.NoArgs
	cmd.Long = cmd.Short + ".\n\nWith no command it lists them."
	cmd.AddCommand(knownListCommand(), knownShowCommand(), knownCheckCommand(), knownAddCommand())
	return cmd
}

// addCatalogueFlag adds --known to a command that runs nothing, and so needs no CLI.
func addCatalogueFlag(cmd *cobra.Command) func(ids []string) (divergences.Catalogue, error) {
	dirs := cmd.Flags().StringArray("known", nil, "also use the known-divergence entries in `DIR`")
	return func(ids []string) (divergences.Catalogue, error) {
		catalogue := divergences.Bundled()
		for _, dir := range *dirs {
			own, err := divergences.Read(dir)
			if err != nil {
				return nil, err
			}
			catalogue = slices.Concat(catalogue, own)
		}
		return known.SelectEntries(catalogue, ids)
	}
}

func knownListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [flags] [ID...]", Short: "List the known divergences"}
	read := addCatalogueFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object a line, one for each entry")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		catalogue, err := read(ids)
		if err != nil {
			return err
		}
		var out bytes.Buffer
		table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
		for _, entry := range catalogue {
			if !*asJSON {
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", entry.Known.ID, entry.Known.Severity, entry.Known.Cause, entry.Description)
				continue
			}
			err = errors.Join(err, json.NewEncoder(&out).Encode(struct {
				ID          string   `json:"id"`
				Description string   `json:"description"`
				Cause       string   `json:"cause,omitempty"`
				Severity    string   `json:"severity,omitempty"`
				Source      string   `json:"source,omitempty"`
				Link        string   `json:"link,omitempty"`
				Aspects     []string `json:"aspects"`
			}{entry.Known.ID, entry.Description, entry.Known.Cause, entry.Known.Severity, entry.Known.Location, entry.Known.Link, divergences.Aspects(entry)}))
		}
		return errors.Join(err, table.Flush(), printOut(cmd, out.Bytes()))
	}
	return cmd
}

// printOut writes to standard output, and gives a failure its exit status.
func printOut(cmd *cobra.Command, text []byte) error {
	if _, err := cmd.OutOrStdout().Write(text); err != nil {
		return environmentError{err}
	}
	return nil
}

func knownShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show [flags] ID", Short: "Print an entry, which is a case file", Args: cobra.ExactArgs(1)}
	read := addCatalogueFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		entries, err := read(ids)
		if err != nil {
			return err
		}
		return printOut(cmd, entries[0].Print())
	}
	return cmd
}

var statusMessages = map[known.Status]string{
	known.NotInYAML:    "it reproduces through Pulumi's Go SDK, but not in Pulumi YAML",
	known.NotInNodeJS:  "it reproduces through Pulumi's Go SDK, but not on the Node.js SDK",
	known.Fixed:        "it no longer diverges, so the entry can be removed",
	known.Inconclusive: "the sides agree, but the feature that its case needs has no effect or fails, so keep the entry",
	known.Unmatched:    "it still diverges, but not as the entry says",
	known.Incomplete:   "its case also has a new finding",
	known.NotRun:       "its case could not be run",
}

func knownCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [ID...]",
		Short: "Run each entry's case, and check that it still diverges as the entry says",
		Long: `Run each entry's case, and check that it still diverges as the entry says.

The exit status is 0 when every entry holds, 1 when one does not, 2 for a usage
error or an invalid entry, and 3 when a case could not be run.`,
	}
	flags := addRunnerFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object a line, one for each entry")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		caseRunner, err := flags.newRunner()
		if err != nil {
			return err
		}
		entries, err := known.SelectEntries(caseRunner.Catalogue(), ids)
		if err != nil {
			return err
		}
		var newEngineRunner func() (*runner.Runner, error)
		if flags.pulumi != "engine" {
			flags.pulumi, newEngineRunner = "engine", flags.newRunner
		}
		var out bytes.Buffer
		var status exitStatus
		bar, passedCount := newProgressBar(len(entries), "entries"), 0
		err = known.CheckEntries(cmd.Context(), caseRunner, newEngineRunner, entries, func(checked known.Checked) error {
			switch _ = bar.Add(1); checked.Status {
			case known.Holds, known.NotInYAML, known.NotInNodeJS:
				passedCount++
			case known.NotRun:
				status = statusCouldNotRun
			default:
				status = max(status, statusDiverged)
			}
			if *asJSON {
				return json.NewEncoder(&out).Encode(checked)
			} else if checked.Status != known.Holds {
				fmt.Fprintf(&out, "%s: %s\n%s\n", checked.ID, statusMessages[checked.Status], checked.Result)
			}
			return nil
		})
		if err = errors.Join(err, cmd.Context().Err()); err != nil {
			return err
		}
		if !*asJSON {
			fmt.Fprintf(&out, "%d of %d entries hold\n", passedCount, len(entries))
		}
		if err := printOut(cmd, out.Bytes()); err != nil {
			return err
		}
		return status.asError()
	}
	return cmd
}

package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/campaign"
	"github.com/crosstest/crosstest/internal/report"
)

func init() { commands = append(commands, reportCommand) }

const (
	defaultReportDir   = "crosstest-report"
	forceCampaignUsage = "overwrite reports and findings in --out that were edited, or that crosstest did not write"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [flags] DIR...",
		Short: "Merge the directories of a campaign's shards into one report",
		Long: `Merge the directories that crosstest fuzz wrote into one, in which each bug is one
entry. It gets the minimal cases, report.html and junit.xml. No case is run, and
the DIRs are only read. The exit status is as for fuzz.`,
		Args: cobra.MinimumNArgs(1),
	}
	out := cmd.Flags().StringP("out", "o", defaultReportDir, "write the merged report to `DIR`")
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object a line: one for each finding, and then the counts")
	force := cmd.Flags().Bool("force", false, forceCampaignUsage)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		merged, err := campaign.Merge(dirs...)
		if err != nil {
			return err
		}
		directory, err := openCampaign(*out, *force)
		if err != nil {
			return err
		}
		defer directory.Close()
		if err := directory.SetMerged(merged); err != nil {
			return err
		}
		if err := report.Write(directory); err != nil {
			return environmentError{err}
		}
		return printCampaign(cmd, directory, *asJSON)
	}
	return cmd
}

func openCampaign(dir string, force bool) (*campaign.Directory, error) {
	directory, err := campaign.Open(dir, force)
	if errors.Is(err, campaign.ErrBusy) || errors.As(err, new(*fs.PathError)) {
		err = environmentError{err}
	}
	return directory, err
}

// printCampaign prints a campaign's results, and returns its exit status.
func printCampaign(cmd *cobra.Command, directory *campaign.Directory, asJSON bool) (err error) {
	var out []byte
	counts := directory.Record.Counts
	if asJSON {
		out, err = report.JSONLines(directory)
		for _, warning := range report.ListWarnings(directory) {
			fmt.Fprintln(cmd.ErrOrStderr(), warning)
		}
	} else {
		out = fmt.Appendf(nil, "%s%s\n", report.Text(directory),
			summary{cases: counts.Cases, agree: counts.Agree, known: counts.Known, diverge: counts.Diverge, notRun: counts.Error})
	}
	switch err = errors.Join(err, printOut(cmd, out)); {
	case err != nil:
		return err
	case counts.Error > 0:
		return statusCouldNotRun
	case counts.Diverge > 0:
		return statusDiverged
	default:
		return nil
	}
}

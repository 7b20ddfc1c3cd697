package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/known"
	"github.com/crosstest/crosstest/internal/outfile"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
	"github.com/crosstest/crosstest/schemas"
)

func knownAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [flags] --to DIR CASE",
		Short: "Add a minimized finding to your own catalogue",
		Long: `Run CASE and write it to DIR as an entry, with a narrow match for each new finding.
Give it a case from crosstest minimize or crosstest fuzz.

The exit status is 0 when the entry was written, 1 when the case has no new
finding, 2 for a usage error or an invalid case file, and 3 when it could not be run.`,
		Args: cobra.ExactArgs(1),
	}
	flags := addRunnerFlags(cmd)
	var label known.Label
	dir := cmd.Flags().String("to", "", "write the entry to the catalogue in `DIR` (default that of --known, if there is one)")
	cmd.Flags().StringVar(&label.ID, "id", "", "name the entry and its file `ID` (default the name of CASE)")
	cmd.Flags().StringVar(&label.Description, "description", "", "say what differs in one `SENTENCE` (default the case's description, or the finding's title)")
	cmd.Flags().StringVar(&label.Link, "link", "", "the `URL` of a public report")
	force := cmd.Flags().Bool("force", false, "replace DIR/ID.hcl if it exists")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *dir == "" && len(flags.Known) != 1 {
			return errors.New("--to DIR is required")
		} else if *dir == "" {
			*dir = flags.Known[0]
		}
		label.ID = cmp.Or(label.ID, strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0])))
		var err error
		if flags.Known, err = known.ListSourcesForAdd(flags.Known, *dir, label.ID, *force); err != nil {
			return err
		}
		flags.Strict = false // An entry covers only new findings, so --strict cannot change it.
		return addEntry(cmd, flags, args[0], *dir, label, *force)
	}
	return cmd
}

func addEntry(cmd *cobra.Command, flags *runnerFlags, file, dir string, label known.Label, force bool) error {
	caseRunner, res, err := runCaseFile(cmd, flags, file)
	if err != nil {
		return err
	}
	entry, err := known.NewEntry(res, label)
	if errors.Is(err, known.ErrNothingNew) {
		fmt.Fprintf(cmd.ErrOrStderr(), "%scrosstest: %s is not added: %v\n", res, file, err)
		return statusNothingToKeep
	} else if err != nil {
		return environmentError{err}
	}
	if err := label.Validate(caseRunner.Catalogue()); err != nil {
		return err
	}
	path, err := known.Save(dir, entry, force)
	if errors.Is(err, outfile.ErrExists) {
		return fmt.Errorf("%w, or choose another --id", err)
	} else if err != nil {
		return environmentError{err}
	}
	return printOut(cmd, fmt.Appendf(nil, "%sWrote %s, which covers these findings. Read its matches, and use it with --known %s.\n", res, path, shellescape.Quote(dir)))
}

// runCaseFile runs a case file, and returns an error if it is invalid or could not be run.
func runCaseFile(cmd *cobra.Command, flags *runnerFlags, file string) (*runner.Runner, result.Result, error) {
	c, err := schemas.ReadFile(file)
	if err != nil {
		return nil, result.Result{}, err
	}
	caseRunner, err := flags.newRunner()
	if err != nil {
		return nil, result.Result{}, err
	}
	res := caseRunner.Run(cmd.Context(), c)
	if res.Invalid {
		err = errors.New(res.Error)
	} else if res.Verdict == result.Error {
		err = environmentError{fmt.Errorf("%s could not be run: %s", file, res.Error)}
	}
	return caseRunner, res, err
}

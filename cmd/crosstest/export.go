package main

import (
	"fmt"
	"go/token"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/export"
	"github.com/crosstest/crosstest/internal/subprocess"
)

func init() { commands = append(commands, exportCommand) }

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [flags] CASE",
		Short: "Turn a case into a Go test, Terraform files, Pulumi programs and a Markdown summary",
		Long: `Run a case and write what a bug report needs: a Markdown summary, a Go test that
fails with the finding, and each step as plain Terraform files, Pulumi YAML and TypeScript.
Without --out, one format is printed.`,
		Args: cobra.ExactArgs(1),
	}
	flags := addRunnerFlags(cmd)
	out := cmd.Flags().StringP("out", "o", "", "write the files to `DIR`, which must be new or empty")
	format := cmd.Flags().String("format", "", "export only this `KIND`: "+strings.Join(export.Formats, ", ")+" (default all with --out, or else markdown)")
	goPackage := cmd.Flags().String("package", "finding_test", "put the Go test in the package `NAME`")
	force := cmd.Flags().Bool("force", false, "write to a DIR that is not empty, and overwrite files of the same names")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *out == "" && *format == "" {
			*format = "markdown"
		}
		if *format != "" && !slices.Contains(export.Formats, *format) {
			return fmt.Errorf("--format is one of %s, not %q", strings.Join(export.Formats, ", "), *format)
		} else if !token.IsIdentifier(*goPackage) {
			return fmt.Errorf("--package %q is not a Go identifier", *goPackage)
		} else if err := export.CheckDirectory(*out, *force); err != nil {
			return err
		}
		files, err := buildExport(cmd, flags, args[0], *goPackage)
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(files, func(f export.File) bool { return *format != "" && f.Format != *format })
		if *out == "" {
			return printOut(cmd, export.Concatenate(files))
		}
		paths, err := export.Write(*out, files, *force)
		if err != nil {
			return environmentError{err}
		}
		return printOut(cmd, []byte(strings.Join(paths, "\n")+"\n"))
	}
	return cmd
}

func buildExport(cmd *cobra.Command, flags *runnerFlags, file, goPackage string) ([]export.File, error) {
	kept, err := subprocess.MkdirTemp()
	if err != nil {
		return nil, environmentError{err}
	}
	defer subprocess.RemoveTemp(kept) //nolint:errcheck // Nothing more can be done about it.
	flags.Keep, flags.Verbose = kept, true
	runner, result, err := runCaseFile(cmd, flags, file)
	if err != nil {
		return nil, err
	}
	if len(result.Findings) == 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "crosstest: %s does not diverge, so its test will pass\n", file)
	}
	tools, err := runner.ListToolVersions()
	if err != nil {
		return nil, environmentError{err}
	}
	options, _ := flags.getOptions() // The runner was made from them.
	files, err := export.Report{Result: result, Programs: os.DirFS(kept), Options: options, Flags: flags.listReplayFlags(), Tools: tools, Package: goPackage}.Files()
	if err != nil {
		return nil, environmentError{err}
	}
	return files, nil
}

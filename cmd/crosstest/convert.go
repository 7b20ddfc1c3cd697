package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/convert"
	"github.com/crosstest/crosstest/internal/outfile"
	"github.com/crosstest/crosstest/schemas"
)

func init() { commands = append(commands, newConvertCommand) }

func newConvertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert --schema FILE [flags] INPUT...",
		Short: "Convert the files of a bug report to a case",
		Long: `Write a standalone case with one apply step for each INPUT: a Terraform file or
directory, a Pulumi YAML program, or the output of "pulumi stack export". A
PULUMI_DEBUG_GRPC log gives one step for each operation in it. To test for a
permanent diff, give the same INPUT twice.

Secrets become placeholders. Everything that was changed or dropped is listed
on standard error. Nothing is run, and no network request is made.`,
		Args: cobra.MinimumNArgs(1),
	}
	var options convert.Options
	flags := cmd.Flags()
	flags.StringVar(&options.SchemaFile, "schema", "", "the `FILE` written by \"terraform providers schema -json\"")
	flags.StringVar(&options.Provider, "provider", "", "the `NAME` of the provider to test (default the one with the most resources)")
	flags.StringVar(&options.MappingFile, "mapping", "", "a `FILE` with the provider's Pulumi schema or bridge mapping, for exact names and shapes")
	flags.StringToStringVar(&options.Types, "type", nil, "map a Pulumi token to a Terraform type, as `TOKEN=NAME` (repeatable)")
	flags.StringArrayVar(&options.VariableFiles, "var-file", nil, "also read this .tfvars `FILE` or Pulumi stack configuration (repeatable)")
	flags.StringVar((*string)(&options.SDK), "sdk", "", "the provider's `SDK`: sdkv2 or framework (default sdkv2 if it can express the schema)")
	out := flags.StringP("output", "o", "", "write the case to `FILE` (default standard output)")
	force := flags.Bool("force", false, "overwrite the output file if it exists")
	cobra.CheckErr(cmd.MarkFlagRequired("schema"))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !slices.Contains([]schemas.SDK{"", schemas.SDKv2, schemas.Framework}, options.SDK) {
			return fmt.Errorf("--sdk must be %s or %s, not %q", schemas.SDKv2, schemas.Framework, options.SDK)
		}
		for _, input := range slices.Concat(args, options.VariableFiles, []string{options.SchemaFile, options.MappingFile}) {
			if input == "" {
				continue
			}
			if err := checkOutput(*out, input, *force); err != nil {
				return err
			}
		}
		converted, err := convert.Convert(args, options)
		for _, note := range converted.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), note)
		}
		if err != nil {
			return err
		}
		if *out == "" {
			_, err = cmd.OutOrStdout().Write(converted.Text)
		} else {
			err = outfile.Write(*out, converted.Text, *force)
		}
		if err != nil {
			return environmentError{err}
		}
		return nil
	}
	return cmd
}

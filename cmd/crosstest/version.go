package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/tfdriver"
)

func init() { commands = append(commands, versionCommand) }

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Name the versions of crosstest, the bridge, Pulumi's engine and the Terraform CLI in use",
		Args:  cobra.NoArgs,
	}
	binary := cmd.Flags().String("terraform", "", "the Terraform or OpenTofu `BIN` to ask (default terraform, or else tofu, from PATH)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		build, ok := debug.ReadBuildInfo()
		if !ok {
			return environmentError{errors.New("this program was built without module information")}
		}
		out := cmd.OutOrStdout()
		fmt.Fprintf(out, "crosstest  %s (%s)\n", strings.Trim(build.Main.Version, "()"), build.GoVersion)
		fmt.Fprintf(out, "bridge     %s\n", getLinkedVersion(build, "github.com/pulumi/pulumi-terraform-bridge/v3"))
		fmt.Fprintf(out, "engine     %s\n", getLinkedVersion(build, "github.com/pulumi/pulumi/pkg/v3"))
		driver, err := tfdriver.New(tfdriver.Options{Binary: *binary})
		if err != nil {
			return environmentError{err}
		}
		cli, err := driver.Version()
		if err != nil {
			return environmentError{err}
		}
		fmt.Fprintf(out, "terraform  %s\n", cli)
		return nil
	}
	return cmd
}

// getLinkedVersion returns a module's version, or its replacement.
func getLinkedVersion(build *debug.BuildInfo, path string) string {
	for _, module := range build.Deps {
		switch {
		case module.Path != path:
		case module.Replace != nil:
			return module.Replace.Path + " " + module.Replace.Version
		default:
			return module.Version
		}
	}
	return "unknown"
}

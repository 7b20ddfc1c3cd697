package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// listReplayFlags returns the runner flags that were set and can change the result of a case, each as --name=value.
func (f *runnerFlags) listReplayFlags() (arguments []string) {
	shared := addRunnerFlags(&cobra.Command{}).cmd.Flags()
	f.cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name == "batch" || shared.Lookup(flag.Name) == nil || flag.Value.String() == flag.DefValue {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			arguments = append(arguments, "--"+flag.Name+"="+value)
		}
	})
	return arguments
}

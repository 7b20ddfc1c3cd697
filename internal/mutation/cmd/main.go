// Command cmd measures the conformance suite against an instrumented bridge. Run it in the repository's root.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crosstest/crosstest/internal/cleanenv"
	"github.com/crosstest/crosstest/internal/conformance"
	"github.com/crosstest/crosstest/internal/mutation"
	"github.com/crosstest/crosstest/internal/sanitize"
)

func main() {
	debug.SetGCPercent(400) // The engine makes much short-lived garbage.
	cleanenv.Enter()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	root := &cobra.Command{Use: "mutation", SilenceUsage: true}
	root.SetOut(sanitize.Writer{Destination: os.Stdout})
	root.SetErr(sanitize.Writer{Destination: os.Stderr})
	root.AddCommand(newMeasureCommand(), newExecCommand(), newDistillCommand())
	err := root.ExecuteContext(ctx)
	if stop(); err != nil {
		os.Exit(2)
	}
}

func newMeasureCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "measure [flags] [PATH...]", Short: "Report the coverage and the killed mutants of the conformance suite, or of case files"}
	var options mutation.MeasureOptions
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "select the sample with seed `N`")
	cmd.Flags().IntVar(&options.SampleSize, "sample", 200, "run `N` of the reached mutants")
	cmd.Flags().StringArrayVar(&options.Mutants, "mutant", nil, "run the mutant `FILE:LINE:COLUMN:VALUE` instead of a sample")
	asJSON := cmd.Flags().Bool("json", false, "print JSON, which also lists the unreached outcomes")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		if options.SampleSize < 0 {
			return fmt.Errorf("--sample is %d, and cannot be negative", options.SampleSize)
		}
		if options.Cases, err = loadCases(paths); err != nil {
			return err
		}
		options.Progress = cmd.ErrOrStderr()
		report, err := mutation.Measure(cmd.Context(), options)
		if err != nil {
			return err
		} else if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(report)
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), report)
		return err
	}
	return cmd
}

func loadCases(paths []string) (cases []conformance.Case, _ error) {
	if len(paths) == 0 {
		return conformance.LoadCorpus()
	}
	for _, path := range paths {
		found, err := conformance.ReadCorpus(path)
		if cases = append(cases, found...); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func newExecCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "exec FILE:LINE:COLUMN:VALUE ARG...", Short: "Run crosstest ARG... with one mutant linked in", Args: cobra.MinimumNArgs(2),
	}
	cmd.Flags().SetInterspersed(false)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		program, err := mutation.Build(cmd.Context(), mutation.CrosstestPackage)
		if err != nil {
			return err
		}
		mutant, err := program.Conditions.ParseName(args[0])
		if err != nil {
			return err
		}
		return syscall.Exec(program.Path, append([]string{"crosstest"}, args[1:]...), append(os.Environ(), mutation.FormatMutantVariable(mutant)))
	}
	return cmd
}

func newDistillCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "distill [flags] DIR", Short: "Rebuild the distilled cases of the corpus in DIR", Args: cobra.ExactArgs(1)}
	var options mutation.DistillOptions
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "generate the candidates from seed `N`")
	cmd.Flags().IntVar(&options.CaseCount, "cases", 5000, "generate `N` candidates")
	cmd.Flags().IntVar(&options.MaxReductionCount, "reductions", 1000, "stop minimizing a case after about `N` runs")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.Corpus, err = conformance.LoadCorpus(); err != nil {
			return err
		}
		options.Progress = cmd.ErrOrStderr()
		cases, err := mutation.Distill(cmd.Context(), options)
		if err != nil {
			return err
		}
		return mutation.WriteCorpus(args[0], cases)
	}
	return cmd
}

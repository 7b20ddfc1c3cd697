package crosstests

import (
	"cmp"
	"context"
	"os"

	"github.com/crosstest/crosstest/internal/conformance"
)

// Conformance checks the bridge in your go.mod against exact references on crosstest's bundled corpus, and
// fails the test on any difference. It accepts those that are recorded in testdata/conformance, which
// CROSSTEST_UPDATE=1 rewrites. Of the options it uses only [Options].
func Conformance(t T, options ...Option) {
	t.Helper()
	if err := checkConformance(t, newTest(options).options); err != nil {
		t.Errorf("%v", err)
		t.FailNow()
	}
}

func checkConformance(t T, options Options) error {
	t.Helper()
	directory, update, err := openBaseline("conformance")
	if err != nil {
		return err
	}
	options.Terraform = cmp.Or(options.Terraform, os.Getenv("CROSSTEST_TERRAFORM"))
	options.KeepRPCs, options.PulumiCLI, options.PulumiNodeJS = true, false, false
	r, err := NewRunner(options)
	if err != nil {
		return err
	}
	cases, err := conformance.LoadCorpus()
	if err != nil {
		return err
	}
	stale, err := conformance.FindStale(directory, cases, update)
	reportStale(t, stale, err, update)
	report, err := conformance.Run(context.Background(), r.core, cases, conformance.Options{Baseline: directory, Update: update})
	switch {
	case err != nil:
	case report.HasDifferences():
		t.Errorf("\n%s%s", report, updateHint)
	case report.HasErrors():
		t.Errorf("\n%s", report)
	default:
		t.Logf("\n%s", report)
	}
	return err
}

package report

import (
	"bytes"
	"encoding/xml"
	"fmt"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/crosstest/crosstest/internal/campaign"
)

// renderJUnit reports a failed test for each finding, a skipped test for each matched known divergence and each warning,
// and one passed test for the cases that agree.
func (c reportData) renderJUnit() ([]byte, error) {
	suite := junit.Testsuite{Name: "crosstest fuzz", Time: fmt.Sprintf("%.3f", c.sumSeconds())}
	suite.SetTimestamp(c.Runs[0].Started)
	for _, run := range c.Runs {
		suite.AddProperty("seed", fmt.Sprintf("%d, shard %s", run.Seed, run.Shard))
	}
	for _, f := range c.Findings {
		test := junit.Testcase{Classname: "new", Name: f.ID + ": " + f.Title()}
		if result := (&junit.Result{Message: f.Title(), Type: string(f.Example.Severity), Data: c.formatDetails(f)}); f.NotRun() {
			test.Error = result
		} else {
			test.Failure = result
		}
		suite.AddTestcase(test)
	}
	for _, known := range c.KnownRows() {
		suite.AddTestcase(junit.Testcase{Classname: "known", Name: known.ID, Skipped: &junit.Result{
			Message: formatCount(known.Cases, "case") + ": " + known.Description,
		}})
	}
	for _, warning := range c.Warnings() {
		suite.AddTestcase(junit.Testcase{Classname: "warning", Name: warning, Skipped: &junit.Result{Message: warning}})
	}
	suite.AddTestcase(junit.Testcase{
		Classname: "agree", Name: "cases that agree", SystemOut: &junit.Output{Data: formatCount(c.Counts.Agree, "case")},
	})
	var suites junit.Testsuites
	suites.AddSuite(suite)
	out := bytes.NewBufferString(xml.Header)
	err := suites.WriteXML(out)
	return out.Bytes(), err
}

func (c reportData) sumSeconds() (total float64) {
	for _, run := range c.Runs {
		total += run.Seconds
	}
	return total
}

func (c reportData) formatDetails(f campaign.Finding) string {
	summary := f.Example.Error
	if len(f.Example.Differences) > 0 {
		d := f.Example.Differences[0]
		summary = fmt.Sprintf("step %d: %s\n  Terraform: %s\n  Pulumi:    %s", d.Step, d.Location, d.Terraform, d.Pulumi)
	}
	if f.Example.Stack != "" {
		summary += "\n\n" + f.Example.Stack
	}
	return fmt.Sprintf("%s\n\n%s\nReplay: %s\n\n%s", summary, formatStatus(f), c.Command("run", f), truncateCase(f))
}

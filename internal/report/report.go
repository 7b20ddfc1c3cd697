// Package report renders a campaign's record as HTML, JUnit XML, JSON lines and terminal text.
package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/crosstest/crosstest/internal/campaign"
	"github.com/crosstest/crosstest/internal/sanitize"
)

// Write saves a directory's record, and regenerates its case files and reports.
func Write(directory *campaign.Directory) error {
	c := newReportData(directory)
	page, err := c.renderHTML()
	if err != nil {
		return err
	}
	junit, err := c.renderJUnit()
	if err != nil {
		return err
	}
	return directory.WriteFiles(map[string][]byte{
		campaign.HTMLFile: []byte(sanitize.Text(string(page))), campaign.JUnitFile: []byte(sanitize.Text(string(junit))),
	})
}

// reportData is the input of every output format.
type reportData struct {
	*campaign.Record
	Findings []campaign.Finding
	dir      string
}

func newReportData(directory *campaign.Directory) reportData {
	return reportData{directory.Record, directory.Record.Findings(), directory.Dir}
}

// Command returns a crosstest command on a finding's case, quoted for a shell.
func (c reportData) Command(name string, f campaign.Finding) string {
	path := filepath.Join(c.dir, f.File())
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return shellescape.QuoteCommand(slices.Concat([]string{"crosstest"}, strings.Fields(name), c.FlagsFor(f), []string{path}))
}

// FollowUpCommands returns the commands that export a finding and, unless it is known, add it to a catalogue. A known
// finding is reported only with --strict or --fail-on.
func (c reportData) FollowUpCommands(f campaign.Finding) []string {
	commands := []string{c.Command("export --out=bug-report-"+f.ID, f)}
	if f.Example.Signature.Known == "" {
		commands = append(commands, c.Command("known add --to=known", f))
	}
	return commands
}

// Headline returns a one-line summary.
func (c reportData) Headline() string {
	notRun := 0
	for _, f := range c.Findings {
		if f.NotRun() {
			notRun++
		}
	}
	text := formatCount(len(c.Findings)-notRun, "new finding")
	if len(c.Findings) == notRun {
		text = "No new findings"
	}
	if text += " in " + formatCount(c.Counts.Cases, "case"); notRun > 0 {
		text += fmt.Sprintf(", and %s that could not be run", formatCount(notRun, "kind")+" of case")
	}
	if c.IsUnfinished() {
		text += " (unfinished)"
	}
	return text
}

// Warnings returns the reasons why the results may be incomplete.
func (c reportData) Warnings() []string {
	var warnings []string
	if missing := c.MissingShards(); len(missing) > 0 {
		warnings = append(warnings, fmt.Sprintf("Missing shards: %s.", strings.Trim(fmt.Sprint(missing), "[]")))
	}
	for _, run := range c.Runs {
		if run.IsUnfinished() {
			warnings = append(warnings, fmt.Sprintf("Shard %s of seed %d is unfinished: it is still running, or it stopped after %s.",
				run.Shard, run.Seed, formatCount(run.Cases(), "case")))
		}
		if run.UnidentifiedCases > 0 {
			warnings = append(warnings, fmt.Sprintf("In shard %s of seed %d, %s came from an earlier release, whose generator and schema may have differed.",
				run.Shard, run.Seed, formatCount(run.UnidentifiedCases, "case")))
		}
		for reason, times := range run.UnattributedCrashes {
			warnings = append(warnings, fmt.Sprintf("%s crashed, no single case reproduced the crash, and the cases were retried (%s).", formatCount(times, "worker"), reason))
		}
	}
	slices.Sort(warnings)
	return warnings
}

// ListWarnings returns the warnings of the record, and one for each file that was preserved.
func ListWarnings(directory *campaign.Directory) []string {
	warnings := newReportData(directory).Warnings()
	for _, path := range directory.Preserved {
		warnings = append(warnings, path+" was edited, so it is not regenerated: use --force to overwrite it.")
	}
	return warnings
}

// IsUnfinished reports whether any run is unfinished.
func (c reportData) IsUnfinished() bool {
	return slices.ContainsFunc(c.Runs, (*campaign.Run).IsUnfinished)
}

// formatStatus formats a finding's severity, hit count and triage state.
func formatStatus(f campaign.Finding) string {
	text := fmt.Sprintf("%s, first by case %d after %.0f s; %s", formatCount(f.Hits, "hit"), f.First.Case, f.First.Seconds, f.Stage)
	if f.Example.Severity != "" {
		text = string(f.Example.Severity) + ": " + text
	}
	if f.Confirmation != "" {
		text += "; pulumi CLI: " + string(f.Confirmation)
	}
	if f.NodeConfirmation != "" {
		text += "; Node.js SDK: " + string(f.NodeConfirmation)
	}
	return text
}

// maxListedCount keeps the terminal's summary on one screen.
const maxListedCount = 15

// Text returns a campaign's summary for the terminal.
func Text(directory *campaign.Directory) string {
	c := newReportData(directory)
	var b strings.Builder
	for _, f := range c.Findings[:min(len(c.Findings), maxListedCount)] {
		fmt.Fprintf(&b, "%s\n  %s\n  %s\n", f.Title(), formatStatus(f), c.Command("run", f))
	}
	if rest := len(c.Findings) - maxListedCount; rest > 0 {
		fmt.Fprintf(&b, "and %d more\n", rest)
	}
	for _, warning := range ListWarnings(directory) {
		fmt.Fprintln(&b, warning)
	}
	fmt.Fprintf(&b, "\n%s: %s\n", c.Headline(), filepath.Join(c.dir, campaign.HTMLFile))
	return strings.TrimPrefix(b.String(), "\n")
}

func formatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return formatNumber(n) + " " + noun
}

package report

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/crosstest/crosstest/internal/audit"
	"github.com/crosstest/crosstest/internal/outfile"
	"github.com/crosstest/crosstest/internal/result"
)

//go:embed audit.html page.css
var auditFiles embed.FS

var auditPage = template.Must(template.New("audit.html").Funcs(template.FuncMap{
	"number": formatNumber, "count": formatCount, "join": strings.Join, "describe": result.Describe, "display": result.Display,
	"printCase":  func(res result.Result) string { return string(res.Tested().Print()) },
	"operations": func() []audit.Operation { return audit.Operations[:slices.Index(audit.Operations, audit.Read)] },
}).ParseFS(auditFiles, "*"))

// auditMarker identifies a file that WriteAudit may replace.
const auditMarker = `<meta name="generator" content="crosstest audit">`

// CheckAuditPath returns an error if path exists and is not the report of an audit.
func CheckAuditPath(path string) error {
	err := outfile.Check(path, false)
	if !errors.Is(err, outfile.ErrExists) {
		return err
	}
	if content, _ := os.ReadFile(path); !bytes.Contains(content, []byte(auditMarker)) {
		return fmt.Errorf("%s exists and is not the report of an audit", path)
	}
	return nil
}

// WriteAudit writes the HTML page of the audit called name to path.
func WriteAudit(path, name string, report *audit.Report) error {
	var page bytes.Buffer
	if err := errors.Join(auditPage.Execute(&page, auditData{report, name}), CheckAuditPath(path)); err != nil {
		return err
	}
	return outfile.Write(path, page.Bytes(), true)
}

type auditData struct {
	*audit.Report
	Name string
}

// Headline counts the issues.
func (d auditData) Headline() string {
	newCount := 0
	for _, issue := range d.Issues {
		if issue.Known == "" {
			newCount++
		}
	}
	return fmt.Sprintf("%s and %s known in %s", formatCount(newCount, "new issue"), formatNumber(len(d.Issues)-newCount), formatCount(len(d.Types), "type"))
}

// Coverage formats the number of types that completed the main operations.
func (d auditData) Coverage() string {
	count := func(data bool, operations ...audit.Operation) (total int) {
		for _, row := range d.Types {
			if row.Data == data && (len(operations) == 0 || row.HasCompleted(operations...)) {
				total++
			}
		}
		return total
	}
	return fmt.Sprintf("Of %s, %d created, %d updated or replaced, %d imported. Of %s, %d read. %s in %s.",
		formatCount(count(false), "resource type"), count(false, audit.Create), count(false, audit.Update, audit.Replace), count(false, audit.Import),
		formatCount(count(true), "data source"), count(true, audit.Read), formatCount(d.CaseCount, "case"), d.Elapsed.Round(time.Second))
}

// Warnings returns the reasons why the audit is incomplete.
func (d auditData) Warnings() (warnings []string) {
	var notExercised []string
	incompleteCount := 0
	for _, row := range d.Types {
		if row.Incomplete {
			incompleteCount++
		} else if row.Status == audit.NotExercised {
			notExercised = append(notExercised, row.Name)
		}
	}
	if incompleteCount > 0 {
		warnings = append(warnings, fmt.Sprintf("The time budget ended before all the cases of %s had run.", formatCount(incompleteCount, "type")))
	}
	if len(notExercised) > 0 {
		warnings = append(warnings, "Not exercised: "+formatNames(notExercised)+".")
	}
	return warnings
}

type statusCount struct {
	Status result.Verdict
	Class  string
	Count  int
}

// StatusCounts returns the number of types with each status.
func (d auditData) StatusCounts() []statusCount {
	var counts []statusCount
	for _, status := range []result.Verdict{result.Diverge, result.Error, audit.NotExercised, result.Known, result.Agree} {
		counts = append(counts, statusCount{Status: status, Class: d.GetClass(status)})
		for _, row := range d.Types {
			if row.Status == status {
				counts[len(counts)-1].Count++
			}
		}
	}
	return counts
}

// GetClass returns the CSS class of a status.
func (auditData) GetClass(status result.Verdict) string {
	return strings.ReplaceAll(string(status), " ", "-")
}

// GetNumber returns the position of issue in the report, counting from 1.
func (d auditData) GetNumber(issue *audit.Issue) int { return slices.Index(d.Issues, issue) + 1 }

func formatNames(names []string) string {
	const maxNameCount = 3
	if len(names) <= maxNameCount {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNameCount], ", "), len(names)-maxNameCount)
}

// FormatAudit returns the summary of an audit for a test's log.
func FormatAudit(report *audit.Report) string {
	d := auditData{Report: report}
	var b strings.Builder
	fmt.Fprintf(&b, "%s. %s\n", d.Headline(), d.Coverage())
	for _, issue := range report.Issues {
		label := "new"
		if issue.Known != "" {
			label = "known as " + issue.Known
		}
		fmt.Fprintf(&b, "%-8s  %s (%s)\n          in %s\n", issue.Severity, issue.Title, label, formatNames(issue.ListRowNames()))
	}
	for _, warning := range d.Warnings() {
		fmt.Fprintln(&b, warning)
	}
	return b.String()
}

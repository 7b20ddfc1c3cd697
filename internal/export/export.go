// Package export renders a case and its result as the files of a bug report.
package export

import (
	"cmp"
	"fmt"
	"go/format"
	"html"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/crosstest/crosstest/internal/markdown"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/internal/runner"
)

// A Report is a case that has been run.
type Report struct {
	Result result.Result
	// Programs is the directory in which the run kept each step's Terraform files and Pulumi programs.
	Programs fs.FS
	// Options are those of the run. The Go test repeats the bridge and the Pulumi mode.
	Options runner.Options
	// Flags are the command-line flags of the run, each as --name=value.
	Flags []string
	// Tools names what was compared, with the versions.
	Tools []string
	// Package is the package name of the Go test.
	Package string
}

// A File is an exported file. Path is relative and slash-separated.
type File struct {
	Path, Text string
	// Format is one of Formats, or hcl for the case itself.
	Format string
}

// Formats are the valid values of --format.
var Formats = []string{"markdown", "go", "terraform", "yaml", "typescript"}

const caseFile = "case.hcl"

// Files returns the whole export.
func (r Report) Files() ([]File, error) {
	tested := *r.Result.Tested()
	tested.Known, r.Result.Case = nil, caseFile
	text := string(tested.Print())
	programs, err := r.readPrograms()
	if err != nil {
		return nil, err
	}
	test, err := r.renderGoTest(text)
	return append([]File{
		{"README.md", r.renderSummary(text, programs), "markdown"}, {caseFile, text, "hcl"}, {"finding_test.go", test, "go"},
	}, programs...), err
}

// programs returns the kept files in the order of their steps.
func (r Report) readPrograms() ([]File, error) {
	var files []File
	err := fs.WalkDir(r.Programs, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(r.Programs, name)
		_, relativePath, _ := strings.Cut(name, "/")
		files = append(files, File{relativePath, string(text), map[string]string{".tf": "terraform", ".yaml": "yaml", ".ts": "typescript"}[path.Ext(name)]})
		return err
	})
	step := func(f File) (n int) {
		_, _ = fmt.Sscanf(f.Path, "step-%d", &n) // Any other file goes first.
		return n
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Or(step(a)-step(b), strings.Compare(a.Format, b.Format)) })
	return files, err
}

func (r Report) formatTitle() string {
	if causes := r.Result.Causes(); len(causes) > 0 {
		return causes[0].Signature.String()
	}
	return "Terraform and Pulumi agree"
}

func (r Report) renderSummary(text string, programs []File) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n", markdown.Text(r.formatTitle()))
	if description := r.Result.Tested().Description; description != "" {
		fmt.Fprintf(&b, "%s\n\n", markdown.Text(description))
	}
	fmt.Fprintf(&b, "crosstest ran one provider through the same steps under Terraform and under Pulumi's bridge (%s):\n\n%s\n",
		markdown.Text(strings.Join(r.Tools, ", ")), markdown.Block("text", r.Result.String()))
	fmt.Fprintf(&b, "## To reproduce\n\nSave this as `%s`:\n\n%s\n%s", caseFile, markdown.Block("hcl", text), markdown.Block("sh", r.formatCommand()))
	writeCollapsed := func(label, language, text string) {
		fmt.Fprintf(&b, "\n<details><summary>%s</summary>\n\n%s\n</details>\n", label, markdown.Block(language, text))
	}
	b.WriteString("\n## Evidence\n")
	writeCollapsed("Every finding, and both tools' own plans", "text", r.Result.Details())
	for _, file := range programs {
		writeCollapsed(html.EscapeString(file.Path), file.Format, file.Text)
	}
	return b.String()
}

// formatCommand omits --known, because the reader of the report does not have that directory.
func (r Report) formatCommand() string {
	flags := slices.DeleteFunc(slices.Clone(r.Flags), func(flag string) bool { return strings.HasPrefix(flag, "--known=") })
	return shellescape.QuoteCommand(slices.Concat([]string{"crosstest", "run", "--verbose"}, flags, []string{caseFile}))
}

const testSource = `package %s

import (
	"testing"

	"github.com/crosstest/crosstest/crosstests"
)

// %s
//
// Strict makes the test fail on a known divergence too, so it passes only once the two sides agree.
func TestFinding(t *testing.T) {
	crosstests.RunText(t, %s, crosstests.Options{%s})
}
`

func (r Report) renderGoTest(text string) (string, error) {
	options := "Strict: true"
	if r.Options.Bridge != "" {
		options += ", Bridge: " + strconv.Quote(r.Options.Bridge)
	}
	if r.Options.FromBridge != "" {
		options += ", FromBridge: " + strconv.Quote(r.Options.FromBridge)
	}
	if r.Options.PulumiCLI {
		options += ", PulumiCLI: true"
	}
	if r.Options.PulumiNodeJS {
		options += ", PulumiNodeJS: true"
	}
	if len(r.Options.ProviderBinaries) > 0 {
		options += fmt.Sprintf(", ProviderBinaries: %#v", r.Options.ProviderBinaries)
	}
	title := strings.Join(strings.FieldsFunc(r.formatTitle(), func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }), " ")
	source, err := format.Source(fmt.Appendf(nil, testSource, r.Package, title, quoteGoString("\n"+text), options))
	return string(source), err
}

// quoteGoString returns a Go expression for text, using raw string literals where possible.
func quoteGoString(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\n' || strconv.CanBackquote(string(r)) {
			b.WriteRune(r)
		} else {
			b.WriteString("` + " + strconv.Quote(string(r)) + " + `")
		}
	}
	return "`" + b.String() + "`"
}

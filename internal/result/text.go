package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/layout"
	"github.com/crosstest/crosstest/internal/sanitize"
	"github.com/crosstest/crosstest/trace"
)

const (
	columnWidth = 44
	// maxRows and maxCauses keep a report on one screen.
	maxRows   = 5
	maxCauses = 3
)

// String formats each cause with both values in columns, new causes first.
func (r Result) String() string { return r.format(false) }

// Details is String with every finding in full and, from a verbose Runner, both tools' own
// plans and the set hashes.
func (r Result) Details() string { return r.format(true) }

func (r Result) format(full bool) string {
	var b strings.Builder
	verdict := string(r.Verdict)
	if r.Invalid {
		verdict = "invalid"
	}
	fmt.Fprintf(&b, "%-7s  %s\n", verdict, r.Case)
	if r.Error != "" {
		b.WriteString(layout.Indent(r.Error, "  "))
	}
	if full {
		for _, f := range r.Findings {
			r.writeFinding(&b, f, f, true)
			r.writeEntry(&b, f)
		}
	} else {
		r.writeCauses(&b)
	}
	if len(r.Findings) == 0 {
		for i, step := range r.Steps {
			if step.Terraform.Error != "" && step.Pulumi.Error != "" {
				fmt.Fprintf(&b, "  step %d (%s) fails on both sides: %s\n", i+1, step.Kind, summarizeError(step.Terraform.Error, 2*columnWidth))
			}
		}
	}
	r.writeSkipped(&b, full)
	if r.writeNotes(&b, full); full {
		r.writePlansAndHashes(&b)
	}
	return sanitize.Text(b.String())
}

// writeCauses writes the first maxCauses causes with their outcomes, one for each known divergence, and counts the
// other findings.
func (r Result) writeCauses(b *strings.Builder) {
	left := map[compare.Aspect]int{}
	for _, f := range r.Findings {
		left[f.Aspect]++
	}
	listed, worst := map[string]bool{}, r.findWorstConsequences()
	causes := slices.DeleteFunc(r.getCauseIndexes(), func(i int) bool {
		id := r.Findings[i].Known
		repeated := listed[id]
		listed[id] = id != ""
		return repeated
	})
	for _, i := range causes[:min(len(causes), maxCauses)] {
		cause := r.Findings[i]
		left[cause.Aspect]--
		r.writeFinding(b, cause, worst[i], false)
		if outcome, found := r.findOutcome(i); found {
			left[outcome.Aspect]--
			fmt.Fprintf(b, "    so at step %d %s\n", outcome.Step, describeOutcome(outcome))
		}
		r.writeEntry(b, cause)
	}
	var aspects []string
	rest := 0
	for _, aspect := range compare.Aspects {
		if rest += left[aspect]; left[aspect] > 0 {
			aspects = append(aspects, string(aspect))
		}
	}
	if rest > 0 {
		fmt.Fprintf(b, "  and %d more (%s); --verbose shows all\n", rest, strings.Join(aspects, ", "))
	}
}

// findOutcome returns the first consequence of a cause that a user of the provider would notice.
func (r Result) findOutcome(cause int) (Finding, bool) {
	known := r.Findings[cause].Known
	follows := map[int]bool{cause: true}
	for i := cause + 1; i < len(r.Findings); i++ {
		f := r.Findings[i]
		follows[i] = f.Known == known && (known != "" || follows[f.Follows-1])
		if follows[i] && !f.IsCause() && f.Part == "" && (f.Aspect == compare.Action || f.Aspect == compare.Error) {
			return f, true
		}
	}
	return Finding{}, false
}

func describeOutcome(f Finding) string {
	if f.Aspect == compare.Action {
		return fmt.Sprintf("the action on %s is %s in Terraform and %s in Pulumi", f.Address, f.Terraform.Text, f.Pulumi.Text)
	}
	tool, message := "Pulumi", f.Pulumi.Text
	if f.Pulumi.Kind == trace.Null {
		tool, message = "Terraform", f.Terraform.Text
	}
	return fmt.Sprintf("only %s fails: %s", tool, summarizeError(message, columnWidth+columnWidth/3))
}

// summarizeError truncates message to one line of width columns. Pulumi puts the provider's message last, after a
// bullet.
func summarizeError(message string, width int) string {
	message = strings.Join(strings.Fields(message), " ")
	if _, own, found := strings.Cut(message, " occurred: * "); found {
		message = own
	}
	return runewidth.Truncate(message, width, "…")
}

var partNames = map[trace.Part]string{
	trace.PartConfig: "raw config", trace.PartPlan: "plan", trace.PartState: "prior state", trace.PartGetters: "getters",
	trace.PartOldGetters: "getters' old values", trace.PartPrivate: "private state", trace.PartIdentity: "resource identity",
	trace.PartVersion:        "schema version",
	compare.PartReplaceOrder: "order of replacement", compare.PartAfterImport: "after the import",
	compare.PartBeforeDelete: "before a delete", compare.PartValue: "source of a value", compare.PartOwnError: "the tool's own",
	compare.PartReason: "the reason", compare.PartChanges: "whether it changes", compare.PartReplaces: "whether it forces replacement",
	compare.PartReturned: "as the bridge returned it", compare.PartDisplayed: "as displayed", compare.PartReplaceFlag: "its replace flag",
	compare.PartStoredInputs: "stored inputs", compare.PartImportCheck: "validation of the generated code", compare.PartImportPlan: "generated code",
	compare.PartInCheckpointInputs: "in the stored inputs", compare.PartInCheckpointOutputs: "in the stored outputs", compare.PartInMeta: "in __meta",
	compare.PartInRawStateDelta: "in the raw state delta", compare.PartInDisplay: "in the display", compare.PartInDiagnostics: "in a diagnostic",
}

// Describe returns the location of f in words, such as "inputs of lamp.main at color (raw config in create)".
func Describe(f Finding) string {
	text := string(f.Aspect)
	if f.Address != "" {
		text += " of " + f.Address
	}
	if len(f.Path) > 0 {
		text += " at " + f.Path.String()
	}
	within := cmp.Or(partNames[f.Part], string(f.Part))
	if f.Callback != "" {
		within = strings.TrimPrefix(within+" in "+string(f.Callback), " ")
	}
	if within != "" {
		text += " (" + within + ")"
	}
	return text
}

// Display returns one side's value of a finding as a report shows it.
func Display(f Finding, v trace.Value) string {
	switch {
	case f.Part == compare.PartOwnError && v.Kind == trace.Null:
		return "fails only through the provider"
	case f.IsFailure() && v.Kind == trace.Null:
		return "succeeds"
	case f.Part == compare.PartPanic && v.Kind == trace.Null:
		return "no panic"
	case f.Part == compare.PartImportCheck:
		return cmp.Or(v.Text, "valid")
	case f.Aspect == compare.Diff:
		return compare.FormatChange(v)
	case f.Aspect == compare.Error && v.Kind == trace.Null:
		return "not shown"
	case f.Aspect == compare.State && v.Kind == trace.Null && len(f.Path) == 0 && f.Part == "":
		return "not in the state"
	case slices.Contains([]compare.Aspect{compare.Action, compare.Error, compare.Secrecy, compare.Order}, f.Aspect):
		return v.Text
	case f.Terraform.Type != f.Pulumi.Type && v.Type != "":
		return v.String() + " of type " + strings.ReplaceAll(v.Type, `"`, "")
	default:
		return v.String()
	}
}

// writeFinding writes f, with the severity and the effect of worst.
func (r Result) writeFinding(b *strings.Builder, f, worst Finding, full bool) {
	fmt.Fprintf(b, "  step %d (%s): %s", f.Step, r.Steps[f.Step-1].Kind, Describe(f)+f.Form.FormatClause())
	if !f.IsCause() {
		b.WriteString(", a consequence")
	}
	b.WriteByte('\n')
	left, right := Display(f, f.Terraform), Display(f, f.Pulumi)
	if !full {
		left, right = trimCommonPrefix(left, right)
	}
	writeColumns(b, left, right, full)
	writeEdge(b, f)
	fmt.Fprintf(b, "    %s: %s\n", worst.Severity, worst.Effect)
}

func (r Result) writeSkipped(b *strings.Builder, full bool) {
	for i, skip := range r.Skipped {
		if i == 1 && !full && len(r.Skipped) > 2 {
			fmt.Fprintf(b, "  and %d more skipped; --verbose shows all\n", len(r.Skipped)-i)
			return
		}
		text := fmt.Sprintf("skipped at step %d%s: %s", skip.Step, strings.TrimSuffix(" for "+skip.Address, " for "), skip.Reason)
		b.WriteString(layout.Indent(strings.Join(layout.Wrap(text, 2*columnWidth+5), "\n"), "  "))
	}
}

var causeClauses = map[string]string{"bridge": " (in the bridge)", "engine": " (in the engine)", "design": " (by design)"}

// writeEntry names the known divergence that covers a finding, unless it covers its cause too.
func (r Result) writeEntry(b *strings.Builder, f Finding) {
	if entry := r.entries[f.Known]; entry != nil && (f.IsCause() || r.Findings[f.Follows-1].Known != f.Known) {
		about := strings.TrimSpace(fmt.Sprintf("known as %s%s: %s %s", f.Known, causeClauses[entry.Known.Cause], entry.Description, entry.Known.Link))
		b.WriteString(layout.Indent(strings.Join(layout.Wrap(about, 2*columnWidth+3), "\n"), "    "))
	}
}

// trimCommonPrefix removes a long common prefix of a and b, which would push their difference past maxRows.
func trimCommonPrefix(a, b string) (string, string) {
	x, y := []rune(a), []rune(b)
	shared := 0
	for shared < min(len(x), len(y)) && x[shared] == y[shared] {
		shared++
	}
	if shared < (maxRows-2)*columnWidth {
		return a, b
	}
	return "…" + string(x[shared-columnWidth:]), "…" + string(y[shared-columnWidth:])
}

// writeColumns writes the two values in adjacent columns.
func writeColumns(b *strings.Builder, terraform, pulumi string, full bool) {
	formatColumn := func(heading, text string, width int) []string {
		rows := layout.Wrap(sanitize.Text(text), width)
		if len(rows) > maxRows && !full {
			rows = append(rows[:maxRows-1], runewidth.Truncate(rows[maxRows-1], width-1, "")+"…")
		}
		return append([]string{heading}, rows...)
	}
	left, width := formatColumn("Terraform", terraform, columnWidth), 0
	for _, row := range left {
		width = max(width, runewidth.StringWidth(row))
	}
	// Two long values wrap at the same width, so that their rows align.
	rightWidth := columnWidth
	if len(left) == 2 {
		rightWidth = 2*columnWidth - width
	}
	right := formatColumn("Pulumi", pulumi, rightWidth)
	for i := range max(len(left), len(right)) {
		cell := func(rows []string) string { return strings.Join(rows[min(i, len(rows)):min(i+1, len(rows))], "") }
		b.WriteString(strings.TrimRight("    "+runewidth.FillRight(cell(left), width)+" │ "+cell(right), " ") + "\n")
	}
}

func (r Result) writePlansAndHashes(b *strings.Builder) {
	for i := range min(len(r.Terraform), len(r.Pulumi)) {
		for side, step := range []trace.Step{r.Terraform[i], r.Pulumi[i]} {
			writeSection := func(what, text string) {
				if strings.TrimSpace(text) != "" {
					fmt.Fprintf(b, "\n  step %d (%s), %s's %s:\n%s", i+1, r.Steps[i].Kind, []string{"Terraform", "Pulumi"}[side], what,
						layout.Indent(strings.Trim(text, "\n"), "    "))
				}
			}
			writeSection("plan", step.Rendered)
			writeSection("detailed diff", formatDetailedDiffs(step))
			if step.ImportPlan != nil {
				writeSection("generated program", step.ImportPlan.Program)
			}
			writeSection("error", step.Error)
			writeSection("panic", formatPanics(step.Panics))
			writeSection("set hashes", formatHashes(step))
		}
	}
}

// formatHashes lists the hashes that the getters gave, and then any other calls of hash functions.
func formatHashes(step trace.Step) string {
	line := func(h trace.Hash) string { return fmt.Sprintf("%s  %d  %s", h.Path, h.Code, h.Element) }
	fromGetters, others := map[string]bool{}, map[string]bool{}
	for _, call := range step.Calls {
		for _, hash := range call.Hashes {
			fromGetters[line(hash)] = true
		}
	}
	for _, hash := range step.HashCalls {
		if !fromGetters[line(hash)] {
			others[line(hash)+"  (outside the callbacks)"] = true
		}
	}
	return strings.Join(slices.Concat(slices.Sorted(maps.Keys(fromGetters)), slices.Sorted(maps.Keys(others))), "\n")
}

func writeEdge(b *strings.Builder, f Finding) {
	if f.Edge != nil && len(f.Edge.Via) > 0 {
		fmt.Fprintf(b, "    the edge passes through %s\n", strings.Join(f.Edge.Via, ", "))
	}
	if f.Edge != nil && f.Edge.OvertakenAt > 0 {
		fmt.Fprintf(b, "    at step %d the delete of %s overtakes that of %s\n", f.Edge.OvertakenAt, f.Edge.To, f.Address)
	}
}

func (r Result) writeNotes(b *strings.Builder, full bool) {
	for i, note := range r.Notes {
		if i == maxCauses && !full {
			fmt.Fprintf(b, "  and %d more notes; --verbose shows all\n", len(r.Notes)-i)
			return
		}
		if note.ExposedIn != "" {
			fmt.Fprintf(b, "  note: both sides expose the secret at %s of %s, Pulumi %s\n", cmp.Or(note.Path, "the root"), note.Address, partNames[note.ExposedIn])
			continue
		}
		fmt.Fprintf(b, "  note: only in Pulumi does %s wait for %s%s\n", note.Address, note.DependsOn, note.Form.FormatClause())
	}
}

package crosstests

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/layout"
	"github.com/crosstest/crosstest/internal/runner"
)

// An Option adjusts one test. [Options] is one, and chooses the tools.
type Option interface{ apply(*test) }

// A test holds the options of one test call.
type test struct {
	options        Options
	expected       []Expect
	failures       []ExpectFailure
	allowFailures  bool
	keepSlot       bool
	recordPreviews bool
	// canRerun is set when the case may be run again to confirm a difference from its record.
	canRerun bool
	// hasBaseline is set when a record decides which findings fail, instead of the catalogue.
	hasBaseline bool
}

func newTest(options []Option, implied ...Option) *test {
	t := &test{}
	for _, option := range slices.Concat(implied, options) {
		option.apply(t)
	}
	return t
}

func (o Options) apply(t *test) { t.options = o }

type optionFunc func(*test)

func (f optionFunc) apply(t *test) { f(t) }

// AllowFailures lets any step fail, if it does on both sides. It suits generated configurations,
// which a provider's validators may reject.
func AllowFailures() Option { return optionFunc(func(t *test) { t.allowFailures = true }) }

// KeepSlot makes a parallel test keep its slot of -parallel while it waits. Use it when the test holds a lock that
// other tests acquire, because they could occupy every slot and deadlock.
func KeepSlot() Option { return optionFunc(func(t *test) { t.keepSlot = true }) }

// Expect is an [Option] that names a difference. The findings that match it, and their
// consequences, fail nothing. If none does, the test fails. A zero field matches anything.
type Expect struct {
	// Step counts from 1.
	Step    int
	Aspect  compare.Aspect
	Address string
	// Path is as reports print it, such as rule[0].port. It also matches all that is beneath it.
	Path string
	// Known is the id of a known divergence.
	Known string
}

func (e Expect) apply(t *test) { t.expected = append(t.expected, e) }

func (e Expect) matches(f Finding) bool {
	rest, within := strings.CutPrefix(f.Path.String(), e.Path)
	return (e.Step == 0 || e.Step == f.Step) && (e.Aspect == "" || e.Aspect == f.Aspect) &&
		(e.Address == "" || e.Address == f.Address) && (e.Known == "" || e.Known == f.Known) &&
		(e.Path == "" || within && (rest == "" || rest[0] == '.' || rest[0] == '['))
}

// String returns e as Go.
func (e Expect) String() string {
	var fields []string
	if e.Step != 0 {
		fields = append(fields, fmt.Sprintf("Step: %d", e.Step))
	}
	for _, field := range [][2]string{{"Aspect", string(e.Aspect)}, {"Address", e.Address}, {"Path", e.Path}, {"Known", e.Known}} {
		if field[1] != "" {
			fields = append(fields, fmt.Sprintf("%s: %q", field[0], field[1]))
		}
	}
	return "crosstests.Expect{" + strings.Join(fields, ", ") + "}"
}

// ExpectFailure is an [Option] that names a step which must fail on both sides.
type ExpectFailure struct {
	// Step counts from 1.
	Step int
	// Message, if set, must be in both tools' errors.
	Message string
}

func (e ExpectFailure) apply(t *test) { t.failures = append(t.failures, e) }

func (e ExpectFailure) matches(step StepResult) bool {
	hasMessage := func(side SideResult) bool { return side.Error != "" && strings.Contains(side.Error, e.Message) }
	return hasMessage(step.Terraform) && hasMessage(step.Pulumi)
}

// expectedID is the Known value of a finding that a test expects.
const expectedID = "expected"

// markExpected returns the result with the expected findings marked as if they were known.
func (t *test) markExpected(result Result) Result {
	result.Findings = slices.Clone(result.Findings)
	covered := make([]bool, len(result.Findings))
	for i, f := range result.Findings {
		covered[i] = !f.IsCause() && covered[f.Follows-1] || slices.ContainsFunc(t.expected, func(e Expect) bool { return e.matches(f) })
		if covered[i] && (f.Known == "" || f.Severity.Reaches(runner.Options(t.options).GetFailOn())) {
			result.Findings[i].Known = expectedID
		}
	}
	if result.Verdict == Diverge && !slices.ContainsFunc(result.Findings, t.isFailure) {
		result.Verdict = expectedID
	}
	return result
}

func (t *test) isFailure(f Finding) bool {
	if t.hasBaseline {
		return f.Known != expectedID && f.Severity.Reaches(t.options.FailOn)
	}
	return f.Known == "" || f.Severity.Reaches(runner.Options(t.options).GetFailOn()) && f.Known != expectedID
}

// formatForTest returns the short report, with its hint in this package's terms.
func formatForTest(r Result) string {
	return strings.Replace(r.String(), "--verbose shows all", "Options{Verbose: true} shows all", 1)
}

// checkResult returns the test's failure message for result, or "".
func (t *test) checkResult(result Result) string {
	var b strings.Builder
	marked := t.markExpected(result)
	if i := slices.IndexFunc(marked.Findings, t.isFailure); i >= 0 {
		f := marked.Findings[i]
		fmt.Fprintf(&b, "to accept the first difference, pass %s\n", Expect{Step: f.Step, Aspect: f.Aspect, Path: f.Path.String()})
	}
	expected := t.expected
	if c := result.Tested(); c.Known != nil {
		expected = append(slices.Clip(expected), Expect{Known: c.Known.ID})
	}
	for _, e := range expected {
		if !slices.ContainsFunc(result.Findings, e.matches) {
			fmt.Fprintf(&b, "no finding matches %s; if the difference is gone, remove the expectation\n", e)
		}
	}
	for _, e := range t.failures {
		if e.Step < 1 || e.Step > len(result.Steps) {
			fmt.Fprintf(&b, "a failure is expected at step %d, and the steps are 1 to %d\n", e.Step, len(result.Steps))
		} else if step := result.Steps[e.Step-1]; !e.matches(step) {
			fmt.Fprintf(&b, "step %d (%s) was to fail on both sides with %q\n%s", e.Step, step.Kind, e.Message, formatOutcomes(step))
		}
	}
	for i, step := range result.Steps {
		isExpected := t.allowFailures || slices.ContainsFunc(t.failures, func(e ExpectFailure) bool { return e.Step == i+1 })
		if !isExpected && (ExpectFailure{}).matches(step) {
			fmt.Fprintf(&b, "step %d (%s) fails on both sides; if it should, pass crosstests.ExpectFailure{Step: %[1]d}\n%[3]s", i+1, step.Kind, formatOutcomes(step))
			break
		}
	}
	switch {
	case b.Len() == 0 || len(result.Findings) == 0:
		return b.String()
	case t.options.Verbose:
		return marked.Details() + b.String()
	default:
		return formatForTest(marked) + b.String()
	}
}

func formatOutcomes(step StepResult) string {
	side := func(name string, side SideResult) string {
		if side.Error == "" {
			return "  " + name + " succeeds\n"
		}
		return layout.Indent(name+": "+side.Error, "  ")
	}
	return side("Terraform", step.Terraform) + side("Pulumi", step.Pulumi)
}

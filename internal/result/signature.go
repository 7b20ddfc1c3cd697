package result

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Symptom is a finding without its names and values. The minimizer preserves it.
type Symptom struct {
	Aspect   compare.Aspect `json:"aspect,omitempty"`
	Callback trace.Callback `json:"callback,omitempty"`
	Part     trace.Part     `json:"part,omitempty"`
	// Terraform and Pulumi classify each side's value.
	Terraform string `json:"terraform,omitempty"`
	Pulumi    string `json:"pulumi,omitempty"`
	// Known is the id of the entry that covers the finding.
	Known string `json:"known,omitempty"`
	// NotRun is the masked error of a case that could not be run. The other fields are then empty.
	NotRun string `json:"not_run,omitempty"`
}

// A Signature is a symptom with its context. Findings with equal signatures are treated as one bug.
type Signature struct {
	Symptom
	SDK  schemas.SDK      `json:"sdk,omitempty"`
	Step schemas.StepKind `json:"step,omitempty"`
	// Subject describes the field, such as "computed list block in a set".
	Subject string `json:"subject,omitempty"`
	// Severity and Effect are those of the finding.
	Severity compare.Severity `json:"severity,omitempty"`
	Effect   string           `json:"effect,omitempty"`
}

// String returns a title that leads with the effect, and stays the same from case to case.
func (s Signature) String() string {
	if s.NotRun != "" {
		return "could not be run: " + s.NotRun
	}
	return fmt.Sprintf("%s (%s %s, %s: %s vs %s)", cmp.Or(s.Effect, "the sides differ"), s.SDK, s.Step, s.Topic(), s.Terraform, s.Pulumi)
}

// Key identifies the cause. The IDs of stored findings are derived from it, so its format must not change.
func (s Signature) Key() string {
	if s.NotRun != "" {
		return s.String()
	}
	return fmt.Sprintf("%s %s: %s: %s under Terraform, %s under Pulumi", s.SDK, s.Step, s.Topic(), s.Terraform, s.Pulumi)
}

// Topic is the part of the title that says what differs.
func (s Signature) Topic() string {
	topic := Describe(Finding{Aspect: s.Aspect, Callback: s.Callback, Part: s.Part})
	if s.Subject != "" {
		topic += " of " + s.Subject
	}
	return topic
}

// NotRunSignature returns the signature of a case that could not be run for this reason.
func NotRunSignature(reason string) Signature {
	return Signature{NotRun: cmp.Or(MaskMessage(reason), "no reason given")}
}

// A Cause is a finding that follows from no other, or the reason why a case could not be run.
type Cause struct {
	Signature Signature
	// Finding is zero if the case could not be run.
	Finding Finding
	// Worst is the most severe among Finding and its consequences.
	Worst Finding
}

// Causes returns the first cause of each signature, the new ones before the known, and each by severity.
func (r Result) Causes() []Cause {
	if r.Verdict == Error {
		return []Cause{{Signature: NotRunSignature(r.Error)}}
	}
	var causes []Cause
	seen := map[Signature]bool{}
	worst := r.findWorstConsequences()
	for _, i := range r.getCauseIndexes() {
		if signature := r.Signature(r.Findings[i]); !seen[signature] {
			seen[signature], causes = true, append(causes, Cause{signature, r.Findings[i], worst[i]})
		}
	}
	return causes
}

// Harmful reports whether a difference of this aspect is visible to the provider's users, and not only to its
// code. Old bridges have differences of the other aspects in almost every case.
func Harmful(aspect compare.Aspect) bool {
	return aspect == compare.Action || aspect == compare.State || aspect == compare.Error || aspect == compare.Secrecy
}

// Cause returns the first cause that has this symptom.
func (r Result) Cause(symptom Symptom) (Cause, bool) {
	for _, cause := range r.Causes() {
		if cause.Signature.Symptom == symptom {
			return cause, true
		}
	}
	return Cause{}, false
}

// Signature returns the signature of one of the result's findings.
func (r Result) Signature(f Finding) Signature {
	s := Signature{
		Aspect: f.Aspect, Callback: f.Callback, Part: f.Part, Known: f.Known, Severity: f.Severity, Effect: f.Effect,
		Terraform: classifyValue(f, f.Terraform), Pulumi: classifyValue(f, f.Pulumi),
		SDK: r.tested.Releases()[f.Step-1].SDKAt(f.Address), Step: r.tested.Steps[f.Step-1].Kind,
	}
	if s.Step == schemas.Plan {
		s.Step = schemas.Apply // which plans first
	}
	f.Path = r.GetPath(f)
	s.Subject = describeSubject(divergences.Facts(r.tested, r.Terraform, r.PulumiOf(f), f))
	return s
}

// GetPath returns the path of f. For an action it returns a path that only one side changes, which distinguishes
// the causes of one pair of actions.
func (r Result) GetPath(f Finding) trace.Path {
	if f.Aspect != compare.Action {
		return f.Path
	}
	tf, pu := r.Terraform[f.Step-1].Changes[f.Address], r.PulumiOf(f)[f.Step-1].Changes[f.Address]
	for _, sides := range [][2][]trace.Path{
		{tf.ReplacePaths, pu.ReplacePaths}, {pu.ReplacePaths, tf.ReplacePaths}, {tf.Paths, pu.Paths}, {pu.Paths, tf.Paths},
	} {
		for _, path := range sides[0] {
			if path.String() != "id" && !slices.ContainsFunc(sides[1], path.Related) {
				return path
			}
		}
	}
	return nil
}

// The flags that most often decide how the bridge treats a field, and its resource.
var (
	fieldFlags    = []string{"computed", "has_default", "write_only", "state_func", "suppress_diff", "hash", "auto_named", "flattened"}
	resourceFlags = []string{"ignores_path", "imported", "partial_state"}
)

func describeSubject(facts schemas.Variables) string {
	selectTrueFlags := func(of cty.Value, flags []string) []string {
		return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return !of.GetAttr(flag).True() })
	}
	var words []string
	flags := selectTrueFlags(facts["resource"], resourceFlags)
	if field := facts["field"]; field.GetAttr("name").AsString() != "" {
		flags = append(selectTrueFlags(field, fieldFlags), flags...)
		words = append(words, field.GetAttr("type").AsString(), "attribute")
		if field.GetAttr("block").True() {
			words[1] = "block"
		}
		if facts["in_set"].True() {
			words = append(words, "in a set")
		}
	}
	if facts["resource"].GetAttr("data").True() {
		flags = append(flags, "data source")
	}
	if len(flags) > 0 {
		if len(words) == 0 {
			words = append(words, "resource")
		}
		words = append(words, "["+strings.Join(flags, ", ")+"]")
	}
	return strings.Join(words, " ")
}

// classifyValue returns the kind of one side's value.
func classifyValue(f Finding, v trace.Value) string {
	switch {
	case f.Aspect == compare.Action || f.Aspect == compare.Secrecy || f.Aspect == compare.Paths:
		return v.Text
	case f.Aspect == compare.Diff:
		return cmp.Or(v.Get("kind").Text, v.Text)
	case f.Part == compare.PartPanic || f.Part == compare.PartImportCheck:
		return MaskMessage(Display(f, v))
	case f.Aspect == compare.Calls:
		return fmt.Sprintf("%.80s", strings.ReplaceAll(v.String(), `"`, ""))
	case f.Aspect == compare.Order:
		return MaskMessage(v.Text)
	case f.Aspect == compare.Error && v.Kind == trace.Null:
		return Display(f, v)
	case f.IsFailure():
		return "fails with “" + MaskMessage(v.Text) + "”"
	case f.Aspect == compare.Error:
		return "shown"
	case v.Kind == trace.Null || v.Kind == trace.Unknown:
		return v.Kind.String()
	case v.IsEmpty() || v.Kind == trace.String && v.Text == "":
		return "empty"
	default:
		return "a value"
	}
}

var (
	// variableText matches quoted or bracketed text, and words that contain a digit or are paths or identifiers.
	variableText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\B'[^']*'\B|` + "`[^`]*`" +
		`|\{.*\}|\[[^\]]*\]|[^\s"]*(?:\d|\w[._/:$]+\w|\w\[|[a-z][A-Z]|[^\x00-\x7f])[^\s"]*`)
	adjacentMasks = regexp.MustCompile(`…(?:[\s[:punct:]]*…)+`)
)

// MaskMessage returns the start of a message without what varies from case to case.
func MaskMessage(message string) string {
	const maxWords = 16
	words := strings.Fields(adjacentMasks.ReplaceAllString(variableText.ReplaceAllString(message, "…"), "…"))
	return strings.Join(words[:min(len(words), maxWords)], " ")
}

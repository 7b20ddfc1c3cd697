// Package compare finds the differences between two traces of one case, as a pure function of them.
package compare

import (
	"slices"

	"github.com/crosstest/crosstest/trace"
)

// Aspect is what a finding is about.
type Aspect string

// The aspects.
const (
	Action  Aspect = "action"
	Paths   Aspect = "paths"
	Diff    Aspect = "diff"
	Planned Aspect = "planned"
	State   Aspect = "state"
	Inputs  Aspect = "inputs"
	Hashes  Aspect = "hashes"
	Calls   Aspect = "calls"
	Secrecy Aspect = "secrecy"
	Error   Aspect = "error"
	Order   Aspect = "order"
	Program Aspect = "program"
)

// Aspects lists them all.
var Aspects = []Aspect{Action, Paths, Diff, Planned, State, Inputs, Hashes, Calls, Secrecy, Error, Order, Program}

// The parts of the aspects other than Inputs, whose parts are those of a call.
const (
	// PartReplaceOrder is which half of a replacement comes first.
	PartReplaceOrder trace.Part = "replace_order"
	// PartAfterImport is whether an update follows an import.
	PartAfterImport trace.Part = "after_import"
	// PartChanges and PartReplaces are the paths that change and that force replacement.
	PartChanges  trace.Part = "changes"
	PartReplaces trace.Part = "replaces"
	// PartBeforeDelete is the plan of a delete, among the calls.
	PartBeforeDelete trace.Part = "before_delete"
	// PartResult is a data source's result, a get's, or an output.
	PartResult trace.Part = "result"
	// PartHang is an operation that Pulumi's engine never finishes.
	PartHang trace.Part = "hang"
	// PartResponse is the bridge's response, before the SDK marks its secrets.
	PartResponse trace.Part = "response"
	// PartOwnError is a failure of the tool's own, in a step that fails on the other side through the provider.
	PartOwnError trace.Part = "own_error"
	// PartReason is the error of each side, in a step that fails on both for different reasons.
	PartReason trace.Part = "reason"
	// PartWarning and PartMessage are a provider's warning and the text of its error.
	PartWarning trace.Part = "warning"
	PartMessage trace.Part = "message"
)

// A Finding is one difference between the sides.
type Finding struct {
	// Step counts from 1.
	Step    int        `json:"step"`
	Aspect  Aspect     `json:"aspect"`
	Address string     `json:"address"`
	Path    trace.Path `json:"path"`
	// Callback and Part locate the finding within its aspect.
	Callback  trace.Callback `json:"callback,omitempty"`
	Part      trace.Part     `json:"part,omitempty"`
	Terraform trace.Value    `json:"terraform"`
	Pulumi    trace.Value    `json:"pulumi"`
	// Edge is set on a finding about order.
	Edge *Edge `json:"edge,omitempty"`
	// Form is set in a case with modules, and says what they ran as when it was found.
	Form Form `json:"form,omitempty"`
	// Follows is the 1-based index of the earlier finding that this is a
	// consequence of. It is 0 for a cause.
	Follows int `json:"follows,omitempty"`
	// Link says how a consequence is tied to that finding.
	Link Link `json:"-"`
	// Origin says where Pulumi's value comes from, if the finding is about a value.
	Origin Origin `json:"-"`
	// Severity ranks Effect, which says what the difference does under Pulumi. A catalogue entry can override it.
	Severity Severity `json:"severity"`
	Effect   string   `json:"effect"`
	// Known is the id of the catalogue entry that covers it. Compare leaves it empty.
	Known string `json:"known,omitempty"`

	// byDesign findings explain others, and are then reported as skipped.
	byDesign bool
	// fromUpstream is set on an input that differs because a dependency's value does.
	fromUpstream bool
}

// IsFailure reports whether the finding is a failure that only one side had.
func (f Finding) IsFailure() bool {
	return f.Aspect == Error && (f.Part == "" || f.Part == trace.PartPlan || f.Part == PartOwnError)
}

// IsCause reports whether the finding is a consequence of no other.
func (f Finding) IsCause() bool { return f.Follows == 0 }

// A Location identifies what a finding is about, without its values. It is comparable.
type Location struct {
	Step     int
	Aspect   Aspect
	Address  string
	Path     string
	Callback trace.Callback
	Part     trace.Part
}

// Location returns what the finding is about.
func (f Finding) Location() Location {
	return Location{f.Step, f.Aspect, f.Address, f.Path.String(), f.Callback, f.Part}
}

// Equal reports whether two findings have the same location and values. It ignores Form and the labels
// that later stages add, such as Follows and Known.
func (f Finding) Equal(other Finding) bool {
	return f.Step == other.Step && f.Callback == other.Callback && f.repeats(other)
}

// repeats is [Finding.Equal] at any step and in any callback.
func (f Finding) repeats(other Finding) bool {
	return f.Aspect == other.Aspect && f.Address == other.Address && f.Part == other.Part && slices.Equal(f.Path, other.Path) &&
		f.Terraform.Equal(other.Terraform) && f.Pulumi.Equal(other.Pulumi)
}

// IsValue reports whether the finding is a difference in a value of a resource, a data source or an output.
func (f Finding) IsValue() bool {
	return f.Aspect == Inputs || f.Aspect == Planned || f.Aspect == State
}

// Filter returns the findings for which keep is true. A consequence whose cause is dropped becomes a cause.
func Filter(findings []Finding, keep func(Finding) bool) (kept []Finding) {
	newIndex := make([]int, len(findings)+1)
	for i, f := range findings {
		if keep(f) {
			if f.Follows = newIndex[f.Follows]; f.IsCause() {
				f.Link = Unlinked
			}
			kept = append(kept, f)
			newIndex[i+1] = len(kept)
		}
	}
	return kept
}

package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/trace"
)

// Severity ranks the effect of a finding on a user.
type Severity string

// The severities.
const (
	// Critical is an exposed secret, or a resource that is orphaned, deleted or needlessly replaced.
	Critical Severity = "critical"
	// High is a crash, a failure on one side, or a missed update.
	High Severity = "high"
	// Medium is a spurious or wrong diff.
	Medium Severity = "medium"
	// Low is seen only by provider code.
	Low Severity = "low"
)

// Severities lists them in ascending order.
var Severities = []Severity{Low, Medium, High, Critical}

// Rank increases with the severity. It is 0 for the empty Severity.
func (s Severity) Rank() int { return slices.Index(Severities, s) + 1 }

// Reaches reports whether s is at or above threshold. Nothing reaches the empty threshold.
func (s Severity) Reaches(threshold Severity) bool {
	return threshold != "" && s.Rank() >= threshold.Rank()
}

// ParseSeverity returns the Severity named by text.
func ParseSeverity(text string) (Severity, error) {
	if Severity(text).Rank() == 0 {
		return "", fmt.Errorf("severity must be critical, high, medium or low, not %q", text)
	}
	return Severity(text), nil
}

// The effects that more than one aspect can show.
const (
	effectOrphaned     = "the resource is orphaned"
	effectDeleted      = "the resource is deleted"
	effectReplaced     = "the resource is needlessly replaced"
	effectNotCreated   = "the resource is not created"
	effectNotDeleted   = "the resource is not deleted"
	effectNotReplaced  = "a replacement is missed"
	effectMissedUpdate = "an update is missed"
	effectSpurious     = "a spurious update is planned"
)

// classify returns the severity of f, and its effect under Pulumi.
func (s *step) classify(f Finding) (Severity, string) {
	switch f.Aspect {
	case Secrecy:
		return Critical, "a secret is exposed"
	case Action:
		return s.classifyAction(f)
	case Calls:
		return s.classifyCalls(f)
	case State:
		return s.classifyState(f)
	case Error:
		return classifyError(f)
	case Order:
		if f.Callback != "" {
			return High, "resources are changed in the wrong order"
		}
		return Medium, "a dependency is lost"
	case Inputs, Hashes:
		return Low, "the provider receives a different value"
	case Program:
		return s.classifyProgram(f)
	case Planned:
		return Medium, "the preview shows a wrong value"
	default:
		return Medium, "the diff is wrong"
	}
}

func (s *step) classifyAction(f Finding) (Severity, string) {
	tf, pu := s.tf.Changes[f.Address], s.pu.Changes[f.Address]
	isRefresh := s.config == nil && pu.Action != trace.Import && len(s.pu.State) > 0 && tf.Action != trace.Delete && pu.Action != trace.Delete
	switch {
	case f.Part == PartReplaceOrder && tf.CreateFirst:
		return High, "the resource is deleted before its replacement exists"
	case f.Part == PartReplaceOrder:
		return Medium, "the replacement is created before the resource is deleted"
	case isRefresh:
		return Medium, "the refresh reports a wrong change"
	case pu.Action == trace.Replace:
		return Critical, effectReplaced
	case pu.Action == trace.Delete && s.config == nil && tf.Action != "":
		return Critical, effectOrphaned
	case pu.Action == trace.Delete && tf.Action != "":
		return Critical, effectDeleted
	case pu.Action == trace.Create:
		return High, "the resource is created again"
	case tf.Action == trace.Create:
		return High, effectNotCreated
	case tf.Action == trace.Delete:
		return High, effectNotDeleted
	case tf.Action == trace.Replace:
		return High, effectNotReplaced
	case tf.Action == trace.Update || tf.ThenUpdate:
		return High, effectMissedUpdate
	default:
		return Medium, effectSpurious
	}
}

func (s *step) classifyCalls(f Finding) (Severity, string) {
	count := func(calls trace.Value, callback trace.Callback) (n int) {
		for _, call := range calls.Items {
			if call.Text == string(callback) {
				n++
			}
		}
		return n
	}
	surplus := func(callback trace.Callback) int { return count(f.Pulumi, callback) - count(f.Terraform, callback) }
	_, stored := s.pu.State[f.Address]
	_, wasStored := s.puBefore[f.Address]
	switch {
	case surplus(trace.OnDelete) > 0 && surplus(trace.OnCreate) > 0 && s.tf.Failed == "":
		return Critical, effectReplaced
	case surplus(trace.OnDelete) > 0 && s.tf.Failed == "":
		return Critical, effectDeleted
	case surplus(trace.OnDelete) < 0 && wasStored && !stored:
		return Critical, effectOrphaned
	case surplus(trace.OnDelete) < 0 && surplus(trace.OnCreate) < 0:
		return High, effectNotReplaced
	case surplus(trace.OnDelete) < 0:
		return High, effectNotDeleted
	case surplus(trace.OnCreate) < 0:
		return High, effectNotCreated
	case surplus(trace.OnUpdate) < 0:
		return High, effectMissedUpdate
	case surplus(trace.OnUpdate) > 0:
		return Medium, "the resource is needlessly updated"
	default:
		return Low, "the provider receives different calls"
	}
}

func (s *step) classifyState(f Finding) (Severity, string) {
	called := func(callback trace.Callback) bool {
		return slices.ContainsFunc(s.pu.Calls, func(c trace.Call) bool {
			return c.Callback == callback && c.Phase == trace.Applying && c.Address == trimDeposedSuffix(f.Address)
		})
	}
	_, wasStored := s.puBefore[f.Address]
	switch {
	case f.Part == PartResult:
		return Medium, "a result is wrong"
	case f.Part == trace.PartVersion:
		return Medium, "a wrong schema version is stored"
	case len(f.Path) > 0:
		return Medium, "a wrong value is stored"
	case f.Pulumi.Kind != trace.Null:
		return Medium, "the resource is only in Pulumi's state"
	case called(trace.OnDelete) && !called(trace.OnCreate):
		return Critical, effectDeleted
	case called(trace.OnCreate) || wasStored:
		return Critical, effectOrphaned
	default:
		return High, effectNotCreated
	}
}

func classifyError(f Finding) (Severity, string) {
	switch {
	case strings.Contains(f.Pulumi.Text, "panic: ") && !f.Pulumi.Equal(f.Terraform):
		return High, "Pulumi crashes"
	case f.Part == PartPanic:
		return High, "the provider crashes"
	case f.IsFailure() && f.Pulumi.Kind == trace.Null:
		return High, "only Terraform fails"
	case f.IsFailure():
		return High, "only Pulumi fails"
	case f.Part == PartReason:
		return High, "the tools fail for different reasons"
	case f.Part == PartHang:
		return High, "Pulumi hangs"
	case f.Part == PartWarning:
		return Low, "a warning is displayed by only one tool"
	default:
		return Medium, "an error message is displayed by only one tool"
	}
}

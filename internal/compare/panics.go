package compare

import (
	"slices"
	"strings"

	"github.com/crosstest/crosstest/trace"
)

// PartPanic is a panic that is not the error of a step that fails on one side only.
const PartPanic trace.Part = "panic"

// comparePanics reports each panic, even one that both sides have. Only a panic in a callback of the provider can be the
// consequence of another finding.
func (s *step) comparePanics() {
	var all trace.Step
	all.AddPanics(slices.Concat(s.tf.Panics, s.pu.Panics)...)
	for _, p := range all.Panics {
		f, isRaised := Finding{Aspect: Error, Part: PartPanic}, func(other trace.Panic) bool { return other.Message == p.Message }
		calls := s.tf.Calls
		if slices.ContainsFunc(s.tf.Panics, isRaised) {
			f.Terraform = textValue("panic: " + p.Message)
		}
		if slices.ContainsFunc(s.pu.Panics, isRaised) {
			f.Pulumi, calls = textValue("panic: "+p.Message), s.pu.Calls
		}
		for _, call := range calls {
			if call.Panicked && (f.Callback == "" || call.Address < f.Address) {
				f.Address, f.Callback = call.Address, call.Callback
			}
		}
		index := slices.IndexFunc(s.findings[s.first:], func(other Finding) bool {
			return other.IsFailure() && !f.Terraform.Equal(f.Pulumi) && mentionsPanic(other, p.Message)
		})
		switch isInProvider := f.Callback != ""; {
		case index >= 0 && !isInProvider:
			s.findings[s.first+index].unlink()
		case index >= 0:
		case isInProvider && !f.Terraform.Equal(f.Pulumi):
			s.add(f)
		default:
			s.addAsCause(f)
		}
	}
}

func mentionsPanic(f Finding, message string) bool {
	return f.Aspect == Error && strings.Contains(collapseWhitespace(f.Terraform.Text+" "+f.Pulumi.Text), collapseWhitespace("panic: "+message))
}

// ListPanics returns the panics of one side's trace that f reports.
func ListPanics(f Finding, side trace.Trace) []trace.Panic {
	if f.Step < 1 || f.Step > len(side) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(side[f.Step-1].Panics), func(p trace.Panic) bool { return !mentionsPanic(f, p.Message) })
}

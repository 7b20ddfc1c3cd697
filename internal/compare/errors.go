package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/trace"
)

func hasFailedCall(side trace.Step) bool {
	return slices.ContainsFunc(side.Calls, func(c trace.Call) bool { return c.Failed })
}

// findOneSidedFailure returns the kind of a failure that only one side had, and which side had it. Failures of
// different kinds on both sides count only if they changed the stored state.
func (s *step) findOneSidedFailure() (part trace.Part, inTerraform, found bool) {
	switch {
	case s.tf.Failed == "" || s.pu.Failed == "":
		return "", s.tf.Failed != "", s.failed()
	case equalStates(s.tfBefore, s.tf.State) && equalStates(s.puBefore, s.pu.State):
		return "", false, false
	case s.tf.Failed != s.pu.Failed:
		return trace.PartPlan, s.tf.Failed == trace.Planning, true
	default:
		return PartOwnError, hasFailedCall(s.pu), hasFailedCall(s.tf) != hasFailedCall(s.pu)
	}
}

func equalStates(before, after map[string]trace.Resource) bool {
	return maps.EqualFunc(before, after, func(a, b trace.Resource) bool { return a.Value.Equal(b.Value) })
}

// compareFailures reports a failure that only one side had.
func (s *step) compareFailures() {
	part, inTerraform, found := s.findOneSidedFailure()
	if !found {
		return
	}
	f := Finding{Aspect: Error, Part: part}
	failing := s.tf
	if inTerraform {
		f.Terraform = textValue(s.tf.Error)
	} else {
		failing, f.Pulumi = s.pu, textValue(s.pu.Error)
	}
	for _, call := range failing.Calls {
		if call.Failed && (f.Address == "" || call.Address < f.Address) {
			f.Address, f.Callback = call.Address, call.Callback
		}
	}
	if all := listAddresses(s.tf.Changes, s.pu.Changes); f.Address == "" && len(all) == 1 {
		f.Address = all[0]
	}
	if i := s.add(f); i >= 0 {
		s.unobservedFailures[providerAddress] = i
		for _, address := range listAddresses(s.tf.State, s.pu.State) {
			if s.tf.State[address].Stale || s.pu.State[address].Stale {
				s.unobservedFailures[address] = i
			}
		}
	}
}

func collapseWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }

// isDisplayed reports whether a side displayed a diagnostic that contains the text of m.
func isDisplayed(side trace.Step, m trace.Diagnostic) bool {
	return slices.ContainsFunc(side.DisplayedDiagnostics, func(shown trace.Diagnostic) bool {
		return shown.Warning == m.Warning && strings.Contains(collapseWhitespace(shown.Text), collapseWhitespace(m.Text))
	})
}

// compareDiagnostics compares which of the provider's warnings and errors were displayed.
func (s *step) compareDiagnostics() {
	if s.pu.EngineFault == trace.EngineHang {
		s.add(Finding{Aspect: Error, Part: PartHang, Pulumi: textValue("the engine hangs after a failed delete")})
	}
	diagnostics := slices.Concat(s.tf.ProviderDiagnostics, s.pu.ProviderDiagnostics)
	slices.SortStableFunc(diagnostics, func(a, b trace.Diagnostic) int { return strings.Compare(a.Text, b.Text) })
	diagnostics = slices.CompactFunc(diagnostics, func(a, b trace.Diagnostic) bool { return a.Text == b.Text && a.Warning == b.Warning })
	bothFailed := s.tf.Failed != "" && s.pu.Failed != ""
	// Pulumi stops planning at the first error, which may be one that Terraform did not get to.
	anyDisplayed := slices.ContainsFunc(diagnostics, func(m trace.Diagnostic) bool {
		return !m.Warning && isDisplayed(s.pu, m) && (isDisplayed(s.tf, m) || !hasProviderDiagnostic(s.tf, m.Text))
	})
	for _, m := range diagnostics {
		f := Finding{Aspect: Error, Callback: m.Callback, Part: PartMessage}
		if m.Warning {
			f.Part = PartWarning
		}
		if isDisplayed(s.tf, m) {
			f.Terraform = textValue(m.Text)
		}
		if isDisplayed(s.pu, m) {
			f.Pulumi = textValue(m.Text)
		}
		returnedByBoth := s.isProviderDiagnostic(s.tf, f) && s.isProviderDiagnostic(s.pu, f)
		switch {
		case f.Terraform.Equal(f.Pulumi):
		case m.Warning && m.Callback == "" && s.config == nil && f.Pulumi.Kind == trace.Null:
			// Terraform validates a provider's configuration for every command, and Pulumi only with a program.
		case m.Warning && !s.failedToPlan(), !m.Warning && bothFailed && (!s.failedToPlan() || returnedByBoth && !anyDisplayed):
			s.add(f)
		}
	}
}

package runner

import "github.com/crosstest/crosstest/internal/result"

// Reruns limits the additional runs that confirm a finding. The zero value makes all of them.
type Reruns struct {
	// SkipNondeterminismCheck omits the Terraform reruns that detect nondeterministic provider values.
	SkipNondeterminismCheck bool
	// ConfirmOnly, if set, selects the known findings of another bridge that justify a rerun on the linked bridge.
	ConfirmOnly func(f result.Finding, all []result.Finding) bool
}

// UnconfirmedLabels omits the reruns on the linked bridge. It suits callers that ignore whether a finding is known.
var UnconfirmedLabels = Reruns{ConfirmOnly: func(result.Finding, []result.Finding) bool { return false }}

func (r Reruns) shouldConfirm(f result.Finding, all []result.Finding) bool {
	return r.ConfirmOnly == nil || r.ConfirmOnly(f, all)
}

// WithReruns returns a Runner that shares r's drivers and limits, and makes only these reruns.
func (r *Runner) WithReruns(reruns Reruns) *Runner {
	derived := *r
	derived.reruns = reruns
	return &derived
}

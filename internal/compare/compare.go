package compare

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Comparison is the differences between two traces, and what could not be compared.
type Comparison struct {
	// Findings are ordered by step, and within a step each cause precedes its consequences.
	Findings []Finding
	Skipped  []Skip
}

// Traces compares Terraform's and Pulumi's traces of a case.
func Traces(c *schemas.Case, terraform, pulumi trace.Trace) []Finding {
	return Compare(c, terraform, pulumi, nil).Findings
}

// Compare is [Traces] with what was skipped. isNondeterministic, which may be nil, selects differences to skip.
func Compare(c *schemas.Case, terraform, pulumi trace.Trace, isNondeterministic func(Finding) bool) Comparison {
	all := &comparison{isNondeterministic: isNondeterministic, steps: c.Steps, pulumi: pulumi, unobservedFailures: map[string]int{}, releases: c.Releases()}
	all.exposures = findExposures(all.releases, terraform, pulumi)
	for i, release := range all.releases[:min(len(terraform), len(pulumi))] {
		s := &step{
			comparison: all, number: i + 1, kind: c.Steps[i].Kind, config: c.Steps[i].Config, release: release,
			tf: terraform[i], pu: pulumi[i], first: len(all.findings), findingCounts: map[findingKey]int{},
			sources: map[string]*resourceSources{}, dependencies: map[string]map[string]bool{}, fieldHasReference: map[[2]string]bool{},
		}
		if i > 0 {
			s.tfBefore, s.puBefore = terraform[i-1].State, pulumi[i-1].State
		}
		s.compare()
	}
	for _, f := range all.findings {
		if f.byDesign {
			all.skipped = append(all.skipped, Skip{f.Step, f.Address, reasonPartialCreate})
		}
	}
	return Comparison{Filter(all.findings, func(f Finding) bool { return !f.byDesign }), MergeSkips(all.skipped)}
}

type comparison struct {
	isNondeterministic func(Finding) bool
	steps              []*schemas.Step
	pulumi             trace.Trace
	skipped            []Skip
	releases           []*schemas.Provider
	findings           []Finding
	// exposures are the secrets that a search found in plaintext, at all steps.
	exposures []exposure
	// persistentFindings indexes the findings about stored state that were still true when the previous step ended.
	persistentFindings []int
	// unobservedFailures indexes, by address, a one-sided failure whose effect was not observable at its step:
	// on state in an earlier release's form, or on the provider's stored configuration.
	unobservedFailures map[string]int
	// applied is the configuration that the stored edges are from. It is nil after a failure,
	// when each side is part-way from the old edges to the new.
	applied *configuredOrder
}

// step is the comparison of one step.
type step struct {
	*comparison
	number  int
	kind    schemas.StepKind
	config  *schemas.Config
	release *schemas.Provider
	tf, pu  trace.Step
	// tfBefore and puBefore are the stored states that the step began with.
	tfBefore, puBefore map[string]trace.Resource
	// first is the index of the step's first finding.
	first         int
	findingCounts map[findingKey]int
	// nextPersistentFindings replaces persistentFindings when the step ends.
	nextPersistentFindings []int
	// The remaining fields are caches.
	resources         map[string]*schemas.Resource
	dependencies      map[string]map[string]bool
	fieldHasReference map[[2]string]bool
	sources           map[string]*resourceSources
	graph             schemas.Graph
}

func (s *step) compare() {
	s.markRetriedCreates()
	if s.config != nil { // Both sides now take the provider's configuration from the step.
		delete(s.unobservedFailures, providerAddress)
	}
	// A provider's failure is reported after its inputs, which can explain it. A tool's own failure is reported first.
	_, inTerraform, _ := s.findOneSidedFailure()
	providerFailed := inTerraform && hasFailedCall(s.tf) || !inTerraform && hasFailedCall(s.pu)
	if !providerFailed && s.failedToPlan() {
		s.compareFailures()
	}
	s.compareRepeatedCalls(true)
	if s.kind != schemas.Refresh {
		s.comparePlans()
	}
	if !providerFailed && !s.failedToPlan() {
		s.compareFailures()
	}
	s.compareLifecycleCalls()
	s.compareRepeatedCalls(false)
	if providerFailed {
		s.compareFailures()
	}
	s.compareFailureReasons()
	s.compareDiagnostics()
	s.compareStates()
	if s.kind == schemas.Refresh { // Its actions are what it did to the state.
		s.comparePlans()
	}
	s.compareResults()
	s.compareSecrecy()
	s.compareOrder()
	s.compareDiffs()
	s.comparePrograms()
	s.reportExposures()
	s.comparePanics()
	s.persistentFindings = s.nextPersistentFindings
}

type findingKey struct {
	aspect   Aspect
	address  string
	callback trace.Callback
	part     trace.Part
}

// maxFindingsPerKey bounds the findings for a fault that affects every element of a large value, because finding
// their causes takes quadratic time. A comparison that exceeds it cannot pass: see [Skip.IsFindingLimit].
const maxFindingsPerKey = 1000

// add reports a finding unless the step has it already, and returns its index, or -1 if it is skipped.
func (s *step) add(f Finding) int {
	if f.Step = s.number; s.isNondeterministic != nil && s.isNondeterministic(f) {
		s.skip(f.Address, reasonIgnored)
		return -1
	}
	key := findingKey{f.Aspect, f.Address, f.Callback, f.Part}
	if s.findingCounts[key] == maxFindingsPerKey {
		s.skip(f.Address, reasonFindingLimit)
		return -1
	}
	for i := s.first; i < len(s.findings); i++ {
		// What the plan callback saw is reported once more for the callback that acts on it.
		if s.findings[i].Equal(f) {
			return i
		}
	}
	s.findingCounts[key]++
	f.Severity, f.Effect = s.classify(f)
	f.Origin = s.findOrigin(f)
	if i, link := s.findCause(f); link != Unlinked {
		cause := s.findings[i]
		f.Follows, f.Link = i+1, link
		f.byDesign = cause.byDesign && link >= Incomparable && s.canFollowByDesign(f)
		f.fromUpstream = link >= Incomparable && isProgramValue(f) && (cause.fromUpstream || !s.isSameResource(cause.Address, f.Address))
	}
	s.findings = append(s.findings, f)
	return len(s.findings) - 1
}

// addAsCause is add for a finding that no other can explain.
func (s *step) addAsCause(f Finding) {
	if i := s.add(f); i >= 0 {
		s.findings[i].unlink()
	}
}

func (f *Finding) unlink() { f.Follows, f.Link, f.byDesign = 0, Unlinked, false }

// addPersistent is add for a difference in stored state, which is reported only at the step where it first
// appears.
func (s *step) addPersistent(f Finding) {
	i := slices.IndexFunc(s.persistentFindings, func(i int) bool { return s.findings[i].repeats(f) })
	if i >= 0 {
		s.nextPersistentFindings = append(s.nextPersistentFindings, s.persistentFindings[i])
	} else if i = s.add(f); i >= 0 {
		s.nextPersistentFindings = append(s.nextPersistentFindings, i)
	}
}

// diffValues returns a copy of template for each path at which tf and pu differ.
func diffValues(template Finding, tf, pu trace.Value) []Finding {
	var found []Finding
	for _, d := range trace.Diff(tf, pu) {
		template.Path, template.Terraform, template.Pulumi = d.Path, d.A, d.B
		found = append(found, template)
	}
	return found
}

func (s *step) addAll(found []Finding) {
	for _, f := range found {
		s.add(f)
	}
}

// listAddresses returns the sorted keys of tf and pu.
func listAddresses[V any](tf, pu map[string]V) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(tf)), maps.Keys(pu))
	slices.Sort(all)
	return slices.Compact(all)
}

// getFields returns the schema of the resource or data source at an address.
func (s *step) getFields(address string) schemas.Fields {
	a := schemas.ParseAddress(address)
	if t := s.release.Type(a.Data, a.Type); t != nil {
		return t.AllFields()
	}
	return nil
}

func (s *step) failedToPlan() bool {
	return s.tf.Failed == trace.Planning || s.pu.Failed == trace.Planning
}

func (s *step) failed() bool { return s.tf.Failed != "" || s.pu.Failed != "" }

func textValue[T ~string](word T) trace.Value { return trace.StringValue(string(word)) }

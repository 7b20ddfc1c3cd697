package compare

import (
	"slices"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// This file traces Pulumi's value of a finding to its origin. The raw config and the stored state are each
// compared exactly, so a value that is copied from one of them adds no new fault.

// An Origin is a set of sources that contain Pulumi's value of a finding.
type Origin uint8

// The sources. All but InProgram and InTerraform are Pulumi's own.
const (
	// InConfig is the raw config at this step, with the schema's defaults.
	InConfig Origin = 1 << iota
	// InOldConfig is the raw config at an earlier step.
	InOldConfig
	// InOldState is the state that the step began with.
	InOldState
	// InProgram is the literals that the case has for the resource, in this step's configuration or in a step's state.
	InProgram
	// InDependency is the values of what the resource depends on.
	InDependency
	// InTerraform is Terraform's value of the finding, in any arrangement.
	InTerraform
	// InAny is set if each part of the value is in Terraform's value, or in a source that the compared value is built from.
	InAny
)

// A leaf is a primitive value with the attribute names that lead to it. Indices and map keys are left out,
// because they shift when a collection changes. All null, zero and empty values have the empty text.
type leaf struct{ attributes, text string }

const unknownText = "\x00unknown"

type leafSet map[leaf]bool

func joinAttributes(path trace.Path) (attributes string) {
	for _, step := range path {
		if step.In == trace.Object {
			attributes += "." + step.Key
		}
	}
	return attributes
}

// add collects the leaves of v, which is at attributes.
func (set leafSet) add(attributes string, v trace.Value) leafSet {
	if set == nil {
		set = leafSet{}
	}
	switch {
	case v.Kind == trace.Unknown:
		set[leaf{attributes, unknownText}] = true
	case v.Kind == trace.Null || v.IsZero():
	case v.Kind < trace.List:
		set[leaf{attributes, v.Text}] = true
	}
	for i, item := range v.Items {
		if v.Kind == trace.Object {
			set.add(attributes+"."+v.Keys[i], item)
		} else {
			set.add(attributes, item)
		}
	}
	return set
}

// isBlankAt reports whether v is null or zero at path, in some element of each collection on the way.
func isBlankAt(v trace.Value, path trace.Path) bool {
	switch {
	case len(path) == 0 || v.Kind == trace.Null || v.IsZero():
		return v.Kind == trace.Unknown || v.WithoutZeros(trace.AllZeros).Kind == trace.Null
	case v.Kind == trace.Set || v.Kind == trace.List && path[0].Index < len(v.Items):
		return slices.ContainsFunc(v.Items, func(item trace.Value) bool { return isBlankAt(item, path[1:]) })
	default:
		return isBlankAt(v.At(path[:1]), path[1:])
	}
}

// A source is some values of a whole resource, with their leaves.
type source struct {
	values []trace.Value
	leaves leafSet
}

func (src *source) add(v trace.Value) {
	if v.Kind != trace.Null {
		src.values, src.leaves = append(src.values, v), src.leaves.add("", v)
	}
}

// addDefaults adds the default of each of fields, which are at attributes.
func (src *source) addDefaults(attributes string, fields schemas.Fields) {
	for _, field := range fields {
		if field.GetDefault() != nil {
			v, _ := field.GetDefault().EvalAs(schemas.Context(nil), field.ValueType()) // Validate has evaluated it.
			src.leaves = src.leaves.add(attributes+"."+field.Name, adapt.Canonical(v))
		}
		src.addDefaults(attributes+"."+field.Name, field.Fields)
	}
}

type resourceSources struct{ config, oldConfig, oldState, plan, program source }

// getSources returns Pulumi's own values for the resource at address.
func (s *step) getSources(address string) *resourceSources {
	if cached := s.sources[address]; cached != nil {
		return cached
	}
	sources := &resourceSources{}
	isOwn := func(other string) bool { return s.isSameResource(other, address) }
	for i, step := range s.pulumi[:s.number] {
		for _, call := range step.Calls {
			switch {
			case !isOwn(call.Address):
			case i < s.number-1:
				sources.oldConfig.add(call.Inputs[trace.PartConfig])
			case !call.Probe:
				sources.config.add(call.Inputs[trace.PartConfig])
				sources.plan.add(call.Inputs[trace.PartPlan])
				sources.plan.add(call.Inputs[trace.PartGetters])
				sources.plan.add(call.Inputs[trace.PartState])
			}
		}
	}
	for other, r := range s.puBefore {
		if isOwn(other) {
			sources.oldState.add(r.Value)
			sources.oldState.add(r.Written)
		}
	}
	sources.config.addDefaults("", s.getFields(address))
	s.addLiterals(&sources.program, address)
	s.sources[address] = sources
	return sources
}

// addLiterals adds the values that the case sets for the resource at address, where they refer to nothing.
func (s *step) addLiterals(program *source, address string) {
	fields := s.getFields(address)
	for _, earlier := range s.steps[:s.number] {
		if earlier.State != nil && len(fields) > 0 {
			attributes, _ := earlier.State.EvalAttributes(schemas.Context(nil), fields.ObjectType()) // It may be of another type.
			program.leaves = program.leaves.add("", trace.ObjectValue(attributes))
			if earlier == s.steps[s.number-1] && s.kind == schemas.Get { // Its state is all that Read receives.
				program.add(trace.ObjectValue(attributes))
			}
		}
	}
	if r := s.findResource(address); r != nil {
		literals := map[string]trace.Value{}
		for _, field := range fields {
			if v, err := r.SelectField(field.Name).Eval(schemas.Context(nil), fields); err == nil {
				literals[field.Name] = v.Get(field.Name)
			}
		}
		program.add(trace.ObjectValue(literals))
	}
}

// containsValue reports whether each leaf of Pulumi's value of f is in one of sources, or in Terraform's value.
func containsValue(f Finding, sources ...*source) bool {
	attributes := joinAttributes(f.Path)
	if f.Part == trace.PartID {
		attributes = ".id"
	}
	leaves := leafSet{}.add(attributes, f.Pulumi)
	if len(leaves) == 0 && len(sources) == 0 {
		return len(leafSet{}.add(attributes, f.Terraform)) == 0
	}
	if len(leaves) == 0 {
		return slices.ContainsFunc(sources, func(src *source) bool {
			return slices.ContainsFunc(src.values, func(v trace.Value) bool { return isBlankAt(v, f.Path) })
		})
	}
	shared := leafSet{}.add(attributes, f.Terraform)
	for l := range leaves {
		if !shared[l] && !slices.ContainsFunc(sources, func(src *source) bool { return src.leaves[l] }) {
			return false
		}
	}
	return true
}

// findOrigin returns the sources that contain Pulumi's value of f.
func (s *step) findOrigin(f Finding) (origin Origin) {
	if !f.IsValue() {
		return 0
	}
	sources := s.getSources(f.Address)
	all := []*source{&sources.oldState}
	if s.wasCalledInPulumi(f.Address, trace.OnRead) { // A read finds what a drift, an existing or a get step has set.
		all = append(all, &sources.program)
	}
	switch {
	case f.Part == trace.PartConfig:
		all = []*source{&sources.oldConfig, &sources.oldState}
	case f.Aspect != Inputs: // The calls' inputs have been compared by now.
		all = append(all, &sources.config, &sources.plan)
	case f.Part != trace.PartState:
		all = append(all, &sources.config)
	}
	for flag, from := range map[Origin][]*source{
		InConfig: {&sources.config}, InOldConfig: {&sources.oldConfig}, InOldState: {&sources.oldState},
		InProgram: {&sources.program}, InTerraform: nil, InAny: all,
	} {
		if containsValue(f, from...) {
			origin |= flag
		}
	}
	if s.hasReference(f) && s.isTakenFromDependency(f) {
		origin |= InDependency
	}
	if f.Part == trace.PartConfig {
		origin &^= InConfig
	}
	return origin
}

// limitByOrigin weakens link to what the origin of Pulumi's value of f supports.
func (s *step) limitByOrigin(f Finding, link Link) Link {
	switch {
	case !f.IsValue() || f.Origin&(InAny|InTerraform) != 0:
		return link
	case s.isProviderComputed(f) || len(f.Path) == 0 && s.isWholeValueTraceable(f):
		return min(link, Incomparable)
	default:
		return min(link, Unverified)
	}
}

// isLostWrite reports whether Terraform plans or stores the configured value of f, and Pulumi keeps another.
func (s *step) isLostWrite(f Finding) bool {
	if f.Aspect != Planned && f.Aspect != State || len(f.Path) == 0 || f.Origin&(InConfig|InTerraform) != 0 || !s.wasCalledInPulumi(f.Address, trace.OnUpdate) {
		return false
	}
	configured := s.getSources(f.Address).config.leaves
	for l := range (leafSet{}).add(joinAttributes(f.Path), f.Terraform) {
		if configured[l] {
			return true
		}
	}
	return false
}

// isWholeValueTraceable checks a resource that only one side has, one attribute at a time.
func (s *step) isWholeValueTraceable(f Finding) bool {
	if f.Pulumi.Kind != trace.Object || f.Part == trace.PartPrivate {
		return true
	}
	for i, name := range f.Pulumi.Keys {
		part := f
		part.Path, part.Terraform, part.Pulumi = f.Path.Attr(name), f.Terraform.Get(name), f.Pulumi.Items[i]
		if part.Origin = s.findOrigin(part); s.limitByOrigin(part, Propagated) == Unverified {
			return false
		}
	}
	return true
}

// isProviderComputed reports whether the provider can put a value of its own at the path of f.
func (s *step) isProviderComputed(f Finding) bool {
	computes := func(field *schemas.Field) bool {
		return field.Computed || field.Normalize != nil || field.StateFunc != nil
	}
	along := s.getFields(f.Address).ResolvePath(f.Path)
	if slices.ContainsFunc(along, computes) || len(along) > 0 && along[len(along)-1].Fields.Any(computes) {
		return true
	}
	return s.wasCalledInPulumi(f.Address, trace.OnUpgrade) // An upgrader can move a value to another path.
}

func (s *step) wasCalledInPulumi(address string, callback trace.Callback) bool {
	return slices.ContainsFunc(s.pu.Calls, func(call trace.Call) bool { return call.Callback == callback && call.Address == address })
}

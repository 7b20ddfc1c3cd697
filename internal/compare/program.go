package compare

import (
	"slices"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// The parts of the aspect [Program].
const (
	// PartStoredInputs is the inputs that an import or a refresh stores.
	PartStoredInputs trace.Part = "stored_inputs"
	// PartImportCheck and PartImportPlan are the validation and the plan of the program that an import prints.
	PartImportCheck trace.Part = "import_check"
	PartImportPlan  trace.Part = "import_plan"
)

// comparePrograms checks the inputs that Pulumi derives from state, in an import and in a refresh.
func (s *step) comparePrograms() {
	for _, address := range listAddresses(s.tf.Changes, s.pu.Changes) {
		switch {
		case s.kind == schemas.Refresh && s.isRefreshComparable(address) && !s.hasDrift(address):
			s.checkRefreshedInputs(address)
		case s.kind == schemas.ImportStep && !s.failed() && s.pu.Changes[address].Action == trace.Import:
			s.checkImportedInputs(address)
			s.compareImportPlans(address)
		}
	}
}

// checkRefreshedInputs reports each input that a refresh without drift changes. Terraform's value in the finding is the
// input before the refresh, as Terraform never changes a configuration.
func (s *step) checkRefreshedInputs(address string) {
	before, wasStored := s.getStoredBefore(address)
	after, isStored := s.pu.Pulumi.GetStored(address)
	if !wasStored || !isStored {
		return
	}
	template := Finding{Aspect: Program, Address: address, Part: PartStoredInputs}
	s.addAll(diffValues(template, adapt.Canonical(before.Config), adapt.Canonical(after.Config)))
	// A property that is no longer listed as a default does not return to its default when the program removes it.
	getDefaults := func(r trace.CheckpointResource) trace.Value {
		names := r.Inputs.Get(trace.DefaultsKey)
		if names.Kind == trace.List {
			names = trace.SetValue(slices.Clone(names.Items)...)
		}
		return trace.ObjectValue(map[string]trace.Value{trace.DefaultsKey: names})
	}
	s.addAll(diffValues(template, getDefaults(before), getDefaults(after)))
}

// getStoredBefore returns the resource at address in the checkpoint that the step began with.
func (s *step) getStoredBefore(address string) (trace.CheckpointResource, bool) {
	if s.number == 1 {
		return trace.CheckpointResource{}, false
	}
	return s.pulumi[s.number-2].Pulumi.GetStored(address)
}

// checkImportedInputs reports each stored input that no program may set.
func (s *step) checkImportedInputs(address string) {
	stored, _ := s.pu.Pulumi.GetStored(address)
	configurable := s.getFields(address).Transform(stored.Config, func(f *schemas.Field, v, _ trace.Value) trace.Value {
		if f.IsComputedOnly() {
			return trace.Value{}
		}
		return v
	})
	s.addAll(diffValues(Finding{Aspect: Program, Address: address, Part: PartStoredInputs}, configurable, stored.Config))
}

// compareImportPlans requires the program that Pulumi prints to be valid if Terraform's generated configuration is, and
// to plan no change if that plans none. A finding with a path has the two configurations' values there.
func (s *step) compareImportPlans(address string) {
	tf, pu := s.tf.ImportPlan, s.pu.ImportPlan
	if tf == nil || pu == nil {
		return
	}
	f := Finding{Aspect: Program, Address: address, Part: PartImportPlan}
	switch {
	case tf.Error != "":
		s.skip(address, reasonImportProgram)
	case pu.Error != "":
		f.Part, f.Pulumi = PartImportCheck, textValue(pu.Error)
		s.add(f)
	case pu.Action == trace.None:
	case tf.Action != trace.None:
		s.skip(address, reasonImportProgram)
	case len(pu.Paths) == 0:
		f.Terraform, f.Pulumi = textValue(tf.Action), textValue(pu.Action)
		s.add(f)
	default:
		s.addAll(explainImportPlan(f, tf, pu))
	}
}

// explainImportPlan returns a copy of template for each difference between the configurations at a path that pu changes.
// If there is none, it returns one for each such path.
func explainImportPlan(template Finding, tf, pu *trace.ImportPlan) []Finding {
	found := slices.DeleteFunc(diffValues(template, tf.Config, pu.Config), func(f Finding) bool {
		isChanged := slices.ContainsFunc(pu.Paths, func(path trace.Path) bool { return path.CutAtSet().Related(f.Path) })
		return !isChanged || adapt.Untyped(f.Terraform).Equal(adapt.Untyped(f.Pulumi))
	})
	if len(found) > 0 {
		return found
	}
	for _, path := range pu.Paths {
		template.Path = path.CutAtSet()
		template.Terraform, template.Pulumi = tf.Config.At(template.Path), pu.Config.At(template.Path)
		found = append(found, template)
	}
	return found
}

func (s *step) classifyProgram(f Finding) (Severity, string) {
	switch {
	case f.Part == PartImportCheck:
		return High, "the program that import generates is invalid"
	case f.Part == PartImportPlan && s.pu.ImportPlan.Action == trace.Replace:
		return Critical, "the program that import generates replaces the resource"
	case f.Part == PartImportPlan:
		return Medium, "the program that import generates plans a change"
	default:
		return Medium, "a wrong input is stored"
	}
}

package schemas

// Schedule controls how the harness interleaves Pulumi's concurrent operations.
type Schedule struct {
	Source
	// Seed selects the calls that are delayed, and the order in which replacements register.
	Seed int
	// DependentsFirst registers the dependents of a local component before that component's children.
	DependentsFirst bool
}

func (s *Schedule) grammar() grammar {
	return grammar{settings: []setting{{name: "seed", value: &s.Seed}, {name: "dependents_first", value: &s.DependentsFirst}}}
}

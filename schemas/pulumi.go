package schemas

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/crosstest/crosstest/trace"
)

// PulumiSettings select the less common ways to write a Pulumi program. The zero value is the usual way.
type PulumiSettings struct {
	// ExplicitProvider makes the provider block without an alias an explicit provider, not the stack's configuration.
	ExplicitProvider bool
	// TypedProviderArguments passes an explicit provider's arguments as the Go SDK does, not as JSON strings.
	TypedProviderArguments bool
	// RawOutputs keeps, in a preview, each null output and the known parts of a partly unknown one.
	RawOutputs bool
	// RawResources registers resources without the secrets, defaults and aliases that a generated SDK adds.
	RawResources bool
	// AlwaysContinueOnError continues on errors even in an up that the engine is known to hang in.
	AlwaysContinueOnError bool
}

func (p *PulumiSettings) bind() child {
	block := inline{settings: []setting{
		{name: "explicit_provider", value: &p.ExplicitProvider}, {name: "typed_provider_arguments", value: &p.TypedProviderArguments},
		{name: "raw_outputs", value: &p.RawOutputs}, {name: "raw_resources", value: &p.RawResources},
		{name: "always_continue_on_error", value: &p.AlwaysContinueOnError},
	}}
	var opened bool
	return child{
		blockTypes: []string{"pulumi"},
		open: func(*hclsyntax.Block) node {
			if opened {
				return nil
			}
			opened = true
			return block
		},
		each: func(yield func(string, node)) {
			if *p != (PulumiSettings{}) {
				yield("pulumi", block)
			}
		},
	}
}

// GetReplaceOnChangesPaths returns the paths that replace_on_changes names.
func (r *Resource) GetReplaceOnChangesPaths(fields Fields) ([]trace.Path, error) {
	return parsePathList("replace_on_changes", r.ReplaceOnChanges, fields)
}

// GetLastApplied returns the configuration of the last apply before the step at index, or an empty one.
func (c *Case) GetLastApplied(index int) *Config {
	for _, step := range slices.Backward(c.Steps[:index]) {
		if step.Kind == Apply {
			return step.Config
		}
	}
	return &Config{}
}

// validateRunProgram checks that the program which s runs is valid for the current release.
func (v *validator) validateRunProgram(s *Step) {
	switch {
	case !s.RunProgram:
	case s.Config != nil && !s.Refresh:
		v.addAt(s.Range, "run_program needs refresh = true in %s", s.Kind)
	case s.Config == nil && v.applied != nil:
		before := len(v.errors)
		if v.validateModule(v.applied, v.applied); len(v.errors) > before {
			v.errors = v.errors[:before]
			v.addAt(s.Range, "run_program runs the last apply's configuration, which is invalid after the upgrade")
		}
	}
	if s.Kind == Apply {
		v.applied = s.Config
	}
}

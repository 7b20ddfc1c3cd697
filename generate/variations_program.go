package generate

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
)

// Features of a Pulumi program, and of the commands that run it.
const (
	// RefreshFirst is an apply or a plan that refreshes first.
	RefreshFirst           Feature = "refresh-first"
	RunProgram             Feature = "run-program"
	ReplaceOnChanges       Feature = "replace-on-changes"
	ExplicitProvider       Feature = "explicit-provider"
	TypedProviderArguments Feature = "typed-provider-arguments"
	RawOutputs             Feature = "raw-outputs"
	RawResources           Feature = "raw-resources"
)

var programVariations = []variation{
	{
		feature: RefreshFirst, percent: 8, apply: (*variant).refreshBeforeLaterSteps,
		isUsed: func(c *schemas.Case) bool { return hasStep(c, func(s *schemas.Step) bool { return s.Refresh }) },
	},
	{
		feature: RunProgram, percent: 50,
		apply: func(v *variant) {
			for _, step := range v.Steps {
				step.RunProgram = step.Refresh || step.Kind == schemas.Refresh || step.Kind == schemas.Destroy
			}
		},
		isUsed: func(c *schemas.Case) bool { return hasStep(c, func(s *schemas.Step) bool { return s.RunProgram }) },
	},
	{
		feature: ReplaceOnChanges, percent: 4, apply: (*variant).addReplaceOnChanges,
		isUsed: detectResource(func(r *schemas.Resource) bool { return r.ReplaceOnChanges != nil }),
	},
	{
		feature: ExplicitProvider, percent: 50,
		apply:  func(v *variant) { v.Pulumi.ExplicitProvider = v.Pulumi.ExplicitProvider || v.Config != nil },
		isUsed: func(c *schemas.Case) bool { return c.Pulumi.ExplicitProvider },
	},
	{
		feature: TypedProviderArguments, percent: 50,
		apply: func(v *variant) {
			v.Pulumi.TypedProviderArguments = v.Config != nil && (v.Pulumi.ExplicitProvider || detectBaseFeatures(v.Case)[ProviderAlias])
		},
		isUsed: func(c *schemas.Case) bool { return c.Pulumi.TypedProviderArguments },
	},
	{
		feature: RawOutputs, percent: 50,
		apply:  func(v *variant) { v.Pulumi.RawOutputs = detectBaseFeatures(v.Case).hasAny(Reference, Output) },
		isUsed: func(c *schemas.Case) bool { return c.Pulumi.RawOutputs },
	},
	{
		feature: RawResources, percent: 25,
		apply: func(v *variant) {
			// A renamed type needs the aliases that a generated SDK adds.
			v.Pulumi.RawResources = detectBaseFeatures(v.Case).hasAny(Sensitive, WriteOnly, Default) && !hasCustomToken(v.Case)
		},
		isUsed: func(c *schemas.Case) bool { return c.Pulumi.RawResources },
	},
}

// refreshBeforeLaterSteps makes each apply and plan after the first refresh, instead of a refresh step just before it.
func (v *variant) refreshBeforeLaterSteps() {
	var steps []*schemas.Step
	hasState := false
	for _, step := range v.Steps {
		if step.Refresh = step.Config != nil && hasState; step.Refresh && steps[len(steps)-1].Kind == schemas.Refresh {
			steps = steps[:len(steps)-1]
		}
		steps, hasState = append(steps, step), hasState || step.Kind == schemas.Apply
	}
	v.Steps = steps
}

func (v *variant) addReplaceOnChanges() {
	fields := slices.DeleteFunc(slices.Clone(v.Resources[0].Fields), func(f *schemas.Field) bool {
		return !canBeIgnored(f) || schemas.Fields{f}.Any(func(inner *schemas.Field) bool { return inner.Computed })
	})
	if len(fields) == 0 {
		return
	}
	paths := expr("[%s]", pick(v.randomSource, fields...).Name)
	for _, config := range iterateConfigs(v.Case) {
		for _, r := range config.AllResources() {
			if r.Type == v.subjectName && r.IgnoreChanges == nil {
				r.ReplaceOnChanges = paths
			}
		}
	}
}

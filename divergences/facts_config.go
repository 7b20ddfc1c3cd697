package divergences

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// getActiveConfig returns the configuration of the last of steps, or else the last one applied.
func getActiveConfig(steps []*schemas.Step) *schemas.Config {
	for i, step := range slices.Backward(steps) {
		if step.Config != nil && (step.Kind == schemas.Apply || i == len(steps)-1) {
			return step.Config
		}
	}
	return &schemas.Config{}
}

// hasMissingParent reports whether the parent of path is null or empty in the old state or in a side's
// configuration.
func hasMissingParent(path trace.Path, address string, sides []trace.Step) bool {
	missing := func(object trace.Value) bool {
		parent := object.At(path[:len(path)-1])
		return object.Kind != trace.Null && (parent.Kind == trace.Null || parent.IsEmpty() && parent.Kind != trace.Object)
	}
	return len(path) > 1 && slices.ContainsFunc(sides, func(side trace.Step) bool {
		return missing(side.Changes[address].Before) || slices.ContainsFunc(side.Calls, func(c trace.Call) bool {
			return c.Address == address && missing(c.Inputs[trace.PartConfig])
		})
	})
}

// getDependencies returns all that an address depends on, or any data source of the type that it names.
func getDependencies(config *schemas.Config, address string) map[string]bool {
	from := []string{address}
	for other := range config.AllResources() {
		if schemas.ParseAddress(other).CallAddress().String() == address {
			from = append(from, other)
		}
	}
	return config.Graph().Reach(from...)
}

// These find, in the text of some steps, a value that is made sensitive.
var (
	sensitivePattern      = regexp.MustCompile(`\bsensitive(\(|\s+= true)`)
	emptySensitivePattern = regexp.MustCompile(`\bsensitive\((\[\]|\{(\s*\w+\s*= null,?)*\s*\})\)`)
)

func describeResource(steps []*schemas.Step, release *schemas.Provider, t *schemas.Type, address string, path trace.Path, terraform trace.Trace, pulumi trace.Step) cty.Value {
	sides := []trace.Step{terraform[len(terraform)-1], pulumi}
	step, config := steps[len(steps)-1], getActiveConfig(steps)
	declared := &schemas.Resource{}
	ignoredFields := []cty.Value{}
	var imported, moved, movedAway, anyIgnored bool
	for other, r := range config.AllResources() {
		if other == address {
			declared, imported, moved = r, config.Import(address) != nil, len(config.MovedFrom(address)) > 0
		}
		movedAway = movedAway || slices.Contains(config.MovedFrom(other), address)
		if r.IgnoreChanges != nil && (other == address || address == "") {
			anyIgnored, ignoredFields = true, append(ignoredFields, describeIgnoredFields(r, release)...)
		}
	}
	ignored, _ := declared.IgnoredPaths(t.AllFields()) // checked by Validate
	ignoresAll := declared.IgnoreChanges != nil && declared.IgnoreChanges.String() == "all"
	text := (&schemas.Case{Steps: steps}).Print()
	var afterDeferred, afterWaiting, afterStale bool
	for other := range getDependencies(config, address) {
		afterDeferred, afterWaiting = afterDeferred || sides[0].Changes[other].Deferred, afterWaiting || sides[0].Changes[other].Waits
		afterStale = afterStale || sides[1].State[other].Stale
	}
	readTimeout, deleteTimeouts := listTimeouts(t, address, terraform)
	setsAutoName := slices.ContainsFunc(t.Fields, func(field *schemas.Field) bool {
		setting := release.BridgedField(t.Name, field)
		return setting != nil && setting.AutoName && declared.Attribute(field.Name) != nil
	})
	bridged := release.Bridge.Resource(t.Name)
	return cty.ObjectVal(schemas.Variables{
		"type": stringFact(t.Name), "data": cty.BoolVal(schemas.ParseAddress(address).Data),
		"ignores_path":  cty.BoolVal(slices.ContainsFunc(ignored, path.Related) || ignoresAll),
		"ignores_field": cty.BoolVal(len(path) > 0 && (ignoresAll || slices.ContainsFunc(ignored, path[:1].Related))),
		"ignores_missing": cty.BoolVal(slices.ContainsFunc(ignored, func(p trace.Path) bool {
			return (len(path) == 0 || p[0] == path[0]) && hasMissingParent(p, address, sides)
		})),
		"ignores_star": cty.BoolVal(slices.ContainsFunc(ignored, func(p trace.Path) bool {
			at := slices.IndexFunc(p, func(step trace.PathStep) bool { return step.Key == "*" })
			return at > 0 && path.Related(p[:at])
		})),
		"ignores_any": cty.BoolVal(anyIgnored), "moved": cty.BoolVal(moved), "moved_away": cty.BoolVal(movedAway),
		"accurate_previews":      cty.BoolVal(release.Bridge != nil && release.Bridge.AccuratePreviews),
		"create_before_destroy":  cty.BoolVal(declared.CreateBeforeDestroy),
		"delete_before_replace":  cty.BoolVal(bridged != nil && bridged.DeleteBeforeReplace),
		"imported":               cty.BoolVal(imported),
		"ignored_fields":         cty.TupleVal(ignoredFields),
		"read_timeout":           stringFact(readTimeout),
		"delete_timeouts":        stringListFact(deleteTimeouts),
		"sets_auto_name":         cty.BoolVal(setsAutoName),
		"provider_unknown":       cty.BoolVal(hasUnknownProvider(config, address, sides[0])),
		"mistyped_inputs":        describeMistypedInputs(release, t, declared),
		"refreshes_with_program": cty.BoolVal(step.Refresh && step.RunProgram),
		"has_modules":            cty.BoolVal(len(config.Modules) > 0),
		"after_deferred_read":    cty.BoolVal(afterDeferred),
		"after_waiting_read":     cty.BoolVal(afterWaiting),
		"after_stale":            cty.BoolVal(afterStale),
		"marks_empty":            cty.BoolVal(emptySensitivePattern.Match(text)),
		"marks_values":           cty.BoolVal(sensitivePattern.Match(text)),
		"has_plan_rules":         cty.BoolVal(len(t.PlanRules) > 0),
		"has_timeouts":           cty.BoolVal(len(t.Timeouts) > 0),
		"partial_state":          cty.BoolVal(step.Kind == schemas.Get && step.State != nil),
	})
}

// describeProvider describes the provider configuration that is active at the last of steps.
func describeProvider(steps []*schemas.Step, release *schemas.Provider) cty.Value {
	config := getActiveConfig(steps)
	unused := slices.Clone(config.Providers)
	for _, r := range config.AllResources() {
		unused = slices.DeleteFunc(unused, func(p *schemas.ProviderConfig) bool { return p.Alias == r.ProviderAlias })
	}
	schema := cty.EmptyTupleVal
	if release.Config != nil {
		schema = describeAllFields(release, release.Config)
	}
	return cty.ObjectVal(schemas.Variables{"schema": schema, "unused": cty.BoolVal(len(unused) > 0)})
}

func describeIgnoredFields(r *schemas.Resource, release *schemas.Provider) []cty.Value {
	t := release.Type(r.Data, r.Type)
	if r.IgnoreChanges.String() == "all" {
		return describeAllFields(release, t).AsValueSlice()
	}
	paths, _ := r.IgnoredPaths(t.AllFields()) // Validate has checked them.
	return describeFieldsAt(paths, release, t).AsValueSlice()
}

// listTimeouts returns the default of a type's read timeout, and each delete timeout that is declared or was configured.
func listTimeouts(t *schemas.Type, address string, terraform trace.Trace) (read string, deletes []string) {
	format := func(text string) string {
		duration, _ := time.ParseDuration(text) // The provider has accepted it.
		return duration.String()
	}
	const sdkDefault = "20m"
	deletes = []string{format(cmp.Or(t.Timeouts["delete"], t.Timeouts["default"], sdkDefault))}
	for _, step := range terraform {
		for _, call := range step.Calls {
			if timeouts := call.Inputs[trace.PartConfig].Get(schemas.TimeoutsField); call.Address == address {
				deletes = append(deletes, format(cmp.Or(timeouts.Get("delete").Text, timeouts.Get("default").Text, deletes[0])))
			}
		}
	}
	return format(cmp.Or(t.Timeouts["read"], t.Timeouts["default"], sdkDefault)), deletes
}

// hasUnknownProvider reports whether Terraform planned with an unknown in the configuration of a provider, and the
// resource's provider block has a reference.
func hasUnknownProvider(config *schemas.Config, address string, terraform trace.Step) bool {
	isUnknown := func(c trace.Call) bool {
		return c.Callback == trace.OnConfigure && c.Inputs[trace.PartConfig].HasUnknown()
	}
	if !slices.ContainsFunc(terraform.Calls, isUnknown) {
		return false
	}
	for other, r := range config.AllResources() {
		p := config.Provider(r.ProviderAlias)
		if p != nil && len(p.References()) > 0 && (address == "" || other == address || schemas.ParseAddress(other).CallAddress().String() == address) {
			return true
		}
	}
	return false
}

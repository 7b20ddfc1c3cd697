package divergences

import (
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// describeSide describes one side's value of a finding, and what that side did at the step.
func describeSide(v trace.Value, steps trace.Trace, release *schemas.Provider, caseStep *schemas.Step, f compare.Finding) cty.Value {
	step := steps[f.Step-1]
	var before trace.Resource
	names := []string{f.Address}
	if caseStep.Config != nil {
		names = append(caseStep.Config.MovedFrom(f.Address), f.Address)
	}
	if f.Step > 1 {
		for _, name := range names {
			if stored, ok := steps[f.Step-2].State[name]; ok {
				before = stored
			}
		}
	}
	change := step.Changes[f.Address]
	old, now := before.Value, step.State[f.Address].Value
	if old.Kind == trace.Null { // It is imported at this step.
		old = change.Before
	}
	outer, waitingReads := f.Path.CutAtSet(), int64(0)
	for address, other := range step.Changes {
		if other.Waits && (f.Address == "" || address == f.Address || schemas.ParseAddress(address).CallAddress().String() == f.Address) {
			waitingReads++
		}
	}
	reasons := change.ReplacePaths
	if len(reasons) == 0 {
		reasons = change.Paths
	}
	resolvedUnchanged := func(p trace.Path) bool { return change.ResolvedUnchanged(p, old, now) }
	isNullZeroChange := func(p trace.Path) bool {
		return change.Before.At(p.CutAtSet()).EqualWithoutZeros(change.Planned.At(p.CutAtSet()), trace.AllZeros)
	}
	return cty.ObjectVal(schemas.Variables{
		"failed_calls":         stringListFact(listFailedCalls(f.Address, step)),
		"failed_earlier":       stringListFact(listFailedCalls(f.Address, steps[:f.Step-1]...)),
		"text_as_floats":       stringFact(roundToFloats(withoutTypes(v)).String()),
		"value":                valueFact(v),
		"text":                 stringFact(withoutTypes(v).String()),
		"kind":                 stringFact(v.Kind.String()),
		"type":                 stringFact(v.Type),
		"zero":                 cty.BoolVal(v.IsZero()),
		"length":               cty.NumberIntVal(int64(len(v.Items))),
		"has_unknown":          cty.BoolVal(v.HasUnknown()),
		"has_null":             cty.BoolVal(v.Contains(func(part trace.Value) bool { return part.Kind == trace.Null })),
		"action":               stringFact(change.Action),
		"failed":               stringFact(step.Failed),
		"error":                stringFact(step.Error),
		"provider_error":       cty.BoolVal(compare.DisplaysProviderError(step)),
		"waiting_reads":        cty.NumberIntVal(waitingReads),
		"tainted":              cty.BoolVal(before.Tainted),
		"stale":                cty.BoolVal(before.Stale),
		"before":               valueFact(old.At(outer)),
		"stored_earlier":       cty.BoolVal(wasStoredEarlier(v, steps[:f.Step-1], f)),
		"unchanged":            cty.BoolVal(old.Equal(now)),
		"text_without_zeros":   stringFact(withoutTypes(v).WithoutZeros(trace.AllZeros).String()),
		"result_without_zeros": stringFact(adapt.Canonical(withoutTypes(step.Results[f.Address].At(outer)).WithoutZeros(trace.AllZeros)).String()),
		"paths":                pathListFact(change.Paths),
		"replace_paths":        pathListFact(change.ReplacePaths),
		"needless":             cty.BoolVal(len(reasons) > 0 && len(filterPaths(reasons, resolvedUnchanged)) == len(reasons)),
		"needless_paths":       pathListFact(filterPaths(change.Paths, resolvedUnchanged)),
		"has_secret":           cty.BoolVal(change.Planned.HasSecret() || change.Before.HasSecret()),
		"overfull":             cty.BoolVal(exceedsMaxItemsOne(step, release)),
		"respelt":              cty.BoolVal(isNullZeroChange(f.Path)),
		"respelt_paths":        pathListFact(filterPaths(change.Paths, isNullZeroChange)),
		"collides":             cty.BoolVal(slices.ContainsFunc(step.Calls, func(c trace.Call) bool { return c.Address == f.Address && hasHashCollision(c, f.Path) })),
		"nulls":                cty.NumberIntVal(int64(len(slices.DeleteFunc(slices.Clone(v.Items), func(item trace.Value) bool { return item.Kind != trace.Null })))),
		"has_empty_block": cty.BoolVal(hasEmptyBlockInSet(old) || slices.ContainsFunc(step.Calls, func(c trace.Call) bool {
			return c.Address == f.Address && hasEmptyBlockInSet(c.Inputs[trace.PartConfig])
		})),
		"config_unknown": cty.BoolVal(slices.ContainsFunc(step.Calls, func(c trace.Call) bool {
			return c.Address == f.Address && c.Inputs[trace.PartConfig].HasUnknown()
		})),
		"waits":         cty.BoolVal(waitingReads > 0),
		"held_back":     cty.BoolVal(isBlockedByFailedDelete(step, f.Address)),
		"map_keys":      stringListFact(listMapKeys(old, step, f.Address)),
		"config_is_old": cty.BoolVal(isConfigUnchanged(steps[:f.Step], names, outer)),
	})
}

// wasStoredEarlier reports whether the state had v at the path of f after one of steps.
func wasStoredEarlier(v trace.Value, steps trace.Trace, f compare.Finding) bool {
	if f.Part == trace.PartID {
		f.Path = trace.Path{}.Attr("id")
	}
	return slices.ContainsFunc(steps, func(step trace.Step) bool {
		r, stored := step.State[f.Address]
		return stored && r.Value.At(f.Path).EqualWithoutZeros(v, trace.AllZeros)
	})
}

func listFailedCalls(address string, steps ...trace.Step) (callbacks []string) {
	for _, step := range steps {
		for _, call := range step.Calls {
			if call.Failed && (call.Address == schemas.ParseAddress(address).WithoutDeposed().String() || address == "") {
				callbacks = append(callbacks, string(call.Callback))
			}
		}
	}
	return callbacks
}

// isBlockedByFailedDelete reports whether a resource whose delete failed depends on address.
func isBlockedByFailedDelete(step trace.Step, address string) bool {
	return slices.ContainsFunc(step.Calls, func(call trace.Call) bool {
		return call.Failed && call.Callback == trace.OnDelete && slices.Contains(step.State[call.Address].DependsOn, address)
	})
}

// listMapKeys returns the keys of every map in a resource's old state, and in its raw config at a step.
func listMapKeys(old trace.Value, step trace.Step, address string) (keys []string) {
	collect := func(part trace.Value) bool {
		if part.Kind == trace.Map {
			keys = append(keys, part.Keys...)
		}
		return false
	}
	old.Contains(collect)
	for _, call := range step.Calls {
		if call.Address == address {
			call.Inputs[trace.PartConfig].Contains(collect)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// isConfigUnchanged reports whether the last step's raw config at path equals that of an earlier step. names holds
// the resource's current and previous addresses.
func isConfigUnchanged(steps trace.Trace, names []string, path trace.Path) bool {
	configs := func(step trace.Step) (found []trace.Value) {
		for _, call := range step.Calls {
			if config := call.Inputs[trace.PartConfig]; config.Kind != trace.Null && !call.Probe && slices.Contains(names, call.Address) {
				found = append(found, config.At(path))
			}
		}
		return found
	}
	var earlier []trace.Value
	for _, step := range steps[:len(steps)-1] {
		earlier = append(earlier, configs(step)...)
	}
	isNew := func(config trace.Value) bool { return !slices.ContainsFunc(earlier, config.Equal) }
	return len(earlier) > 0 && !slices.ContainsFunc(configs(steps[len(steps)-1]), isNew)
}

// hasHashCollision reports whether SDKv2's getters have fewer elements than the configuration, which
// has several, in a set at or on the way to a path.
func hasHashCollision(call trace.Call, path trace.Path) bool {
	inside := func(values []trace.Value, step trace.PathStep) (inner []trace.Value) {
		for _, v := range values {
			if step.In == trace.Set {
				inner = append(inner, v.Items...)
			} else {
				inner = append(inner, v.At(trace.Path{step}))
			}
		}
		return inner
	}
	configured, fromGetters := []trace.Value{call.Inputs[trace.PartConfig]}, []trace.Value{call.Inputs[trace.PartGetters]}
	for _, step := range path.Element() {
		if configured, fromGetters = inside(configured, step), inside(fromGetters, step); len(fromGetters) > 0 && len(fromGetters) < len(configured) {
			return true
		}
	}
	return false
}

func hasEmptyBlockInSet(v trace.Value) bool {
	isEmptyBlock := func(part trace.Value) bool {
		return part.Kind == trace.Object && part.WithoutZeros(trace.AllZeros).Kind == trace.Null
	}
	return v.Contains(func(part trace.Value) bool { return part.Kind == trace.Set && part.Contains(isEmptyBlock) })
}

// exceedsMaxItemsOne reports whether the provider returned several elements for a flattened field.
func exceedsMaxItemsOne(step trace.Step, release *schemas.Provider) (found bool) {
	check := func(address string, object trace.Value) {
		getTypeAt(release, address).Fields.Transform(object, func(f *schemas.Field, v, _ trace.Value) trace.Value {
			found = found || len(v.Items) > 1 && release.Flattens(schemas.ParseAddress(address).Type, f)
			return v
		})
	}
	for address, stored := range step.State {
		check(address, stored.Value)
	}
	for address, result := range step.Results {
		check(address, result)
	}
	return found
}

func filterPaths(paths []trace.Path, keep func(trace.Path) bool) []trace.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(p trace.Path) bool { return !keep(p) })
}

func pathListFact(paths []trace.Path) cty.Value {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = path.String()
	}
	return stringListFact(texts)
}

func valueFact(v trace.Value) cty.Value {
	converted, _ := adapt.ToCty(withoutTypes(v), cty.DynamicPseudoType) // Anything fits the dynamic type.
	return converted
}

func withoutTypes(v trace.Value) trace.Value {
	v.Type, v.Secret = "", false
	return v.MapItems(withoutTypes)
}

// roundToFloats rounds each number to the nearest float64.
func roundToFloats(v trace.Value) trace.Value {
	if f, err := strconv.ParseFloat(v.Text, 64); v.Kind == trace.Number && err == nil {
		return trace.FloatValue(f)
	}
	return adapt.Canonical(v.MapItems(roundToFloats))
}

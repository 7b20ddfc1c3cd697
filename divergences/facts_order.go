package divergences

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func isModule(address string) bool { return schemas.ParseAddress(address).Kind == schemas.ModuleKind }

// describeEdge describes the dependency that a finding about order concerns.
func describeEdge(c *schemas.Case, terraform, pulumi trace.Trace, f compare.Finding) cty.Value {
	edge, changes := cmp.Or(f.Edge, &compare.Edge{}), pulumi[f.Step-1].Changes
	// The edges that Pulumi's resources name themselves, among those that this step deletes.
	deleted := schemas.Graph{}
	if f.Step > 1 && f.Edge != nil {
		for address, r := range pulumi[f.Step-2].State {
			if action := changes[address].Action; action == trace.Delete || action == trace.Replace && changes[address].CreateFirst {
				deleted[address] = slices.DeleteFunc(slices.Clone(r.DependsOn), func(to string) bool { return slices.Contains(r.Indirect, to) })
			}
		}
	}
	return cty.ObjectVal(schemas.Variables{
		"to": stringFact(edge.To), "via": stringListFact(edge.Via), "stored": cty.BoolVal(edge.Stored),
		"to_deleted_first": cty.BoolVal(compare.DeletesFirst(changes[edge.To])),
		"through_survivor": cty.BoolVal(edge.Stored && c.Steps[f.Step-1].Kind == schemas.Apply && !deleted.Reach(f.Address)[edge.To]),
		"cascades":         cty.BoolVal(f.Callback == trace.OnDelete && f.Edge != nil && feedsReplacePath(c, terraform, pulumi, f)),
		"whole_module":     cty.BoolVal(slices.ContainsFunc(edge.Via, isModule)),
		"dependents_first": cty.BoolVal(c.Schedule != nil && c.Schedule.DependentsFirst),
	})
}

// feedsReplacePath reports whether the edge fed a field that now forces the dependent's replacement,
// so that Pulumi should have deleted the dependent first.
func feedsReplacePath(c *schemas.Case, terraform, pulumi trace.Trace, f compare.Finding) bool {
	for _, step := range slices.Backward(c.Steps[:f.Step-1]) {
		if step.Kind == schemas.Apply {
			feeds := func(path trace.Path) bool {
				return len(path) > 0 && step.Config.HasDataFlow(f.Edge.To, f.Address, path[0].Key)
			}
			return !pulumi[f.Step-2].State[f.Address].ValuesUntracked && slices.ContainsFunc(terraform[f.Step-1].Changes[f.Address].ReplacePaths, feeds)
		}
	}
	return false
}

// dependsOnFailedModule reports whether a finding's resource depends on a whole module in which a call has just failed.
func dependsOnFailedModule(step *schemas.Step, pulumi trace.Step, f compare.Finding) bool {
	if step.Config == nil || len(step.Config.Modules) == 0 {
		return false
	}
	g := step.Config.Graph()
	return slices.ContainsFunc(pulumi.Calls, func(call trace.Call) bool {
		isFailed := func(address string) bool { return address == call.Address }
		return call.Failed && slices.ContainsFunc(g.FindNearest(f.Address, isFailed)[call.Address], isModule)
	})
}

package divergences

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Facts returns the variables that a match's condition is evaluated with.
func Facts(c *schemas.Case, terraform, pulumi trace.Trace, f compare.Finding) schemas.Variables {
	i := f.Step - 1
	release, step := c.Releases()[i], c.Steps[i]
	address := schemas.ParseAddress(f.Address).WithoutDeposed().String()
	t := getTypeAt(release, address)
	along := t.AllFields().ResolvePath(f.Path)
	fields := []cty.Value{}
	for _, field := range along {
		fields = append(fields, describeField(field, release, t))
	}
	field := describeField(&schemas.Field{Type: cty.EmptyObject}, release, t)
	if len(fields) > 0 {
		field = fields[len(fields)-1]
	}
	replacePaths := slices.Concat(terraform[i].Changes[address].ReplacePaths, pulumi[i].Changes[address].ReplacePaths)
	var earlier []string
	for _, other := range c.Steps[:i] {
		earlier = append(earlier, string(other.Kind))
	}
	return schemas.Variables{
		"sdk":      stringFact(release.SDKAt(address)),
		"step":     stringFact(step.Kind),
		"earlier":  stringListFact(earlier),
		"address":  stringFact(f.Address),
		"path":     stringFact(f.Path.String()),
		"in_set":   cty.BoolVal(len(f.Path.CutAtSet()) < len(f.Path)),
		"callback": stringFact(f.Callback),
		"part":     stringFact(f.Part),
		"field":    field,
		"fields":   cty.TupleVal(fields),
		"schema":   describeAllFields(release, t),
		"resource": describeResource(c.Steps[:i+1], release, t, address, f.Path, terraform[:i+1], pulumi[i]),
		"provider": describeProvider(c.Steps[:i+1], release),

		"replace_fields": describeFieldsAt(replacePaths, release, t),

		"known_in_config": stringListFact(nil), // Mark fills it in.

		"origin": describeOrigin(f.Origin),
		"losses": stringListFact(listLosses(f, along)),

		"engine_crash": cty.BoolVal(pulumi[i].EngineFault == trace.EngineCrashAvoided || slices.ContainsFunc(pulumi[i].Panics, isProviderIDAssertion)),
		"plugin":       describePlugin(c, pulumi, f),

		"reads_widened_output": cty.BoolVal(!c.Pulumi.RawOutputs && readsWidenedOutput(step.Config, pulumi, f)),

		"raw_resources": cty.BoolVal(c.Pulumi.RawResources),

		"form": stringFact(f.Form),
		"edge": describeEdge(c, terraform, pulumi, f),

		"after_failed_child": cty.BoolVal(dependsOnFailedModule(c.Steps[i], pulumi[i], f)),

		"terraform": describeSide(f.Terraform, terraform, release, step, f),
		"pulumi":    describeSide(f.Pulumi, pulumi, release, step, f),
	}
}

// getUnknownFacts have the facts' types and no values, for checking a condition.
var getUnknownFacts = sync.OnceValue(func() schemas.Variables {
	c := &schemas.Case{Steps: []*schemas.Step{{}}}
	facts := Facts(c, trace.Trace{{}}, trace.Trace{{}}, compare.Finding{Step: 1})
	for name, v := range facts {
		facts[name] = cty.UnknownVal(v.Type())
	}
	facts["fields"] = cty.UnknownVal(cty.List(facts["field"].Type()))
	facts["schema"], facts["replace_fields"] = facts["fields"], facts["fields"]
	resource := maps.Clone(facts["resource"].Type().AttributeTypes())
	resource["ignored_fields"] = facts["fields"].Type()
	facts["resource"] = cty.UnknownVal(cty.Object(resource))
	facts["provider"] = cty.UnknownVal(cty.Object(map[string]cty.Type{"schema": facts["fields"].Type(), "unused": cty.Bool}))
	return facts
})

func stringFact[T ~string](text T) cty.Value { return cty.StringVal(string(text)) }

func stringListFact(texts []string) cty.Value {
	v, _ := adapt.ToCty(trace.StringList(texts), cty.List(cty.String)) // Strings always fit.
	return v
}

func getTypeAt(release *schemas.Provider, address string) *schemas.Type {
	if schemas.ParseAddress(address).Kind == schemas.ProviderKind && release.Config != nil {
		return release.Config
	}
	return cmp.Or(release.TypeAt(address), &schemas.Type{})
}

// TypeName returns string, number, bool, list, set, map, object or any.
func TypeName(f *schemas.Field) string {
	switch {
	case f.Nesting == schemas.Single:
		return "object"
	case f.IsBlock():
		return string(f.Nesting)
	case f.Type == cty.DynamicPseudoType:
		return "any"
	default:
		name, _, _ := strings.Cut(f.Type.FriendlyName(), " ")
		return name
	}
}

func describeField(f *schemas.Field, release *schemas.Provider, t *schemas.Type) cty.Value {
	defaultValue := cty.NullVal(cty.DynamicPseudoType)
	if f.GetDefault() != nil {
		v, _ := f.GetDefault().EvalAs(schemas.Context(nil), f.ValueType()) // checked by Validate
		defaultValue = valueFact(adapt.Canonical(v))
	}
	setting := release.BridgedField(t.Name, f)
	var element string
	if !f.IsBlock() && f.Type.IsCollectionType() {
		element = TypeName(&schemas.Field{Type: f.Type.ElementType()})
	}
	return cty.ObjectVal(schemas.Variables{
		"name": stringFact(f.Name), "type": stringFact(TypeName(f)), "default": defaultValue,
		"block": cty.BoolVal(f.HasBlockSyntax()), "nested": cty.BoolVal(f.IsBlock()),
		"required": cty.BoolVal(f.Required), "optional": cty.BoolVal(f.IsOptional()), "computed": cty.BoolVal(f.Computed),
		"force_new": cty.BoolVal(f.ForceNew || slices.Contains(f.PlanModifiers, schemas.RequiresReplace)),
		"sensitive": cty.BoolVal(f.Sensitive), "write_only": cty.BoolVal(f.WriteOnly), "integer": cty.BoolVal(f.Integer),
		"deprecated":  cty.BoolVal(f.Deprecated != ""),
		"has_default": cty.BoolVal(f.GetDefault() != nil), "flattened": cty.BoolVal(release.Flattens(t.Name, f)),
		"bridge_default":   cty.BoolVal(setting != nil && setting.HasDefault()),
		"bridge_secret":    cty.BoolVal(setting != nil && setting.Secret != nil && *setting.Secret),
		"bridge_force_new": cty.BoolVal(setting != nil && setting.ForceNew),
		"auto_named":       cty.BoolVal(setting != nil && setting.AutoName), "element": stringFact(element),
		"state_func": cty.BoolVal(f.StateFunc != nil), "suppress_diff": cty.BoolVal(f.SuppressDiff != nil),
		"holds_force_new":  cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return inner.ForceNew })),
		"holds_sensitive":  cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return inner.Sensitive })),
		"holds_set":        cty.BoolVal(!f.IsBlock() && containsSet(f)),
		"holds_blocks":     cty.BoolVal(slices.ContainsFunc(f.Fields, (*schemas.Field).IsBlock)),
		"holds_default":    cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return inner.GetDefault() != nil })),
		"holds_computed":   cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return inner.Computed })),
		"holds_state_func": cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return inner.StateFunc != nil })),
		"holds_deprecated": cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return inner.Deprecated != "" })),
		"holds_flattened":  cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return release.Flattens(t.Name, inner) })),
		"holds_hash":       cty.BoolVal(f.Fields.Any(func(inner *schemas.Field) bool { return inner.Hash != nil })),
		"hash":             cty.BoolVal(f.Hash != nil), "dynamic": cty.BoolVal(!f.IsBlock() && f.Type.HasDynamicTypes()),
	})
}

// describeFieldsAt describes the field at each of paths, or the first set on the way to it.
func describeFieldsAt(paths []trace.Path, release *schemas.Provider, t *schemas.Type) cty.Value {
	facts := []cty.Value{}
	for _, path := range paths {
		if along := t.AllFields().ResolvePath(path.CutAtSet()); len(along) > 0 {
			facts = append(facts, describeField(along[len(along)-1], release, t))
		}
	}
	return cty.TupleVal(facts)
}

// maxSchemaFacts keeps a real schema's tens of thousands of fields from slowing every match.
const maxSchemaFacts = 200

// describeAllFields describes the fields of t, outermost first. When t is not known it describes all types'.
func describeAllFields(release *schemas.Provider, t *schemas.Type) cty.Value {
	types := []*schemas.Type{t}
	if t.Name == "" && t != release.Config {
		types = slices.Concat(release.Resources, release.DataSources, []*schemas.Type{cmp.Or(release.Config, t)})
	}
	facts := []cty.Value{}
	for _, t := range types {
		for fields := slices.Clone(t.Fields); len(fields) > 0 && len(facts) < maxSchemaFacts; fields = fields[1:] {
			facts, fields = append(facts, describeField(fields[0], release, t)), append(fields, fields[0].Fields...)
		}
	}
	return cty.TupleVal(facts)
}

// listKnownInConfig returns the entries that cover a difference in the raw config of the same step and
// resource, at a path that is related to f's or, for an action, in a top-level field that changes.
func listKnownInConfig(earlier []compare.Finding, f compare.Finding, terraform, pulumi trace.Trace) (ids []string) {
	tf, pu := terraform[f.Step-1].Changes[f.Address], pulumi[f.Step-1].Changes[f.Address]
	paths := slices.Concat(tf.Paths, pu.Paths)
	unexplained := len(paths) == 0 || pu.Action == trace.Replace && len(tf.ReplacePaths)+len(pu.ReplacePaths) == 0
	if f.Aspect != compare.Action || unexplained {
		paths = []trace.Path{f.Path}
	} else {
		for i, path := range paths {
			paths[i] = path[:min(len(path), 1)]
		}
	}
	caller := schemas.ParseAddress(f.Address).CallAddress().String()
	for _, other := range earlier {
		if other.Known != "" && other.Part == trace.PartConfig && other.Step == f.Step && other.Address == caller &&
			slices.ContainsFunc(paths, other.Path.CutAtSet().Related) {
			ids = append(ids, other.Known)
		}
	}
	return ids
}

func containsSet(f *schemas.Field) bool {
	return strings.Contains(typeexpr.TypeString(f.ValueType())[1:], "set(")
}

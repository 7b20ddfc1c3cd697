package generate

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Features returns the features that a valid case uses, in the order of [AllFeatures].
func Features(c *schemas.Case) []Feature {
	used := detectFeatures(c)
	return slices.DeleteFunc(AllFeatures(), func(f Feature) bool { return !used[f] })
}

var stepFeatures = map[schemas.StepKind]Feature{
	schemas.Plan: Plan, schemas.Refresh: Refresh, schemas.Destroy: Destroy, schemas.Upgrade: Upgrade,
	schemas.Drift: Drift, schemas.Get: Get, schemas.ImportStep: ImportStep,
}

func detectFeatures(c *schemas.Case) featureSet {
	s := detectBaseFeatures(c)
	for _, v := range variations {
		s.addIf(v.feature, v.isUsed(c))
	}
	return s
}

// detectBaseFeatures returns the features of c that no variation adds.
func detectBaseFeatures(c *schemas.Case) featureSet {
	s := featureSet{}
	s.detectInProvider(&c.Provider)
	for i, release := range c.Releases() {
		step := c.Steps[i]
		s.addIf(SDKv2, release.UsesSDK(schemas.SDKv2))
		s.addIf(Framework, release.UsesSDK(schemas.Framework))
		s.addIf(stepFeatures[step.Kind], stepFeatures[step.Kind] != "")
		if step.Release != nil {
			s.detectInProvider(step.Release)
		}
		if step.Config != nil {
			s.detectInConfig(step.Config, release)
		}
		if t := release.Type(false, schemas.ParseAddress(step.Target()).Type); t != nil && step.State != nil {
			state, _ := step.State.EvalAs(schemas.Context(nil), t.AllFields().ObjectType())
			s.detectInValue(state)
		}
	}
	return s
}

func (s featureSet) detectInProvider(p *schemas.Provider) {
	s.addIf(DataSource, len(p.DataSources) > 0)
	s.addIf(Function, len(p.Functions) > 0)
	for _, t := range slices.Concat(p.Resources, p.DataSources) {
		s.detectInSchemaType(t)
	}
	if p.Config != nil {
		s[ProviderSchema] = true
		s.detectInSchemaType(p.Config)
	}
	for _, f := range p.Functions {
		s.detectInSchemaType(&schemas.Type{Failures: f.Failures})
		s.detectInValueType(f.Returns)
		for _, parameter := range f.Parameters {
			s.detectInValueType(parameter.Type)
			s.addIf(Valid, parameter.Valid != nil)
		}
	}
	if p.Bridge == nil {
		return
	}
	s.addIf(AccuratePreviews, p.Bridge.AccuratePreviews)
	for _, r := range p.Bridge.Resources {
		s.addIf(DeleteBeforeReplace, r.DeleteBeforeReplace)
		for _, f := range r.Fields {
			s.addIf(RenamedField, f.Name != "")
			s.addIf(ForcedMaxItemsOne, f.MaxItemsOne != nil)
			s.addIf(AutoName, f.AutoName)
		}
	}
}

func (s featureSet) detectInSchemaType(t *schemas.Type) {
	s.addIf(CustomID, t.ID != nil)
	s.addIf(Importer, t.Importer != nil)
	s.addIf(Upgrader, len(t.Upgraders) > 0)
	s.addIf(PlanRule, len(t.PlanRules) > 0)
	s.addIf(Fail, len(t.Failures) > 0)
	s.addIf(Panic, slices.ContainsFunc(t.Failures, func(o *schemas.Outcome) bool { return o.Panic }))
	s.addIf(Warn, len(t.Warnings) > 0)
	s.addIf(Private, len(t.Private) > 0)
	s.addIf(Timeouts, len(t.Timeouts) > 0)
	s.detectInFields(t.Fields, 0)
}

func (s featureSet) detectInFields(fields schemas.Fields, depth int) {
	for _, f := range fields {
		s.detectInField(f, depth)
		s.detectInFields(f.Fields, depth+1)
	}
}

const deepNestingDepth = 3

// detectInField adds the features of f, excluding its children. depth counts the enclosing blocks.
func (s featureSet) detectInField(f *schemas.Field, depth int) {
	if !f.IsBlock() {
		s.detectInValueType(f.Type)
	}
	s.addIf(Integer, f.Integer)
	s.addIf(ListBlock, f.Nesting == schemas.List)
	s.addIf(SetBlock, f.Nesting == schemas.Set)
	s.addIf(SingleBlock, f.Nesting == schemas.Single)
	s.addIf(MapBlock, f.Nesting == schemas.Map)
	s.addIf(AsAttribute, f.AsAttribute)
	s.addIf(DeepNesting, f.IsBlock() && depth+1 >= deepNestingDepth)
	s.addIf(MaxItemsOne, f.MaxItems == 1)
	s.addIf(ItemLimits, f.MinItems > 0 || f.MaxItems > 1)
	s.addIf(Required, f.Required)
	s.addIf(Computed, f.IsComputedOnly())
	s.addIf(OptionalComputed, f.Optional && f.Computed)
	s.addIf(Default, f.Default != nil)
	s.addIf(ForceNew, f.ForceNew)
	s.addIf(Sensitive, f.Sensitive)
	s.addIf(WriteOnly, f.WriteOnly)
	s.addIf(Deprecated, f.Deprecated != "")
	s.addIf(ConflictsWith, len(f.ConflictsWith) > 0)
	s.addIf(PlanModifiers, len(f.PlanModifiers) > 0)
	s.addIf(Normalize, f.Normalize != nil)
	s.addIf(Valid, f.Valid != nil)
	s.addIf(StateFunc, f.StateFunc != nil)
	s.addIf(SuppressDiff, f.SuppressDiff != nil)
	s.addIf(Hash, f.Hash != nil)
}

func (s featureSet) detectInValueType(ty cty.Type) {
	switch {
	case ty == cty.DynamicPseudoType:
		s[DynamicType] = true
	case ty.IsCollectionType():
		s.addIf(List, ty.IsListType())
		s.addIf(Set, ty.IsSetType())
		s.addIf(Map, ty.IsMapType())
		s.addIf(NestedCollection, ty.ElementType().IsCollectionType())
		s.detectInValueType(ty.ElementType())
	case ty.IsObjectType():
		s[Object] = true
		for _, inner := range ty.AttributeTypes() {
			s.detectInValueType(inner)
		}
	case ty.IsTupleType():
		s[Tuple] = true
		for _, inner := range ty.TupleElementTypes() {
			s.detectInValueType(inner)
		}
	}
}

func (s featureSet) detectInConfig(c *schemas.Config, p *schemas.Provider) {
	s.addIf(Module, len(c.Modules) > 0)
	s.addIf(Local, len(c.Locals) > 0)
	s.addIf(Variable, len(c.Variables) > 0)
	s.addIf(Output, len(c.Outputs) > 0)
	s.addIf(ImportBlock, len(c.Imports) > 0)
	s.addIf(Moved, len(c.Moves) > 0)
	for _, block := range c.Providers {
		s.addIf(ProviderAlias, block.Alias != "")
		s.detectInBody(&block.Body, p.ConfigFields(), nil)
	}
	for _, local := range c.Locals {
		s.detectInExpr(local.Expr, cty.DynamicPseudoType, nil)
	}
	for _, r := range c.Resources {
		s.addIf(DependsOn, len(r.DependsOn) > 0)
		s.addIf(CreateBeforeDestroy, r.CreateBeforeDestroy)
		s.addIf(IgnoreChanges, r.IgnoreChanges != nil)
		s.detectInBody(&r.Body, p.Type(r.Data, r.Type).AllFields(), nil)
	}
	for _, m := range c.Modules {
		s.addIf(DependsOn, len(m.DependsOn) > 0)
		for _, argument := range m.Arguments {
			s.detectInExpr(argument.Expr, cty.DynamicPseudoType, nil)
		}
		s.detectInConfig(&m.Config, p)
	}
}

func (s featureSet) detectInBody(b *schemas.Body, fields schemas.Fields, iterators []string) {
	for _, a := range b.Attributes {
		s.detectInExpr(a.Expr, fields.Get(a.Name).ValueType(), iterators)
	}
	for _, block := range b.Blocks {
		bound := iterators
		if block.ForEach != nil {
			s[DynamicBlock] = true
			s.detectInExpr(block.ForEach, cty.DynamicPseudoType, iterators)
			bound = append(slices.Clip(iterators), block.IteratorName())
		}
		inner, _ := fields.Get(block.Type).BlockFields()
		s.detectInBody(&block.Body, inner, bound)
	}
}

func (s featureSet) detectInExpr(e *schemas.Expr, ty cty.Type, iterators []string) {
	for _, r := range e.References(iterators...) {
		address := schemas.ParseAddress(r.Address)
		s.addIf(Reference, !address.Data && address.Kind != schemas.LocalKind && address.Kind != schemas.VariableKind)
	}
	_ = hclsyntax.VisitAll(e.Syntax(), func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		s.addIf(Secret, ok && call.Name == "sensitive")
		return nil
	})
	unknowns := schemas.Variables{}
	for _, traversal := range e.Syntax().Variables() {
		unknowns[traversal.RootName()] = cty.DynamicVal
	}
	// Evaluation fails on a provider function call, whose result is not available here.
	if v, err := e.EvalAs(schemas.Context(unknowns), ty); err == nil {
		s.detectInValue(v)
	}
}

var (
	plainString = regexp.MustCompile(`^([A-Za-z0-9][A-Za-z0-9/-]{0,30})?$`)
	plainKey    = regexp.MustCompile(`^[a-z][a-z0-9]*$`)
)

func (s featureSet) detectInValue(v trace.Value) {
	s.addIf(EmptyCollection, v.IsEmpty() && v.Kind != trace.Object)
	switch v.Kind {
	case trace.Bool:
		s.addIf(ZeroValue, v.Text == "false")
	case trace.Number:
		n, _ := strconv.ParseFloat(v.Text, 64)
		s.addIf(ZeroValue, n == 0)
		s.addIf(LargeNumber, math.Abs(n) > math.MaxInt32)
	case trace.String:
		s.addIf(ZeroValue, v.Text == "")
		s.addIf(AwkwardString, !plainString.MatchString(v.Text))
	case trace.Map:
		s.addIf(AwkwardKey, slices.ContainsFunc(v.Keys, func(key string) bool { return !plainKey.MatchString(key) }))
	case trace.Set:
		known := slices.DeleteFunc(slices.Clone(v.Items), trace.Value.HasUnknown)
		s.addIf(DuplicateElement, len(slices.CompactFunc(trace.SetValue(known...).Items, trace.Value.Equal)) < len(known))
	}
	for _, item := range v.Items {
		s.addIf(NullElement, item.Kind == trace.Null && v.Kind != trace.Object)
		s.detectInValue(item)
	}
}

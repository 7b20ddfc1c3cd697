package schemas

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

func (v *validator) validateStep(s *Step) {
	v.validateRunProgram(s)
	typeName := s.Type
	switch s.Kind {
	case Apply, Plan:
		v.validateRootConfig(s)
		return
	case Drift:
		if s.Do != nil || !v.requireOneOf(s.Range, "resource in an earlier step called", s.Address, v.declared...) {
			return
		}
		if typeName = ParseAddress(s.Address).Type; s.Gone == (s.State != nil) {
			v.addAt(s.Range, "drift needs either state or gone = true")
		}
	case Get, ImportStep:
		v.validateIdentifier(s.Range, s.Name)
		if s.Kind == ImportStep {
			v.declared = append(v.declared, s.Target())
		}
		fallthrough
	case Existing:
		if s.ID == "" {
			v.addAt(s.Range, "the id cannot be empty")
		}
	default:
		return
	}
	if v.requireOneOf(s.Range, "resource type", typeName, getNames(v.provider.Resources)...) {
		v.validateExpr(s.State, v.provider.Type(false, typeName).AllFields().ObjectType(), nil)
	}
}

func (v *validator) validateRootConfig(s *Step) {
	c, before := s.Config, len(v.errors)
	v.validateModule(c, c)
	for _, variable := range c.Variables {
		if variable.Default == nil {
			v.addAt(variable.Range, "a variable outside a module needs a default")
		}
	}
	if len(v.errors) > before {
		return
	}
	if cycle := c.Graph().findCycle(); cycle != nil {
		v.addAt(s.Range, "these depend on each other in a cycle: %s", strings.Join(cycle, " -> "))
	}
	var managed []string
	for address, r := range c.AllResources() {
		if !r.Data {
			managed = append(managed, address)
		}
	}
	v.declared = append(v.declared, managed...)
	requireUnique(v, "the import to", c.Imports)
	for _, i := range c.Imports {
		if v.requireOneOf(i.Range, "resource", i.To, managed...) && i.ID == "" {
			v.addAt(i.Range, "the id cannot be empty")
		}
	}
	requireUnique(v, "the move from", c.Moves)
	for _, m := range c.Moves {
		switch from, to := ParseAddress(m.From), ParseAddress(m.To); {
		case !from.IsManaged() || !to.IsManaged() || from.Type != to.Type:
			v.addAt(m.Range, "moved takes two resources of one type: the bridge cannot move state between types")
		case slices.Contains(managed, m.From):
			v.addAt(m.Range, "%s is moved but still declared", m.From)
		case !slices.ContainsFunc(managed, func(a string) bool { return slices.Contains(c.MovedFrom(a), m.From) }):
			v.addAt(m.Range, "there is no resource %q%s", m.To, adapt.Suggest(m.To, managed))
		}
	}
}

// validateModule checks c, which is root or a module within it.
func (v *validator) validateModule(c, root *Config) {
	requireUnique(v, "provider alias", c.Providers)
	requireUnique(v, "variable", c.Variables)
	requireUnique(v, "local", c.Locals)
	requireUnique(v, "resource", c.Resources)
	requireUnique(v, "module", c.Modules)
	requireUnique(v, "output", c.Outputs)
	s := &configScope{validator: v, types: map[string]cty.Type{}}
	if !s.declare(c) {
		return
	}
	for _, p := range c.Providers {
		if p.Alias != "" {
			v.validateIdentifier(p.Range, p.Alias)
		}
		s.sdk = v.provider.SDKOf(nil)
		s.validateBody(&p.Body, v.provider.ConfigFields(), nil)
		s.validateExpr(p.PulumiInputs, cty.DynamicPseudoType, nil)
	}
	for _, local := range c.Locals {
		s.validateValue(local.Expr)
	}
	for _, o := range c.Outputs {
		v.validateIdentifier(o.Range, o.Name)
		s.validateValue(o.Value)
	}
	for _, r := range c.Resources {
		s.validateResource(r, root)
	}
	for _, m := range c.Modules {
		s.validateModuleCall(m)
		v.validateModule(&m.Config, root)
	}
}

// configScope checks the expressions of one module, with every referenced value unknown.
type configScope struct {
	*validator
	types map[string]cty.Type
}

func (s *configScope) declare(c *Config) bool {
	ok := true
	objectTypes := map[*Type]cty.Type{}
	for _, r := range c.Resources {
		s.validateIdentifier(r.Range, r.Name)
		t := s.provider.Type(r.Data, r.Type)
		switch {
		case t != nil:
			if _, done := objectTypes[t]; !done {
				objectTypes[t] = t.AllFields().ObjectType()
			}
			s.types[r.Address()] = objectTypes[t]
		case r.Data:
			ok = s.requireOneOf(r.Range, "data source", r.Type, getNames(s.provider.DataSources)...)
		default:
			ok = s.requireOneOf(r.Range, "resource type", r.Type, getNames(s.provider.Resources)...)
		}
	}
	for _, local := range c.Locals {
		s.types["local."+local.Name] = cty.DynamicPseudoType
	}
	for _, variable := range c.Variables {
		s.validateIdentifier(variable.Range, variable.Name)
		s.types["var."+variable.Name] = variable.ValueType()
		s.validateDefault(variable)
	}
	for _, m := range c.Modules {
		outputs := map[string]cty.Type{}
		for _, o := range m.Outputs {
			outputs[o.Name] = cty.DynamicPseudoType
		}
		s.types[m.Address()] = cty.Object(outputs)
	}
	return ok
}

func (s *configScope) validateDefault(variable *Variable) {
	if variable.Default == nil {
		return
	}
	value, err := variable.Default.Eval(Context(nil))
	if s.add(err); err != nil {
		return
	}
	if value, err = variable.Convert(value); err == nil {
		_, err = adapt.FromCty(value, variable.ValueType())
	}
	if err != nil {
		s.addAt(variable.Default.Range(), "unsuitable value: %v", err)
	}
}

func (s *configScope) newContext(references []Reference) (*hcl.EvalContext, bool) {
	values := map[string]cty.Value{}
	for _, r := range references {
		ty, ok := s.types[r.Address]
		if !ok {
			return nil, s.requireOneOf(r.Traversal.SourceRange(), "resource, data source, local, variable or module",
				r.Address, slices.Collect(maps.Keys(s.types))...)
		}
		if ty.IsObjectType() && len(r.Rest) > 0 {
			if _, _, err := TypedPath(ty, r.Rest[:1]); err != nil {
				s.add(err)
				return nil, false
			}
		}
		values[r.Address] = cty.UnknownVal(ty)
	}
	return s.provider.WithFunctions(Context(NestVariables(values)), returnUnknown), true
}

func (s *configScope) validateValue(e *Expr) {
	if ctx, ok := s.newContext(e.References()); ok {
		_, err := e.Eval(ctx)
		s.add(err)
	}
}

func (s *configScope) validateBody(b *Body, fields Fields, bridged *BridgedResource) trace.Value {
	ctx, ok := s.newContext(b.References())
	if !ok {
		return trace.Value{}
	}
	object, err := b.Eval(ctx, fields)
	if s.add(err); err == nil {
		s.validateExpressible(b, object, fields, bridged, "")
	}
	return object
}

// validateExpressible rejects invalid configurations that a Pulumi program cannot express, so the sides cannot be compared.
func (s *configScope) validateExpressible(b *Body, object trace.Value, fields Fields, bridged *BridgedResource, path string) {
	checkItemCount := func(at hcl.Range, f *Field) {
		flattened := f.MaxItems == 1 && s.sdk == SDKv2
		if bridged != nil {
			if setting := findByName(bridged.Fields, path+f.Name); setting != nil && setting.MaxItemsOne != nil {
				flattened = *setting.MaxItemsOne
			}
		}
		if v := adapt.Canonical(object.Get(f.Name)); flattened && v.Keys == nil && len(v.Items) > 1 {
			s.addAt(at, "%s has at most one element, and Pulumi cannot express more", f.Name)
		}
	}
	for _, a := range b.Attributes {
		checkItemCount(a.Range, fields.Get(a.Name))
	}
	seen := map[string]int{}
	for _, block := range b.Blocks {
		f := fields.Get(block.Type)
		switch seen[f.Name]++; {
		case !f.HasBlockSyntax() && (s.sdk == Framework || b.Attribute(f.Name) != nil):
			s.addAt(block.Range, "%q is an attribute: write %[1]s = ...", f.Name)
		case seen[f.Name] == 1:
			checkItemCount(block.Range, f)
		}
		inner, element := object.Get(f.Name), seen[f.Name]-1
		if f.Nesting != Single && element < len(inner.Items) {
			inner = inner.Items[element]
		}
		innerFields, _ := f.BlockFields()
		if block.ForEach == nil {
			s.validateExpressible(&block.Body, inner, innerFields, bridged, path+f.Name+".")
		}
	}
}

func (s *configScope) validateDependsOn(at hcl.Range, addresses []string) {
	for _, address := range addresses {
		if _, ok := s.types[address]; !ok || ParseAddress(address).Kind == LocalKind || ParseAddress(address).Kind == VariableKind {
			s.addAt(at, "depends_on: there is no resource, data source or module %q%s", address,
				adapt.Suggest(address, slices.Collect(maps.Keys(s.types))))
		}
	}
}

func (s *configScope) validateResource(r *Resource, root *Config) {
	t := s.provider.Type(r.Data, r.Type)
	fields := t.AllFields()
	s.sdk = s.provider.SDKOf(t)
	var bridged *BridgedResource
	if !r.Data {
		bridged = s.provider.Bridge.Resource(r.Type)
	}
	object := s.validateBody(&r.Body, fields, bridged)
	s.validateDependsOn(r.Range, r.DependsOn)
	if r.ProviderAlias != "" {
		s.requireOneOf(r.Range, "provider alias", r.ProviderAlias, getNames(root.Providers)...)
	}
	if r.Data && (r.CreateBeforeDestroy || r.IgnoreChanges != nil || r.ReplaceOnChanges != nil) {
		s.addAt(r.Range, "a data source has no create_before_destroy, ignore_changes or replace_on_changes")
	}
	_, err := r.IgnoredPaths(fields)
	s.add(err)
	_, err = r.GetReplaceOnChangesPaths(fields)
	s.add(err)
	s.validateExpr(r.PulumiInputs, cty.DynamicPseudoType, nil)
	if timeouts := object.Get(TimeoutsField); len(t.Timeouts) > 0 && s.sdk == SDKv2 {
		for _, timeout := range timeouts.Items {
			if _, err := time.ParseDuration(timeout.Text); err != nil {
				s.addAt(r.Range, "Pulumi takes timeouts as an option, so each must be a constant duration such as \"10m\"")
			}
		}
	}
}

func (s *configScope) validateModuleCall(m *Module) {
	s.validateIdentifier(m.Range, m.Name)
	s.validateDependsOn(m.Range, m.DependsOn)
	if len(m.Providers)+len(m.Imports)+len(m.Moves) > 0 {
		s.addAt(m.Range, "provider, import and moved blocks are only allowed in the root module")
	}
	for _, argument := range m.Arguments {
		if unsupportedFeatures[argument.Name] != "" && (findByName(m.Variables, argument.Name) == nil || slices.Contains(reservedInModule, argument.Name)) {
			s.add(newUnsupportedError(argument.Range, argument.Name))
		} else if s.requireOneOf(argument.Range, "variable", argument.Name, getNames(m.Variables)...) {
			s.validateValue(argument.Expr)
		}
	}
	for _, variable := range m.Variables {
		if variable.Default == nil && findByName(m.Arguments, variable.Name) == nil {
			s.addAt(m.Range, "module %q needs the argument %q", m.Name, variable.Name)
		}
	}
}

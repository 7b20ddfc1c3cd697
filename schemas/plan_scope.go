package schemas

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

// MaxInstances is the maximum number of resources and modules that count and for_each declare in one step.
const MaxInstances = 1000

// A planScope evaluates the expressions of one module instance as in a first plan, without running
// a provider. What only an apply determines is unknown.
type planScope struct {
	provider *Provider
	// described is set if the case defines the provider's behavior, and thus the results of its data sources.
	described bool
	config    *Config
	// call is the module's block in parent, and callInstance its instance. They are zero in the root module.
	parent       *planScope
	call         *Module
	callInstance instance

	// The maps memoize by address within the module.
	values    map[string]evaluation
	instances map[string][]instance
	children  map[string]*planScope
}

type evaluation struct {
	value cty.Value
	err   error
}

// An instance is one repetition of a block. The zero instance is that of a block with neither count nor for_each.
type instance struct {
	// key is in the form of [Address.Key].
	key string
	// variables holds count.index, or each.key and each.value.
	variables map[string]cty.Value
}

func newPlanScope(provider *Provider, described bool, config *Config) *planScope {
	return &planScope{
		provider: provider, described: described, config: config,
		values: map[string]evaluation{}, instances: map[string][]instance{}, children: map[string]*planScope{},
	}
}

func (s *planScope) getChild(m *Module, in instance) *planScope {
	address := m.Address() + in.key
	if s.children[address] == nil {
		child := newPlanScope(s.provider, s.described, &m.Config)
		child.parent, child.call, child.callInstance = s, m, in
		s.children[address] = child
	}
	return s.children[address]
}

// memoize calls compute once for each key. A cyclic call gets an unknown: validation reports the cycle.
func (s *planScope) memoize(key string, compute func() (cty.Value, error)) (cty.Value, error) {
	result, ok := s.values[key]
	if !ok {
		s.values[key] = evaluation{value: cty.DynamicVal}
		if result.value, result.err = compute(); result.err != nil {
			result.value = cty.DynamicVal
		}
		s.values[key] = result
	}
	return result.value, result.err
}

func (s *planScope) eval(e *Expr, in instance) (cty.Value, error) {
	ctx, err := s.newContext(e.References(), in)
	if err != nil {
		return cty.DynamicVal, err
	}
	return e.Eval(ctx)
}

func (s *planScope) newContext(references []Reference, in instance) (*hcl.EvalContext, error) {
	values := map[string]cty.Value{}
	for _, r := range references {
		if err := s.resolve(r, in, values); err != nil {
			return nil, err
		}
	}
	return s.provider.WithFunctions(Context(NestVariables(values)), returnUnknown), nil
}

func returnUnknown(f *Function, _ []cty.Value) (cty.Value, error) {
	return cty.UnknownVal(f.Returns), nil
}

// resolve adds the target of r to values.
func (s *planScope) resolve(r Reference, in instance, values map[string]cty.Value) (err error) {
	if value, ok := in.variables[r.Address]; ok {
		values[r.Address] = value
		return nil
	}
	a := ParseAddress(r.Address)
	if m := s.config.Module(a.Label()); a.Kind == ModuleKind && m != nil && !m.IsRepeated() && len(r.Rest) > 0 {
		// A module's argument can depend on one of its outputs, so only the referenced output is evaluated.
		if path := getTraversalNames(r.Rest); len(path) > 0 && findByName(m.Outputs, path[0]) != nil {
			value, err := s.getChild(m, instance{}).getOutput(findByName(m.Outputs, path[0]))
			if _, hasWhole := values[r.Address]; !hasWhole {
				values[r.Address+"."+path[0]] = value
			}
			return err
		}
	}
	if a.Kind == ModuleKind { // The whole module replaces its single outputs.
		maps.DeleteFunc(values, func(other string, _ cty.Value) bool { return a.Contains(ParseAddress(other)) })
	}
	values[r.Address], err = s.getValue(a, r.Traversal.SourceRange())
	return err
}

// getValue returns the value at a. at is the range of the reference, for errors.
func (s *planScope) getValue(a Address, at hcl.Range) (cty.Value, error) {
	return s.memoize(a.String(), func() (cty.Value, error) { return s.evalTarget(a, at) })
}

func (s *planScope) evalTarget(a Address, at hcl.Range) (cty.Value, error) {
	switch a.Kind {
	case LocalKind:
		if local := findByName(s.config.Locals, a.Name); local != nil {
			return s.eval(local.Expr, instance{})
		}
	case VariableKind:
		if variable := findByName(s.config.Variables, a.Name); variable != nil {
			return s.evalVariable(variable)
		}
	case ResourceKind:
		if r := s.config.Resource(a.String()); r != nil {
			return s.collectInstances(a.String(), r.Repetition, func(in instance) (cty.Value, error) { return s.evalResource(r, in), nil })
		}
	case ModuleKind:
		if m := s.config.Module(a.Label()); m != nil {
			return s.collectInstances(a.String(), m.Repetition, func(in instance) (cty.Value, error) { return s.getChild(m, in).getOutputs() })
		}
	}
	return cty.DynamicVal, newErrorAt(at, "there is no resource, data source, local, variable or module %q", a)
}

func (s *planScope) evalVariable(variable *Variable) (value cty.Value, err error) {
	switch {
	case s.call != nil && findByName(s.call.Arguments, variable.Name) != nil:
		value, err = s.parent.eval(findByName(s.call.Arguments, variable.Name).Expr, s.callInstance)
	case variable.Default != nil:
		value, err = variable.Default.Eval(Context(nil))
	default:
		err = newErrorAt(variable.Range, "variable %q has no argument and no default", variable.Name)
	}
	if err != nil {
		return value, err
	}
	if value, err = variable.Convert(value); err != nil {
		return value, newErrorAt(variable.Range, "unsuitable value for variable %q: %v", variable.Name, err)
	}
	return markIf(variable.Sensitive, value), nil
}

func markIf(sensitive bool, value cty.Value) cty.Value {
	if sensitive {
		return value.Mark(adapt.Sensitive)
	}
	return value
}

func (s *planScope) getOutput(o *Output) (cty.Value, error) {
	return s.memoize("output."+o.Name, func() (cty.Value, error) {
		value, err := s.eval(o.Value, instance{})
		return markIf(o.Sensitive, value), err
	})
}

func (s *planScope) getOutputs() (_ cty.Value, err error) {
	outputs := map[string]cty.Value{}
	for _, o := range s.config.Outputs {
		if outputs[o.Name], err = s.getOutput(o); err != nil {
			return cty.DynamicVal, err
		}
	}
	return cty.ObjectVal(outputs), nil
}

// evalResource returns an object in which the configured attributes are known. So are the computed
// attributes of a described data source that Terraform reads during the plan.
func (s *planScope) evalResource(r *Resource, in instance) cty.Value {
	t := s.provider.Type(r.Data, r.Type)
	if t == nil {
		return cty.DynamicVal
	}
	fields, attributes := t.AllFields(), map[string]cty.Value{}
	isRead := s.described && r.Data && len(r.DependsOn) == 0
	var computed Fields
	for _, f := range fields {
		attributes[f.Name] = cty.UnknownVal(f.ValueType())
		switch a := r.Attribute(f.Name); {
		case a != nil:
			value := s.evalOrUnknown(f, func() (cty.Value, error) { return s.eval(a.Expr, in) })
			if isRead = isRead && value.IsWhollyKnown(); !value.IsNull() || !f.Computed && f.Default == nil {
				attributes[f.Name] = value
			}
		case len(r.SelectField(f.Name).Blocks) > 0:
			isRead = isRead && !slices.ContainsFunc(r.SelectField(f.Name).References(), func(r Reference) bool {
				values := map[string]cty.Value{}
				return s.resolve(r, in, values) != nil || !cty.ObjectVal(values).IsWhollyKnown()
			})
		case f.Computed && f.Name != "id" && f.Normalize == nil:
			computed = append(computed, f)
		case !f.Computed && f.Default == nil && !f.IsBlock():
			attributes[f.Name] = cty.NullVal(f.ValueType())
		}
	}
	for _, f := range computed {
		if isRead {
			attributes[f.Name] = s.evalOrUnknown(f, func() (cty.Value, error) {
				if f.Value == nil {
					return adapt.ToCty(f.FixedValue(), f.ValueType())
				}
				return f.Value.Eval(Context(Variables{"self": cty.ObjectVal(attributes), "provider": cty.DynamicVal}))
			})
		}
	}
	return cty.ObjectVal(attributes)
}

// evalOrUnknown converts the result of eval to f's type. It leaves an error for validation or the run to report.
func (s *planScope) evalOrUnknown(f *Field, eval func() (cty.Value, error)) cty.Value {
	value, err := eval()
	if err == nil {
		value, err = convert.Convert(value, f.ValueType())
	}
	if err != nil {
		value = cty.UnknownVal(f.ValueType())
	}
	return markIf(f.Sensitive, value)
}

// collectInstances returns the value of a resource or module: a tuple for count, and an object for for_each.
func (s *planScope) collectInstances(address string, r Repetition, evalInstance func(instance) (cty.Value, error)) (cty.Value, error) {
	instances, err := s.getInstances(address, r)
	if err != nil {
		return cty.DynamicVal, err
	}
	values, byKey := make([]cty.Value, len(instances)), map[string]cty.Value{}
	for i, in := range instances {
		if values[i], err = evalInstance(in); err != nil || !r.IsRepeated() {
			return values[i], err
		}
		if r.ForEach != nil {
			byKey[in.variables["each.key"].AsString()] = values[i]
		}
	}
	if r.ForEach != nil {
		return cty.ObjectVal(byKey), nil
	}
	return cty.TupleVal(values), nil
}

// getInstances returns the instances of the resource or module at address, in the order of their keys.
func (s *planScope) getInstances(address string, r Repetition) ([]instance, error) {
	if !r.IsRepeated() {
		return []instance{{}}, nil
	}
	name, e, list := "count", r.Count, listCountInstances
	if r.Count == nil {
		name, e, list = "for_each", r.ForEach, listForEachInstances
	} else if r.ForEach != nil {
		return nil, newErrorAt(r.ForEach.Range(), "%s cannot have both count and for_each", address)
	}
	result, err := s.memoize(name+" of "+address, func() (cty.Value, error) {
		value, err := s.eval(e, instance{})
		if err != nil {
			return value, err
		}
		if s.instances[address], err = list(value); err != nil {
			return value, newErrorAt(e.Range(), "the %s of %s %v", name, address, err)
		}
		return cty.True, nil
	})
	if err == nil && !result.IsKnown() {
		err = newErrorAt(e.Range(), "the %s of %s depends on itself", name, address)
	}
	return s.instances[address], err
}

var (
	errUnknownInstances = errors.New("is not known at plan time: it depends on a computed attribute, a deferred read or a provider function")
	errInstanceLimit    = fmt.Errorf("is over the limit of %d instances in one step", MaxInstances)
)

func listCountInstances(value cty.Value) ([]instance, error) {
	value, _ = value.Unmark()
	if !value.IsKnown() {
		return nil, errUnknownInstances
	}
	var count uint64
	if number, err := convert.Convert(value, cty.Number); err != nil || number.IsNull() || !number.AsBigFloat().IsInt() || gocty.FromCtyValue(number, &count) != nil {
		return nil, errors.New("must be a whole number that is not negative")
	}
	if count > MaxInstances {
		return nil, errInstanceLimit
	}
	instances := make([]instance, count)
	for i := range instances {
		instances[i] = instance{fmt.Sprintf("[%d]", i), Variables{"count.index": cty.NumberIntVal(int64(i))}}
	}
	return instances, nil
}

func listForEachInstances(value cty.Value) (instances []instance, _ error) {
	errNotKeyed := errors.New("must be a map, or a set of strings that are not null: convert a list with toset")
	switch ty := value.Type(); {
	case value.IsMarked():
		return nil, errors.New("cannot be sensitive")
	case !value.IsKnown() || ty.IsSetType() && !value.IsWhollyKnown():
		return nil, errUnknownInstances
	case value.IsNull() || !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType():
		return nil, errNotKeyed
	case value.LengthInt() > MaxInstances:
		return nil, errInstanceLimit
	}
	for it := value.ElementIterator(); it.Next(); {
		key, element := it.Element()
		if key.Type() != cty.String || key.IsNull() {
			return nil, errNotKeyed
		}
		instances = append(instances, instance{formatStringKey(key.AsString()), Variables{"each.key": key, "each.value": element}})
	}
	return instances, nil
}

func formatStringKey(key string) string { return "[" + trace.Quote(key) + "]" }

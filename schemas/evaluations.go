package schemas

import (
	"iter"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

// An Evaluation is the result of an output, or of one field that a resource or data source sets.
type Evaluation struct {
	// Address is the full address. Field is empty for an output.
	Address, Field string
	// Exprs are the expressions that the value is built from. There is at least one.
	Exprs []*Expr
	Value trace.Value
	Err   error
}

// EvalAll evaluates an expanded configuration without running a provider. values holds the values of its resources and
// data sources by full address. The others are unknown, and so are the results of provider functions.
func (c *Config) EvalAll(p *Provider, values map[string]trace.Value) iter.Seq[Evaluation] {
	return func(yield func(Evaluation) bool) {
		scope := newPlanScope(p, false, c)
		scope.setResourceValues("", values)
		scope.yieldEvaluations("", yield)
	}
}

func (s *planScope) setResourceValues(prefix string, values map[string]trace.Value) {
	for _, r := range s.config.Resources {
		s.values[r.Address()] = evaluation{value: cty.DynamicVal}
		if v, ok := values[prefix+r.Address()]; ok {
			if typed, err := adapt.ToCty(v, s.provider.Type(r.Data, r.Type).AllFields().ObjectType()); err == nil {
				s.values[r.Address()] = evaluation{value: typed}
			}
		}
	}
	for _, m := range s.config.Modules {
		s.getChild(m, instance{}).setResourceValues(prefix+m.Address()+".", values)
	}
}

func (s *planScope) yieldEvaluations(prefix string, yield func(Evaluation) bool) bool {
	for _, r := range s.config.Resources {
		fields := s.provider.Type(r.Data, r.Type).AllFields()
		for _, f := range fields {
			body, result := r.SelectField(f.Name), Evaluation{Address: prefix + r.Address(), Field: f.Name}
			for e := range body.Exprs() {
				result.Exprs = append(result.Exprs, e)
			}
			if result.Exprs == nil {
				continue
			}
			ctx, err := s.newContext(body.References(), instance{})
			if result.Err = err; err == nil {
				result.Value, result.Err = body.Eval(ctx, fields)
				result.Value = adapt.Canonical(result.Value.Get(f.Name))
			}
			if !yield(result) {
				return false
			}
		}
	}
	for _, o := range s.config.Outputs {
		result := Evaluation{Address: prefix + "output." + o.Name, Exprs: []*Expr{o.Value}}
		value, err := s.getOutput(o)
		if result.Err = err; err == nil {
			result.Value, result.Err = adapt.FromCty(value, value.Type())
			result.Value = adapt.Untyped(result.Value)
		}
		if !yield(result) {
			return false
		}
	}
	for _, m := range s.config.Modules {
		if !s.getChild(m, instance{}).yieldEvaluations(prefix+m.Address()+".", yield) {
			return false
		}
	}
	return true
}

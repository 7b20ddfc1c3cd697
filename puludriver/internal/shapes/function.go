package shapes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Function describes the invoke that calls a provider function.
type Function struct {
	Token          string
	ParameterNames []string
	Parameters     []*Shape
	Result         *Shape
	// wrapped is set when the result comes as the only property of an object.
	wrapped bool
}

// GetFunction returns the invoke for f.
func (p *Package) GetFunction(f *schemas.Function) Function {
	token := p.Functions[f.Name].Token
	spec := p.spec.Functions[token]
	signature := Function{Token: token, wrapped: !f.Returns.IsObjectType()}
	signature.Result = &Shape{pkg: p, Type: f.Returns, spec: cmp.Or(spec.ReturnType, spec.Outputs, &typeSpec{})}
	if properties := signature.Result.spec.Properties; signature.wrapped && len(properties) == 1 {
		signature.Result.spec = slices.Collect(maps.Values(properties))[0]
	}
	for i, parameter := range f.Parameters {
		name, ty := ToCamelCase(parameter.Name), parameter.Type
		if i < len(spec.MultiArgumentInputs) {
			name = spec.MultiArgumentInputs[i]
		}
		if parameter.Variadic {
			ty = cty.List(ty)
		}
		signature.ParameterNames = append(signature.ParameterNames, name)
		signature.Parameters = append(signature.Parameters, &Shape{pkg: p, Type: ty, spec: spec.Inputs.Properties[name]})
	}
	return signature
}

// HasArguments reports whether the invoke with that token declares any input.
func (p *Package) HasArguments(token string) bool {
	return len(p.spec.Functions[token].Inputs.Properties) > 0
}

// UnwrapResult extracts the function's result from the invoke's.
func (f Function) UnwrapResult(result trace.Value) trace.Value {
	if !f.wrapped || result.Kind != trace.Map {
		return result
	}
	var only trace.Value
	if len(result.Items) > 0 {
		only = result.Items[0]
	}
	only.Secret = result.Secret
	return only
}

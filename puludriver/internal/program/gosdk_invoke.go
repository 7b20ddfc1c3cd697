package program

import (
	"errors"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// invoke relies on the SDK to wait for unknowns and to propagate secrets and dependencies.
func (s *scope) invoke(token string, arguments pulumi.Map, alias string, after []prerequisites) (pulumi.Output, error) {
	placement, err := s.getPlacementOptions(alias)
	if err != nil {
		return nil, err
	}
	options := convertOptions[pulumi.InvokeOption](placement)
	if len(after) > 0 {
		options = append(options, joinPrerequisites(after...).toOption())
	}
	return s.ctx.InvokeOutput(token, arguments, pulumi.MapOutput{}, pulumi.InvokeOutputOptions{InvokeOptions: options}), nil
}

func (s *scope) newDataSourceNode(r *schemas.Resource) *node {
	address := s.prefix + r.Address()
	shape, token := s.pkg.Lookup(address)
	resources, dataSources := splitDataSources(r.DependsOn)
	var result pulumi.Output
	n := &node{}
	n.register = sync.OnceValues(func() ([]pulumi.Resource, error) {
		arguments, err := s.buildInputs(&r.Body, r.PulumiInputs, shape, shapes.Class{})
		if err == nil {
			result, err = s.invoke(token, arguments, r.ProviderAlias, append(s.resolveDependsOn(resources), s.inherited...))
		}
		if err == nil {
			s.root.export(address, result)
		}
		return nil, err
	})
	n.await = sync.OnceValues(func() (resolvedValue, error) {
		if _, err := n.register(); err != nil {
			return resolvedValue{}, err
		}
		value, err := awaitOutput(s.ctx, result)
		if err != nil {
			return resolvedValue{}, err
		}
		// The invoke does not wait for other invokes, but its dependents inherit their dependencies, as in Terraform.
		inherited, inheritErr := joinPrerequisites(s.resolveDependsOn(dataSources)...)()
		v, err := fromSDK(value)
		return resolvedValue{toCty(shape.FromPulumi(v), shape.Type), slices.Concat(value.Dependencies, inherited)}, errors.Join(err, inheritErr)
	})
	n.implied = awaitSources(n.await) // An invoke is not a resource, so its dependents inherit its dependencies.
	return n
}

func (s *scope) callFunction(f *schemas.Function, values []cty.Value) (cty.Value, error) {
	if s.ctx == nil {
		return cty.NilVal, errors.New("a provider function needs a running program")
	}
	signature := s.pkg.GetFunction(f)
	arguments := map[string]trace.Value{}
	for i, parameter := range f.Parameters {
		value := cty.TupleVal(values[min(i, len(values)):])
		if !parameter.Variadic {
			value = values[i]
		}
		var err error
		if arguments[signature.ParameterNames[i]], err = signature.Parameters[i].CtyToPulumi(value); err != nil {
			return cty.NilVal, err
		}
	}
	// A Terraform function call cannot select a provider block.
	result := s.ctx.InvokeOutput(signature.Token, toInputs(trace.MapValue(arguments)), pulumi.MapOutput{},
		pulumi.InvokeOutputOptions{InvokeOptions: []pulumi.InvokeOption{pulumi.Version(s.pkg.Version)}})
	value, err := awaitOutput(s.ctx, result)
	if err != nil {
		return cty.NilVal, err
	}
	v, err := fromSDK(value)
	return toCty(signature.Result.FromPulumi(signature.UnwrapResult(v)), f.Returns), err
}

// splitDataSources partitions a depends_on list, because an invoke cannot depend on another invoke.
func splitDataSources(addresses []string) (others, dataSources []string) {
	for _, address := range addresses {
		if schemas.ParseAddress(address).Data {
			dataSources = append(dataSources, address)
		} else {
			others = append(others, address)
		}
	}
	return others, dataSources
}

package program

import (
	"maps"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/puludriver/internal/schedule"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// ExternalComponents is a component provider, other than crosstest's own, that implements some modules.
type ExternalComponents interface {
	// Implements reports whether the provider implements the module at an address.
	Implements(module string) bool
	// GetPropertyName returns the Pulumi name of a module's variable or output.
	GetPropertyName(name string) string
	// Register registers the resource for m.
	Register(ctx *pulumi.Context, m *schemas.Module, inputs pulumi.Map, options []pulumi.ResourceOption) (Component, error)
}

// A Component is the resource that represents a module.
type Component struct {
	Resource pulumi.Resource
	State    *pulumi.ResourceState
}

func (p *Program) getBoundaryType(address string) cty.Type {
	if ty, ok := p.types.Load(address); ok {
		return ty.(cty.Type)
	}
	return cty.DynamicPseudoType
}

// encodeBoundaryValue returns the output that passes a variable or an output across a component's boundary.
func (s *scope) encodeBoundaryValue(address string, await func() (resolvedValue, error)) pulumi.Output {
	return s.newInput(shapes.Untyped, func() (resolvedValue, error) {
		value, err := await()
		if err == nil {
			s.types.Store(address, value.value.Type())
		}
		return value, err
	})
}

// decodeBoundaryValue is the inverse of encodeBoundaryValue.
func (p *Program) decodeBoundaryValue(address string, v resource.PropertyValue) cty.Value {
	return toCty(adapt.Untyped(shapes.FromProperty(v)), p.getBoundaryType(address))
}

// ListProviderAliases returns the aliases of the provider blocks that a module's resources use.
func (p *Program) ListProviderAliases(m *schemas.Module) []string {
	var aliases []string
	for _, r := range m.AllResources() {
		if p.FindExplicitProvider(r.ProviderAlias) != nil && !slices.Contains(aliases, r.ProviderAlias) {
			aliases = append(aliases, r.ProviderAlias)
		}
	}
	return aliases
}

func listDataSources(module string, m *schemas.Module) []string {
	var addresses []string
	for address, r := range m.AllResources() {
		if r.Data {
			addresses = append(addresses, module+"."+address)
		}
	}
	return addresses
}

func (s *scope) newRemoteComponentNode(m *schemas.Module) *node {
	address := s.prefix + m.Address()
	register, getKey := s.registerBuiltIn, formatOutputKey
	if s.External != nil && s.External.Implements(address) {
		register, getKey = s.registerExternal, s.External.GetPropertyName
	}
	var component Component
	n := &node{outputs: map[string]func() (resolvedValue, error){}}
	n.register = sync.OnceValues(func() (_ []pulumi.Resource, err error) {
		inputs := pulumi.Map{}
		for _, argument := range m.Arguments {
			inputs[argument.Name] = s.encodeBoundaryValue(address+"."+formatVariableKey(argument.Name),
				func() (resolvedValue, error) { return s.evaluate(argument.Expr, false) })
		}
		component, err = register(m, inputs, s.getComponentOptions(append(s.resolveDependsOn(m.DependsOn), s.inherited...)))
		return []pulumi.Resource{component.Resource}, err
	})
	for _, o := range m.Outputs {
		n.outputs[o.Name] = sync.OnceValues(func() (resolvedValue, error) {
			key := getKey(o.Name)
			v, err := s.awaitProperty(component.State, key)
			return resolvedValue{s.decodeBoundaryValue(address+"."+formatOutputKey(o.Name), v), append(s.getOutputDependencies(address, key), component.Resource)}, err
		})
	}
	return n
}

// awaitProperty waits for a property of a component, and keeps what is known of one that is partly unknown.
func (s *scope) awaitProperty(component *pulumi.ResourceState, key string) (resource.PropertyValue, error) {
	raw, err := awaitOutput(s.ctx, pulumi.InternalGetRawOutputs(component))
	properties, _ := raw.Value.(resource.PropertyMap)
	return properties[resource.PropertyKey(key)], err
}

// exportDataSources re-exports the results of the data sources inside a component.
func (s *scope) exportDataSources(m *schemas.Module, component *pulumi.ResourceState) {
	for _, address := range listDataSources(s.prefix+m.Address(), m) {
		s.root.export(address, s.computeAsync(func() (trace.Value, []pulumi.Resource, error) {
			v, err := s.awaitProperty(component, formatDataKey(address))
			return shapes.FromProperty(v), nil, err
		}))
	}
}

// getOutputDependencies returns the dependencies that Construct reported for an output. The SDK attaches them only to struct
// fields, which a generated SDK has and this program lacks.
func (p *Program) getOutputDependencies(module, key string) []pulumi.Resource {
	stored, _ := p.constructResponses.Load(module)
	reply, _ := stored.(*pulumirpc.ConstructResponse)
	urns := slices.Clone(reply.GetStateDependencies()[key].GetUrns())
	if value := reply.GetState().GetFields()[key]; value != nil {
		// The engine has read the same value by now.
		v, _ := plugin.UnmarshalPropertyValue("", value, losslessOptions)
		urns = append(urns, listDependencies(v)...)
	}
	resources := make([]pulumi.Resource, len(urns))
	for i, urn := range urns {
		resources[i] = &resourceReference{urn: pulumi.URN(urn)}
	}
	return resources
}

var losslessOptions = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, KeepResources: true, KeepOutputValues: true}

func listDependencies(v *resource.PropertyValue) []string {
	var urns []string
	var inside []resource.PropertyValue
	switch {
	case v == nil:
	case v.IsOutput():
		for _, urn := range v.OutputValue().Dependencies {
			urns = append(urns, string(urn))
		}
		inside = append(inside, v.OutputValue().Element)
	case v.IsSecret():
		inside = append(inside, v.SecretValue().Element)
	case v.IsArray():
		inside = v.ArrayValue()
	case v.IsObject():
		inside = slices.Collect(maps.Values(v.ObjectValue()))
	}
	for _, item := range inside {
		urns = append(urns, listDependencies(&item)...)
	}
	return urns
}

// resourceReference is a resource that another program registered.
type resourceReference struct {
	pulumi.CustomResourceState
	urn pulumi.URN
}

func (k *resourceReference) URN() pulumi.URNOutput { return k.urn.ToURNOutput() }

func (s *scope) registerBuiltIn(m *schemas.Module, arguments pulumi.Map, options []pulumi.ResourceOption) (Component, error) {
	inputs := pulumi.Map{}
	for name, value := range arguments {
		inputs[formatVariableKey(name)] = value
	}
	// Pulumi's providers option allows one provider per package, so they are passed as inputs.
	for _, alias := range s.ListProviderAliases(m) {
		explicit, err := s.root.nodes[schemas.ProviderAddress(alias)].register()
		if err != nil {
			return Component{}, err
		}
		inputs[schemas.ProviderAddress(alias)] = newResolvedOutput(explicit[0])
	}
	component := &pulumi.ResourceState{}
	err := s.ctx.RegisterRemoteComponentResource(componentToken, s.prefix+m.Address(), inputs, component, options...)
	if err == nil {
		s.exportDataSources(m, component)
	}
	return Component{component, component}, err
}

func (s *scope) registerExternal(m *schemas.Module, arguments pulumi.Map, options []pulumi.ResourceOption) (Component, error) {
	inputs := pulumi.Map{}
	for name, value := range arguments {
		inputs[s.External.GetPropertyName(name)] = value
	}
	for _, alias := range s.ListProviderAliases(m) { // There is at most one.
		explicit, err := s.nodes[schemas.ProviderAddress(alias)].register()
		if err != nil {
			return Component{}, err
		}
		options = append(options, pulumi.Providers(explicit[0].(pulumi.ProviderResource)))
	}
	return s.External.Register(s.ctx, m, inputs, options)
}

// RecordConstruct stores the response to the Construct call for a module, which has the dependencies of its outputs.
func (p *Program) RecordConstruct(module string, response *pulumirpc.ConstructResponse) {
	p.constructResponses.Store(module, response)
}

// Reset prepares p for another operation, whose registrations wait at barrier.
func (p *Program) Reset(barrier *schedule.Barrier) {
	p.barrier = barrier
	p.constructResponses.Clear()
}

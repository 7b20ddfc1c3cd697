package program

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/schemas"
)

// ComponentPackage is the Pulumi package of the components that modules become.
const ComponentPackage = "crosstestmodule"

// The prefixes separate a user's names from each other and from Pulumi's id and urn. The keys have no dots, because YAML cannot
// refer to such a property.
func formatVariableKey(name string) string { return "var/" + name }
func formatOutputKey(name string) string   { return "output/" + name }
func formatDataKey(address string) string {
	return strings.ReplaceAll(schemas.EncodeKeys(address), ".", "/")
}

// existsKey is a component's equivalent of an id: unknown until all its children are created.
const existsKey = "exists"

// componentProviderBase requests inputs as Output values.
type componentProviderBase struct{ providerBase }

func (componentProviderBase) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, AcceptResources: true, AcceptOutputs: true}, nil
}

// runConstruct calls the SDK's Construct without a log, and closes the connection that it leaks.
func runConstruct(ctx context.Context, req *pulumirpc.ConstructRequest, construct provider.ConstructFunc) (*pulumirpc.ConstructResponse, error) {
	var opened *pulumi.Context
	defer func() {
		if opened != nil {
			_ = opened.Close()
		}
	}()
	return provider.Construct(ctx, req, nil,
		func(ctx *pulumi.Context, token, name string, inputs provider.ConstructInputs, options pulumi.ResourceOption) (*provider.ConstructResult, error) {
			opened, ctx.Log = ctx, discardLog{}
			return construct(ctx, token, name, inputs, options)
		})
}

// moduleProvider is the component provider that constructs the modules of a program.
type moduleProvider struct {
	componentProviderBase
	program *Program
}

// GetSchema gives the one component type the inputs and outputs of all the program's modules.
func (c *moduleProvider) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	p, anyType := c.program, json.RawMessage(`{"$ref": "pulumi.json#/Any"}`)
	inputs, outputs := map[string]json.RawMessage{}, map[string]json.RawMessage{existsKey: anyType}
	for _, m := range p.Config.Modules {
		for _, v := range m.Variables {
			inputs[formatVariableKey(v.Name)] = anyType
		}
		for _, alias := range p.ListProviderAliases(m) {
			inputs[schemas.ProviderAddress(alias)] = anyType
		}
		for _, o := range m.Outputs {
			outputs[formatOutputKey(o.Name)] = anyType
		}
		for _, address := range listDataSources(m.Address(), m) {
			outputs[formatDataKey(address)] = anyType
		}
	}
	type component struct {
		IsComponent bool                       `json:"isComponent"`
		Inputs      map[string]json.RawMessage `json:"inputProperties"`
		Outputs     map[string]json.RawMessage `json:"properties"`
	}
	resources, err := json.Marshal(map[string]component{componentToken: {true, inputs, outputs}})
	return &pulumirpc.GetSchemaResponse{Schema: fmt.Sprintf(`{"name": %q, "version": "1.0.0", "resources": %s}`, ComponentPackage, resources)}, err
}

func (c *moduleProvider) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	p := c.program
	m := maps.Collect(p.Config.AllModules())[req.GetName()]
	// The SDK makes all of an input unknown or secret if a part is. The request still has the parts.
	values, err := plugin.UnmarshalProperties(req.GetInputs(), losslessOptions)
	if err != nil || m == nil {
		return nil, errors.Join(err, fmt.Errorf("cannot construct %q", req.GetName()))
	}
	reply, err := runConstruct(ctx, req,
		func(ctx *pulumi.Context, _, name string, inputs provider.ConstructInputs, options pulumi.ResourceOption) (*provider.ConstructResult, error) {
			s := &scope{Program: p, ctx: ctx, module: &m.Config, prefix: name + "."}
			s.root = s
			return s.construct(name, m, values, inputs, options)
		})
	if p.RecordConstruct(req.GetName(), reply); err != nil {
		return nil, err
	}
	reply.State.Fields[existsKey] = structpb.NewBoolValue(true)
	for inner, r := range m.AllResources() {
		address := req.GetName() + "." + inner
		if _, stored := p.state[address]; req.GetDryRun() && !r.Data && (!stored || p.WasCreated(address)) {
			reply.State.Fields[existsKey] = structpb.NewStringValue(plugin.UnknownBoolValue)
		}
	}
	return reply, err
}

func (s *scope) construct(name string, m *schemas.Module, values resource.PropertyMap, given provider.ConstructInputs, options pulumi.ResourceOption,
) (*provider.ConstructResult, error) {
	component, state := &pulumi.ResourceState{}, pulumi.Map{}
	s.parent, s.exports = component, func(name string, value pulumi.Input) { state[formatDataKey(name)] = value }
	inputs, err := given.Map()
	if err == nil {
		err = s.ctx.RegisterComponentResource(componentToken, name, component, options)
	}
	if err == nil {
		err = s.inheritDependsOn(schemas.ParseAddress(name), options)
	}
	if err != nil {
		return nil, err
	}
	arguments := map[string]func() (resolvedValue, error){}
	for _, argument := range m.Arguments {
		key := formatVariableKey(argument.Name)
		arguments[argument.Name] = func() (resolvedValue, error) {
			value, err := s.awaitInput(inputs[key])
			return resolvedValue{s.decodeBoundaryValue(s.prefix+key, values[resource.PropertyKey(key)]), value.Dependencies}, err
		}
	}
	s.declare(arguments)
	for _, alias := range s.ListProviderAliases(m) {
		address := schemas.ProviderAddress(alias)
		s.nodes[address] = &node{register: func() ([]pulumi.Resource, error) {
			value, err := s.awaitInput(inputs[address])
			if explicit, ok := value.Value.(pulumi.ProviderResource); ok {
				return []pulumi.Resource{explicit}, nil
			}
			return nil, errors.Join(err, fmt.Errorf("%s did not reach %s", address, s.prefix))
		}}
	}
	err = s.registerAll()
	for _, o := range m.Outputs {
		s.export(formatOutputKey(o.Name), s.encodeBoundaryValue(s.prefix+formatOutputKey(o.Name), s.nodes["output."+o.Name].await))
	}
	return &provider.ConstructResult{URN: component.URN(), State: state}, errors.Join(err, s.ctx.RegisterResourceOutputs(component, state))
}

// awaitInput also accepts a nil input, because Pulumi omits null inputs.
func (s *scope) awaitInput(input pulumi.Input) (internals.UnsafeAwaitOutputResult, error) {
	if output, ok := input.(pulumi.Output); ok {
		return awaitOutput(s.ctx, output)
	}
	return internals.UnsafeAwaitOutputResult{}, nil
}

// inheritDependsOn selects the targets of depends_on from a component's dependencies, to which the engine has added those of
// its inputs.
func (s *scope) inheritDependsOn(module schemas.Address, options pulumi.ResourceOption) error {
	var named []string
	for address, m := range s.Config.AllModules() {
		for _, other := range m.DependsOn {
			if a := schemas.ParseAddress(address); a.Contains(module) {
				named = append(named, a.Module+other)
			}
		}
	}
	given, err := pulumi.NewResourceOptions(options)
	if err != nil || len(named) == 0 {
		return err
	}
	named = slices.AppendSeq(named, maps.Keys(s.Graph.Reach(named...)))
	inherited := slices.DeleteFunc(given.DependsOn, func(r pulumi.Resource) bool {
		value, _ := awaitOutput(s.ctx, r.URN()) // It is already resolved.
		dependency := schemas.ParseAddress(resource.URN(value.Value.(pulumi.URN)).Name())
		return !slices.ContainsFunc(named, func(address string) bool { return dependency.Contains(schemas.ParseAddress(address)) })
	})
	s.inherited = []prerequisites{func() ([]pulumi.Resource, error) { return inherited, nil }}
	return nil
}

// functionProvider is a provider that only constructs.
type functionProvider struct {
	componentProviderBase
	construct provider.ConstructFunc
}

func (p *functionProvider) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	return runConstruct(ctx, req, p.construct)
}

// NewFunctionProvider returns a provider whose Construct calls construct.
func NewFunctionProvider(construct provider.ConstructFunc) pulumirpc.ResourceProviderServer {
	return &functionProvider{construct: construct}
}

// NewModuleProvider returns the provider that constructs the modules of p.
func (p *Program) NewModuleProvider() pulumirpc.ResourceProviderServer {
	return &moduleProvider{program: p}
}

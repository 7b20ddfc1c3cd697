package program

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A scope runs one module of a program through the Go SDK. Like any Pulumi program it
// registers everything at once, and values follow as outputs.
type scope struct {
	*Program
	ctx    *pulumi.Context
	module *schemas.Config
	// prefix is the module's address with a dot. Outside a module it is empty, and parent nil.
	prefix string
	parent pulumi.Resource
	// inherited contains the depends_on of the enclosing modules. Resources inherit it from their parent, but invokes need it as an
	// option.
	inherited []prerequisites
	// root is the outermost scope that shares ctx. It has the providers and takes the exports.
	root      *scope
	nodes     map[string]*node
	exports   func(name string, value pulumi.Input)
	exporting sync.Mutex
}

// export adds an output to the stack or the remote component. The SDK's own method is not safe for concurrent use.
func (s *scope) export(name string, value pulumi.Output) {
	s.exporting.Lock()
	defer s.exporting.Unlock()
	s.exports(name, value)
}

// A node is the target of a reference. Its functions are memoized.
type node struct {
	// register returns its resource, if it is one, without waiting for the engine.
	register func() ([]pulumi.Resource, error)
	// await waits for its value.
	await func() (resolvedValue, error)
	// implied, if set, returns the other resources that a dependency on the node implies.
	implied prerequisites
	// outputs is set on a module.
	outputs map[string]func() (resolvedValue, error)
}

// resolvedValue is a value with the resources that it derives from.
type resolvedValue struct {
	value   cty.Value
	sources []pulumi.Resource
}

func registerNothing() ([]pulumi.Resource, error) { return nil, nil }

// RunWithSDK runs the program on ctx.
func (p *Program) RunWithSDK(ctx *pulumi.Context) error {
	ctx.Log = discardLog{}
	s := &scope{Program: p, ctx: ctx, module: p.Config, exports: ctx.Export}
	s.root = s
	s.declare(nil)
	err := s.registerAll()
	for _, o := range p.Config.Outputs {
		s.export("output."+o.Name, s.newInput(shapes.Untyped, s.nodes["output."+o.Name].await))
	}
	if p.get != nil && err == nil {
		err = s.readResource(p.get)
	}
	return err
}

// declare creates the module's nodes. arguments has the values of its variables, by name.
func (s *scope) declare(arguments map[string]func() (resolvedValue, error)) {
	s.nodes = map[string]*node{}
	value := func(address string, await func() (resolvedValue, error)) {
		s.nodes[address] = &node{register: registerNothing, await: sync.OnceValues(await)}
	}
	for _, v := range s.module.Variables {
		value("var."+v.Name, func() (resolvedValue, error) { return s.evaluateVariable(v, arguments[v.Name]) })
	}
	for _, local := range s.module.Locals {
		value("local."+local.Name, func() (resolvedValue, error) { return s.evaluate(local.Expr, false) })
	}
	for _, o := range s.module.Outputs {
		value("output."+o.Name, func() (resolvedValue, error) { return s.evaluate(o.Value, o.Sensitive) })
	}
	for _, p := range s.listProviders() {
		s.nodes[p.Address()] = &node{register: sync.OnceValues(func() ([]pulumi.Resource, error) { return s.registerProvider(p) })}
	}
	for _, r := range s.module.Resources {
		if r.Data {
			s.nodes[r.Address()] = s.newDataSourceNode(r)
		} else {
			s.nodes[r.Address()] = s.newResourceNode(r)
		}
	}
	for _, m := range s.module.Modules {
		s.nodes[m.Address()] = s.newComponentNode(m)
	}
}

func (s *scope) listProviders() []*schemas.ProviderConfig {
	if s.prefix != "" {
		return nil
	}
	return s.explicitProviders
}

func (s *scope) registerAll() error {
	var errs []error
	register := func(address string) { errs = append(errs, s.registerScheduled(address)) }
	for _, p := range s.listProviders() {
		register(p.Address())
	}
	for _, r := range s.module.Resources {
		register(r.Address())
	}
	for _, m := range s.module.Modules {
		register(m.Address())
	}
	return errors.Join(errs...)
}

// getPlacementOptions returns the options that give a resource or an invoke its plugin version, parent and provider.
func (s *scope) getPlacementOptions(alias string) ([]pulumi.ResourceOrInvokeOption, error) {
	options := []pulumi.ResourceOrInvokeOption{pulumi.Version(s.pkg.Version)}
	if s.parent != nil {
		options = append(options, pulumi.Parent(s.parent))
	}
	if explicit := s.root.nodes[schemas.ProviderAddress(alias)]; explicit != nil {
		provider, err := explicit.register()
		if err != nil {
			return nil, err
		}
		options = append(options, pulumi.Provider(provider[0].(pulumi.ProviderResource)))
	}
	return options, nil
}

func convertOptions[T any](placement []pulumi.ResourceOrInvokeOption, more ...T) []T {
	for _, option := range placement {
		more = append(more, option.(T))
	}
	return more
}

func (s *scope) registerProvider(p *schemas.ProviderConfig) ([]pulumi.Resource, error) {
	inputs, err := s.buildInputs(&p.Body, p.PulumiInputs, s.pkg.ProviderConfig, s.getClass(s.pkg.Config.Token))
	if err != nil {
		return nil, err
	}
	provider := &pulumi.ProviderResourceState{}
	return []pulumi.Resource{provider}, s.ctx.RegisterResource(s.pkg.Config.Token, p.Address(), inputs, provider,
		pulumi.Version(s.pkg.Version), pulumi.AdditionalSecretOutputs(s.getClass(s.pkg.Config.Token).ListSecretOutputs()))
}

func (s *scope) newResourceNode(r *schemas.Resource) *node {
	address, state := s.prefix+r.Address(), &pulumi.CustomResourceState{}
	shape, token := s.pkg.Lookup(address)
	n := &node{}
	n.register = sync.OnceValues(func() ([]pulumi.Resource, error) {
		inputs, inputsErr := s.buildInputs(&r.Body, r.PulumiInputs, shape, s.getClass(token))
		placement, err := s.getPlacementOptions(r.ProviderAlias)
		if err = errors.Join(inputsErr, err); err != nil {
			return nil, err
		}
		after := toDependsOnOptions(append(s.resolveDependsOn(r.DependsOn), s.getBarrierWait(address)...))
		options := convertOptions(placement, slices.Concat(s.getOptions(address, r).toSDK(token), s.getClassOptions(token), after)...)
		return []pulumi.Resource{state}, s.ctx.RegisterResource(token, address, inputs, state, options...)
	})
	n.await = sync.OnceValues(func() (resolvedValue, error) {
		from, err := n.register()
		if err != nil {
			return resolvedValue{}, err
		}
		raw, err := awaitOutput(s.ctx, pulumi.InternalGetRawOutputs(&state.ResourceState))
		if err != nil {
			return resolvedValue{}, err
		}
		properties, _ := raw.Value.(resource.PropertyMap)
		outputs := shapes.FromProperty(resource.NewProperty(properties))
		read := outputs
		if !s.settings.RawOutputs {
			read = s.pkg.GetClass(token).ToTypedOutputs(outputs, s.ctx.DryRun())
		}
		v := shape.FromOutputs(read, outputs.Get("id").Text)
		// With only a urn and an id, the resource either has no properties or was skipped.
		if len(outputs.Keys) <= 2 && outputs.Get("id").Kind == trace.Unknown && !s.WasCreated(address) {
			v = trace.UnknownValue
		}
		return resolvedValue{toCty(v, shape.Type), from}, nil
	})
	return n
}

// getClassOptions returns the options that the generated SDK adds. The YAML host adds them itself.
func (s *scope) getClassOptions(token string) []pulumi.ResourceOption {
	class := s.getClass(token)
	options := []pulumi.ResourceOption{pulumi.AdditionalSecretOutputs(class.ListSecretOutputs())}
	for _, alias := range class.ListAliases() {
		options = append(options, pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String(alias)}}))
	}
	return options
}

func (o resourceOptions) toSDK(token string) []pulumi.ResourceOption {
	options := []pulumi.ResourceOption{pulumi.IgnoreChanges(o.IgnoreChanges), pulumi.ReplaceOnChanges(o.ReplaceOnChanges)}
	if o.DeleteBeforeReplace {
		options = append(options, pulumi.DeleteBeforeReplace(true))
	}
	if o.Import != "" {
		options = append(options, pulumi.Import(pulumi.ID(o.Import)))
	}
	if t := o.CustomTimeouts; len(t) > 0 {
		options = append(options, pulumi.Timeouts(&pulumi.CustomTimeouts{
			Create: t["create"], Read: t["read"], Update: t["update"], Delete: t["delete"],
		}))
	}
	for _, address := range o.movedFrom {
		options = append(options, pulumi.Aliases([]pulumi.Alias{{URN: pulumi.URN(formatURN(address, token))}}))
	}
	return options
}

// componentToken is the type of every module's component.
const componentToken = ComponentPackage + ":index:Module"

func formatURN(address, token string) string {
	parents := strings.Repeat(componentToken+"$", len(schemas.ParseAddress(address).ModulePath()))
	return fmt.Sprintf("urn:pulumi:%s::%s::%s%s::%s", StackName, ProjectName, parents, token, address)
}

func (s *scope) readResource(step *schemas.Step) error {
	shape, token := s.pkg.Lookup(step.Target())
	state, stateErr := evalConstant(step.State, shape)
	placement, err := s.getPlacementOptions("")
	if err = errors.Join(stateErr, err); err != nil {
		return err
	}
	return s.ctx.ReadResource(token, step.Target(), pulumi.ID(step.ID), toInputs(state), &pulumi.CustomResourceState{},
		convertOptions(placement, s.getClassOptions(token)...)...)
}

// awaitContext waits for the targets of references. It returns the evaluation context and the resources that its values derive
// from.
func (s *scope) awaitContext(references []schemas.Reference) (*hcl.EvalContext, []pulumi.Resource, error) {
	values := map[string]cty.Value{}
	var from []pulumi.Resource
	for _, r := range references {
		for address, await := range s.resolveReference(r) {
			value, err := await()
			if err != nil {
				return nil, nil, err
			}
			values[address], from = value.value, append(from, value.sources...)
		}
	}
	ctx := s.pkg.Release.Schema.WithFunctions(schemas.Context(nil), s.callFunction)
	return withValues(ctx, values), removeDuplicates(from), nil
}

// resolveReference returns the values that r refers to. Only a module can have several.
func (s *scope) resolveReference(r schemas.Reference) map[string]func() (resolvedValue, error) {
	n := s.nodes[r.Address]
	if n.outputs == nil {
		return map[string]func() (resolvedValue, error){r.Address: n.await}
	}
	var only string
	if len(r.Rest) > 0 {
		named, _ := r.Rest[0].(hcl.TraverseAttr)
		only = named.Name
	}
	// In Terraform, to refer to a whole module is to depend on all of it.
	begin := n.awaitPrerequisites
	if only != "" {
		begin = func() ([]pulumi.Resource, error) { _, err := n.register(); return nil, err }
	}
	values := map[string]func() (resolvedValue, error){}
	if len(n.outputs) == 0 {
		values[r.Address] = func() (resolvedValue, error) {
			from, err := begin()
			return resolvedValue{cty.EmptyObjectVal, from}, err
		}
	}
	for name, await := range n.outputs {
		if only == "" || only == name {
			values[r.Address+"."+name] = func() (resolvedValue, error) {
				from, err := begin()
				if err != nil {
					return resolvedValue{}, err
				}
				value, err := await()
				return resolvedValue{value.value, slices.Concat(from, value.sources)}, err
			}
		}
	}
	return values
}

// discardLog drops the SDK's diagnostics, which concern crosstest's program and not the provider.
type discardLog struct{}

func (discardLog) Debug(string, *pulumi.LogArgs) error { return nil }
func (discardLog) Info(string, *pulumi.LogArgs) error  { return nil }
func (discardLog) Warn(string, *pulumi.LogArgs) error  { return nil }
func (discardLog) Error(string, *pulumi.LogArgs) error { return nil }

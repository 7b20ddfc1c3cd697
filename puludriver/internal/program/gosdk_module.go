package program

import (
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// prerequisites blocks until the dependencies of a registration or invoke are known, and returns them.
type prerequisites func() ([]pulumi.Resource, error)

func joinPrerequisites(parts ...prerequisites) prerequisites {
	return sync.OnceValues(func() ([]pulumi.Resource, error) {
		var all []pulumi.Resource
		for _, part := range parts {
			resources, err := part()
			if err != nil {
				return nil, err
			}
			all = append(all, resources...)
		}
		return removeDuplicates(all), nil
	})
}

// removeDuplicates keeps a list of dependencies from doubling at each diamond in the graph.
func removeDuplicates(resources []pulumi.Resource) []pulumi.Resource {
	seen := map[pulumi.Resource]bool{}
	return slices.DeleteFunc(resources, func(r pulumi.Resource) bool {
		duplicate := seen[r]
		seen[r] = true
		return duplicate
	})
}

// toOption returns the option that delays a registration or an invoke until p returns.
func (p prerequisites) toOption() pulumi.ResourceOrInvokeOption {
	resources := pulumi.Bool(true).ToBoolOutput().ApplyT(func(bool) ([]pulumi.Resource, error) { return p() })
	return pulumi.DependsOnInputs(resources.(pulumi.ResourceArrayOutput))
}

// awaitSources returns the resources that a dependency on a value implies.
func awaitSources(await func() (resolvedValue, error)) prerequisites {
	return func() ([]pulumi.Resource, error) {
		value, err := await()
		return value.sources, err
	}
}

func (n *node) awaitPrerequisites() ([]pulumi.Resource, error) {
	resources, err := n.register()
	if err != nil || n.implied == nil {
		return resources, err
	}
	more, err := n.implied()
	return slices.Concat(resources, more), err
}

// resolveDependsOn returns the prerequisites of a depends_on list.
func (s *scope) resolveDependsOn(addresses []string) []prerequisites {
	parts := make([]prerequisites, len(addresses))
	for i, address := range addresses {
		parts[i] = func() ([]pulumi.Resource, error) { return s.nodes[address].awaitPrerequisites() }
	}
	return parts
}

// toDependsOnOptions returns the option, if one is needed, that makes a registration wait.
func toDependsOnOptions(parts []prerequisites) []pulumi.ResourceOption {
	if len(parts) == 0 {
		return nil
	}
	return []pulumi.ResourceOption{joinPrerequisites(parts...).toOption()}
}

func (s *scope) getComponentOptions(after []prerequisites) []pulumi.ResourceOption {
	if s.parent == nil {
		return toDependsOnOptions(after)
	}
	return append(toDependsOnOptions(after), pulumi.Parent(s.parent))
}

func (s *scope) newComponentNode(m *schemas.Module) *node {
	if s.Layout.Remote[s.prefix+m.Address()] {
		return s.newRemoteComponentNode(m)
	}
	return s.newLocalComponentNode(m)
}

// newLocalComponentNode relies on Pulumi to propagate the module's depends_on to its children, and to expand a dependency on
// the module into dependencies on them.
func (s *scope) newLocalComponentNode(m *schemas.Module) *node {
	component, after := &pulumi.ResourceState{}, s.resolveDependsOn(m.DependsOn)
	inner := &scope{
		Program: s.Program, ctx: s.ctx, module: &m.Config, prefix: s.prefix + m.Address() + ".", parent: component, root: s.root,
		inherited: slices.Concat(s.inherited, after),
	}
	arguments := map[string]func() (resolvedValue, error){}
	for _, argument := range m.Arguments {
		arguments[argument.Name] = func() (resolvedValue, error) { return s.evaluate(argument.Expr, false) }
	}
	inner.declare(arguments)
	n := &node{outputs: map[string]func() (resolvedValue, error){}, implied: sync.OnceValues(inner.awaitChildren)}
	n.register = sync.OnceValues(func() ([]pulumi.Resource, error) {
		err := s.ctx.RegisterComponentResource(componentToken, s.prefix+m.Address(), component, s.getComponentOptions(after)...)
		if err != nil {
			return nil, err
		}
		return []pulumi.Resource{component}, inner.registerAll()
	})
	for _, o := range m.Outputs {
		n.outputs[o.Name] = inner.nodes["output."+o.Name].await
	}
	return n
}

// awaitChildren waits until the SDK has recorded a local component's children, which it does on other goroutines. It returns
// the dependencies of the module's data sources and outputs, which are not resources.
func (s *scope) awaitChildren() ([]pulumi.Resource, error) {
	var parts []prerequisites
	for _, r := range s.module.Resources {
		switch n := s.nodes[r.Address()]; {
		case r.Data:
			parts = append(parts, n.implied)
		case !s.Layout.Deferred[s.prefix+r.Address()]:
			parts = append(parts, s.awaitRegistration(n))
		}
	}
	for _, m := range s.module.Modules {
		n := s.nodes[m.Address()]
		if parts = append(parts, s.awaitRegistration(n)); n.implied != nil {
			parts = append(parts, n.implied)
		}
	}
	for _, o := range s.module.Outputs {
		parts = append(parts, awaitSources(s.nodes["output."+o.Name].await))
	}
	return joinPrerequisites(parts...)()
}

// awaitRegistration waits until the engine has answered a registration.
func (s *scope) awaitRegistration(n *node) prerequisites {
	return func() ([]pulumi.Resource, error) {
		resources, err := n.register()
		if err == nil {
			_, err = awaitOutput(s.ctx, resources[0].URN())
		}
		return nil, err
	}
}

// registerScheduled registers a resource when the barrier permits, and then marks it as done.
func (s *scope) registerScheduled(address string) error {
	n, full, barrier := s.nodes[address], s.prefix+address, s.barrier
	// A local component is registered before its children, so it says nothing about them.
	if !barrier.Tracks(full) || n.implied != nil {
		_, err := n.register()
		return err
	}
	s.computeAsync(func() (none trace.Value, _ []pulumi.Resource, _ error) {
		if s.Layout.Deferred[full] {
			barrier.Wait(s.ctx.Context(), full)
		}
		_, _ = s.awaitRegistration(n)() // The SDK reports a registration that fails.
		barrier.MarkDone(full)
		return none, nil, nil
	})
	if s.Layout.Deferred[full] {
		return nil
	}
	_, err := n.register()
	return err
}

// getBarrierWait returns the prerequisite, if any, that waits at the barrier for address.
func (s *scope) getBarrierWait(address string) []prerequisites {
	barrier := s.barrier
	if !barrier.Tracks(address) {
		return nil
	}
	return []prerequisites{func() ([]pulumi.Resource, error) {
		barrier.Wait(s.ctx.Context(), address)
		return nil, nil
	}}
}

// evaluateVariable evaluates a variable: its argument if there is one, or else its default.
func (s *scope) evaluateVariable(v *schemas.Variable, argument func() (resolvedValue, error)) (resolvedValue, error) {
	if argument == nil {
		argument = func() (resolvedValue, error) { return s.evaluate(v.Default, false) }
	}
	value, err := argument()
	if err == nil {
		value.value, err = v.Convert(value.value)
	}
	if err == nil && v.Sensitive {
		value.value = value.value.Mark(adapt.Sensitive)
	}
	return value, err
}

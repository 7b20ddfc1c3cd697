package schedule

import (
	"maps"
	"slices"

	"github.com/crosstest/crosstest/schemas"
)

// A Layout specifies how a program's modules become components.
type Layout struct {
	// Remote contains the modules that are created through Construct.
	Remote map[string]bool
	// Deferred contains the children that are registered only after all dependents of their module.
	Deferred map[string]bool
	// waits is the configuration's graph plus the edges that Remote and Deferred add. It is acyclic.
	waits schemas.Graph
}

// NewLayout returns the layout of config. If remote is set, every module that can be remote is.
func NewLayout(config *schemas.Config, graph schemas.Graph, remote bool, settings *schemas.Schedule) Layout {
	l := Layout{Remote: map[string]bool{}, Deferred: map[string]bool{}, waits: graph}
	switch {
	case remote:
		for address, m := range config.AllModules() {
			// Terraform lets a module's input come from its own output. Only a local component can do that.
			if waits, start := addRemoteModule(l.waits, address, m); !waits.Reach(start)[start] {
				l.Remote[address], l.waits = true, waits
			}
		}
	case settings != nil && settings.DependentsFirst:
		l.deferChildren(config, graph)
	}
	return l
}

// addRemoteModule returns g with a module that starts when all its inputs are resolved, and has no outputs until it completes.
// It also returns the start node.
func addRemoteModule(g schemas.Graph, module string, m *schemas.Module) (schemas.Graph, string) {
	parsed := schemas.ParseAddress(module)
	start, done := module+".(start)", module+".(done)"
	inside := func(address string) bool { return parsed.Contains(schemas.ParseAddress(address)) }
	waits := schemas.Graph{done: {start}, module: {done}}
	for _, address := range m.DependsOn {
		waits[start] = append(waits[start], parsed.Module+address)
	}
	for address, targets := range g {
		switch {
		case address == module:
		case inside(address):
			waits[address], waits[done] = append(slices.Clip(targets), start), append(waits[done], address)
			waits[start] = append(waits[start], slices.DeleteFunc(slices.Clone(targets), inside)...)
		case slices.ContainsFunc(targets, inside):
			waits[address] = append(slices.Clip(targets), done)
		default:
			waits[address] = targets
		}
	}
	// An enclosing module copies these edges, so duplicates would double at each level.
	waits[start] = slices.Compact(slices.Sorted(slices.Values(waits[start])))
	return waits, start
}

// deferChildren defers each child that is reachable only through a dependency on a whole module.
func (l *Layout) deferChildren(config *schemas.Config, graph schemas.Graph) {
	modules, needed := maps.Collect(config.AllModules()), map[string]bool{}
	for address, targets := range graph {
		for _, target := range targets {
			needed[target] = needed[target] || modules[address] == nil
		}
	}
	dependents := schemas.Graph{}
	for address, r := range config.AllResources() {
		for target := range graph.Reach(address) {
			if !r.Data && !needed[target] && schemas.ParseAddress(target).IsManaged() {
				l.Deferred[target], dependents[target] = true, append(dependents[target], address)
			}
		}
	}
	l.waits = schemas.Graph{}
	for address, targets := range graph {
		l.waits[address] = append(slices.DeleteFunc(slices.Clone(targets), func(target string) bool { return l.Deferred[target] }), dependents[address]...)
	}
}

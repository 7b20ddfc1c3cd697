package schemas

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/internal/hcleval"
)

// Repetition holds the count and for_each of a resource or module. Both are nil in an expanded configuration.
type Repetition struct{ Count, ForEach *Expr }

// IsRepeated reports whether count or for_each is set.
func (r Repetition) IsRepeated() bool { return r.Count != nil || r.ForEach != nil }

// maxExpandedSize limits the bytes of expressions that expansion generates in one step.
const maxExpandedSize = 4 << 20

// An expander replaces each repeated block of one step with a block for each instance. Both tools
// run the result, because Pulumi has no instance keys and the provider protocol does not carry them.
type expander struct {
	errorList
	// changed is false while the result equals the input.
	changed             bool
	instanceCount, size int
	// keys holds the instance keys of each repeated resource, by full address.
	keys map[string][]string
}

// expandConfig returns the expansion of the root module in scope, which is that module itself if it has nothing
// to expand. previous lists the resources of earlier steps.
func expandConfig(scope *planScope, previous []string) (*Config, error) {
	x := &expander{keys: map[string][]string{}}
	expanded := x.expandModule(scope, "", false)
	if x.expandMoves(expanded, previous); !x.changed {
		expanded = scope.config
	}
	return expanded, x.err()
}

// expandModule expands the module instance at prefix. inRepeated is set inside a repeated module.
func (x *expander) expandModule(scope *planScope, prefix string, inRepeated bool) *Config {
	source := scope.config
	c := clonePointer(source, nil)
	c.Resources, c.Modules = nil, nil
	w := &rewriter{expander: x, scope: scope, target: c, inRepeated: inRepeated, repeated: map[string]Repetition{}}
	for _, r := range source.Resources {
		w.addRepeated(r.Address(), r.Repetition, r.Source)
	}
	for _, m := range source.Modules {
		w.addRepeated(m.Address(), m.Repetition, m.Source)
	}
	c.Locals = w.rewriteAttributes(c.Locals, nil)
	w.checkCosts()
	c.Outputs = cloneAll(c.Outputs, func(o *Output) { o.Value = w.rewrite(o.Value, nil) })
	c.Providers = cloneAll(c.Providers, func(p *ProviderConfig) { p.Body = w.rewriteBody(p.Body, nil) })
	for _, r := range source.Resources {
		if r.IsRepeated() {
			x.keys[prefix+r.Address()] = []string{}
		}
		w.visitInstances(r.Address(), r.Repetition, r.Source, func(w *rewriter) {
			copied := *r
			copied.Name, copied.Repetition = encodeLabel(r.Name+w.instance.key), Repetition{}
			copied.Body, copied.PulumiInputs = w.rewriteBody(r.Body, nil), w.rewrite(r.PulumiInputs, nil)
			copied.DependsOn = w.expandDependsOn(r.DependsOn)
			if c.Resources = append(c.Resources, &copied); r.IsRepeated() {
				x.keys[prefix+r.Address()] = append(x.keys[prefix+r.Address()], w.instance.key)
			}
		})
	}
	for _, m := range source.Modules {
		w.visitInstances(m.Address(), m.Repetition, m.Source, func(w *rewriter) {
			copied := *m
			copied.Name, copied.Repetition = encodeLabel(m.Name+w.instance.key), Repetition{}
			copied.Arguments, copied.DependsOn = w.rewriteAttributes(m.Arguments, nil), w.expandDependsOn(m.DependsOn)
			copied.Config = *x.expandModule(scope.getChild(m, w.instance), prefix+copied.Address()+".", w.inRepeated)
			c.Modules = append(c.Modules, &copied)
		})
	}
	return c
}

// checkCosts rejects a local, variable or output whose value is over the cost limit. Validation evaluates each
// expression with its references unknown, so it misses a value that doubles from one to the next.
func (w *rewriter) checkCosts() {
	check := func(_ cty.Value, err error) {
		if err != nil && len(w.errors) == 0 && strings.Contains(err.Error(), hcleval.ErrCostLimit.Error()) {
			w.add(err)
		}
	}
	for _, local := range w.scope.config.Locals {
		check(w.scope.getValue(Address{Kind: LocalKind, Name: local.Name}, local.Range))
	}
	if w.scope.call == nil {
		return
	}
	for _, variable := range w.scope.config.Variables {
		check(w.scope.getValue(Address{Kind: VariableKind, Name: variable.Name}, variable.Range))
	}
	for _, o := range w.scope.config.Outputs {
		check(w.scope.getOutput(o))
	}
}

func (w *rewriter) addRepeated(address string, r Repetition, block Source) {
	if !r.IsRepeated() {
		return
	}
	if w.repeated[address], w.changed = r, true; strings.Contains(address, "[") {
		w.addAt(block.Range, "the name of a block with count or for_each cannot contain %q or %q", indexMarker, keyMarker)
	}
}

// visitInstances calls visit with a rewriter for each instance of a block, until there is an error.
func (w *rewriter) visitInstances(address string, r Repetition, block Source, visit func(*rewriter)) {
	if len(w.errors) > 0 {
		return
	}
	instances, err := w.scope.getInstances(address, r)
	w.add(err)
	for _, in := range instances {
		inner := *w
		inner.owner, inner.instance, inner.inRepeated = address, in, w.inRepeated || r.IsRepeated()
		if inner.inRepeated {
			w.instanceCount++
		}
		if len(w.errors) > 0 {
			return
		}
		if w.instanceCount > MaxInstances {
			w.addAt(block.Range, "%s %v", address, errInstanceLimit)
			return
		}
		visit(&inner)
	}
}

func (w *rewriter) expandDependsOn(addresses []string) (expanded []string) {
	for _, address := range addresses {
		instances, _ := w.scope.getInstances(address, w.repeated[address]) // visitInstances reports the error.
		for _, in := range instances {
			expanded = append(expanded, address+in.key)
		}
	}
	return expanded
}

// expandMoves gives each instance of a moved resource a move of its own. It also adds the moves that
// Terraform implies between NAME and NAME[0] when count is added or removed.
func (x *expander) expandMoves(c *Config, previous []string) {
	var moves []*Move
	for _, move := range c.Moves {
		destination := ParseAddress(c.MovedTo(move.From))
		key := destination.Key
		destination.Key = ""
		keys, isRepeated := x.keys[destination.String()]
		if !isRepeated || slices.Contains(keys, key) || key == "" && ParseAddress(move.From).Key != "" {
			moves = append(moves, move)
		} else if key == "" {
			for _, key := range keys {
				moves = append(moves, &Move{Source: move.Source, From: move.From + key, To: move.To + key})
			}
		}
	}
	c.Moves = moves
	if !x.changed && !slices.ContainsFunc(previous, func(address string) bool { return strings.HasSuffix(address, "]") }) {
		return
	}
	resources := maps.Collect(c.AllResources())
	for address, r := range c.AllResources() {
		for _, name := range append(c.MovedFrom(address), address) {
			other := ParseAddress(name)
			switch other.Key {
			case "":
				other.Key = "[0]"
			case "[0]":
				other.Key = ""
			default:
				continue
			}
			isExplicit := func(m *Move) bool { return m.From == other.String() || m.To == other.String() }
			if slices.Contains(previous, other.String()) && resources[other.String()] == nil && !slices.ContainsFunc(c.Moves, isExplicit) {
				c.Moves, x.changed = append(c.Moves, &Move{Source: r.Source, From: other.String(), To: name}), true
			}
		}
	}
}

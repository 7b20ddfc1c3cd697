// Package program compiles a step's configuration to a Pulumi program, for the Go SDK or as YAML.
package program

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/puludriver/internal/schedule"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// The names of the Pulumi project and stack.
const (
	ProjectName = "crosstest"
	StackName   = "test"
)

// A Program is a step's configuration, to be run through the Go SDK or rendered as YAML. Each resource is named by its
// Terraform address. Outputs and data source results become stack outputs, also by address.
type Program struct {
	pkg      *shapes.Package
	Config   *schemas.Config
	settings schemas.PulumiSettings
	// StackConfig configures the default provider, and explicitProviders lists the provider blocks that become resources.
	StackConfig       StackConfig
	explicitProviders []*schemas.ProviderConfig
	// get, if set, is a resource to read in addition to the configuration.
	get   *schemas.Step
	state map[string]trace.Resource
	Graph schemas.Graph
	// CreateFirst contains the resources that are replaced by creating first.
	CreateFirst map[string]bool
	Layout      schedule.Layout
	// External, if set, registers the modules that crosstest does not construct itself.
	External ExternalComponents
	// WasCreated reports whether the running operation has called Create for an address, also in a preview.
	WasCreated func(address string) bool
	// barrier orders the registrations of the running operation. It may be nil.
	barrier *schedule.Barrier
	// types maps the address of each input and output of a remote component to its Terraform type,
	// which a typed SDK would know. Pulumi values have one kind of list and no typed null.
	types sync.Map
	// constructResponses maps a module's address to its Construct response in the running operation.
	constructResponses sync.Map
	// yamlAccesses lists the property accesses of the YAML that was last rendered.
	yamlAccesses []propertyAccess
}

// Input is what a Program is compiled from.
type Input struct {
	Package  *shapes.Package
	Config   *schemas.Config
	Settings schemas.PulumiSettings
	// Get, if set, is a resource to read in addition to the configuration.
	Get *schemas.Step
	// State is what Pulumi has stored.
	State map[string]trace.Resource
	// NeededProviders contains the addresses of the provider blocks to register even if Config does not use them.
	NeededProviders map[string]bool
}

// New compiles a program.
func New(in Input) *Program {
	config := in.Config
	p := &Program{pkg: in.Package, Config: config, settings: in.Settings, get: in.Get, state: in.State, Graph: config.Graph()}
	var marked []string
	for address, r := range config.AllResources() {
		if r.CreateBeforeDestroy {
			marked = append(marked, address)
		}
	}
	// Terraform propagates create_before_destroy to all dependencies.
	p.CreateFirst = p.Graph.Reach(marked...)
	for _, address := range marked {
		p.CreateFirst[address] = true
	}
	p.assignProviders(in.NeededProviders)
	return p
}

// getClass returns the generated SDK's class for token, or the zero Class if the case uses raw resources.
func (p *Program) getClass(token string) shapes.Class {
	if p.settings.RawResources {
		return shapes.Class{}
	}
	return p.pkg.GetClass(token)
}

// ResolveMove returns the address to which moved blocks lead from address, because Pulumi deletes a replaced object under its
// previous name. The receiver is nil for an operation with no program.
func (p *Program) ResolveMove(address string) string {
	if p == nil {
		return address
	}
	return p.Config.MovedTo(address)
}

// resourceOptions are a resource's meta-arguments in Pulumi's terms.
type resourceOptions struct {
	DeleteBeforeReplace bool              `yaml:"deleteBeforeReplace,omitempty"`
	IgnoreChanges       []string          `yaml:"ignoreChanges,omitempty"`
	ReplaceOnChanges    []string          `yaml:"replaceOnChanges,omitempty"`
	Version             string            `yaml:"version,omitempty"`
	Import              string            `yaml:"import,omitempty"`
	CustomTimeouts      map[string]string `yaml:"customTimeouts,omitempty"`
	// movedFrom lists the previous addresses.
	movedFrom []string
}

func (p *Program) getOptions(address string, r *schemas.Resource) resourceOptions {
	shape, _ := p.pkg.Lookup(address)
	options := resourceOptions{Version: p.pkg.Version, movedFrom: p.Config.MovedFrom(address)}
	// The option reproduces Terraform's order. It would hide a bridge that fails to ask for that order itself.
	options.DeleteBeforeReplace = !p.CreateFirst[address] && !p.pkg.Resources[r.Type].DeletesFirst
	ignored, _ := r.IgnoredPaths(shape.Fields) // Validate has checked this and everything below.
	options.IgnoreChanges = translatePaths(shape, slices.DeleteFunc(ignored, func(path trace.Path) bool { return p.isMissingElement(address, r, path) }))
	replacing, _ := r.GetReplaceOnChangesPaths(shape.Fields)
	options.ReplaceOnChanges = translatePaths(shape, replacing)
	// Terraform ignores the import block of a resource that is in its state, whatever the id.
	if i := p.Config.Import(address); i != nil {
		if stored, has := p.state[address]; !has || stored.Value.Get("id").Text == i.ID {
			options.Import = i.ID
		}
	}
	if shape.TakesTimeoutsAsOption() {
		object, _ := r.SelectField(schemas.TimeoutsField).Eval(schemas.Context(nil), shape.Fields)
		options.CustomTimeouts = getCustomTimeouts(object.Get(schemas.TimeoutsField), shape.Fields.Get(schemas.TimeoutsField).Fields)
	}
	return options
}

// getCustomTimeouts applies the default timeout, which Pulumi lacks, to each declared operation.
func getCustomTimeouts(block trace.Value, declared schemas.Fields) map[string]string {
	timeouts := map[string]string{}
	for i, operation := range block.Keys {
		if operation != "default" {
			timeouts[operation] = block.Items[i].Text
		}
	}
	for _, operation := range declared {
		if fallback := block.Get("default").Text; fallback != "" && operation.Name != "default" && timeouts[operation.Name] == "" {
			timeouts[operation.Name] = fallback
		}
	}
	return timeouts
}

// listInputNames returns the fields that a body sets and that are properties in Pulumi.
func listInputNames(body *schemas.Body, s *shapes.Shape) []string {
	var names []string
	for _, a := range body.Attributes {
		names = append(names, a.Name)
	}
	for _, block := range body.Blocks {
		if !slices.Contains(names, block.Type) && (block.Type != schemas.TimeoutsField || !s.TakesTimeoutsAsOption()) {
			names = append(names, block.Type)
		}
	}
	return names
}

// evalConstant evaluates and converts an expression that has no references. e may be nil.
func evalConstant(e *schemas.Expr, s *shapes.Shape) (trace.Value, error) {
	if e == nil {
		return trace.MapValue(nil), nil
	}
	v, err := e.EvalAs(schemas.Context(nil), s.Type)
	if err != nil {
		return v, err
	}
	return s.ToPulumi(v, nil)
}

// ReadResults reads the stack's outputs. The receiver is nil for an operation with no program.
func (p *Program) ReadResults(outputs trace.Value) map[string]trace.Value {
	results := map[string]trace.Value{}
	if p == nil {
		return results
	}
	for address, r := range p.Config.AllResources() {
		if shape, _ := p.pkg.Lookup(address); r.Data {
			// A preview leaves an unknown output out.
			if results[address] = shape.FromPulumi(outputs.Get(address)); results[address].Kind == trace.Null {
				results[address] = trace.UnknownValue
			}
		}
	}
	for _, o := range p.Config.Outputs {
		results["output."+o.Name] = adapt.Untyped(outputs.Get("output." + o.Name))
	}
	return results
}

// toCty converts a value that Pulumi returned, for use in an expression.
func toCty(v trace.Value, ty cty.Type) cty.Value {
	typed, err := adapt.ToCty(v, ty)
	if err != nil { // It does not fit its schema, which the comparison of states reports.
		typed, _ = adapt.ToCty(v, cty.DynamicPseudoType)
	}
	return typed
}

// withValues returns a child of outer in which references resolve to values, which is keyed by address.
func withValues(outer *hcl.EvalContext, values map[string]cty.Value) *hcl.EvalContext {
	ctx := outer.NewChild()
	ctx.Variables = schemas.NestVariables(values)
	return ctx
}

func translatePaths(shape *shapes.Shape, paths []trace.Path) []string {
	var texts []string
	for _, path := range paths {
		if translated, _ := shape.ToPulumiPath(path); translated != nil && (!shape.TakesTimeoutsAsOption() || path[0].Key != schemas.TimeoutsField) {
			texts = append(texts, shapes.FormatPath(translated))
		}
	}
	return texts
}

// isMissingElement reports whether path is the element of a flattened list that is empty in the state or in r.
// Terraform then ignores nothing, but the element's Pulumi path is that of the whole list.
func (p *Program) isMissingElement(address string, r *schemas.Resource, path trace.Path) bool {
	shape, _ := p.pkg.Lookup(address)
	list := path[:len(path)-1]
	if _, parent := shape.ToPulumiPath(list); !parent.IsFlattened() {
		return false
	}
	isEmpty := func(object trace.Value) bool {
		for i := range len(list) + 1 {
			if object.At(list[:i]).Kind == trace.Unknown {
				return false
			}
		}
		return len(object.At(list).Items) == 0
	}
	for _, previous := range append(p.Config.MovedFrom(address), address) {
		if stored, ok := p.state[previous]; ok && isEmpty(stored.Value) {
			return true
		}
	}
	field, unknowns := r.SelectField(path[0].Key), map[string]cty.Value{}
	for _, reference := range field.References() {
		unknowns[reference.Address] = cty.DynamicVal
	}
	object, err := field.Eval(withValues(schemas.Context(nil), unknowns), shape.Fields)
	return err == nil && isEmpty(object)
}

// GetRelease returns the release whose SDK the program uses.
func (p *Program) GetRelease() *fixtures.Release { return p.pkg.Release }

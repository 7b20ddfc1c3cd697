package schemas

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
)

// Config is the Terraform configuration of one step, or of one module in it.
type Config struct {
	Providers []*ProviderConfig
	Variables []*Variable
	Locals    []*Attribute
	Resources []*Resource
	Modules   []*Module
	Outputs   []*Output
	Imports   []*Import
	Moves     []*Move
}

// A Body is the content of a resource, data or provider block.
type Body struct {
	Attributes []*Attribute
	Blocks     []*Block
}

// Attribute is a name and its expression.
type Attribute struct {
	Source
	Name string
	Expr *Expr
}

func (a *Attribute) name() string { return a.Name }

// Attribute returns the attribute of that name, or nil.
func (b *Body) Attribute(name string) *Attribute { return findByName(b.Attributes, name) }

// Block is a nested block. With ForEach it is a dynamic block, and Body is its content.
type Block struct {
	Source
	Type string
	Body
	ForEach *Expr
	// Iterator is the name of a dynamic block's variable, when that is not Type.
	Iterator string
}

// IteratorName returns the name of a dynamic block's variable.
func (b *Block) IteratorName() string {
	if b.Iterator != "" {
		return b.Iterator
	}
	return b.Type
}

// ProviderConfig is a provider block.
type ProviderConfig struct {
	Source
	Alias string
	Body
	// PulumiInputs is as in a Resource.
	PulumiInputs *Expr
}

func (p *ProviderConfig) name() string { return p.Alias }

// Address returns "provider" or "provider.ALIAS".
func (p *ProviderConfig) Address() string { return ProviderAddress(p.Alias) }

// Resource is a resource or data block.
type Resource struct {
	Source
	Data bool
	// Name is the block's label, which encodes the key of an instance: see [Address.Label].
	Type, Name string
	Repetition
	Body
	// ProviderAlias selects a provider block other than the default one.
	ProviderAlias string
	// DependsOn holds the addresses of resources, data sources and modules.
	DependsOn           []string
	CreateBeforeDestroy bool
	// IgnoreChanges is a list of attribute paths, or the word all.
	IgnoreChanges *Expr
	// ReplaceOnChanges, in the same form, lists the paths whose change replaces the resource.
	ReplaceOnChanges *Expr
	// PulumiInputs, an object in Pulumi's names and shapes, replaces the inputs that would be
	// derived from Body.
	PulumiInputs *Expr
}

// Address returns the resource's address within its module.
func (r *Resource) Address() string {
	if r.Data {
		return "data." + r.Type + "." + decodeLabel(r.Name)
	}
	return r.Type + "." + decodeLabel(r.Name)
}

func (r *Resource) name() string { return r.Address() }

// Module is a module call with its source inline.
type Module struct {
	Source
	// Name is the block's label, as in a [Resource].
	Name string
	Repetition
	Arguments []*Attribute
	DependsOn []string
	Config
}

func (m *Module) name() string { return m.Name }

// Address returns the module's address within its parent.
func (m *Module) Address() string { return "module." + decodeLabel(m.Name) }

// Variable is an input of a module.
type Variable struct {
	Source
	Name string
	// Type is cty.NilType when none is declared. Its objects can have optional attributes.
	Type cty.Type
	// AttributeDefaults holds the defaults of those attributes. It may be nil, and is immutable.
	AttributeDefaults *typeexpr.Defaults
	Default           *Expr
	Sensitive         bool
}

func (v *Variable) name() string { return v.Name }

// Output is an output block.
type Output struct {
	Source
	Name      string
	Value     *Expr
	Sensitive bool
}

func (o *Output) name() string { return o.Name }

// Import is an import block.
type Import struct {
	Source
	To, ID string
}

func (i *Import) name() string { return i.To }

// Move is a moved block.
type Move struct {
	Source
	From, To string
}

func (m *Move) name() string { return m.From }

// Resource returns the resource or data source at an address within c, or nil.
func (c *Config) Resource(address string) *Resource { return findByName(c.Resources, address) }

// Provider returns the provider block with that alias, or nil.
func (c *Config) Provider(alias string) *ProviderConfig { return findByName(c.Providers, alias) }

// Module returns the module whose block has that label, or nil.
func (c *Config) Module(name string) *Module { return findByName(c.Modules, name) }

// Import returns the import block for a full address, or nil.
func (c *Config) Import(address string) *Import { return findByName(c.Imports, address) }

// AllResources yields the resources and data sources of c and its modules, by full address.
func (c *Config) AllResources() iter.Seq2[string, *Resource] {
	return func(yield func(string, *Resource) bool) {
		for _, r := range c.Resources {
			if !yield(r.Address(), r) {
				return
			}
		}
		for _, m := range c.Modules {
			for address, r := range m.AllResources() {
				if !yield(m.Address()+"."+address, r) {
					return
				}
			}
		}
	}
}

// MovedFrom returns every address that a chain of moved blocks moves to address.
func (c *Config) MovedFrom(address string) []string {
	found := []string{address}
	for i := 0; i < len(found); i++ {
		for _, move := range c.Moves {
			if move.To == found[i] && !slices.Contains(found, move.From) {
				found = append(found, move.From)
			}
		}
	}
	return found[1:]
}

// HasModules reports whether any step has a module.
func (c *Case) HasModules() bool {
	return slices.ContainsFunc(c.Steps, func(s *Step) bool { return s.Config != nil && len(s.Config.Modules) > 0 })
}

// AllModules yields the modules of c at any depth by full address, in post-order.
func (c *Config) AllModules() iter.Seq2[string, *Module] {
	return func(yield func(string, *Module) bool) {
		for _, m := range c.Modules {
			for address, inner := range m.AllModules() {
				if !yield(m.Address()+"."+address, inner) {
					return
				}
			}
			if !yield(m.Address(), m) {
				return
			}
		}
	}
}

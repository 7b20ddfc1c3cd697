// Package schemas holds a case as plain data: a provider's schema and behavior, and the
// steps to run on it. It reads, validates and prints case files.
package schemas

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// A Case is a provider and the steps to run on it.
type Case struct {
	// Name is the path of the case's file, or another display name for reports.
	Name        string
	Description string
	Provider
	// Binary, if set, names a real provider, whose schema replaces Provider.
	Binary *Binary
	// Schedule may be nil.
	Schedule *Schedule
	Pulumi   PulumiSettings
	Steps    []*Step
	// Known makes the case an entry of a known-divergence catalogue.
	Known *Known
}

// SDK names the library that a provider is written with.
type SDK string

// The SDKs. The empty SDK is SDKv2.
const (
	SDKv2     SDK = "sdkv2"
	Framework SDK = "framework"
)

// ProviderName is the local name of the provider under test.
const ProviderName = "crosstest"

// Provider is one release of a provider: its schema, its behavior and how it is bridged.
type Provider struct {
	SDK SDK
	// Config is the schema of the provider's own configuration. It may be nil.
	Config      *Type
	Resources   []*Type
	DataSources []*Type
	Functions   []*Function
	// Bridge may be nil.
	Bridge *Bridge

	// previous is the release whose aliases this one inherits, or nil.
	previous *Provider
}

// Type returns the resource type or data source of that name, or nil.
func (p *Provider) Type(data bool, name string) *Type {
	if data {
		return findByName(p.DataSources, name)
	}
	return findByName(p.Resources, name)
}

// SDKOf returns the SDK that a type, which may be nil, is written with.
func (p *Provider) SDKOf(t *Type) SDK {
	if t != nil && t.SDK != "" {
		return t.SDK
	}
	return cmp.Or(p.SDK, SDKv2)
}

// TypeAt returns the resource type or data source at an address or at "data.TYPE", or nil.
func (p *Provider) TypeAt(address string) *Type {
	a := ParseAddress(address)
	return p.Type(a.Data, a.Type)
}

// SDKAt returns the SDK that implements the type or function at address.
func (p *Provider) SDKAt(address string) SDK {
	if ParseAddress(address).Kind == FunctionKind {
		return Framework
	}
	return p.SDKOf(p.TypeAt(address))
}

// Function returns the provider function of that name, or nil.
func (p *Provider) Function(name string) *Function { return findByName(p.Functions, name) }

// ConfigFields returns the fields of the provider's own configuration.
func (p *Provider) ConfigFields() Fields {
	if p.Config == nil {
		return nil
	}
	return p.Config.Fields
}

// StepKind is the operation of a step.
type StepKind string

// The kinds of step. ImportStep is Pulumi's separate import operation.
const (
	Apply      StepKind = "apply"
	Plan       StepKind = "plan"
	Refresh    StepKind = "refresh"
	Destroy    StepKind = "destroy"
	Upgrade    StepKind = "upgrade"
	Existing   StepKind = "existing"
	Drift      StepKind = "drift"
	Get        StepKind = "get"
	ImportStep StepKind = "import"
)

// A Step is one operation that both tools run.
type Step struct {
	Source
	Kind StepKind
	// Config is the whole configuration of an apply or a plan.
	Config *Config
	// Refresh makes an apply or a plan refresh the state first.
	Refresh bool
	// RunProgram makes Pulumi run the program for a refresh or a destroy.
	RunProgram bool
	// Release holds the types, functions and settings that an upgrade replaces.
	Release *Provider
	// Type is the resource type of an existing, get or import step, and Name the resource's
	// name in the last two.
	Type, Name string
	// ID is the object's id in an existing, get or import step.
	ID string
	// Address is the resource that drifts, and Gone is set when it is deleted.
	Address string
	Gone    bool
	// State is an object of attributes, for existing, drift and get.
	State *Expr
	// Do makes a drift step a call of Go code, which changes the backend of a user's provider.
	Do func()
}

// Target returns the address of the resource that a drift, get or import step operates on.
func (s *Step) Target() string {
	if s.Kind == Drift {
		return s.Address
	}
	return s.Type + "." + decodeLabel(s.Name)
}

// Releases returns the provider's release at each step. Steps between two upgrades share one.
func (c *Case) Releases() []*Provider {
	releases := make([]*Provider, len(c.Steps))
	current := &c.Provider
	for i, step := range c.Steps {
		if step.Kind == Upgrade {
			previous := current
			current = previous.applyUpgrade(step.Release)
			current.inheritAliases(previous, c.Steps[i+1:])
		}
		releases[i] = current
	}
	return releases
}

func (p *Provider) applyUpgrade(release *Provider) *Provider {
	next := *p
	next.SDK = cmp.Or(release.SDK, p.SDK)
	next.Resources = replaceByName(p.Resources, release.Resources)
	next.DataSources = replaceByName(p.DataSources, release.DataSources)
	next.Functions = replaceByName(p.Functions, release.Functions)
	if release.Config != nil {
		next.Config = release.Config
	}
	if release.Bridge != nil {
		next.Bridge = release.Bridge
	}
	return &next
}

type hasName interface {
	comparable
	name() string
}

func findByName[T hasName](items []T, name string) T {
	for _, item := range items {
		if item.name() == name {
			return item
		}
	}
	var none T
	return none
}

func getNames[T hasName](items []T) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = item.name()
	}
	return out
}

func replaceByName[T hasName](old, newer []T) []T {
	kept := slices.DeleteFunc(slices.Clone(old), func(item T) bool { return slices.Contains(getNames(newer), item.name()) })
	return append(kept, newer...)
}

// Source is the source range of a node of a case. It is zero for a node constructed in Go.
type Source struct{ Range hcl.Range }

func (s *Source) setRange(r hcl.Range) { s.Range = r }

// Known describes the divergence that a catalogue entry's case shows.
type Known struct {
	Source
	ID string
	// Link is the URL of a public bug report, if there is one.
	Link string
	// Cause is bridge, engine or design, and Location the responsible source, as FILE:LINE. Both may be empty.
	Cause, Location string
	// Severity, if set, replaces that of the findings that the entry matches.
	Severity string
	// LossyInput is set if the provider receives another raw config, and Pulumi then behaves as Terraform would with it.
	LossyInput bool
	Matches    []*Match
}

// A Match matches the findings of one aspect for which When is true.
type Match struct {
	Source
	Aspect string
	// Severity, if set, overrides the entry's.
	Severity string
	When     *Expr
}

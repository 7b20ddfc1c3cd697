package crosstests

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/crosstest/crosstest/schemas"
)

// A Step is one operation that both tools perform.
type Step struct {
	build func(*builder) (*schemas.Step, error)
	// prebuilt is set instead of build for a step that is already data.
	prebuilt *schemas.Step
}

// A Part is a piece of the configuration of an [Apply] or a [Plan]: whole blocks in [HCL], or one
// block from [Declare] or [Resource.With].
type Part interface {
	declare(*builder, *schemas.Config) error
}

func (h HCL) declare(b *builder, config *schemas.Config) error {
	return schemas.ParseConfigInto(config, b.getStepLabel(), []byte(h))
}

type declaration struct {
	address string
	config  Config
}

// Declare is the block at an address: "TYPE.NAME", "data.TYPE.NAME", "provider" or "provider.ALIAS".
func Declare(address string, config Config) Part { return declaration{address, config} }

// Apply plans a whole configuration and applies it.
func Apply(parts ...Part) Step { return newConfigStep(schemas.Apply, parts) }

// Plan plans a whole configuration and changes nothing.
func Plan(parts ...Part) Step { return newConfigStep(schemas.Plan, parts) }

func newConfigStep(kind schemas.StepKind, parts []Part) Step {
	return Step{build: func(b *builder) (*schemas.Step, error) {
		config, err := b.buildConfig(parts, kind)
		return &schemas.Step{Kind: kind, Config: config}, err
	}}
}

// Refresh reads every resource and stores what it finds.
func Refresh() Step { return Step{prebuilt: &schemas.Step{Kind: schemas.Refresh}} }

// Destroy deletes every resource.
func Destroy() Step { return Step{prebuilt: &schemas.Step{Kind: schemas.Destroy}} }

// Upgrade has another release of the provider, which may use the other SDK, take over the stored state.
func Upgrade(next Target) Step {
	return Step{build: func(b *builder) (*schemas.Step, error) {
		b.providers = append(b.providers, next.provider())
		// ID is the index of the provider, and survives cloning.
		return &schemas.Step{Kind: schemas.Upgrade, Release: &schemas.Provider{}, ID: strconv.Itoa(len(b.providers) - 1)}, nil
	}}
}

// Existing puts an object that no state tracks into the in-memory cloud.
func Existing(typeName, id string, state Values) Step {
	return newStateStep(schemas.Step{Kind: schemas.Existing, Type: typeName, ID: id}, state)
}

// Drift changes some attributes of a resource in the in-memory cloud.
func Drift(address string, state Values) Step {
	return newStateStep(schemas.Step{Kind: schemas.Drift, Address: address}, state)
}

// Gone deletes a resource from the in-memory cloud.
func Gone(address string) Step {
	return Step{prebuilt: &schemas.Step{Kind: schemas.Drift, Address: address, Gone: true}}
}

// Do calls a function, once on each side. It is [Existing], [Drift] and [Gone] for a resource
// whose own Read looks in your backend. Terraform takes all the steps and then Pulumi does, so
// a first Do can also empty that backend.
func Do(change func()) Step {
	if change == nil {
		return Step{build: func(*builder) (*schemas.Step, error) { return nil, errors.New("the function is nil") }}
	}
	return Step{prebuilt: &schemas.Step{Kind: schemas.Drift, Address: "(by a Go function)", Do: change}}
}

// Import takes an object into the state, as `pulumi import` does. For an import block, use [HCL].
func Import(address, id string) Step { return newReadStep(schemas.ImportStep, address, id, nil) }

// Get reads an object without keeping it, as a resource's .get does. State, which may be nil,
// is the partial state that Pulumi is given.
func Get(address, id string, state Values) Step { return newReadStep(schemas.Get, address, id, state) }

func newReadStep(kind schemas.StepKind, address, id string, state Values) Step {
	a := schemas.ParseAddress(address)
	if a.Type == "" || a.Data || a.Module != "" {
		return Step{build: func(*builder) (*schemas.Step, error) {
			return nil, fmt.Errorf("%q is not of the form TYPE.NAME", address)
		}}
	}
	return newStateStep(schemas.Step{Kind: kind, Type: a.Type, Name: a.Name, ID: id}, state)
}

func newStateStep(template schemas.Step, state Values) Step {
	return Step{build: func(b *builder) (*schemas.Step, error) {
		step := template
		return &step, b.buildState(&step, state)
	}}
}

// Steps returns steps that were read or generated as data, for running on a provider written in Go.
func Steps(prebuilt ...*schemas.Step) []Step {
	steps := make([]Step, len(prebuilt))
	for i, step := range prebuilt {
		steps[i].prebuilt = step
	}
	return steps
}

// GoString gives a generated step as a case file would, which is how rapid prints what it drew.
func (s Step) GoString() string {
	if s.prebuilt == nil {
		return "crosstests.Step{…}"
	}
	return "\n" + string((&schemas.Case{Steps: []*schemas.Step{s.prebuilt}}).Print())
}

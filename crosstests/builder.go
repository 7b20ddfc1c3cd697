package crosstests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
)

// A builder converts steps written in Go to the steps of a case.
type builder struct {
	ctx context.Context
	// providers are the releases so far. The last is the current one.
	providers []Provider
	// number and writer belong to the step being built.
	number int
	writer *literalWriter
	// helpers are the applied resources that supply unknowns. Later steps keep them, to avoid planning their deletion.
	helpers []*schemas.Resource
	// helperProvider is the block for helperAlias, once there is one.
	helperProvider *schemas.ProviderConfig
	// described caches schemas by release and member.
	described map[describedKey]*schemas.Provider
}

type describedKey struct {
	release int
	member  userprovider.Member
}

// helperAlias is the provider of the helpers when the default provider's configuration depends on them.
const helperAlias = "helper"

// newGoCase builds the steps. The case describes no provider yet.
func newGoCase(ctx context.Context, name string, target Target, steps []Step) (goCase, error) {
	if target == nil {
		return goCase{}, errors.New("there is no provider")
	}
	if len(steps) == 0 {
		return goCase{}, errors.New("there are no steps")
	}
	b := &builder{ctx: ctx, providers: []Provider{target.provider()}, described: map[describedKey]*schemas.Provider{}}
	c := &schemas.Case{Name: name}
	for i, step := range steps {
		b.number = i + 1
		b.writer = &literalWriter{zero: fmt.Sprintf("%s.%s.%s", userprovider.HelperType, b.getHelperName(), userprovider.HelperZero)}
		built, err := b.buildStep(step)
		if located := new(schemas.Error); errors.As(err, &located) && located.Range.Filename != "" {
			return goCase{}, located
		} else if err != nil {
			return goCase{}, fmt.Errorf("%s: %w", b.getStepLabel(), err)
		}
		built.Range = hcl.Range{Filename: b.getStepLabel(), Start: hcl.InitialPos}
		c.Steps = append(c.Steps, built)
	}
	return goCase{Case: c, providers: b.providers}, nil
}

func (b *builder) buildStep(step Step) (*schemas.Step, error) {
	switch {
	case step.build != nil:
		return step.build(b)
	case step.prebuilt == nil:
		return nil, errors.New("the step is empty")
	case step.prebuilt.Kind == schemas.Upgrade:
		return nil, errors.New("only crosstests.Upgrade can upgrade a provider written in Go")
	}
	copied := (&schemas.Case{Steps: []*schemas.Step{step.prebuilt}}).Clone().Steps[0]
	if copied.Config == nil {
		return copied, nil
	}
	return copied, b.addImplicitBlocks(copied.Config, copied.Kind)
}

func (b *builder) getStepLabel() string  { return fmt.Sprintf("step %d", b.number) }
func (b *builder) getHelperName() string { return fmt.Sprintf("step_%d", b.number) }

// describe returns the schema of the current release with only the member m, or with none if m is zero.
func (b *builder) describe(m userprovider.Member) (*schemas.Provider, error) {
	key := describedKey{len(b.providers) - 1, m}
	if b.described[key] == nil {
		p := b.providers[key.release]
		release, err := p.buildRelease(b.ctx, userprovider.Usage{Members: map[userprovider.Member]bool{m: true}}, nil)
		if err != nil {
			return nil, err
		}
		if m.Name != "" && release.Model(m.Data, m.Name) == nil {
			return nil, p.newMissingMemberError(b.ctx, m)
		}
		b.described[key] = release.Schema
	}
	return b.described[key], nil
}

func (b *builder) buildConfig(parts []Part, kind schemas.StepKind) (*schemas.Config, error) {
	config := &schemas.Config{}
	for _, part := range parts {
		if err := part.declare(b, config); err != nil {
			return nil, err
		}
	}
	return config, b.addImplicitBlocks(config, kind)
}

// addImplicitBlocks adds Provider.Config and the helpers to config.
func (b *builder) addImplicitBlocks(config *schemas.Config, kind schemas.StepKind) error {
	defaultConfig := b.providers[len(b.providers)-1].Config
	if defaultConfig != nil && config.Provider("") == nil {
		if err := Declare("provider", defaultConfig).declare(b, config); err != nil {
			return err
		}
	}
	helpers := b.helpers
	if b.writer.usesUnknown {
		helper := &schemas.Resource{Type: userprovider.HelperType, Name: b.getHelperName()}
		if config.Provider(helperAlias) != nil {
			helper.ProviderAlias = helperAlias
		}
		if helpers = append(slices.Clip(helpers), helper); kind == schemas.Apply {
			b.helpers = helpers
		}
	}
	for _, helper := range helpers {
		if helper.ProviderAlias != "" && config.Provider(helperAlias) == nil {
			config.Providers = append(config.Providers, b.helperProvider)
		}
	}
	config.Resources = append(config.Resources, helpers...)
	return nil
}

func (d declaration) declare(b *builder, config *schemas.Config) error {
	var err error
	if a := schemas.ParseAddress(d.address); a.Kind == schemas.ProviderKind && a.Module == "" {
		err = d.declareProvider(b, config, a.Name)
	} else {
		err = d.declareResource(b, config)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.address, err)
	}
	return nil
}

func (d declaration) declareResource(b *builder, config *schemas.Config) error {
	a := schemas.ParseAddress(d.address)
	if a.Kind != schemas.ResourceKind || a.Module != "" {
		return errors.New("an address is TYPE.NAME, data.TYPE.NAME, provider or provider.ALIAS")
	}
	described, err := b.describe(userprovider.Member{Data: a.Data, Name: a.Type})
	if err != nil {
		return err
	}
	r := &schemas.Resource{Data: a.Data, Type: a.Type, Name: a.Name}
	config.Resources = append(config.Resources, r)
	return (&block{
		literalWriter: b.writer, fields: described.Type(a.Data, a.Type).AllFields(), body: &r.Body, explicit: &r.PulumiInputs,
		parse: func(source []byte) error {
			return schemas.ParseResourceBody(r, b.getStepLabel()+", "+d.address, source)
		},
	}).add(d.config)
}

func (d declaration) declareProvider(b *builder, config *schemas.Config, alias string) error {
	described, err := b.describe(userprovider.Member{})
	if err != nil {
		return err
	}
	write := func(alias string, writer *literalWriter) (*schemas.ProviderConfig, error) {
		p := &schemas.ProviderConfig{Alias: alias}
		config.Providers = append(config.Providers, p)
		return p, (&block{
			literalWriter: writer, fields: described.ConfigFields(), body: &p.Body, explicit: &p.PulumiInputs,
			parse: func(source []byte) error {
				return schemas.ParseProviderBody(p, b.getStepLabel()+", "+d.address, source)
			},
		}).add(d.config)
	}
	writer := &literalWriter{zero: b.writer.zero}
	if _, err = write(alias, writer); err != nil || !writer.usesUnknown {
		return err
	}
	if b.writer.usesUnknown = true; config.Provider(helperAlias) == nil {
		b.helperProvider, err = write(helperAlias, &literalWriter{})
	}
	return err
}

func (b *builder) buildState(step *schemas.Step, state Values) error {
	typeName := cmp.Or(step.Type, schemas.ParseAddress(step.Address).Type)
	if typeName == "" {
		return fmt.Errorf("%q is not the address of a resource", step.Address)
	}
	described, err := b.describe(userprovider.Member{Name: typeName})
	if err != nil || state == nil {
		return err
	}
	object, err := adapt.FromGo(state)
	if err != nil {
		return err
	}
	step.State, err = toConstantExpr(wrapNestedBlocks(object, described.Type(false, typeName).AllFields()))
	return err
}

package crosstests

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crosstest/crosstest/internal/audit"
	"github.com/crosstest/crosstest/internal/solver"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// checkSeeds returns the first error in p.Seeds and p.Config.
func (p Provider) checkSeeds(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(p.Seeds)) {
		m := userprovider.Member{Name: name}
		if address := schemas.ParseAddress(name); address.Kind == schemas.DataTypeKind {
			m = userprovider.Member{Data: true, Name: address.Type}
		}
		if _, err := p.evaluateSeeds(ctx, m); err != nil {
			return fmt.Errorf("Provider.Seeds: %w", err)
		}
	}
	if _, err := p.evaluateSeeds(ctx, userprovider.Member{}); err != nil {
		return fmt.Errorf("Provider.Config: %w", err)
	}
	return nil
}

// evaluateSeeds returns the seeds of m as values. The seed of the zero member is p.Config.
func (p Provider) evaluateSeeds(ctx context.Context, m userprovider.Member) (values []trace.Value, _ error) {
	name := audit.FormatMember(m)
	seeds, address := p.Seeds[name], schemas.Address{Data: m.Data, Type: m.Name, Name: "seed"}.String()
	if m.Name == "" && p.Config != nil {
		seeds, address = []Config{p.Config}, name
	}
	// The writer has no helper, so it writes unknowns as known.
	b := &builder{ctx: ctx, providers: []Provider{p}, described: map[describedKey]*schemas.Provider{}, writer: &literalWriter{}, number: 1}
	for i, seed := range seeds {
		config := &schemas.Config{}
		if err := Declare(address, seed).declare(b, config); err != nil {
			return nil, err
		}
		described, err := b.describe(m)
		if err != nil {
			return nil, err
		}
		var value trace.Value
		if m.Name == "" {
			value, err = config.Providers[0].Eval(schemas.Context(nil), described.ConfigFields())
		} else {
			value, err = config.Resources[0].Eval(schemas.Context(nil), described.Type(m.Data, m.Name).AllFields())
		}
		if err != nil {
			return nil, fmt.Errorf("configuration %d of %s must be constant: %w", i+1, name, err)
		}
		values = append(values, value)
	}
	return values, nil
}

// newConfigRepair returns a function that edits a configuration of r until the provider's validators accept it.
func (r Resource) newConfigRepair(ctx context.Context) (func(trace.Value) trace.Value, error) {
	m := userprovider.Member{Name: r.Type}
	release, err := r.Provider.buildMemberRelease(ctx, m)
	if err != nil {
		return nil, err
	}
	probe, err := audit.NewProbe(ctx, release, m)
	if err != nil {
		return nil, err
	}
	s := &solver.Solver{
		Fields:   release.Schema.Type(false, r.Type).Fields,
		Validate: func(config trace.Value) []solver.Diagnostic { return probe.Validate(ctx, config) },
	}
	s.Seeds, err = r.Provider.evaluateSeeds(ctx, m)
	return func(config trace.Value) trace.Value {
		repaired, _ := s.Repair(config) // After an error it is config, which both tools must then reject.
		return repaired
	}, err
}

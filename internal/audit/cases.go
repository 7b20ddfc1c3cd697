package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/crosstest/crosstest/internal/solver"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A testCase is a short sequence of steps on one member. Short cases keep one divergence from masking the next.
type testCase struct {
	name  string
	steps []*schemas.Step
}

// A caseBuilder finds valid configurations of one member and builds its cases.
type caseBuilder struct {
	*auditor
	row    *Row
	member userprovider.Member
	probe  *Probe
	solver *solver.Solver
	cases  []testCase
	// configured is the set of attributes that some case sets.
	configured map[string]bool
}

const (
	resourceName = "main"
	importID     = "imported-1"
)

// getAddress returns the address of the resource or data source in the cases of m.
func getAddress(m userprovider.Member) string {
	return schemas.Address{Data: m.Data, Type: m.Name, Name: resourceName}.String()
}

// FormatMember returns TYPE for a resource type, data.TYPE for a data source, and provider for the zero member.
func FormatMember(m userprovider.Member) string {
	switch {
	case m.Name == "":
		return schemas.ProviderAddress("")
	case m.Data:
		return schemas.Address{Kind: schemas.DataTypeKind, Data: true, Type: m.Name}.String()
	default:
		return m.Name
	}
}

// buildCases returns the cases of member, and notes in row what they leave out.
func (a *auditor) buildCases(ctx context.Context, member userprovider.Member, row *Row) ([]testCase, error) {
	release, err := a.NewRelease(ctx, member)
	if err != nil {
		return nil, err
	}
	b := &caseBuilder{auditor: a, row: row, member: member, configured: map[string]bool{}}
	if b.probe, err = NewProbe(ctx, release, member); err != nil {
		return nil, err
	}
	fields := release.Schema.ConfigFields()
	if member.Name != "" {
		fields = release.Schema.Type(member.Data, member.Name).Fields
		defer b.probe.configure(ctx, a.providerConfig)()
	}
	b.solver = &solver.Solver{Fields: a.selectFields(fields, true), Validate: func(config trace.Value) []solver.Diagnostic {
		if ctx.Err() != nil {
			return nil // This ends the search, whose result is then discarded.
		}
		return b.probe.validateCreate(ctx, config)
	}}
	if b.solver.Seeds, err = a.GetSeeds(ctx, member); err != nil {
		return nil, err
	}
	if member.Name == "" {
		b.addProviderCase(fields)
	} else {
		b.addMemberCases(ctx)
	}
	row.FieldCount, row.ConfiguredFieldCount = countSettableFields(b.solver.Fields), len(b.configured)
	return b.cases, ctx.Err()
}

// selectFields returns the fields that the cases may set.
func (a *auditor) selectFields(fields schemas.Fields, isTopLevel bool) (selected schemas.Fields) {
	for _, f := range fields {
		// The backend assigns the ID, and no Pulumi input corresponds to the Framework's timeouts.
		isReserved := isTopLevel && (f.Name == "id" && f.Computed || f.Name == schemas.TimeoutsField && f.IsBlock())
		if f.Required || !f.IsComputedOnly() && !isReserved && (a.WriteOnly || !f.WriteOnly) {
			copied := *f
			copied.Fields = a.selectFields(f.Fields, false)
			// A DefaultFunc satisfies a required attribute.
			copied.Required = f.Required && f.Default == nil
			selected = append(selected, &copied)
		}
	}
	return selected
}

func countSettableFields(fields schemas.Fields) int {
	count := len(fields)
	for _, f := range fields {
		count += countSettableFields(f.Fields)
	}
	return count
}

// addProviderCase configures the provider. Without a seed, it generates the configuration that every case uses.
func (b *caseBuilder) addProviderCase(fields schemas.Fields) {
	if len(b.solver.Seeds) > 0 {
		b.providerConfig = b.solver.Seeds[0]
	} else {
		var err error
		if b.providerConfig, err = b.solver.Complete(trace.Value{}); err != nil {
			b.row.addNote("No valid configuration was found: set Provider.Config.")
		}
		if !b.providerConfig.IsEmpty() {
			b.providerBlocks = []*schemas.ProviderConfig{{Body: schemas.BodyOf(b.providerConfig, fields)}}
		}
	}
	b.recordAttributes(b.providerConfig)
	// Neither tool configures a provider that has no resource.
	b.addCase("configure", b.newConfigStep(schemas.Apply, &schemas.Resource{Type: userprovider.HelperType, Name: resourceName}))
}

// addMemberCases also adds a case for a configuration that the provider rejects. Its result supplies the error with
// secrets redacted, and the tools may disagree on it.
func (b *caseBuilder) addMemberCases(ctx context.Context) {
	var bases []trace.Value
	for i, seed := range b.solver.Seeds {
		config, err := b.solver.Complete(seed)
		if err != nil {
			b.row.addError("The provider rejects seed %d.", i+1)
			b.addCase(fmt.Sprint("seed-", i+1), b.newApply(config))
			return
		}
		bases = append(bases, config)
	}
	if len(bases) == 0 {
		config, err := b.solver.Complete(trace.Value{})
		if bases = append(bases, config); err != nil {
			b.row.addNote("No valid configuration was found: add one to Provider.Seeds.")
			b.addCase("minimal", b.newApply(config))
			return
		}
	}
	extended := b.solver.Extend(bases[0])
	minimal, full := bases[0], extended[0]
	if b.member.Data {
		b.addCase("minimal", b.newApply(minimal))
		b.addCase("full", b.newApply(full))
	} else {
		b.addCase("minimal", b.newApply(minimal), &schemas.Step{Kind: schemas.Refresh}, b.newPlan(minimal), &schemas.Step{Kind: schemas.Destroy})
		b.addLifecycleCases(ctx, full)
	}
	for i, config := range extended[1:] {
		b.addCase(fmt.Sprint("alternative-", i+1), b.newApply(full), b.newApply(config))
	}
	for i, config := range bases[1:] {
		b.addCase(fmt.Sprint("seed-", i+2), b.newApply(minimal), b.newApply(config))
	}
}

// addLifecycleCases adds the cases that start from a resource with the configuration full.
func (b *caseBuilder) addLifecycleCases(ctx context.Context, full trace.Value) {
	state, err := b.probe.create(ctx, full)
	if err != nil {
		b.addCase("full", b.newApply(full))
		return
	}
	changed := b.groupByAction(ctx, state, full, b.solver.ListChanges(full))
	removed := b.groupByAction(ctx, state, full, b.solver.ListRemovals(full))
	for _, action := range []trace.Action{trace.Update, trace.Replace} {
		if config, ok := changed[action]; ok {
			b.addCase(string(action), b.newApply(full), b.newApply(config))
		}
		if config, ok := removed[action]; ok {
			b.addCase("unset-"+string(action), b.newApply(full), b.newApply(config))
		}
	}
	drift := &schemas.Step{Kind: schemas.Drift, Address: getAddress(b.member), Gone: true}
	for _, action := range []trace.Action{trace.Replace, trace.Update} {
		if config, ok := changed[action]; ok {
			if drifted := b.getDriftedAttributes(ctx, state, config); !drifted.IsEmpty() {
				drift.State, drift.Gone = schemas.Literal(drifted), false
			}
		}
	}
	b.addCase("drift", b.newApply(full), drift, &schemas.Step{Kind: schemas.Refresh}, b.newApply(full))
	if !b.probe.isImportable(ctx, importID) {
		b.row.addNote("The type has no importer.")
		return
	}
	stored := state.With("id", trace.Value{}).With(schemas.TimeoutsField, trace.Value{})
	// An import takes the provider's configuration from the last apply.
	b.addCase("import", b.newConfigStep(schemas.Apply),
		&schemas.Step{Kind: schemas.Existing, Type: b.member.Name, ID: importID, State: schemas.Literal(stored)},
		&schemas.Step{Kind: schemas.ImportStep, Type: b.member.Name, Name: resourceName, ID: importID}, b.newPlan(full))
}

// groupByAction returns, for an update and for a replacement, base with all the edits that cause that action.
func (b *caseBuilder) groupByAction(ctx context.Context, state, base trace.Value, edits []solver.Edit) map[trace.Action]trace.Value {
	configs := map[trace.Action]trace.Value{}
	for _, edit := range edits {
		config, ok := edit(base)
		if !ok {
			continue
		}
		action := b.probe.predictAction(ctx, state, config)
		if action != trace.Update && action != trace.Replace {
			continue
		}
		if previous, exists := configs[action]; exists {
			if config, ok = edit(previous); !ok || b.probe.predictAction(ctx, state, config) != action {
				continue
			}
		}
		configs[action] = config
	}
	return configs
}

// getDriftedAttributes returns the attributes in which the state of a resource with config differs from state.
func (b *caseBuilder) getDriftedAttributes(ctx context.Context, state, config trace.Value) trace.Value {
	other, _ := b.probe.create(ctx, config) // After an error it is null, and so has no attributes.
	entries := map[string]trace.Value{}
	for _, f := range b.solver.Fields {
		if v := other.Get(f.Name); f.Name != "id" && !v.Equal(state.Get(f.Name)) {
			entries[f.Name] = v
		}
	}
	return trace.ObjectValue(entries)
}

func (b *caseBuilder) addCase(name string, steps ...*schemas.Step) {
	b.cases = append(b.cases, testCase{name, steps})
}

func (b *caseBuilder) recordAttributes(config trace.Value) {
	for _, attribute := range b.solver.ListSetAttributes(config) {
		b.configured[attribute] = true
	}
}

func (b *caseBuilder) newConfigStep(kind schemas.StepKind, resources ...*schemas.Resource) *schemas.Step {
	return &schemas.Step{Kind: kind, Config: &schemas.Config{Providers: slices.Clone(b.providerBlocks), Resources: resources}}
}

func (b *caseBuilder) newApply(config trace.Value) *schemas.Step {
	b.recordAttributes(config)
	// The probe's fields include the computed attributes that an object literal must set to null.
	body := schemas.BodyOf(config, b.probe.release.Model(b.member.Data, b.member.Name).Fields)
	return b.newConfigStep(schemas.Apply, &schemas.Resource{Data: b.member.Data, Type: b.member.Name, Name: resourceName, Body: body})
}

func (b *caseBuilder) newPlan(config trace.Value) *schemas.Step {
	step := b.newApply(config)
	step.Kind = schemas.Plan
	return step
}

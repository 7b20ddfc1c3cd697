package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/cleanenv"
	"github.com/crosstest/crosstest/internal/solver"
	"github.com/crosstest/crosstest/internal/userprovider"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Probe calls one member of a provider directly over the plugin protocol, which is far cheaper than a run of
// Terraform. It only selects inputs: no verdict depends on its answers.
type Probe struct {
	member  userprovider.Member
	release *fixtures.Release
	runtime *fixtures.Runtime
	server  tfprotov6.ProviderServer
	schemas *tfprotov6.GetProviderSchemaResponse
	codec   codec
}

// NewProbe returns a probe of member, or of the provider's configuration if member is zero.
func NewProbe(ctx context.Context, release *fixtures.Release, member userprovider.Member) (p *Probe, err error) {
	defer cleanenv.Enter()()
	p = &Probe{member: member, release: release, runtime: fixtures.NewRuntime(false)}
	if p.server, err = release.Server(ctx, p.runtime); err != nil {
		return nil, err
	}
	if p.schemas, err = p.server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{}); err != nil {
		return nil, err
	}
	described := fixtures.DescribeProtocol(p.schemas)
	switch {
	case member.Name == "":
		p.codec = codec{p.schemas.Provider.ValueType(), described.ConfigFields()}
	case described.Type(member.Data, member.Name) == nil:
		return nil, fmt.Errorf("the provider does not serve %s", member.Name)
	case member.Data:
		p.codec = codec{p.schemas.DataSourceSchemas[member.Name].ValueType(), described.Type(true, member.Name).Fields}
	default:
		p.codec = codec{p.schemas.ResourceSchemas[member.Name].ValueType(), described.Type(false, member.Name).Fields}
	}
	return p, nil
}

// A codec converts the values of one schema to and from the protocol.
type codec struct {
	ty     tftypes.Type
	fields schemas.Fields
}

// encode panics if v does not have the schema's type, which call reports as a diagnostic.
func (c codec) encode(v trace.Value) *tfprotov6.DynamicValue {
	v = c.fields.Transform(v, func(f *schemas.Field, v, _ trace.Value) trace.Value {
		if v.Kind == trace.Null && f.HasBlockSyntax() {
			return f.EmptyBlockValue()
		}
		return v
	})
	encoded, err := tfprotov6.NewDynamicValue(c.ty, adapt.ToTFTypes(v, c.ty))
	if err != nil {
		panic(err)
	}
	return &encoded
}

func (c codec) decode(encoded *tfprotov6.DynamicValue) trace.Value {
	v, err := encoded.Unmarshal(c.ty)
	if err != nil {
		panic(err)
	}
	return adapt.FromTFTypes(v, c.fields.ObjectType())
}

// call returns the errors of the RPCs that send makes. A panic in the provider is an error too.
func (p *Probe) call(send func() ([]*tfprotov6.Diagnostic, error)) (diagnostics []solver.Diagnostic) {
	defer cleanenv.Enter()()
	defer p.runtime.Recorder.Drain()
	defer func() {
		if cause := recover(); cause != nil {
			diagnostics = []solver.Diagnostic{{Text: fmt.Sprint("panic: ", cause)}}
		}
	}()
	returned, err := send()
	if err != nil {
		return []solver.Diagnostic{{Text: err.Error()}}
	}
	for _, d := range returned {
		if d.Severity == tfprotov6.DiagnosticSeverityWarning {
			continue
		}
		var names []string
		for _, step := range d.Attribute.Steps() {
			if name, ok := step.(tftypes.AttributeName); ok {
				names = append(names, string(name))
			}
		}
		diagnostics = append(diagnostics, solver.Diagnostic{
			Attribute: strings.Join(names, "."), Text: strings.TrimSuffix(d.Summary+": "+d.Detail, ": "),
		})
	}
	return diagnostics
}

// Validate returns the errors that the provider's validators find in config.
func (p *Probe) Validate(ctx context.Context, config trace.Value) []solver.Diagnostic {
	return p.call(func() ([]*tfprotov6.Diagnostic, error) {
		switch encoded := p.codec.encode(config); {
		case p.member.Name == "":
			resp, err := p.server.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: encoded})
			return orZero(resp).Diagnostics, err
		case p.member.Data:
			resp, err := p.server.ValidateDataResourceConfig(ctx,
				&tfprotov6.ValidateDataResourceConfigRequest{TypeName: p.member.Name, Config: encoded})
			return orZero(resp).Diagnostics, err
		default:
			resp, err := p.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
				TypeName: p.member.Name, Config: encoded,
				ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
			})
			return orZero(resp).Diagnostics, err
		}
	})
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// configure gives resources their provider data. The caller must call stop.
func (p *Probe) configure(ctx context.Context, config trace.Value) (stop func()) {
	configCodec := codec{p.schemas.Provider.ValueType(), fixtures.DescribeProtocol(p.schemas).ConfigFields()}
	// The runs of the cases report a failure.
	p.call(func() ([]*tfprotov6.Diagnostic, error) {
		_, err := p.server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: configCodec.encode(config)})
		return nil, err
	})
	return func() { p.release.Stop(p.server) }
}

// plan returns the provider's plan for config. prior is null for a create.
func (p *Probe) plan(ctx context.Context, prior, config trace.Value) (resp tfprotov6.PlanResourceChangeResponse, _ []solver.Diagnostic) {
	diagnostics := p.call(func() ([]*tfprotov6.Diagnostic, error) {
		planned, err := p.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
			TypeName: p.member.Name, PriorState: p.codec.encode(prior), Config: p.codec.encode(config),
			ProposedNewState: p.codec.encode(proposeNewState(p.codec.fields, prior, config)),
		})
		resp = orZero(planned)
		return resp.Diagnostics, err
	})
	for i := range diagnostics {
		diagnostics[i].FromPlan = true
	}
	return resp, diagnostics
}

// proposeNewState approximates Terraform's merge of prior's computed values into config. It pairs elements by index.
func proposeNewState(fields schemas.Fields, prior, config trace.Value) trace.Value {
	if config.Kind == trace.Null {
		return config
	}
	entries := config.Entries()
	for _, f := range fields {
		switch v, old := entries[f.Name], prior.Get(f.Name); {
		case f.WriteOnly:
			delete(entries, f.Name)
		case v.Kind == trace.Null && f.Computed:
			entries[f.Name] = old
		case f.Nesting == schemas.Single:
			entries[f.Name] = proposeNewState(f.Fields, old, v)
		case f.IsBlock():
			v.Items = slices.Clone(v.Items)
			for i := range min(len(v.Items), len(old.Items)) {
				v.Items[i] = proposeNewState(f.Fields, old.Items[i], v.Items[i])
			}
			entries[f.Name] = v
		}
	}
	return trace.ObjectValue(entries)
}

// validateCreate is Validate, followed for a resource by the plan of a create.
func (p *Probe) validateCreate(ctx context.Context, config trace.Value) []solver.Diagnostic {
	diagnostics := p.Validate(ctx, config)
	if len(diagnostics) == 0 && !p.member.Data && p.member.Name != "" {
		_, diagnostics = p.plan(ctx, trace.Value{}, config)
	}
	return diagnostics
}

// create returns the state of a new resource with config.
func (p *Probe) create(ctx context.Context, config trace.Value) (state trace.Value, err error) {
	planned, diagnostics := p.plan(ctx, trace.Value{}, config)
	if len(diagnostics) == 0 {
		diagnostics = p.call(func() ([]*tfprotov6.Diagnostic, error) {
			resp, err := p.server.ApplyResourceChange(p.runtime.Recorder.WithAddress(ctx, getAddress(p.member), ""),
				&tfprotov6.ApplyResourceChangeRequest{
					TypeName: p.member.Name, PriorState: p.codec.encode(trace.Value{}), Config: p.codec.encode(config),
					PlannedState: planned.PlannedState, PlannedPrivate: planned.PlannedPrivate,
				})
			if orZero(resp).NewState != nil {
				state = p.codec.decode(resp.NewState)
			}
			return orZero(resp).Diagnostics, err
		})
	}
	if len(diagnostics) > 0 {
		return state, errors.New(diagnostics[0].Text)
	}
	return state, nil
}

// predictAction returns the action that applies config to prior, or "" if the plan fails.
func (p *Probe) predictAction(ctx context.Context, prior, config trace.Value) trace.Action {
	switch resp, diagnostics := p.plan(ctx, prior, config); {
	case len(diagnostics) > 0:
		return ""
	case len(resp.RequiresReplace) > 0:
		return trace.Replace
	case p.codec.decode(resp.PlannedState).Equal(prior):
		return trace.None
	default:
		return trace.Update
	}
}

func (p *Probe) isImportable(ctx context.Context, id string) bool {
	return !p.release.Model(false, p.member.Name).Type.WithoutID && len(p.call(func() ([]*tfprotov6.Diagnostic, error) {
		resp, err := p.server.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{TypeName: p.member.Name, ID: id})
		return orZero(resp).Diagnostics, err
	})) == 0
}

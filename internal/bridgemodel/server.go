package bridgemodel

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// Wrap returns inner, an instance of release, with the effects of the release's bridge settings.
func (m *Model) Wrap(inner tfprotov6.ProviderServer, release *fixtures.Release) tfprotov6.ProviderServer {
	if !HasEffect(release.Schema.Bridge) {
		return inner
	}
	return &server{ProviderServer: inner, model: m, release: release}
}

type server struct {
	tfprotov6.ProviderServer
	model   *Model
	release *fixtures.Release
	// config is the provider's configuration. Terraform configures an instance before it plans with it.
	config trace.Value
	// plans holds each address's last planned state as the provider returned it. Terraform plans again before each apply.
	plans sync.Map
	// updateInputs holds each address's inputs in the plan of an update, which precedes that of a replacement.
	updateInputs sync.Map
}

func (s *server) newChecker(ctx context.Context, m *fixtures.Model, settings *schemas.BridgedResource) *checker {
	return &checker{
		model: s.model, fields: m.Fields, settings: settings, sdk: s.release.Schema.SDKOf(m.Type), address: fixtures.GetAddress(ctx),
		provider: fixtures.PlainObject{Fields: s.release.Schema.ConfigFields(), Value: s.config},
	}
}

// checkConfig replaces a request's configuration with its inputs. It does nothing if settings is nil.
func (s *server) checkConfig(ctx context.Context, m *fixtures.Model, settings *schemas.BridgedResource, config **tfprotov6.DynamicValue, validating bool) error {
	if !hasResourceEffect(settings) {
		return nil
	}
	c := s.newChecker(ctx, m, settings)
	if c.validating = validating; validating { // Terraform validates before it configures.
		c.provider.Value = trace.UnknownValue
	}
	inputs, err := c.check(m.Decode(*config))
	if err == nil {
		*config, err = m.Encode(inputs, *config)
	}
	return err
}

// checkProviderConfig returns the provider's inputs, and their encoding without the extra configuration.
func (s *server) checkProviderConfig(ctx context.Context, config *tfprotov6.DynamicValue, validating bool) (trace.Value, *tfprotov6.DynamicValue, error) {
	m := s.release.ModelAt(schemas.ProviderAddress(""))
	c := s.newChecker(ctx, m, &schemas.BridgedResource{Fields: s.release.Schema.Bridge.GetProvider().Fields})
	c.validating = validating
	inputs, err := c.check(m.Decode(config))
	if err == nil {
		config, err = s.release.GetProviderConfig().Encode(inputs, config)
	}
	return inputs, config, err
}

func (s *server) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (resp *tfprotov6.ValidateProviderConfigResponse, err error) {
	checked := *req
	if _, checked.Config, err = s.checkProviderConfig(ctx, req.Config, true); err != nil {
		return nil, err
	}
	if resp, err = s.ProviderServer.ValidateProviderConfig(ctx, &checked); err == nil {
		resp.PreparedConfig = nil // It lacks the extra configuration, and Terraform only logs it.
	}
	return resp, err
}

func (s *server) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (_ *tfprotov6.ConfigureProviderResponse, err error) {
	checked := *req // Cases that share a provider share the request.
	if s.config, checked.Config, err = s.checkProviderConfig(ctx, req.Config, false); err != nil {
		return nil, err
	}
	self := fixtures.PlainObject{Fields: s.release.Schema.ConfigFields(), Value: s.config}
	if err := fixtures.EvalPreConfigure(s.release.Schema.Bridge.GetProvider().PreConfigure, self); err != nil {
		return nil, err
	}
	return s.ProviderServer.ConfigureProvider(ctx, &checked)
}

func (s *server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if err := s.checkConfig(ctx, s.release.Model(false, req.TypeName), s.release.Schema.Bridge.Resource(req.TypeName), &req.Config, true); err != nil {
		return nil, err
	}
	return s.ProviderServer.ValidateResourceConfig(ctx, req)
}

func (s *server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	if err := s.checkConfig(ctx, s.release.Model(true, req.TypeName), s.release.Schema.Bridge.DataSource(req.TypeName), &req.Config, true); err != nil {
		return nil, err
	}
	return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
}

func (s *server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	if err := s.checkConfig(ctx, s.release.Model(true, req.TypeName), s.release.Schema.Bridge.DataSource(req.TypeName), &req.Config, false); err != nil {
		return nil, err
	}
	return s.ProviderServer.ReadDataSource(ctx, req)
}

// newCall returns nil if the type's settings have no effect.
func (s *server) newCall(ctx context.Context, typeName string) *resourceCall {
	settings, m := s.release.Schema.Bridge.Resource(typeName), s.release.Model(false, typeName)
	if !hasResourceEffect(settings) {
		return nil
	}
	delta := s.release.Schema.Bridge.RawStateDelta
	return &resourceCall{checker: s.newChecker(ctx, m, settings), schema: m, restoresOutputs: delta == nil || *delta}
}

// UpgradeResourceState gives an upgrader the provider's own ID in place of the computed one.
func (s *server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	c := s.newCall(ctx, req.TypeName)
	if c == nil || c.settings.ComputeID == nil || req.RawState == nil {
		return s.ProviderServer.UpgradeResourceState(ctx, req)
	}
	raw, err := adapt.DecodeJSON[map[string]any](req.RawState.JSON)
	if err != nil {
		return nil, err
	}
	storedID, _ := raw["id"].(string)
	if original := load(s.model, &s.model.providerStates, objectKey{req.TypeName, storedID}); original.Kind == trace.Object {
		raw["id"] = original.Get("id").Text
		if req.RawState.JSON, err = json.Marshal(raw); err != nil {
			return nil, err
		}
	}
	resp, err := s.ProviderServer.UpgradeResourceState(ctx, req)
	if err != nil {
		return nil, err
	}
	if state := c.schema.Decode(resp.UpgradedState); state.Kind == trace.Object {
		c.replace(&resp.UpgradedState, state.With("id", trace.StringValue(storedID)))
	}
	return resp, c.err
}

func (s *server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	c := s.newCall(ctx, req.TypeName)
	if c == nil {
		return s.ProviderServer.ReadResource(ctx, req)
	}
	if c.loadPrior(&req.CurrentState); c.err != nil {
		return nil, c.err
	}
	resp, err := s.ProviderServer.ReadResource(ctx, req)
	if err != nil {
		return nil, err
	}
	if state := c.schema.Decode(resp.NewState); state.Kind == trace.Object {
		store(s.model, &s.model.inputs, c.getKey(state), refreshInputs(c.fields, c.settings.Fields, c.priorInputs, state))
		c.storeState(&resp.NewState, state, true)
	}
	return resp, c.err
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	c, stored := s.newCall(ctx, req.TypeName), req.PriorState
	if c == nil {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	c.loadPrior(&req.PriorState)
	if config := c.schema.Decode(req.Config); config.Kind == trace.Object {
		inputs := c.checkRequest(&req.Config)
		s.recordRegenerated(c)
		c.replace(&req.ProposedNewState, updateProposedState(c.fields, c.restoreProposed(req.ProposedNewState, config), c.prior, config, inputs))
	}
	if c.err != nil {
		return nil, c.err
	}
	resp, err := s.ProviderServer.PlanResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	s.plans.Store(c.address, resp.PlannedState)
	if planned := c.schema.Decode(resp.PlannedState); planned.Equal(c.prior) && planned.Kind == trace.Object && !c.stored.Equal(c.prior) {
		resp.PlannedState = stored
	} else if planned.Kind == trace.Object {
		resp.RequiresReplace = append(resp.RequiresReplace, c.listForcedReplacements(planned)...)
		c.replace(&resp.PlannedState, c.toStored(planned, false))
	}
	resp.UnsafeToUseLegacyTypeSystem = resp.UnsafeToUseLegacyTypeSystem || c.modified //nolint:staticcheck // The plan does not follow from the configuration.
	return resp, c.err
}

func (s *server) recordRegenerated(c *resourceCall) {
	if c.prior.Kind == trace.Object {
		s.updateInputs.Store(c.address, c.inputs)
	} else if kept, replacing := s.updateInputs.LoadAndDelete(c.address); replacing {
		var paths []string
		for path, input := range c.inputs {
			if input.isDefault && !input.value.Equal(kept.(storedInputs)[path].value) {
				paths = append(paths, path)
			}
		}
		store(s.model, &s.model.regenerated, objectKey{id: c.address}, paths)
	}
}

func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	c := s.newCall(ctx, req.TypeName)
	if c == nil {
		return s.ProviderServer.ApplyResourceChange(ctx, req)
	}
	c.loadPrior(&req.PriorState)
	deleting := c.schema.Decode(req.PlannedState).Kind == trace.Null
	if !deleting {
		c.checkRequest(&req.Config)
		if planned, ok := s.plans.Load(c.address); ok && c.transformsState() {
			req.PlannedState = planned.(*tfprotov6.DynamicValue)
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	if state := c.schema.Decode(resp.NewState); state.Kind == trace.Object {
		if !deleting {
			store(s.model, &s.model.inputs, c.getKey(state), c.inputs)
		}
		c.storeState(&resp.NewState, state, c.prior.Kind == trace.Null)
	}
	resp.UnsafeToUseLegacyTypeSystem = resp.UnsafeToUseLegacyTypeSystem || c.modified //nolint:staticcheck // as in the plan
	return resp, c.err
}

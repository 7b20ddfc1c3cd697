package tfdriver

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/crosstest/crosstest/fixtures"
)

// identitySince is the first minor version that stores resource identity.
const identitySince = 12

// An identityStore keeps one case's resource identities for a CLI that does not, so that a case has the
// same result with every CLI. The zero value is ready to use.
type identityStore struct {
	mu sync.Mutex
	// identities is keyed by getKey.
	identities map[string]*tfprotov6.ResourceIdentityData
}

func (s *identityStore) checkpoint() (restore func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved := maps.Clone(s.identities)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.identities = maps.Clone(saved)
	}
}

// An identityCarrier passes identities from a provider's responses to its later requests, as Terraform 1.12 does.
type identityCarrier struct {
	tfprotov6.ProviderServer
	store   *identityStore
	release *fixtures.Release
	schemas map[string]*tfprotov6.ResourceIdentitySchema
}

// getKey returns "" if the type has no identity or the state is null. An identity of another schema is not found.
func (c identityCarrier) getKey(ctx context.Context, typeName string, state *tfprotov6.DynamicValue) string {
	schema := c.schemas[typeName]
	if schema == nil {
		return ""
	}
	object := c.release.Model(false, typeName).Decode(state)
	if len(object.Items) == 0 {
		return ""
	}
	id := object.Get("id").Text
	if id == "" {
		id = fixtures.GetAddress(ctx)
	}
	return fmt.Sprint(typeName, schema.Version, schema.ValueType(), id)
}

func (c identityCarrier) load(ctx context.Context, typeName string, state *tfprotov6.DynamicValue) *tfprotov6.ResourceIdentityData {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	return c.store.identities[c.getKey(ctx, typeName, state)]
}

func (c identityCarrier) save(ctx context.Context, typeName string, state *tfprotov6.DynamicValue, identity *tfprotov6.ResourceIdentityData) {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	if key := c.getKey(ctx, typeName, state); key != "" {
		if c.store.identities == nil {
			c.store.identities = map[string]*tfprotov6.ResourceIdentityData{}
		}
		c.store.identities[key] = identity
	}
}

func (c identityCarrier) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	req.CurrentIdentity = c.load(ctx, req.TypeName, req.CurrentState)
	resp, err := c.ProviderServer.ReadResource(ctx, req)
	if err == nil && resp.NewIdentity != nil {
		c.save(ctx, req.TypeName, resp.NewState, resp.NewIdentity)
	}
	return resp, err
}

func (c identityCarrier) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	req.PriorIdentity = c.load(ctx, req.TypeName, req.PriorState)
	return c.ProviderServer.PlanResourceChange(ctx, req)
}

func (c identityCarrier) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	req.PlannedIdentity = c.load(ctx, req.TypeName, req.PriorState) // The SDKs reject a plan that changes it.
	resp, err := c.ProviderServer.ApplyResourceChange(ctx, req)
	if err == nil {
		c.save(ctx, req.TypeName, resp.NewState, resp.NewIdentity)
	}
	return resp, err
}

func (x *mux) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	resp := &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: map[string]*tfprotov6.ResourceIdentitySchema{}}
	for tagged := range x.schema.ResourceSchemas {
		if to := x.routes[tagged]; to.identitySchemas[to.typeName] != nil {
			resp.IdentitySchemas[tagged] = to.identitySchemas[to.typeName]
		}
	}
	return resp, nil
}

func (x *mux) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return forward(ctx, x, x.resolveRoute(&req.TypeName), req, tfprotov6.ProviderServer.UpgradeResourceIdentity)
}

// filterIdentity returns nil if the route's type declares no identity, for which Terraform would reject one.
func (to route) filterIdentity(identity *tfprotov6.ResourceIdentityData) *tfprotov6.ResourceIdentityData {
	if to.identitySchemas[to.typeName] == nil {
		return nil
	}
	return identity
}

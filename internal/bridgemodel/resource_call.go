package bridgemodel

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A resourceCall converts the values of one request about a resource between the form that Terraform
// stores and the form that the provider sees. Errors accumulate in err.
type resourceCall struct {
	*checker
	schema *fixtures.Model
	// stored is the prior state as Terraform has it.
	stored trace.Value
	// restoresOutputs is set if the raw state delta undoes transform_outputs.
	restoresOutputs bool
	// modified is set once a value of the request or the response has been replaced.
	modified bool
}

func (c *resourceCall) getKey(state trace.Value) objectKey {
	return objectKey{c.schema.Type.Name, cmp.Or(state.Get("id").Text, c.address)}
}

// getStateKey distinguishes an object from its replacement when compute_id gives both one ID.
func (c *resourceCall) getStateKey(state trace.Value) objectKey {
	return objectKey{c.schema.Type.Name, c.address + state.String()}
}

func (c *resourceCall) replace(encoded **tfprotov6.DynamicValue, v trace.Value) {
	if !v.Equal(c.schema.Decode(*encoded)) {
		replacement, err := c.schema.Encode(v, *encoded)
		*encoded, c.modified, c.err = replacement, true, errors.Join(c.err, err)
	}
}

func (c *resourceCall) checkRequest(config **tfprotov6.DynamicValue) trace.Value {
	inputs, _ := c.check(c.schema.Decode(*config)) // The error is in c.err.
	c.replace(config, inputs)
	return inputs
}

func (c *resourceCall) transformsState() bool {
	return c.settings.ComputeID != nil || slices.ContainsFunc(c.settings.Fields, func(f *schemas.BridgedField) bool {
		return f.TransformOutputs != nil || f.TransformFromState != nil
	})
}

func (c *resourceCall) transform(state trace.Value, selectExpr func(*schemas.BridgedField) *schemas.Expr) trace.Value {
	return transformSettings(c.fields, c.settings.Fields, state, func(at location, v trace.Value) trace.Value {
		v, err := fixtures.EvalTransform(selectExpr(at.setting), v, at.field.ValueType())
		c.err = errors.Join(c.err, err)
		return v
	})
}

// loadPrior converts the request's prior state for the provider, and loads the object's stored inputs.
func (c *resourceCall) loadPrior(state **tfprotov6.DynamicValue) {
	if c.stored = c.schema.Decode(*state); c.stored.Kind != trace.Object {
		return
	}
	c.prior = c.transform(c.stored, func(f *schemas.BridgedField) *schemas.Expr { return f.TransformFromState })
	original := load(c.model, &c.model.providerStates, c.getStateKey(c.stored))
	if original.Kind == trace.Null { // A state upgrade has changed it.
		original = load(c.model, &c.model.providerStates, c.getKey(c.stored))
	}
	if c.settings.ComputeID != nil && original.Kind == trace.Object {
		c.prior = c.prior.With("id", original.Get("id"))
	}
	for _, f := range c.settings.Fields {
		if c.restoresOutputs && f.TransformOutputs != nil && f.TransformFromState == nil && original.Get(f.Path).Kind == c.prior.Get(f.Path).Kind {
			c.prior = c.prior.With(f.Path, original.Get(f.Path))
		}
	}
	c.priorInputs = load(c.model, &c.model.inputs, c.getKey(c.prior))
	c.replace(state, c.prior)
}

// restoreProposed returns the proposed state with the provider's form of what Terraform copied from the prior state.
func (c *resourceCall) restoreProposed(encoded *tfprotov6.DynamicValue, config trace.Value) trace.Value {
	proposed := c.schema.Decode(encoded)
	for _, f := range c.fields {
		if f.Computed && config.Get(f.Name).Kind == trace.Null && !c.stored.Get(f.Name).Equal(c.prior.Get(f.Name)) {
			proposed = proposed.With(f.Name, c.prior.Get(f.Name))
		}
	}
	return proposed
}

// toStored converts a state from the provider. Pulumi computes an ID only on a create and a read, and otherwise keeps it.
func (c *resourceCall) toStored(state trace.Value, computesID bool) trace.Value {
	converted := c.transform(state, func(f *schemas.BridgedField) *schemas.Expr { return f.TransformOutputs })
	switch {
	case c.settings.ComputeID == nil:
	case computesID:
		id, err := fixtures.EvalComputeID(c.settings.ComputeID, fixtures.PlainObject{Fields: c.fields, Value: converted})
		converted, c.err = converted.With("id", trace.StringValue(id)), errors.Join(c.err, err)
	case c.stored.Kind == trace.Object:
		converted = converted.With("id", c.stored.Get("id"))
	}
	return converted
}

// storeState is toStored for a state that Terraform keeps, and replaces it in a response.
func (c *resourceCall) storeState(encoded **tfprotov6.DynamicValue, state trace.Value, computesID bool) {
	converted := c.toStored(state, computesID)
	store(c.model, &c.model.providerStates, c.getKey(converted), state)
	store(c.model, &c.model.providerStates, c.getStateKey(converted), state)
	c.replace(encoded, converted)
}

// listForcedReplacements returns the paths of the force_new fields that planned changes.
func (c *resourceCall) listForcedReplacements(planned trace.Value) (paths []*tftypes.AttributePath) {
	isEmpty := func(v trace.Value) bool { return v.Kind == trace.Null || v.IsZero() } // SDKv2 does not distinguish them.
	for _, setting := range c.settings.Fields {
		before, after := c.prior.Get(setting.Path), planned.Get(setting.Path)
		if setting.ForceNew && c.prior.Kind == trace.Object && !before.Equal(after) && (!isEmpty(before) || !isEmpty(after)) {
			paths = append(paths, tftypes.NewAttributePath().WithAttributeName(setting.Path))
		}
	}
	return paths
}

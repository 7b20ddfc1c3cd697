package tfdriver

import (
	"context"
	"errors"
	"slices"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// planImported plans a configuration that is generated from the resource that step has just imported.
func (s *session) planImported(ctx context.Context, step *schemas.Step, release *fixtures.Release) *trace.ImportPlan {
	address, fields := step.Target(), release.ModelAt(step.Target()).Fields
	plan := &trace.ImportPlan{Config: generateConfig(s.state[address].Value, fields, release.Schema.SDKAt(address))}
	op := &operation{ctx: ctx, session: s, release: release, kind: schemas.Plan, config: s.applied.ProvidersOnly()}
	op.config.Resources = append(
		slices.DeleteFunc(op.config.Resources, func(r *schemas.Resource) bool { return r.Address() == address }),
		&schemas.Resource{Type: step.Type, Name: step.Name, Body: schemas.BodyOf(plan.Config, fields)})
	op.stored, _ = s.splitForImport(step, op.config)
	if s.driver.batcher.submit(op); op.err != nil || ctx.Err() != nil {
		plan.Error = errors.Join(op.err, context.Cause(ctx)).Error()
		return plan
	}
	plan.Error, plan.Action, plan.Paths = op.result.Error, op.result.Changes[address].Action, op.result.Changes[address].Paths
	return plan
}

// generateConfig returns the configuration that sets each configurable field to its value in state, as
// `terraform plan -generate-config-out` does. Unlike that command it keeps sensitive values, as `pulumi import` does.
func generateConfig(state trace.Value, fields schemas.Fields, sdk schemas.SDK) trace.Value {
	if id := fields.Get("id"); sdk != schemas.Framework && id != nil && id.Computed {
		state = state.With("id", trace.Value{})
	}
	return fields.Transform(removeSecretMarks(state), func(f *schemas.Field, v, _ trace.Value) trace.Value {
		isUnsetString := sdk != schemas.Framework && !f.Required && v.Equal(trace.StringValue(""))
		if f.IsComputedOnly() || isUnsetString {
			return trace.Value{}
		}
		return v
	})
}

// removeSecretMarks unmarks v, since a mark that the state lacks would be planned as an update.
func removeSecretMarks(v trace.Value) trace.Value {
	v.Secret = false
	return v.MapItems(removeSecretMarks)
}

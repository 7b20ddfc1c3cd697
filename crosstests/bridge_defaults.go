package crosstests

import (
	"context"
	"os"
	"reflect"
	"sync"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// readDefault returns the default to give the bridge in place of original, and its description for
// Terraform's side, which is nil if it has no effect. self maps the object that contains f.
func (r *settingsReader) readDefault(original *info.Default, f *schemas.Field, self bridged.PlainMapping) (*info.Default, *schemas.BridgedDefault) {
	if original == nil || f.IsBlock() || f.IsComputedOnly() {
		return original, nil
	}
	toValue := func(given any, err error) (trace.Value, error) {
		if err != nil {
			return trace.Value{}, nil // Terraform needs no default, so the failure is Pulumi's alone.
		}
		property, ok := given.(resource.PropertyValue)
		if !ok {
			property = resource.NewPropertyValue(given)
		}
		return adapt.Conform(bridged.FromProperty(property), f.Type)
	}
	switch given := original.Value; {
	case len(original.EnvVars) == 0 && original.Config != "":
		for _, setting := range r.config.Fields {
			if r.config.GetPulumiName(setting.Name) == original.Config {
				return original, &schemas.BridgedDefault{Config: setting.Name}
			}
		}
		return original, nil
	case len(original.EnvVars) > 0 || given != nil:
		for _, variable := range original.EnvVars {
			if text := os.Getenv(variable); text != "" {
				given = text
				break
			}
		}
		if v, err := toValue(given, nil); err == nil && v.Kind != trace.Null {
			return original, &schemas.BridgedDefault{Value: schemas.Literal(v)}
		}
		return original, nil
	case original.ComputeDefault == nil && original.From == nil:
		return original, nil
	}
	replacement := &info.Default{AutoNamed: original.AutoNamed, ComputeDefault: makeRepeatable(original)}
	token := r.token
	return replacement, &schemas.BridgedDefault{Func: func(request schemas.DefaultRequest) (trace.Value, error) {
		options := info.ComputeDefaultOptions{
			URN: resource.NewURN("test", "crosstest", "", tokens.Type(token), request.Address), Seed: request.Seed,
			Properties: self.ToProperties(request.Inputs),
		}
		if request.Prior.Kind != trace.Null {
			options.PriorValue = bridged.ToProperty(request.Prior)
			options.PriorState = resource.PropertyMap{resource.PropertyKey(self.GetPulumiName(f.Name)): options.PriorValue}
		}
		return toValue(replacement.ComputeDefault(context.Background(), options))
	}}
}

// makeRepeatable returns d's callback. If that ignores the seed and is random, it is memoized by seed, so that
// both sides get the same value for a resource at a step.
func makeRepeatable(d *info.Default) func(context.Context, info.ComputeDefaultOptions) (any, error) {
	compute := d.ComputeDefault
	if compute == nil {
		compute = func(_ context.Context, o info.ComputeDefaultOptions) (any, error) {
			return d.From(&info.PulumiResource{URN: o.URN, Properties: o.Properties, Seed: o.Seed, Autonaming: o.Autonaming})
		}
	}
	var randomValues sync.Map
	return func(ctx context.Context, options info.ComputeDefaultOptions) (any, error) {
		value, err := compute(ctx, options)
		if again, _ := compute(ctx, options); err == nil && !reflect.DeepEqual(value, again) {
			value, _ = randomValues.LoadOrStore(string(options.Seed), value)
		}
		return value, err
	}
}

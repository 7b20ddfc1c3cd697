package program

import (
	"context"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

func awaitOutput(ctx *pulumi.Context, o pulumi.Output) (internals.UnsafeAwaitOutputResult, error) {
	return internals.UnsafeAwaitOutput(ctx.Context(), o)
}

// newResolvedOutput returns an output of v that, unlike pulumi.ToOutput, does not merge the outputs inside v.
func newResolvedOutput(v any) pulumi.Output {
	output, resolve, _ := pulumi.NewOutput() //nolint:staticcheck // It is resolved at once, so no context need wait for it.
	resolve(v)
	return output
}

// toSDK converts a value in Pulumi form to what the Go SDK takes.
func toSDK(v trace.Value) any {
	if v.Secret {
		v.Secret = false
		return pulumi.ToSecret(newResolvedOutput(toSDK(v)))
	}
	if content, isArchive, ok := shapes.GetAssetContent(v); isArchive {
		return pulumi.NewAssetArchive(map[string]any{fixtures.ArchiveEntry: pulumi.NewStringAsset(content)})
	} else if ok {
		return pulumi.NewStringAsset(content)
	}
	switch v.Kind {
	case trace.Unknown:
		return pulumi.UnsafeUnknownOutput(nil)
	case trace.List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = toSDK(item)
		}
		return items
	case trace.Map:
		entries := make(map[string]any, len(v.Items))
		for i, key := range v.Keys {
			entries[key] = toSDK(v.Items[i])
		}
		return entries
	default:
		return shapes.ToScalar(v)
	}
}

// serializeAssets replaces an SDK asset or archive, alone or as a property, with its Pulumi form.
func serializeAssets(v any) any {
	switch x := v.(type) {
	case pulumi.Asset:
		return adapt.ToGo(shapes.NewAsset(x.Text(), false))
	case pulumi.Archive:
		if entry, ok := x.Assets()[fixtures.ArchiveEntry].(pulumi.Asset); ok {
			return adapt.ToGo(shapes.NewAsset(entry.Text(), true))
		}
	case map[string]any:
		serialized := maps.Clone(x)
		for key, item := range x {
			serialized[key] = serializeAssets(item)
		}
		return serialized
	}
	return v
}

func toInputs(object trace.Value) pulumi.Map {
	inputs := pulumi.Map{}
	for i, key := range object.Keys {
		item := object.Items[i]
		item.Secret = item.Secret || object.Secret
		inputs[key] = newResolvedOutput(toSDK(item))
	}
	return inputs
}

// computeAsync returns an output of the value, in Pulumi form, that compute returns. compute may block.
func (s *scope) computeAsync(compute func() (trace.Value, []pulumi.Resource, error)) pulumi.Output {
	output, resolve, reject := s.ctx.NewOutput()
	go func() {
		inner, err := guard.Call(s.ctx.Context(), 0, func(ctx context.Context) (pulumi.Output, error) {
			v, from, err := compute()
			return pulumi.OutputWithDependencies(context.WithoutCancel(ctx), newResolvedOutput(toSDK(v)), from...), err
		})
		if err != nil {
			reject(err)
		} else {
			resolve(inner)
		}
	}()
	return output
}

// newInput is computeAsync for the value of an expression.
func (s *scope) newInput(to *shapes.Shape, await func() (resolvedValue, error)) pulumi.Output {
	return s.computeAsync(func() (trace.Value, []pulumi.Resource, error) {
		value, err := await()
		if err != nil {
			return trace.Value{}, nil, err
		}
		v, err := to.CtyToPulumi(value.value)
		return v, value.sources, err
	})
}

// buildInputs returns a property for each field that a body sets, unless explicit replaces them all.
func (s *scope) buildInputs(body *schemas.Body, explicit *schemas.Expr, to *shapes.Shape, class shapes.Class) (pulumi.Map, error) {
	if explicit != nil {
		v, err := evalConstant(explicit, shapes.Untyped)
		return toInputs(class.PrepareInputs(v)), err
	}
	inputs := toInputs(class.PrepareInputs(trace.MapValue(nil)))
	for _, name := range listInputNames(body, to) {
		only := body.SelectField(name)
		pulumiName, shape := to.GetPulumiName(name)
		references := only.References()
		compute := func() (trace.Value, []pulumi.Resource, error) {
			ctx, from, err := s.awaitContext(references)
			if err != nil {
				return trace.Value{}, nil, err
			}
			object, err := only.Eval(ctx, to.Fields)
			if err != nil {
				return trace.Value{}, nil, err
			}
			v, err := shape.ToPulumi(object.Get(name), nil)
			return class.PrepareInput(pulumiName, v), from, err
		}
		if len(references) > 0 || len(s.pkg.Functions) > 0 {
			inputs[pulumiName] = s.computeAsync(compute)
			continue
		}
		v, _, err := compute()
		if err != nil {
			return nil, err
		}
		inputs[pulumiName] = newResolvedOutput(toSDK(v))
	}
	return inputs, nil
}

func (s *scope) evaluate(e *schemas.Expr, sensitive bool) (resolvedValue, error) {
	ctx, from, err := s.awaitContext(e.References())
	if err != nil {
		return resolvedValue{}, err
	}
	v, err := e.Eval(ctx)
	if sensitive {
		v = v.Mark(adapt.Sensitive)
	}
	return resolvedValue{v, from}, err
}

// fromSDK converts what an output resolved to, into Pulumi form.
func fromSDK(result internals.UnsafeAwaitOutputResult) (trace.Value, error) {
	v, err := adapt.FromGo(serializeAssets(result.Value))
	if !result.Known {
		v, err = trace.UnknownValue, nil
	}
	v.Secret = result.Secret
	return v, err
}

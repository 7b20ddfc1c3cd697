package tfdriver

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crosstest/crosstest/trace"
)

// addReplaceOnChanges gives Pulumi's replaceOnChanges option its meaning in Terraform: the resource's paths require
// replacement, as if the provider had said so. Terraform itself drops the paths whose values are equal.
func (r route) addReplaceOnChanges(prior *tfprotov6.DynamicValue, resp *tfprotov6.PlanResourceChangeResponse) {
	for address, resource := range r.member.config.AllResources() {
		if resource.ReplaceOnChanges == nil || address != r.address || resp.PlannedState == nil {
			continue
		}
		ty := r.schema.ResourceSchemas[r.typeName].ValueType()
		before, priorErr := prior.Unmarshal(ty)
		after, plannedErr := resp.PlannedState.Unmarshal(ty)
		if priorErr != nil || plannedErr != nil || before.IsNull() || after.IsNull() {
			return // Terraform reports a value that does not decode.
		}
		paths, _ := resource.GetReplaceOnChangesPaths(r.member.release.ModelAt(address).Fields) // Validate has checked them.
		for _, path := range paths {
			converted := toAttributePath(path)
			_, _, priorErr = tftypes.WalkAttributePath(before, converted)
			// Terraform rejects a path that neither value has.
			if _, _, plannedErr = tftypes.WalkAttributePath(after, converted); priorErr == nil || plannedErr == nil {
				resp.RequiresReplace = append(resp.RequiresReplace, converted)
			}
		}
	}
}

func toAttributePath(path trace.Path) *tftypes.AttributePath {
	converted := tftypes.NewAttributePath()
	for _, step := range path {
		switch step.In {
		case trace.List:
			converted = converted.WithElementKeyInt(step.Index)
		case trace.Map:
			converted = converted.WithElementKeyString(step.Key)
		default:
			converted = converted.WithAttributeName(step.Key)
		}
	}
	return converted
}

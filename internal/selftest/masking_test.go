package selftest

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/divergences"
	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/internal/testutil/faults"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const secondResource = "bystander.main"

var (
	wrongValue  = trace.StringValue("WRONG")
	siblingPath = trace.Path{}.Attr(faults.SiblingAttribute)
)

// addFaultTargets returns entry with one more attribute in each type and block, and an unrelated second resource.
func addFaultTargets(entry *schemas.Case) *schemas.Case {
	c := entry.Clone()
	c.Resources = append(c.Resources, &schemas.Type{Name: schemas.ParseAddress(secondResource).Type})
	releases := []*schemas.Provider{&c.Provider}
	setSibling := func(body *schemas.Body) {
		body.Attributes = append(body.Attributes, &schemas.Attribute{Name: faults.SiblingAttribute, Expr: schemas.MustParseExpr(`"expected"`)})
	}
	for _, step := range c.Steps {
		if step.Release != nil {
			releases = append(releases, step.Release)
		}
		if step.Kind == schemas.Existing && step.State != nil {
			step.State = schemas.MustParseExpr(fmt.Sprintf(`merge(%s, { %s = "expected" })`, step.State, faults.SiblingAttribute))
		}
		if step.Config == nil {
			continue
		}
		address := schemas.ParseAddress(secondResource)
		step.Config.Resources = append(step.Config.Resources, &schemas.Resource{Type: address.Type, Name: address.Name})
		for _, r := range step.Config.AllResources() {
			setSibling(&r.Body)
		}
		for _, p := range step.Config.Providers {
			if c.Config != nil {
				setSibling(&p.Body)
			}
		}
	}
	for _, release := range releases {
		for _, t := range slices.Concat(release.Resources, release.DataSources, []*schemas.Type{release.Config}) {
			if t != nil {
				t.Fields = append(t.Fields, &schemas.Field{Name: faults.SiblingAttribute, Type: cty.String})
			}
		}
	}
	return c
}

// plantValue returns v with wrongValue at path, in every element of a set.
func plantValue(v trace.Value, path trace.Path) trace.Value {
	switch {
	case len(path) == 0 && v.Kind == trace.Object:
		return v.With(faults.SiblingAttribute, wrongValue)
	case len(path) == 0:
		return wrongValue
	case path[0].In == trace.Object:
		return v.With(path[0].Key, plantValue(v.Get(path[0].Key), path[1:]))
	case path[0].In == trace.Map:
		entries := v.Entries()
		entries[path[0].Key] = plantValue(v.Get(path[0].Key), path[1:])
		return trace.MapValue(entries)
	default:
		return v.MapItems(func(item trace.Value) trace.Value { return plantValue(item, path[1:]) })
	}
}

// plantFault returns Pulumi's trace with a wrong value at the location of f.
func plantFault(pulumi trace.Trace, f compare.Finding) trace.Trace {
	pulumi = slices.Clone(pulumi)
	step := &pulumi[f.Step-1]
	step.Calls, step.Changes, step.State, step.Results = slices.Clone(step.Calls), cloneMap(step.Changes), cloneMap(step.State), cloneMap(step.Results)
	change, stored := step.Changes[f.Address], step.State[f.Address]
	switch {
	case f.Aspect == compare.Inputs:
		for i, call := range step.Calls {
			if call.Address == f.Address && call.Callback == f.Callback {
				step.Calls[i].Inputs = maps.Clone(call.Inputs)
				step.Calls[i].Inputs[f.Part] = plantValue(call.Inputs[f.Part], f.Path)
			}
		}
	case f.Aspect == compare.Action:
		change.Action = "WRONG"
		step.Changes[f.Address] = change
	case f.Aspect == compare.Calls && f.Callback != "":
		for i, phase := range []trace.Phase{trace.Planning, trace.Planning, trace.Applying, trace.Applying} {
			config := trace.ObjectValue(nil).With(faults.SiblingAttribute, trace.StringValue(fmt.Sprint(wrongValue.Text, i)))
			inputs := map[trace.Part]trace.Value{trace.PartConfig: config, trace.PartState: stored.Value}
			step.Calls = append(step.Calls, trace.Call{Callback: f.Callback, Phase: phase, Address: f.Address, Inputs: inputs})
		}
	case f.Aspect == compare.Calls:
		step.Calls = append(step.Calls, trace.Call{Callback: trace.OnImport, Phase: trace.Applying, Address: f.Address})
	case f.Aspect == compare.Error:
		step.Failed, step.Error, step.DisplayedDiagnostics = trace.Applying, wrongValue.Text, nil
	case f.Aspect == compare.Planned || f.Aspect == compare.Paths:
		change.Planned = plantValue(change.Planned, f.Path)
		step.Changes[f.Address] = change
	case f.Part == compare.PartResult:
		step.Results[f.Address] = plantValue(step.Results[f.Address], f.Path)
	case schemas.ParseAddress(f.Address).IsManaged():
		stored.Value, stored.Stale = plantValue(stored.Value, f.Path), false
		step.State[f.Address] = stored
	case f.Aspect == compare.Secrecy && f.Address == schemas.ProviderAddress(""): // A provider has no state but its configuration.
		f.Aspect, f.Callback, f.Part = compare.Inputs, trace.OnConfigure, trace.PartConfig
		return plantFault(pulumi, f)
	default: // The hashes of Configure or of a data source come from the getters.
		f.Aspect, f.Part = compare.Inputs, trace.PartGetters
		return plantFault(pulumi, f)
	}
	return pulumi
}

func cloneMap[V any](m map[string]V) map[string]V {
	clone := map[string]V{}
	maps.Copy(clone, m)
	return clone
}

// listFaultLocations returns the location of f, and the sibling attribute of its resource and of a second resource,
// both in the raw config of each call that the two sides make and in the state.
func listFaultLocations(result crosstests.Result, f compare.Finding) []compare.Finding {
	locations := []compare.Finding{f}
	terraform, pulumi := result.Terraform[f.Step-1], result.PulumiOf(f)[f.Step-1]
	for _, address := range slices.Compact([]string{f.Address, secondResource}) {
		if _, stored := terraform.State[address]; (stored || address == secondResource) && !terraform.State[address].Stale && !pulumi.State[address].Stale {
			locations = append(locations, compare.Finding{Step: f.Step, Aspect: compare.State, Address: address, Path: siblingPath})
		}
		for _, callback := range []trace.Callback{trace.OnConfigure, trace.OnReadData, trace.OnCreate, trace.OnUpdate} {
			isMade := func(c trace.Call) bool { return c.Address == address && c.Callback == callback }
			if slices.ContainsFunc(terraform.Calls, isMade) && slices.ContainsFunc(pulumi.Calls, isMade) && terraform.Failed != trace.Planning && pulumi.Failed != trace.Planning {
				locations = append(locations, compare.Finding{
					Step: f.Step, Aspect: compare.Inputs, Address: address, Callback: callback, Part: trace.PartConfig, Path: siblingPath,
				})
			}
		}
	}
	return locations
}

// Faults are planted in the trace, so that they also reach an entry whose divergence stops Pulumi before any RPC.
func TestKnownDivergenceMasksNoOtherFault(t *testing.T) {
	catalogue := divergences.Bundled()
	var cases []*schemas.Case
	for _, entry := range append(slices.Clone(catalogue), readMatchCases(t)...) {
		cases = append(cases, addFaultTargets(entry))
	}
	// A second resource can remove an entry's finding, so those cases also run as they are.
	results, tested := runAll(t, crosstests.Options{}, cases), map[string]bool{}
	var unextended []*schemas.Case
	for i, entry := range catalogue {
		if !slices.ContainsFunc(results[i].Findings, func(f compare.Finding) bool { return f.Known == entry.Known.ID }) {
			unextended = append(unextended, entry)
		}
	}
	for _, result := range append(results, runAll(t, crosstests.Options{}, unextended)...) {
		require.Empty(t, result.Error, result.Case)
		for _, known := range result.Findings {
			if !known.IsCause() || known.Known == "" {
				continue
			}
			tested[known.Known] = true
			for _, location := range listFaultLocations(result, known) {
				pulumi := plantFault(result.PulumiOf(known), location)
				findings := markFindings(catalogue, result, pulumi, known.Form)
				isPlanted := func(f compare.Finding) bool {
					return f.Known == "" && f.Step == known.Step && !slices.ContainsFunc(result.Findings, f.Equal)
				}
				assert.True(t, slices.ContainsFunc(findings, isPlanted), "%s: %s masks a fault at %v", result.Case, known.Known, location.Location())
			}
		}
	}
	for _, entry := range catalogue {
		assert.True(t, tested[entry.Known.ID], "no fault was planted for %s", entry.Known.ID)
	}
}

func markFindings(catalogue divergences.Catalogue, result crosstests.Result, pulumi trace.Trace, form compare.Form) []compare.Finding {
	findings := compare.Traces(result.Tested(), result.Terraform, pulumi)
	for i := range findings {
		findings[i].Form = form
	}
	catalogue.Mark(result.Tested(), result.Terraform, pulumi, findings)
	return findings
}

// This plants the fault between the engine and the bridge, so that it also passes the rerun that verifies lossy inputs.
func TestKnownDivergenceMasksNoWrongRPC(t *testing.T) {
	var cases []*schemas.Case
	for _, entry := range divergences.Bundled() {
		if entry.Known.LossyInput || entry.Known.ID == "unknown-provider-config" {
			cases = append(cases, addFaultTargets(entry))
		}
	}
	for _, result := range runAll(t, crosstests.Options{Intercept: faults.WrongSibling}, cases) {
		planted := slices.DeleteFunc(slices.Clone(result.Findings), func(f compare.Finding) bool {
			return f.Part != trace.PartConfig || !slices.Equal(f.Path, siblingPath)
		})
		if result.Pulumi[0].Failed == "" { // Otherwise the faulty RPC is never made.
			assert.NotEmpty(t, planted, result.Details())
		}
		for _, f := range planted {
			assert.Empty(t, f.Known, "%s: %v", result.Case, f.Location())
		}
	}
}

package divergences

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/internal/compare"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// describePlugin describes the plugin and the provider configuration with which Pulumi handled the resource of f.
func describePlugin(c *schemas.Case, pulumi trace.Trace, f compare.Finding) cty.Value {
	address, step := schemas.ParseAddress(f.Address).WithoutDeposed().String(), pulumi[f.Step-1]
	names := []string{address}
	if config := c.Steps[f.Step-1].Config; config != nil {
		names = append(names, config.MovedFrom(address)...)
	}
	// The state that the step began with is the last one that a release other than the current one wrote.
	var refreshedByEarlier, skipsUpgrader bool
	for i := f.Step - 2; i >= 0; i-- {
		j := slices.IndexFunc(names, func(name string) bool { return pulumi[i].State[name].Stale })
		if j < 0 {
			break
		}
		refreshedByEarlier = refreshedByEarlier || pulumi[i].EarlierRelease[names[j]]
		if release := c.Releases()[f.Step-1]; i == f.Step-2 {
			skipsUpgrader = pulumi[i].State[names[j]].SchemaVersion == 0 && getTypeAt(release, address).Version > 0 &&
				(release.Bridge == nil || !release.Bridge.ZeroDefaultSchemaVersion)
		}
	}
	isEarlier := step.EarlierRelease[address] || address == "" && len(step.EarlierRelease) > 0
	upgraded := slices.ContainsFunc(step.Calls, func(call trace.Call) bool { return call.Callback == trace.OnUpgrade && call.Address == address })
	return cty.ObjectVal(schemas.Variables{
		"earlier":               cty.BoolVal(isEarlier),
		"refreshed_by_earlier":  cty.BoolVal(refreshedByEarlier || isEarlier && c.Steps[f.Step-1].Refresh),
		"skips_upgrader":        cty.BoolVal(skipsUpgrader && !upgraded),
		"renamed_without_delta": cty.BoolVal(isRenamedWithoutDelta(c.Releases()[:f.Step], address, f.Path)),
		"only_deletes":          cty.BoolVal(hasProviderThatOnlyDeletes(c, f.Step-1)),
	})
}

// isRenamedWithoutDelta reports whether the field at path is missing from the last of releases, or has another Pulumi
// name or flattening there, than in an earlier one that stored no raw state delta.
func isRenamedWithoutDelta(releases []*schemas.Provider, address string, path trace.Path) bool {
	describe := func(release *schemas.Provider) (name string, flattened, found bool) {
		t := getTypeAt(release, address)
		along := t.Fields.ResolvePath(path)
		if len(along) == 0 {
			return "", false, false
		}
		f := along[len(along)-1]
		return cmp.Or(release.BridgedField(t.Name, f), &schemas.BridgedField{}).Name, release.Flattens(t.Name, f), true
	}
	name, flattened, exists := describe(releases[len(releases)-1])
	return slices.ContainsFunc(releases, func(release *schemas.Provider) bool {
		if release.Bridge == nil || release.Bridge.RawStateDelta == nil || *release.Bridge.RawStateDelta {
			return false
		}
		oldName, wasFlattened, found := describe(release)
		return found && (!exists || oldName != name || wasFlattened != flattened)
	})
}

// hasProviderThatOnlyDeletes reports whether the step at index has no resource that uses the default provider.
func hasProviderThatOnlyDeletes(c *schemas.Case, index int) bool {
	config := c.Steps[index].Config
	if config == nil || c.Pulumi.ExplicitProvider {
		return false
	}
	for _, r := range config.AllResources() {
		if r.ProviderAlias == "" && !r.Data {
			return false
		}
	}
	return true
}

// isProviderIDAssertion recognizes the crash that [trace.EngineCrashAvoided] stands for.
func isProviderIDAssertion(p trace.Panic) bool {
	return strings.Contains(p.Message, "default provider for package")
}

package runner

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// checkEvaluator returns an error if a new finding is at a step where crosstest's evaluator, which computes the Pulumi
// program's inputs, disagrees with the CLI's. The two sides then ran different programs, which says nothing about the bridge.
func checkEvaluator(c *schemas.Case, terraform, pulumi trace.Trace, findings []result.Finding) error {
	for i, release := range c.Releases() {
		config := c.Steps[i].Config
		if config == nil || terraform[i].Failed != "" || !slices.ContainsFunc(findings, func(f result.Finding) bool { return f.Step == i+1 && f.Known == "" }) {
			continue
		}
		err := checkConstants(config, release, terraform[i])
		if err == nil && pulumi[i].Failed != "" {
			err = checkEvaluationErrors(c.Steps[i], release, terraform[i], pulumi[i].Error)
		}
		if err != nil {
			return fmt.Errorf("step %d: crosstest and the CLI evaluate an expression differently: %w", i+1, err)
		}
	}
	return nil
}

// checkConstants compares each string and bool that depends on no resource with what Terraform computed. The provider's SDK can
// change the other kinds before they are recorded.
func checkConstants(config *schemas.Config, release *schemas.Provider, terraform trace.Step) error {
	resources := maps.Collect(config.AllResources())
	for e := range config.EvalAll(release, nil) {
		// SDKv2 reformats a timeout, such as 5m as 5m0s.
		if e.Err != nil || e.Value.HasUnknown() || e.Field == schemas.TimeoutsField || release.Bridge.GetSettingsAt(e.Address).MayRewrite(e.Field) {
			continue
		}
		var expected trace.Value
		if e.Field == "" {
			expected = terraform.Results[e.Address]
		} else if resources[e.Address].IgnoreChanges == nil { // Terraform replaces an ignored value with the stored one.
			for _, call := range terraform.Calls {
				if call.Address == e.Address && call.Inputs[trace.PartConfig].Kind != trace.Null {
					expected = call.Inputs[trace.PartConfig].Get(e.Field)
				}
			}
		}
		for _, difference := range trace.Diff(expected, e.Value) {
			a, b := expected.At(difference.Path), e.Value.At(difference.Path)
			inSet := len(difference.Path.CutAtSet()) < len(difference.Path) // Elements are paired by similarity.
			if !inSet && a.Kind == b.Kind && (a.Kind == trace.String || a.Kind == trace.Bool) && a.Text != b.Text {
				return &schemas.Error{Range: e.Exprs[0].Range(), Message: fmt.Sprintf("%s, for %s, has a different value in the CLI",
					e.Exprs[0], strings.TrimSuffix(e.Address+"."+e.Field, "."))}
			}
		}
	}
	return nil
}

// checkEvaluationErrors returns the error that failed the Pulumi program if it also occurs with Terraform's values. If it
// does not, a value from the bridge caused it.
func checkEvaluationErrors(step *schemas.Step, release *schemas.Provider, terraform trace.Step, pulumiError string) error {
	values := map[string]trace.Value{}
	maps.Copy(values, terraform.Results)
	for address, stored := range terraform.State {
		values[address] = stored.Value
	}
	for address, change := range terraform.Changes {
		if step.Kind == schemas.Plan && change.Planned.Kind != trace.Null {
			values[address] = change.Planned
		}
	}
	for e := range step.Config.EvalAll(release, values) {
		if cause, ok := errors.AsType[*schemas.Error](e.Err); ok && strings.Contains(pulumiError, cause.Message) {
			return fmt.Errorf("only the CLI can evaluate %s: %w", e.Exprs[0], cause)
		}
	}
	return nil
}

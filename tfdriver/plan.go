package tfdriver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// memberPlan is one case's part of a plan.
type memberPlan struct {
	changes  map[string]trace.Change
	results  map[string]trace.Value
	imported trace.Value
	rendered string
}

// planDocument is the part of `show -json` that is compared. The whole is much slower to decode.
type planDocument struct {
	ResourceChanges []*resourceChange         `json:"resource_changes"`
	OutputChanges   map[string]*tfjson.Change `json:"output_changes"`
	PriorState      struct {
		Values struct {
			RootModule priorModule `json:"root_module"`
		}
	} `json:"prior_state"`
}

type resourceChange struct {
	tfjson.ResourceChange
	Reason string `json:"action_reason"`
}

type priorModule struct {
	Resources []struct {
		Address, Mode   string
		Values          json.RawMessage
		SensitiveValues json.RawMessage `json:"sensitive_values"`
	}
	ChildModules []priorModule `json:"child_modules"`
}

func (r *run) readPlan(ctx context.Context) error {
	out, err := r.runCommand(ctx, "show", "-json", planFile)
	if err != nil {
		return err
	}
	plan, err := adapt.DecodeJSON[planDocument](out)
	if err != nil {
		return fmt.Errorf("reading Terraform's plan: %w", err)
	}
	for _, m := range r.members {
		m.plan = memberPlan{changes: map[string]trace.Change{}, results: map[string]trace.Value{}}
	}
	if err := r.readDataSources(plan.PriorState.Values.RootModule); err != nil {
		return fmt.Errorf("reading Terraform's plan: %w", err)
	}
	for _, change := range plan.ResourceChanges {
		r.members[findCaseIndex(change.Type)].addChange(change)
	}
	for name, change := range plan.OutputChanges {
		m := r.members[findCaseIndex(name)]
		m.addOutput(m.plan.results, name, fromJSON(change.After, change.AfterUnknown, nil))
	}
	if r.driver.options.Verbose {
		out, err = r.runCommand(ctx, "show", "-no-color", planFile)
		r.members[0].plan.rendered = strings.TrimSpace(removeTags(string(out)))
	}
	return err
}

// readDataSources collects the data sources that were read during the plan.
func (r *run) readDataSources(module priorModule) error {
	for _, resource := range module.Resources {
		if resource.Mode != "data" {
			continue
		}
		values, err := adapt.DecodeJSON[any](resource.Values)
		if err != nil {
			return err
		}
		sensitive, _ := adapt.DecodeJSON[any](resource.SensitiveValues) // absent if no value is sensitive
		m, address := r.members[findCaseIndex(resource.Address)], removeAddressTags(resource.Address)
		m.plan.changes[address] = trace.Change{Action: trace.Read}
		m.plan.results[address] = conformToModel(fromJSON(values, nil, sensitive), m.release.ModelAt(address))
	}
	for _, inner := range module.ChildModules {
		if err := r.readDataSources(inner); err != nil {
			return err
		}
	}
	return nil
}

func (m *member) addChange(rc *resourceChange) {
	address, c := removeAddressTags(rc.Address), rc.Change
	if rc.Mode == tfjson.DataResourceMode {
		if c.Actions.Read() {
			m.plan.changes[address] = trace.Change{Action: trace.Read, Deferred: true, Waits: rc.Reason == "read_because_dependency_pending"}
			m.plan.results[address] = trace.UnknownValue
		}
		return
	}
	model := m.release.ModelAt(address)
	before := conformToModel(fromJSON(c.Before, nil, c.BeforeSensitive), model)
	change := trace.Change{Action: toAction(c.Actions), CreateFirst: c.Actions.CreateBeforeDestroy(), Before: before}
	if change.Action != trace.None && change.Action != trace.Delete {
		change.Planned = conformToModel(fromJSON(c.After, c.AfterUnknown, c.AfterSensitive), model)
	}
	if change.Action == trace.Update || change.Action == trace.Replace {
		for _, difference := range trace.Diff(before, change.Planned) {
			if !m.session.bridgeModel.IsRegenerated(address, difference.Path) {
				change.Paths = append(change.Paths, difference.Path)
			}
		}
	}
	for _, steps := range c.ReplacePaths {
		change.ReplacePaths = append(change.ReplacePaths, parseReplacePath(steps, model.ObjectType))
	}
	if c.Importing != nil && change.Action != trace.Replace {
		change.Action, change.ThenUpdate = trace.Import, change.Action == trace.Update
	}
	if address == m.stub {
		m.plan.imported = before
	}
	key := schemas.ParseAddress(address)
	key.Deposed = rc.DeposedKey != ""
	m.plan.changes[key.String()] = change
}

func toAction(actions tfjson.Actions) trace.Action {
	switch {
	case actions.NoOp():
		return trace.None
	case actions.Replace():
		return trace.Replace
	default:
		return trace.Action(actions[0]) // create, update and delete have the same names here
	}
}

// parseReplacePath converts a JSON path, truncated at the first set.
func parseReplacePath(steps any, ty cty.Type) trace.Path {
	var traversal hcl.Traversal
	for _, step := range fromJSON(steps, nil, nil).Items {
		key, _ := adapt.ToCty(step, cty.DynamicPseudoType) // Any JSON converts to the dynamic type.
		traversal = append(traversal, hcl.TraverseIndex{Key: key})
	}
	path, _, _ := schemas.TypedPath(ty, traversal)
	return path
}

// fromJSON merges a value with the parallel trees that mark its unknown and sensitive parts.
func fromJSON(value, unknown, sensitive any) (v trace.Value) {
	defer func() { v.Secret = sensitive == true }()
	if unknown == true {
		return trace.UnknownValue
	}
	switch x := value.(type) {
	case []any:
		items := make([]trace.Value, len(x))
		for i, item := range x {
			items[i] = fromJSON(item, getElement(unknown, i), getElement(sensitive, i))
		}
		return trace.ListValue(items...)
	case map[string]any:
		unknowns, _ := unknown.(map[string]any)
		sensitives, _ := sensitive.(map[string]any)
		entries := make(map[string]trace.Value, len(x))
		// An unknown entry is left out of the value.
		for _, keys := range []map[string]any{x, unknowns} {
			for key := range keys {
				if _, done := entries[key]; !done {
					entries[key] = fromJSON(x[key], unknowns[key], sensitives[key])
				}
			}
		}
		return trace.MapValue(entries)
	default:
		v, _ = adapt.FromGo(value) // Decoded JSON always converts.
		return v
	}
}

func getElement(list any, i int) any {
	if items, ok := list.([]any); ok && i < len(items) {
		return items[i]
	}
	return nil
}

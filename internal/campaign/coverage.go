package campaign

import (
	"slices"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/result"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// An Operation is an action of Terraform on a resource.
type Operation string

// Operations lists them all.
var Operations = []Operation{"create", "no change", "update", "replace", "delete", "refresh", "drift", "import", "read", "upgrade", "failure"}

// Coverage counts the cases for each pair of a feature and an operation.
type Coverage map[generate.Feature]map[Operation]Cell

// A Cell counts the cases that had a feature and an operation, and those of them with a new
// finding at a step of that operation.
type Cell struct {
	Cases   int `json:"cases"`
	Diverge int `json:"diverge,omitempty"`
}

func (c Coverage) add(o *outcome) {
	for _, feature := range o.Features {
		for operation, cell := range o.Operations {
			c.addCell(feature, operation, cell)
		}
	}
}

func (c Coverage) addCell(feature generate.Feature, operation Operation, more Cell) {
	if c[feature] == nil {
		c[feature] = map[Operation]Cell{}
	}
	existing := c[feature][operation]
	c[feature][operation] = Cell{existing.Cases + more.Cases, existing.Diverge + more.Diverge}
}

// countOperations returns the cells that one case adds to the row of each of its features.
func countOperations(res result.Result, newCauses []result.Cause) map[Operation]Cell {
	cells := map[Operation]Cell{}
	if res.Verdict == result.Error {
		return cells
	}
	for i, step := range res.Steps {
		for _, operation := range listStepOperations(step) {
			cell := Cell{Cases: 1, Diverge: cells[operation].Diverge}
			if slices.ContainsFunc(newCauses, func(c result.Cause) bool { return c.Finding.Step == i+1 }) {
				cell.Diverge = 1
			}
			cells[operation] = cell
		}
	}
	return cells
}

func listStepOperations(step result.StepResult) []Operation {
	var operations []Operation
	if step.Terraform.Error != "" {
		operations = append(operations, "failure")
	}
	if step.Kind == schemas.Refresh || step.Kind == schemas.Drift || step.Kind == schemas.Upgrade {
		return append(operations, Operation(step.Kind))
	}
	for _, action := range step.Terraform.Actions {
		if action == trace.None {
			action = "no change"
		}
		operations = append(operations, Operation(action))
	}
	return operations
}

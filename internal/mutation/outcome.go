package mutation

import (
	"fmt"
	"slices"
	"strings"
)

// An Outcome is one value of one condition: twice the condition's index, plus one for true. As a mutant, it is the
// bridge in which the condition always has that value.
type Outcome int

// getOpposite returns the other value of the condition. A mutant changes only the cases that reach its opposite.
func (o Outcome) getOpposite() Outcome { return o ^ 1 }

// Conditions are indexed as in the instrumented source.
type Conditions []Condition

func (c Conditions) get(o Outcome) Condition { return c[o/2] }

// FormatName returns the name FILE:LINE:COLUMN:VALUE.
func (c Conditions) FormatName(o Outcome) string {
	return fmt.Sprintf("%s:%s:%t", c.get(o).File, c.get(o).Positions[0], o%2 == 1)
}

// ParseName returns the outcome with the name FILE:LINE:COLUMN:VALUE.
func (c Conditions) ParseName(name string) (Outcome, error) {
	parts := strings.Split(name, ":")
	if len(parts) != 4 || parts[3] != "true" && parts[3] != "false" {
		return 0, fmt.Errorf("the mutant %q is not FILE:LINE:COLUMN:VALUE with the VALUE true or false", name)
	}
	var onSameLine []string
	for i, condition := range c {
		if condition.File != parts[0] {
			continue
		}
		if slices.Contains(condition.Positions, parts[1]+":"+parts[2]) {
			if parts[3] == "true" {
				return Outcome(2*i + 1), nil
			}
			return Outcome(2 * i), nil
		}
		if strings.HasPrefix(condition.Positions[0], parts[1]+":") {
			onSameLine = append(onSameLine, condition.Positions[0])
		}
	}
	return 0, fmt.Errorf("the mutant %s names no condition: that line has %v", name, onSameLine)
}

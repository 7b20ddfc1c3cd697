package schemas

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// An Upgrader turns the state stored at one schema version, old, into the next version's.
type Upgrader struct {
	Source
	From  int
	State *Expr
}

func (u *Upgrader) name() string { return strconv.Itoa(u.From) }

// Importer sets attributes from id, before Read.
type Importer struct {
	Source
	State *Expr
}

// An Outcome is a failure or a warning of one operation.
type Outcome struct {
	Source
	Operation string
	// When is a condition on self. Nil is true.
	When    *Expr
	Message string
	// Keep returns the state resolved with the error.
	Keep bool
	// Panic fails by panicking with the message.
	Panic bool
}

// A PlanRule is one action of CustomizeDiff or of the resource's ModifyPlan. Its
// expressions can reference old (null on create), new (null on delete) and config.
type PlanRule struct {
	Source
	When *Expr
	// Set is an object of planned values for computed attributes.
	Set *Expr
	// Unknown, Keep and ForceNew name top-level attributes: to plan as unknown, to plan
	// with their old value, and whose change forces replacement.
	Unknown, Keep, ForceNew []string
	Error, Warning          string
}

// Function is a provider function.
type Function struct {
	Source
	Name       string
	Parameters []*Parameter
	Returns    cty.Type
	// Result references the parameters by name.
	Result   *Expr
	Failures []*Outcome
}

func (f *Function) name() string { return f.Name }

// Parameter is one parameter of a provider function.
type Parameter struct {
	Source
	Name                string
	Type                cty.Type
	AllowNull, Variadic bool
	// Valid is a condition on value. When it is false the function fails on this argument.
	Valid *Expr
}

func (p *Parameter) name() string { return p.Name }

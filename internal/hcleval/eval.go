// Package hcleval evaluates HCL expressions with Terraform's pure functions, within a cost limit.
package hcleval

import (
	"fmt"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// NewContext returns an evaluation context with the pure functions and these variables.
func NewContext(variables map[string]cty.Value) *hcl.EvalContext {
	return &hcl.EvalContext{Variables: variables, Functions: pureFunctions}
}

// An Expression is parsed HCL with its source text. It is immutable and safe for concurrent use.
type Expression struct {
	Text   string
	Syntax hclsyntax.Expression

	instrumentOnce sync.Once
	instrumented   hclsyntax.Expression
}

// Eval evaluates e in ctx. A panic in a cty operation and a cost above [MaxCost] become diagnostics.
func (e *Expression) Eval(ctx *hcl.EvalContext) (v cty.Value, diags hcl.Diagnostics) {
	budget := &costBudget{remaining: MaxCost}
	ctx = ctx.NewChild()
	ctx.Variables = map[string]cty.Value{budgetVariable: cty.CapsuleVal(budgetType, budget)}
	defer func() {
		if cause := recover(); budget.isExhausted() {
			v, diags = cty.DynamicVal, newDiagnostics(e.Syntax.Range(), "%v", ErrCostLimit)
		} else if cause != nil {
			v, diags = cty.DynamicVal, newDiagnostics(e.Syntax.Range(), "%s cannot be evaluated: %v", e.Text, cause)
		}
	}()
	e.instrumentOnce.Do(func() { e.instrumented = metered{Expression: e.instrumentOperands()} })
	v, diags = e.instrumented.Value(ctx)
	if !diags.HasErrors() && containsSignatureKey(v) {
		return cty.DynamicVal, newDiagnostics(e.Syntax.Range(),
			"the key %s cannot be used in a case: Pulumi decodes its map as an asset, and a case reads no other file", pulumiSignatureKey)
	}
	return v, diags
}

func newDiagnostics(subject hcl.Range, format string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Subject: &subject, Summary: fmt.Sprintf(format, args...)}}
}

// pulumiSignatureKey marks a map as one of Pulumi's special values. For an asset, the engine
// reads the file or fetches the URL in the map.
const pulumiSignatureKey = "4dabf18193072939515e22adb298388d"

func containsSignatureKey(v cty.Value) bool {
	v, _ = v.Unmark()
	ty := v.Type()
	flat := (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsPrimitiveType()
	if flat || v.IsNull() || !v.IsKnown() || !v.CanIterateElements() {
		return false
	}
	return v.ForEachElement(func(key, element cty.Value) (stop bool) {
		return key.Type() == cty.String && key.AsString() == pulumiSignatureKey || containsSignatureKey(element)
	})
}

package hcleval

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v3"
)

// A costBudget holds the remainder of [MaxCost] in one evaluation.
type costBudget struct{ remaining float64 }

// budgetVariable holds the budget in the context. It is not a valid identifier, so no expression can read it.
const budgetVariable = "cost budget"

var budgetType = cty.Capsule("budget", reflect.TypeFor[costBudget]())

func getBudget(ctx *hcl.EvalContext) *costBudget {
	for ; ; ctx = ctx.Parent() {
		if v, ok := ctx.Variables[budgetVariable]; ok {
			return v.EncapsulatedValue().(*costBudget)
		}
	}
}

func (budget *costBudget) isExhausted() bool { return budget.remaining < 0 }

// panicIfExhausted aborts the evaluation. A diagnostic would let each enclosing loop run to completion.
func (budget *costBudget) panicIfExhausted() {
	if budget.isExhausted() {
		panic(ErrCostLimit)
	}
}

const bytesPerCost = 16

// charge subtracts the size of v, and stops traversing v when the budget is exhausted.
func (budget *costBudget) charge(v cty.Value) {
	budget.remaining--
	switch v, _ = v.Unmark(); {
	case budget.isExhausted() || !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		budget.remaining -= float64(len(v.AsString()) / bytesPerCost)
	case v.Type() == cty.Number:
		if math.Abs(float64(v.AsBigFloat().MantExp(nil))) > 4*MaxExponent {
			budget.remaining = -1
		}
	case v.Type().IsSetType():
		budget.remaining -= float64(v.LengthInt()) // Iterating sorts the set, and its elements are already charged.
	case v.CanIterateElements():
		for it := v.ElementIterator(); it.Next() && !budget.isExhausted(); {
			key, element := it.Element()
			if key.Type() == cty.String {
				budget.remaining -= float64(len(key.AsString()) / bytesPerCost)
			}
			budget.charge(element)
		}
	}
}

// metered is a node whose value is charged to the budget.
type metered struct {
	hclsyntax.Expression
	// operand is set on every node but the root.
	operand bool
}

func (e metered) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	budget := getBudget(ctx)
	budget.panicIfExhausted()
	v, diags := e.Expression.Value(ctx)
	budget.remaining -= float64(10 * len(diags))
	budget.charge(v)
	// To convert an operand to a collection, cty unifies its element types pairwise.
	if ty := v.Type(); e.operand && (ty.IsTupleType() || ty.IsObjectType()) {
		budget.remaining -= newQuadraticEstimator(30_000)([]cty.Value{v})
	}
	budget.panicIfExhausted()
	return v, diags
}

// getOperands returns the children that node may repeat, copy or expand.
func getOperands(node hclsyntax.Node) []*hclsyntax.Expression {
	var operands []*hclsyntax.Expression
	appendAll := func(list []hclsyntax.Expression) {
		for i := range list {
			operands = append(operands, &list[i])
		}
	}
	switch node := node.(type) {
	case *hclsyntax.ForExpr:
		operands = append(operands, &node.CollExpr, &node.KeyExpr, &node.ValExpr, &node.CondExpr)
	case *hclsyntax.FunctionCallExpr:
		appendAll(node.Args)
	case *hclsyntax.ConditionalExpr:
		operands = append(operands, &node.TrueResult, &node.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		operands = append(operands, &node.LHS, &node.RHS)
	case *hclsyntax.SplatExpr:
		operands = append(operands, &node.Source)
	case *hclsyntax.TemplateExpr:
		if len(node.Parts) > 1 {
			appendAll(node.Parts)
		}
	}
	return operands
}

func collectOperands(syntax hclsyntax.Expression) (operands []*hclsyntax.Expression) {
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		operands = append(operands, getOperands(node)...)
		return nil
	})
	return operands
}

// instrumentOperands returns the syntax with its operands metered. It parses the text again, so
// that e.Syntax keeps only HCL's own node types.
func (e *Expression) instrumentOperands() hclsyntax.Expression {
	if len(collectOperands(e.Syntax)) == 0 {
		return e.Syntax
	}
	// The parentheses let a subexpression span lines, as it could in its parent.
	start := e.Syntax.Range().Start
	start.Byte, start.Column = start.Byte-1, start.Column-1
	syntax, diags := hclsyntax.ParseExpression([]byte("("+e.Text+"\n)"), e.Syntax.Range().Filename, start)
	if diags.HasErrors() {
		return e.Syntax
	}
	for _, operand := range collectOperands(syntax) {
		if *operand != nil {
			*operand = metered{Expression: *operand, operand: true}
		}
	}
	return syntax
}

// costEstimators bound the cost of the functions whose result or run time can far exceed the
// size of their arguments. A call over the limit is rejected before it starts.
var costEstimators = map[string]func(args []cty.Value) float64{
	"setproduct": func(args []cty.Value) float64 {
		product := float64(len(args))
		for _, arg := range args {
			product *= getLength(arg)
		}
		return 10 * product // Sets are slow to build.
	},
	"distinct":  newQuadraticEstimator(3000),
	"matchkeys": func(args []cty.Value) float64 { return getLength(args[1]) * getLength(args[2]) / 10 },
	"transpose": func(args []cty.Value) float64 {
		cost := 0.0
		for key, list := range args[0].AsValueMap() {
			cost += getLength(list) * float64(len(key)) / bytesPerCost
		}
		return cost
	},
	"yamldecode": estimateYAMLCost,
	"format":     estimateFormatCost,
	"formatlist": estimateFormatCost,
	"join": func(args []cty.Value) float64 {
		return getLength(args[0]) * getMaxLength(args[1:]) * float64(len(args)) / bytesPerCost
	},
	"replace": func(args []cty.Value) float64 {
		matches := getLength(args[0])
		if pattern := args[1].AsString(); !strings.HasPrefix(pattern, "/") {
			matches = float64(strings.Count(args[0].AsString(), pattern))
		}
		return matches * getLength(args[2]) / bytesPerCost
	},
	"indent": func(args []cty.Value) float64 {
		spaces, _ := args[0].AsBigFloat().Float64()
		return spaces * float64(1+strings.Count(args[1].AsString(), "\n")) / bytesPerCost
	},
}

// newQuadraticEstimator returns an estimator that is quadratic in the length of the first argument, and
// reaches [MaxCost] at maxLength elements.
func newQuadraticEstimator(maxLength float64) func([]cty.Value) float64 {
	return func(args []cty.Value) float64 { return MaxCost * math.Pow(getLength(args[0])/maxLength, 2) }
}

// ErrCostLimit is the text of the diagnostic for an evaluation that exceeds [MaxCost].
var ErrCostLimit = fmt.Errorf("this is over the limit of %d values and steps for one expression, or has a number beyond 1e%d",
	MaxCost, MaxExponent)

// limitCosts wraps the functions in costEstimators with their check.
func limitCosts(functions map[string]function.Function) map[string]function.Function {
	for name, estimate := range costEstimators {
		inner := functions[name]
		functions[name] = function.New(&function.Spec{
			Params: inner.Params(), VarParam: inner.VarParam(),
			Type: func(args []cty.Value) (cty.Type, error) {
				if slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.IsKnown() }) {
					return inner.ReturnTypeForValues(args)
				}
				return cty.DynamicPseudoType, nil // Computing the type can cost as much as the call.
			},
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				if estimate(args) > MaxCost {
					return cty.NilVal, ErrCostLimit
				}
				return inner.Call(args)
			},
		})
	}
	return functions
}

// getLength returns the number of bytes or elements in v.
func getLength(v cty.Value) float64 {
	switch v, _ = v.Unmark(); {
	case !v.IsKnown() || v.IsNull():
		return 1
	case v.Type() == cty.String:
		return float64(len(v.AsString()))
	case v.CanIterateElements():
		return float64(v.LengthInt())
	default:
		return 1
	}
}

func getMaxLength(values []cty.Value) float64 {
	length := 1.0
	for _, v := range values {
		length = max(length, getLength(v))
	}
	return length
}

var formatVerb = regexp.MustCompile(`%[-+# 0]*(\d*)(?:\.(\d*))?`)

func estimateFormatCost(args []cty.Value) float64 {
	rows, widest := 1.0, 0.0
	for _, arg := range args[1:] {
		budget := costBudget{remaining: MaxCost}
		budget.charge(arg)
		if size := MaxCost - budget.remaining; arg.Type().IsPrimitiveType() {
			widest = max(widest, size)
		} else {
			rows, widest = max(rows, getLength(arg)), max(widest, size/max(getLength(arg), 1))
		}
	}
	row := getLength(args[0]) / bytesPerCost
	for _, verb := range formatVerb.FindAllStringSubmatch(args[0].AsString(), -1) {
		width, _ := strconv.ParseFloat(verb[1], 64)
		precision, _ := strconv.ParseFloat(verb[2], 64)
		row += widest + (width+precision)/bytesPerCost
	}
	return rows * row
}

// estimateYAMLCost returns the number of nodes in a document with its aliases expanded.
func estimateYAMLCost(args []cty.Value) float64 {
	var document yaml.Node
	if !strings.Contains(args[0].AsString(), "*") || yaml.Unmarshal([]byte(args[0].AsString()), &document) != nil {
		return 0 // The function itself reports a syntax error.
	}
	sizes := map[*yaml.Node]float64{}
	var countNodes func(node *yaml.Node) float64
	countNodes = func(node *yaml.Node) float64 {
		size := 1 + sizes[node.Alias] // An anchor precedes its aliases.
		for _, child := range node.Content {
			size += countNodes(child)
		}
		sizes[node] = size
		return size
	}
	return countNodes(&document)
}

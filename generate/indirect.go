package generate

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// The types that serve as reference targets.
const (
	sourceType = "upstream"
	lookupType = "lookup"
)

// verbatim returns a placeholder for an expression. A number's text is printed unquoted, so the expression can appear
// anywhere within a value.
func verbatim(format string, args ...any) trace.Value {
	return trace.Value{Kind: trace.Number, Text: fmt.Sprintf(format, args...)}
}

func isVerbatim(v trace.Value) bool {
	return v.Kind == trace.Number && strings.ContainsFunc(v.Text, unicode.IsLetter)
}

// drawIndirect sometimes draws a reference to a new resource (unknown in this step's plan), a data source, a function,
// a local or a variable.
func (g *builder) drawIndirect(s shape) (trace.Value, bool) {
	if s.isBlock() {
		// Only the Framework's nested attributes take an object that another resource computed.
		writeOnly := s.field.Fields.Any(func(f *schemas.Field) bool { return f.WriteOnly })
		if !g.isFramework() || !s.field.AsAttribute || writeOnly || !g.shouldUse(Reference, 15) {
			return trace.Value{}, false
		}
		if s.ty = s.field.ValueType(); s.element {
			s.ty = s.field.Fields.ObjectType()
		}
	}
	switch {
	case s.ty.HasDynamicTypes(), s.ty.IsTupleType():
	case s.isBlock() || g.shouldUse(Reference, 30):
		return g.drawUnknown(s), true
	case g.lookup != nil && g.withProbability(35):
		out := g.addResult(g.c.DataSources[0], s)
		out.Sensitive = g.shouldUse(Sensitive, 50)
		return verbatim("data.%s.main.%s", lookupType, out.Name), true
	case g.shouldUse(Function, 40):
		return g.drawFunctionCall(s), true
	case g.shouldUse(Local, 40):
		value := schemas.Literal(g.drawValue(s, literalForm))
		g.locals = append(g.locals, &schemas.Attribute{Name: fmt.Sprint("l", len(g.locals)+1), Expr: value})
		return verbatim("local.l%d", len(g.locals)), true
	case g.shouldUse(Variable, 40):
		g.variables = append(g.variables, &schemas.Variable{
			Name: fmt.Sprint("v", len(g.variables)+1), Type: s.ty,
			Default: schemas.Literal(g.drawValue(s, storedForm)), Sensitive: g.shouldUse(Secret, 50),
		})
		return verbatim("var.v%d", len(g.variables)), true
	}
	return trace.Value{}, false
}

// addResult gives t a computed attribute whose value has the shape s.
func (g *builder) addResult(t *schemas.Type, s shape) *schemas.Field {
	f := &schemas.Field{
		Name: fmt.Sprint("out", len(t.Fields)+1), Type: s.ty, Integer: s.integer && containsNumbers(s.ty),
		Computed: true, Value: schemas.Literal(g.drawValue(s, storedForm)),
	}
	t.Fields = append(t.Fields, f)
	return f
}

func (g *builder) drawUnknown(s shape) trace.Value {
	t := g.c.Type(false, sourceType)
	if t == nil {
		t = &schemas.Type{Name: sourceType}
		g.c.Resources = append(g.c.Resources, t)
	}
	name := fmt.Sprint("step", len(g.c.Steps)+1)
	if n := len(g.sources); n == 0 || g.sources[n-1] != name {
		g.sources = append(g.sources, name)
	}
	return verbatim("%s.%s.%s", sourceType, name, g.addResult(t, s).Name)
}

func (g *builder) drawFunctionCall(s shape) trace.Value {
	input := &schemas.Parameter{Name: "input", Type: s.ty, AllowNull: g.withProbability(30)}
	f := &schemas.Function{
		Name: fmt.Sprint("echo", len(g.c.Functions)+1), Parameters: []*schemas.Parameter{input},
		Returns: s.ty, Result: expr("input"),
	}
	g.c.Functions = append(g.c.Functions, f)
	arguments := g.drawValue(s, literalForm).String()
	if s.ty == cty.String && g.shouldUse(Valid, 70) {
		input.Valid, arguments = validatorExpr, trace.Quote(pick(g.randomSource, "a", invalidValue))
	}
	if g.withProbability(25) {
		f.Parameters = append(f.Parameters, &schemas.Parameter{Name: "rest", Type: cty.String, Variadic: true})
		arguments += pick(g.randomSource, "", `, "a"`, `, "a", "b"`)
	}
	if g.shouldUse(Fail, 30) {
		f.Failures = []*schemas.Outcome{{Operation: "call", Message: "the function said no"}}
	}
	return verbatim("%s%s(%s)", schemas.FunctionPrefix, f.Name, arguments)
}

// makeDynamic rewrites some of the blocks in b as dynamic blocks.
func (g *builder) makeDynamic(b *schemas.Body, fields schemas.Fields) {
	for _, block := range b.Blocks {
		f := fields.Get(block.Type)
		if f.Name == schemas.TimeoutsField {
			continue
		}
		if g.makeDynamic(&block.Body, f.Fields); !g.withProbability(50) {
			continue
		}
		if g.withProbability(25) {
			block.Iterator = "it"
		}
		unbounded := f.MaxItems == 0 && f.Nesting != schemas.Single && f.Name != g.flattened
		switch {
		case unbounded && f.SuppressDiff == nil && g.shouldUse(Reference, 50):
			block.ForEach = schemas.Literal(g.drawUnknown(shape{ty: cty.List(cty.String), minItems: 1, maxItems: 1}))
		case !mustBeSet(f) && f.MinItems == 0 && g.shouldUse(EmptyCollection, 30):
			block.ForEach = expr("[]")
		case len(block.Attributes) > 0:
			a := pick(g.randomSource, block.Attributes...)
			block.ForEach, a.Expr = expr("[%s]", a.Expr), expr("%s.value", block.IteratorName())
		default:
			block.ForEach = expr("[1]")
		}
	}
}

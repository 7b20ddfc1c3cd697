package schemas

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/crosstest/crosstest/internal/hcleval"
)

// FunctionPrefix starts the name of every call of a provider function.
const FunctionPrefix = "provider::" + ProviderName + "::"

// ProviderCalls returns the calls of provider functions in e, outermost first.
func (e *Expr) ProviderCalls() []*hclsyntax.FunctionCallExpr {
	if !strings.Contains(e.parsed.Text, "::") {
		return nil
	}
	var calls []*hclsyntax.FunctionCallExpr
	_ = hclsyntax.VisitAll(e.parsed.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && strings.HasPrefix(call.Name, FunctionPrefix) {
			calls = append(calls, call)
		}
		return nil
	})
	return calls
}

// WithFunctions returns a child of ctx in which call implements the provider's functions. It
// receives arguments of the declared types, which may be null, unknown or sensitive.
func (p *Provider) WithFunctions(ctx *hcl.EvalContext, call func(*Function, []cty.Value) (cty.Value, error)) *hcl.EvalContext {
	if len(p.Functions) == 0 {
		return ctx
	}
	ctx = ctx.NewChild()
	ctx.Functions = map[string]function.Function{}
	for _, f := range p.Functions {
		spec := &function.Spec{}
		for _, p := range f.Parameters {
			parameter := hcleval.AnyParameter
			parameter.Name, parameter.Type = p.Name, p.Type
			if p.Variadic {
				spec.VarParam = &parameter
			} else {
				spec.Params = append(spec.Params, parameter)
			}
		}
		ctx.Functions[FunctionPrefix+f.Name] = hcleval.NewFunction(spec, func(args []cty.Value) (cty.Value, error) { return call(f, args) })
	}
	return ctx
}

// stubProviderFunctions returns a context with stubs for the provider's functions, which Terraform
// does not call for the content of a dynamic block until it knows the collection.
func stubProviderFunctions(ctx *hcl.EvalContext) *hcl.EvalContext {
	inner := ctx.NewChild()
	inner.Functions = map[string]function.Function{}
	for ; ctx != nil; ctx = ctx.Parent() {
		for name, f := range ctx.Functions {
			if strings.HasPrefix(name, FunctionPrefix) {
				inner.Functions[name] = function.New(&function.Spec{
					Params: f.Params(), VarParam: f.VarParam(), Type: function.StaticReturnType(cty.DynamicPseudoType),
					Impl: func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
				})
			}
		}
	}
	return inner
}

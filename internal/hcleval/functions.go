package hcleval

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"hash"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/hashicorp/go-cty-funcs/collection"
	"github.com/hashicorp/go-cty-funcs/crypto"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/crosstest/crosstest/adapt"
)

// corePrefix is the optional namespace of Terraform's built-in functions.
const corePrefix = "core::"

// pureFunctions are Terraform's functions that read no file, clock or random source.
var pureFunctions = addCoreAliases(limitCosts(map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "can": tryfunc.CanFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc,
	"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
	"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc,
	"distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
	"floor": stdlib.FloorFunc, "format": stdlib.FormatFunc, "formatdate": stdlib.FormatDateFunc,
	"formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc, "join": stdlib.JoinFunc,
	"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc,
	"log": stdlib.LogFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc,
	"merge": stdlib.MergeFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc,
	"range": stdlib.RangeFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
	"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc,
	"setproduct": stdlib.SetProductFunc, "setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc,
	"signum": stdlib.SignumFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc,
	"strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "timeadd": stdlib.TimeAddFunc,
	"title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
	"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "try": tryfunc.TryFunc,
	"upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,

	"base64decode": encoding.Base64DecodeFunc, "base64encode": encoding.Base64EncodeFunc, "urlencode": encoding.URLEncodeFunc,
	"cidrnetmask": cidr.NetmaskFunc, "cidrsubnets": cidr.SubnetsFunc, "coalesce": collection.CoalesceFunc,
	"md5": crypto.Md5Func, "sha1": crypto.Sha1Func, "sha256": crypto.Sha256Func, "sha512": crypto.Sha512Func,
	"rsadecrypt": crypto.RsaDecryptFunc, "uuidv5": uuid.V5Func,
	"yamldecode": ctyyaml.YAMLDecodeFunc, "yamlencode": ctyyaml.YAMLEncodeFunc,

	// No library has the rest with Terraform's behavior.
	"tobool": newConversion(cty.Bool), "tonumber": newConversion(cty.Number), "tostring": newConversion(cty.String),
	"tolist": newConversion(cty.List(cty.DynamicPseudoType)), "toset": newConversion(cty.Set(cty.DynamicPseudoType)),
	"tomap": newConversion(cty.Map(cty.DynamicPseudoType)),

	"startswith": newStringPredicate(strings.HasPrefix), "endswith": newStringPredicate(strings.HasSuffix),
	"strcontains": newStringPredicate(strings.Contains),

	"basename": newStringFunction(filepath.Base), "dirname": newStringFunction(filepath.Dir),
	"base64sha256": newBase64Hash(sha256.New), "base64sha512": newBase64Hash(sha512.New),
	"base64gzip":       newStringFunction(compressToBase64),
	"textencodebase64": newTypedFunction(encodeTextBase64, cty.String, cty.String),
	"textdecodebase64": newTypedFunction(decodeTextBase64, cty.String, cty.String),
	"replace":          newTypedFunction(replaceText, cty.String, cty.String, cty.String),
	"timecmp":          newTypedFunction(compareTimestamps, cty.String, cty.String),
	"cidrhost":         newTypedFunction(getCIDRHost, cty.String, cty.Number),
	"cidrsubnet":       newTypedFunction(getCIDRSubnet, cty.String, cty.Number, cty.Number),

	"sensitive":       newMarkAwareFunction(func(v cty.Value) (cty.Value, error) { return v.Mark(adapt.Sensitive), nil }),
	"nonsensitive":    newMarkAwareFunction(func(v cty.Value) (cty.Value, error) { v, _ = v.Unmark(); return v, nil }),
	"issensitive":     newMarkAwareFunction(isSensitive),
	"ephemeralasnull": newMarkAwareFunction(func(v cty.Value) (cty.Value, error) { return v, nil }), // No value of a case is ephemeral.

	"length":    newMarkAwareFunction(getValueLength),
	"lookup":    NewFunction(&function.Spec{VarParam: &AnyParameter}, lookupKey),
	"index":     newTypedFunction(findIndex, cty.DynamicPseudoType, cty.DynamicPseudoType),
	"one":       newTypedFunction(getOnlyElement, cty.DynamicPseudoType),
	"matchkeys": newTypedFunction(matchKeys, slices.Repeat([]cty.Type{cty.List(cty.DynamicPseudoType)}, 3)...),
	"transpose": newTypedFunction(transposeMap, cty.Map(cty.List(cty.String))),
	"sum":       newTypedFunction(sumElements, cty.List(cty.Number)),
	"alltrue":   newQuantifier(false),
	"anytrue":   newQuantifier(true),
}))

func addCoreAliases(functions map[string]function.Function) map[string]function.Function {
	for name, f := range maps.Clone(functions) {
		functions[corePrefix+name] = f
	}
	return functions
}

// impureFunctions lists Terraform's other functions, keyed by the reason that a case rejects them.
var impureFunctions = map[string][]string{
	"reads no other file": {
		"abspath", "file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "fileset",
		"filesha1", "filesha256", "filesha512", "pathexpand", "templatefile",
	},
	"reads no other file, and a template that is computed at run time can call file": {"templatestring"},
	"must give the same result each time":                                            {"bcrypt", "plantimestamp", "timestamp", "uuid"},
}

// CheckCalls rejects every call of an impure function, including those that try or a condition
// would hide from validation: Terraform would still execute them.
func CheckCalls(syntax hclsyntax.Node) hcl.Diagnostics {
	return hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			for reason, names := range impureFunctions {
				if slices.Contains(names, strings.TrimPrefix(call.Name, corePrefix)) {
					return newDiagnostics(call.NameRange, "%s cannot be used in a case: a case %s", call.Name, reason)
				}
			}
		}
		return nil
	})
}

type implementation = func(args []cty.Value) (cty.Value, error)

// AnyParameter accepts a value of any type, including null, unknown and sensitive values.
var AnyParameter = function.Parameter{
	Name: "value", Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
}

// NewFunction completes spec with impl and a dynamic return type.
func NewFunction(spec *function.Spec, impl implementation) function.Function {
	spec.Type = function.StaticReturnType(cty.DynamicPseudoType)
	spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) }
	return function.New(spec)
}

// newTypedFunction returns a function whose impl receives known, unmarked and non-null arguments of these types.
func newTypedFunction(impl implementation, types ...cty.Type) function.Function {
	spec := &function.Spec{}
	for _, ty := range types {
		spec.Params = append(spec.Params, function.Parameter{Name: "argument", Type: ty})
	}
	return NewFunction(spec, impl)
}

func newMarkAwareFunction(impl func(cty.Value) (cty.Value, error)) function.Function {
	return NewFunction(&function.Spec{Params: []function.Parameter{AnyParameter}},
		func(args []cty.Value) (cty.Value, error) { return impl(args[0]) })
}

func newStringPredicate(test func(a, b string) bool) function.Function {
	return newTypedFunction(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

func newStringFunction(transform func(string) string) function.Function {
	return newTypedFunction(func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal(transform(args[0].AsString())), nil
	}, cty.String)
}

func newBase64Hash(newHash func() hash.Hash) function.Function {
	return newStringFunction(func(s string) string {
		h := newHash()
		h.Write([]byte(s))
		return base64.StdEncoding.EncodeToString(h.Sum(nil))
	})
}

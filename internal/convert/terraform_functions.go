package convert

import (
	"crypto/md5"  //nolint:gosec // Terraform's filemd5 function
	"crypto/sha1" //nolint:gosec // Terraform's filesha1 function
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/internal/hcleval"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// fileFunctions computes the result of each function that reads one file.
var fileFunctions = map[string]func(content []byte) string{
	"file": func(content []byte) string { return string(content) }, "filebase64": base64.StdEncoding.EncodeToString,
	"filemd5": newDigest(md5.New, hex.EncodeToString), "filesha1": newDigest(sha1.New, hex.EncodeToString),
	"filesha256": newDigest(sha256.New, hex.EncodeToString), "filesha512": newDigest(sha512.New, hex.EncodeToString),
	"filebase64sha256": newDigest(sha256.New, base64.StdEncoding.EncodeToString),
	"filebase64sha512": newDigest(sha512.New, base64.StdEncoding.EncodeToString),
}

func newDigest(newHash func() hash.Hash, encode func([]byte) string) func([]byte) string {
	return func(content []byte) string {
		h := newHash()
		h.Write(content)
		return encode(h.Sum(nil))
	}
}

// constantFunctions has a fixed result for each function that reads the clock or a random source.
var constantFunctions = map[string]string{
	"timestamp": "2020-01-01T00:00:00Z", "plantimestamp": "2020-01-01T00:00:00Z", "uuid": "00000000-0000-4000-8000-000000000000",
}

var (
	stringList = cty.List(cty.String)
	stringMap  = cty.Map(cty.String)
)

// parameterTypes has the likely parameter types of the functions that declare dynamic ones. The last type repeats.
var parameterTypes = map[string][]cty.Type{
	"concat": {stringList}, "distinct": {stringList}, "flatten": {stringList}, "compact": {stringList}, "sort": {stringList},
	"toset": {stringList}, "tolist": {stringList}, "length": {stringList}, "reverse": {stringList}, "zipmap": {stringList},
	"coalescelist": {stringList}, "setunion": {stringList}, "setproduct": {stringList}, "setsubtract": {stringList},
	"element": {stringList, cty.Number}, "slice": {stringList, cty.Number}, "chunklist": {stringList, cty.Number},
	"contains": {stringList, cty.String}, "index": {stringList, cty.String}, "join": {cty.String, stringList},
	"merge": {stringMap}, "keys": {stringMap}, "values": {stringMap}, "tomap": {stringMap}, "lookup": {stringMap, cty.String},
	"cidrsubnet": {cty.String, cty.Number}, "cidrsubnets": {cty.String, cty.Number}, "cidrhost": {cty.String, cty.Number},
	"tonumber": {cty.Number}, "min": {cty.Number}, "max": {cty.Number}, "range": {cty.Number}, "tobool": {cty.Bool},
}

var (
	// passthroughFunctions return one of their arguments, or a combination with the same type.
	passthroughFunctions = []string{"sensitive", "nonsensitive", "try", "coalesce", "merge", "concat", "abspath", "pathexpand"}
	// encodingFunctions return their argument in another form, so the argument of a secret result is a secret.
	encodingFunctions = []string{"jsonencode", "yamlencode", "base64encode", "trimspace", "chomp", "tostring", "tomap", "tolist", "toset"}
	decodingFunctions = []string{"jsondecode", "yamldecode", "csvdecode"}
)

func getFunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// readFileArgument reads the file that the first argument of call names, from the root module's or the module's directory.
func (r *rewriter) readFileArgument(call *hclsyntax.FunctionCallExpr) (path string, content []byte, found bool) {
	if len(call.Args) == 0 {
		return "", nil, false
	}
	path, isConstant := r.evaluateString(r.file, call.Args[0])
	if !isConstant || filepath.IsAbs(path) {
		return path, nil, false
	}
	rootDir := r.getRoot().module.dir
	for _, dir := range []string{rootDir, r.module.dir} {
		relative, err := filepath.Rel(dir, filepath.Join(rootDir, path))
		if err == nil {
			content, err = readFileInside(dir, relative)
		}
		if err == nil {
			return path, content, true
		}
	}
	return path, nil, false
}

// isUnresolvedCall reports whether the result of call cannot be computed from the input.
func (r *rewriter) isUnresolvedCall(call *hclsyntax.FunctionCallExpr, bound bindings) bool {
	switch name := getFunctionName(call); {
	case slices.Contains(decodingFunctions, name):
		return len(call.Args) == 1 && r.isUnresolved(call.Args[0], bound)
	case fileFunctions[name] != nil || name == "templatefile":
		_, content, found := r.readFileArgument(call)
		if name == "templatefile" && found && len(call.Args) == 2 {
			_, found = inlineTemplate(content)
			return !found || r.isUnresolved(call.Args[1], bound)
		}
		return !found || name == "templatefile" || name == "file" && !utf8.Valid(content)
	default:
		return strings.HasPrefix(name, "provider::") || slices.Contains([]string{"fileset", "templatestring", "bcrypt"}, name)
	}
}

func (r *rewriter) rewriteCall(call *hclsyntax.FunctionCallExpr, expected expectation) {
	name, at := getFunctionName(call), getPosition(call.Range())
	switch {
	case constantFunctions[name] != "":
		r.replace(call.Range(), trace.Quote(constantFunctions[name]))
		r.addNote(at, "replaced %s() with %q", name, constantFunctions[name])
	case name == "fileexists":
		_, _, found := r.readFileArgument(call)
		r.replace(call.Range(), strconv.FormatBool(found))
		r.addNote(at, "replaced fileexists(...) with %t", found)
	case fileFunctions[name] != nil:
		path, content, _ := r.readFileArgument(call)
		value := trace.StringValue(fileFunctions[name](content))
		if expected.secret {
			value = r.secrets.replaceValue(value)
			r.addNote(at, "replaced the secret %s(%q) with a placeholder", name, path)
		} else {
			r.addNote(at, "inlined %s(%q)", name, path)
		}
		r.replace(call.Range(), value.String())
	case name == "templatefile" && expected.secret:
		r.registerSecretOperands(call)
		r.replaceUnresolved(call, expected)
	case name == "templatefile":
		path, content, _ := r.readFileArgument(call)
		template, _ := inlineTemplate(content)
		variables := call.Args[1].Range()
		r.replace(hcl.Range{Start: call.Range().Start, End: variables.Start}, "[for "+templateVariables+" in [")
		r.replace(hcl.Range{Start: variables.End, End: call.Range().End}, "] : "+template+"][0]")
		r.rewriteExpression(call.Args[1], expected.withType(cty.DynamicPseudoType))
		r.addNote(at, "inlined templatefile(%q)", path)
	default:
		if name == "abspath" || name == "pathexpand" {
			r.remove(call.NameRange)
			r.addNote(at, "dropped the call of %s", name)
		}
		for i, argument := range call.Args {
			r.rewriteExpression(argument, getArgumentExpectation(name, i, expected))
		}
		if expected.secret {
			r.registerSecretOperands(call)
		}
	}
}

func getArgumentExpectation(function string, index int, result expectation) expectation {
	argument := result.withType(cty.DynamicPseudoType)
	if types := parameterTypes[function]; types != nil {
		argument.ty = types[min(index, len(types)-1)]
	} else if declared, ok := schemas.Context(nil).Functions[function]; ok && index < len(declared.Params()) {
		argument.ty = declared.Params()[index].Type
	}
	if slices.Contains(passthroughFunctions, function) {
		if result.ty == cty.DynamicPseudoType {
			result.ty = argument.ty
		}
		argument = result
	}
	if strings.HasPrefix(function, "cidr") || function == "jsondecode" {
		argument.name = function
	}
	argument.secret = argument.secret || function == "sensitive" || result.secret && slices.Contains(encodingFunctions, function)
	return argument
}

// templateVariables is the name that an inlined template uses for the second argument of templatefile.
const templateVariables = "template_variables"

// inlineTemplate returns an expression that renders a template file. The template is not evaluated, because its
// variables may refer to resources.
func inlineTemplate(content []byte) (expression string, valid bool) {
	// The limits are checked on a configuration file, so the template is wrapped as a heredoc first.
	marker := "TEMPLATE"
	for strings.Contains(string(content), marker) {
		marker += "_"
	}
	source := []byte("<<" + marker + "\n" + string(content) + "\n" + marker + "\n")
	if !utf8.Valid(source) || hcleval.CheckLimits(source, "").HasErrors() {
		return "", false
	}
	template, diags := hclsyntax.ParseExpression(source, "", hcl.InitialPos)
	if diags.HasErrors() || hcleval.CheckCalls(template).HasErrors() {
		return "", false
	}
	editor := sourceEditor{source: source}
	for _, traversal := range template.Variables() {
		editor.replace(traversal[0].SourceRange(), templateVariables+"."+traversal.RootName())
	}
	return "trimsuffix(" + editor.render(0, len(source), 0) + `, "\n")`, true
}

package convert

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// maxModuleCalls bounds the inlining of modules, which can be exponential in the number of directories.
const maxModuleCalls = 1000

// A terraformModule is the parsed files of one module call, or of the root module.
type terraformModule struct {
	dir   string
	files []*terraformFile
	// children has the modules with a local source, by the name of the call.
	children map[string]*terraformModule
}

type terraformFile struct {
	path   string
	body   *hclsyntax.Body
	source []byte
}

func isTerraformFile(path string) bool {
	extension := filepath.Ext(strings.TrimSuffix(path, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

func isTerraformVariableFile(path string) bool {
	return filepath.Ext(strings.TrimSuffix(path, ".json")) == ".tfvars"
}

func listFiles(dir string, include func(name string) bool) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, ".") && include(name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

func listTerraformFiles(dir string) ([]string, error) {
	paths, err := listFiles(dir, isTerraformFile)
	// OpenTofu ignores x.tf if there is an x.tofu.
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.Contains(paths, strings.TrimSuffix(path, ".tf")+".tofu")
	}), err
}

func readTerraform(dir string, paths []string) (input, error) {
	remainingCalls := maxModuleCalls
	return readTerraformModule(dir, paths, &remainingCalls)
}

// labelCounts has the number of labels of the top-level blocks that the converter identifies by label.
var labelCounts = map[string]int{"resource": 2, "data": 2, "provider": 1, "variable": 1, "module": 1, "output": 1}

func readTerraformModule(dir string, paths []string, remainingCalls *int) (*terraformModule, error) {
	m := &terraformModule{dir: dir, children: map[string]*terraformModule{}}
	for _, path := range paths {
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		switch {
		case filepath.Ext(path) == ".json":
			return nil, fmt.Errorf("%s: Terraform's JSON syntax is not supported; rewrite the file in native syntax", path)
		case len(paths) > 1 && strings.HasSuffix("_"+stem, "_override"):
			return nil, fmt.Errorf("%s: override files are not supported; merge it into the file that it overrides", path)
		}
		body, source, err := schemas.ReadSyntax(path)
		if err != nil {
			return nil, err
		}
		m.files = append(m.files, &terraformFile{path, body, source})
	}
	for _, file := range m.files {
		for _, block := range file.body.Blocks {
			at := getPosition(block.DefRange())
			if expected, ok := labelCounts[block.Type]; ok && len(block.Labels) != expected {
				return nil, at.errorf("a %s block needs %d labels, not %d", block.Type, expected, len(block.Labels))
			}
			if block.Type == "module" {
				if err := m.readChild(block, remainingCalls); err != nil {
					return nil, err
				}
			}
		}
	}
	return m, nil
}

// readChild reads the module that block calls, if its source is a local directory that exists.
func (m *terraformModule) readChild(block *hclsyntax.Block, remainingCalls *int) error {
	source := getConstantString(block.Body, "source")
	if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
		return nil
	}
	dir := filepath.Join(m.dir, filepath.FromSlash(source))
	paths, err := listTerraformFiles(dir)
	if len(paths) == 0 && (err == nil || os.IsNotExist(err)) {
		return nil
	}
	if *remainingCalls--; *remainingCalls < 0 {
		return getPosition(block.DefRange()).errorf("there are more than %d module calls; does a module call itself?", maxModuleCalls)
	}
	if err == nil {
		m.children[block.Labels[0]], err = readTerraformModule(dir, paths, remainingCalls)
	}
	return err
}

// getConstantString returns the value of an attribute that is a literal, or "".
func getConstantString(body *hclsyntax.Body, name string) string {
	if a := body.Attributes[name]; a != nil {
		return getLiteralText(a.Expr)
	}
	return ""
}

func getLiteralText(expr hcl.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		if expr.IsStringLiteral() {
			return getLiteralText(expr.Parts[0])
		}
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.Type() == cty.String {
			return expr.Val.AsString()
		}
		if expr.Val.RawEquals(cty.True) {
			return "true"
		}
	}
	return ""
}

func (m *terraformModule) recordUsage(u *usage) {
	for _, file := range m.files {
		for _, block := range file.body.Blocks {
			if block.Type == "resource" || block.Type == "data" {
				u.terraformCounts[getTypeKey(block)]++
			}
		}
	}
	for _, child := range m.children {
		child.recordUsage(u)
	}
}

func getTypeKey(block *hclsyntax.Block) typeKey {
	return typeKey{block.Type == "data", block.Labels[0]}
}

func (m *terraformModule) appendSteps(c *converter) error {
	values, err := c.readTerraformVariables(m.dir)
	if err != nil {
		return err
	}
	scope := newModuleScope(c, m, nil)
	for name, value := range values {
		if _, isDeclared := scope.variables["var."+name]; isDeclared {
			scope.definitions["var."+name] = &definition{value: value.value, at: value.at}
		}
	}
	step := &schemas.Step{Source: position{file: m.files[0].path}.toSource(), Kind: schemas.Apply, Config: &schemas.Config{}}
	if err := scope.convertModule(step.Config); err != nil {
		return err
	}
	c.dropUnusedValues(step.Config)
	scope.convertImportsAndMoves(step.Config)
	c.steps = append(c.steps, step)
	return nil
}

var valueReferencePattern = regexp.MustCompile(`\b(var|local)\s*\.\s*([\pL\pN_-]+)`)

// dropUnusedValues drops the root module's variables and locals that nothing refers to. They often contain the
// credentials of a dropped provider.
func (c *converter) dropUnusedValues(config *schemas.Config) {
	users := *config
	users.Variables, users.Locals = nil, nil
	locals, used := map[string]string{}, map[string]bool{}
	for _, local := range config.Locals {
		locals["local."+local.Name] = local.Expr.String()
	}
	for texts := []string{users.Text()}; len(texts) > 0; texts = texts[1:] {
		for _, match := range valueReferencePattern.FindAllStringSubmatch(texts[0], -1) {
			if address := match[1] + "." + match[2]; !used[address] {
				used[address], texts = true, append(texts, locals[address])
			}
		}
	}
	isUnused := func(address string, span hcl.Range) bool {
		if !used[address] {
			c.addNote(getPosition(span), "dropped %s, which is unused", address)
		}
		return !used[address]
	}
	config.Variables = slices.DeleteFunc(config.Variables, func(v *schemas.Variable) bool { return isUnused("var."+v.Name, v.Range) })
	config.Locals = slices.DeleteFunc(config.Locals, func(a *schemas.Attribute) bool { return isUnused("local."+a.Name, a.Range) })
}

type variableValue struct {
	value cty.Value
	at    position
}

// readTerraformVariables reads the variable files that Terraform would load from dir, then Options.VariableFiles.
func (c *converter) readTerraformVariables(dir string) (map[string]variableValue, error) {
	var paths []string
	for _, pattern := range []string{"terraform.tfvars", "*.auto.tfvars"} {
		found, err := listFiles(dir, func(name string) bool {
			matches, _ := filepath.Match(pattern, strings.TrimSuffix(name, ".json")) // The patterns are valid.
			return matches
		})
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	values := map[string]variableValue{}
	for _, path := range slices.Concat(paths, slices.DeleteFunc(slices.Clone(c.options.VariableFiles), isYAMLFile)) {
		if err := readVariableFile(path, values); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func readVariableFile(path string, values map[string]variableValue) error {
	var body hcl.Body
	var source []byte
	var err error
	if filepath.Ext(path) == ".json" {
		body, err = readJSONBody(path)
	} else {
		body, source, err = schemas.ReadSyntax(path)
	}
	if err != nil {
		return err
	}
	attributes, diags := body.JustAttributes()
	if diags.HasErrors() {
		return diags
	}
	for name, a := range attributes {
		at := getPosition(a.Range)
		var value cty.Value
		if source == nil {
			value, _ = a.Expr.Value(nil) // Without a context, every JSON value is a literal.
		} else if value, err = evaluateText(string(a.Expr.Range().SliceBytes(source)), nil); err != nil {
			return at.errorf("the value of %s must be a constant", name)
		}
		values[name] = variableValue{value, at}
	}
	return nil
}

func readJSONBody(path string) (hcl.Body, error) {
	text, err := openText(path, schemas.MaxFileSize)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	// The stream limits the nesting depth, which HCL's parser does not.
	value, _, err := newJSONStream(path, text).readValue()
	if err != nil {
		return nil, fmt.Errorf("read variable file %s: %w", path, err)
	}
	file, diags := hcljson.Parse(value, path)
	if diags.HasErrors() {
		return nil, diags
	}
	return file.Body, nil
}

// evaluateText evaluates the source text of an expression within the cost limit of a case.
func evaluateText(text string, variables schemas.Variables) (cty.Value, error) {
	expr, err := schemas.ParseExpr(text)
	if err != nil {
		return cty.NilVal, err
	}
	return expr.Eval(schemas.Context(variables))
}

package schemas

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/internal/hcleval"
)

// ReadFile reads a case file as [Parse] does.
func ReadFile(path string) (*Case, error) {
	source, err := readFileWithLimit(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, source)
}

// Parse reads, validates and expands a case: see [Case.Expand].
// Errors name the file, and "from" is relative to it.
func Parse(filename string, source []byte) (*Case, error) {
	c := &Case{Name: filename}
	err := parseInto(c, filename, source)
	if err == nil {
		c, err = c.Expand()
	}
	switch {
	case err == nil:
		return c, nil
	case isTerraformFile(filename, source):
		return nil, newErrorAt(hcl.Range{Filename: filename, Start: hcl.InitialPos},
			"this is a Terraform configuration, not a case: `crosstest convert` makes a case of it")
	default:
		return nil, err
	}
}

var (
	terraformFileName = regexp.MustCompile(`(?i)\.(tf|tofu)(\.json)?$`)
	terraformBlock    = regexp.MustCompile(`(?m)^(terraform\s*\{|(resource|data|module)\s+")`)
	caseBlock         = regexp.MustCompile(`(?m)^\s*(apply|plan|resource_type|data_source|provider_binary)\s+["{]`)
)

// isTerraformFile reports whether source, which is not a valid case, is a plain Terraform configuration.
func isTerraformFile(filename string, source []byte) bool {
	return (terraformFileName.MatchString(filename) || terraformBlock.Match(source)) && !caseBlock.Match(source)
}

// ParseConfigInto adds the content of an apply step to c. [Case.Validate] checks it against a schema.
func ParseConfigInto(c *Config, filename string, source []byte) error {
	return parseInto(c, filename, source)
}

// ParseResourceBody reads the content of a resource block into r.
func ParseResourceBody(r *Resource, filename string, source []byte) error {
	return parseInto(r, filename, source)
}

// ParseProviderBody reads the content of a provider block into p.
func ParseProviderBody(p *ProviderConfig, filename string, source []byte) error {
	return parseInto(p, filename, source)
}

// ReadSyntax parses an HCL file within the limits of a case file, without interpreting its blocks. The ranges of the
// result refer to the returned text, which is UTF-8 with LF line endings.
func ReadSyntax(path string) (*hclsyntax.Body, []byte, error) {
	source, err := readFileWithLimit(path, MaxFileSize)
	if err != nil {
		return nil, nil, err
	}
	return parseSyntax(path, source)
}

func parseSyntax(filename string, source []byte) (*hclsyntax.Body, []byte, error) {
	if len(source) > MaxFileSize {
		return nil, nil, newSizeError(filename, MaxFileSize)
	}
	source, err := decodeText(source)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", filename, err)
	}
	source = replaceNoBreakSpaces(source)
	if err := fromDiagnostics(hcleval.CheckLimits(source, filename)); err != nil {
		return nil, nil, err
	}
	file, diags := hclsyntax.ParseConfig(source, filename, hcl.InitialPos)
	if diags.HasErrors() {
		if at, found := findSpaceAfterHeredocMarker(source, filename); found {
			return nil, nil, newErrorAt(at, "a heredoc's marker must end its line, with not even a space after it")
		}
		return nil, nil, fromDiagnostics(diags[:1]) // The other diagnostics are consequences of the first.
	}
	return file.Body.(*hclsyntax.Body), source, nil
}

func parseInto(n node, filename string, source []byte) error {
	body, source, err := parseSyntax(filename, source)
	if err != nil {
		return err
	}
	if err := fromDiagnostics(hcleval.CheckCalls(body)); err != nil {
		return err
	}
	r := &reader{source: source, dir: filepath.Dir(filename)}
	r.readContent(n, n.grammar(), body, "")
	return r.err()
}

type reader struct {
	errorList
	source []byte
	dir    string
}

func (r *reader) readBlock(n node, block *hclsyntax.Block) {
	g := n.grammar()
	if s, ok := n.(interface{ setRange(hcl.Range) }); ok {
		s.setRange(block.DefRange())
	}
	if len(block.Labels) != len(g.labels) {
		form := block.Type
		for _, l := range g.labels {
			form += fmt.Sprintf(" %q", strings.ToUpper(l.kind))
		}
		r.addAt(block.DefRange(), "this block is written as: %s { ... }", form)
		return
	}
	if _, ok := n.(*ProviderConfig); ok && block.Labels[0] != ProviderName {
		r.addAt(block.LabelRanges[0], "the provider under test is called %q, and a case has no other", ProviderName)
	}
	for i, l := range g.labels {
		var err error
		if l.number == nil {
			*l.value = block.Labels[i]
		} else if *l.number, err = strconv.Atoi(block.Labels[i]); err != nil {
			r.addAt(block.LabelRanges[i], "the %s must be a whole number", l.kind)
		}
	}
	r.readContent(n, g, block.Body, block.Type)
}

func (r *reader) readContent(n node, g grammar, body *hclsyntax.Body, blockType string) {
	byOffset := func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte }
	for _, a := range slices.SortedFunc(maps.Values(body.Attributes), byOffset) {
		r.readAttribute(g, a)
	}
	for _, s := range g.settings {
		if s.required && body.Attributes[s.name] == nil {
			r.addAt(body.SrcRange, "%s needs %q", blockType, s.name)
		}
	}
	if t, ok := n.(interface {
		importFields(dir, blockType string) error
	}); ok {
		if err := t.importFields(r.dir, blockType); err != nil {
			r.addAt(cmp.Or(body.Attributes["from"], body.Attributes["from_provider"]).SrcRange, "%v", err)
			return
		}
	}
	for _, block := range body.Blocks {
		r.readChild(g, block)
	}
}

func (r *reader) readAttribute(g grammar, a *hclsyntax.Attribute) {
	attribute := &Attribute{Source: Source{a.NameRange}, Name: a.Name, Expr: newExpr(r.source, a.Expr)}
	switch i := slices.IndexFunc(g.settings, func(s setting) bool { return s.name == a.Name }); {
	case i >= 0:
		r.readSetting(g.settings[i], a.Expr)
	case g.body != nil:
		g.body.Attributes = append(g.body.Attributes, attribute)
	case g.attributes != nil:
		*g.attributes = append(*g.attributes, attribute)
	default:
		r.reportUnexpected(g, a.NameRange, "argument", a.Name)
	}
}

func (r *reader) readChild(g grammar, block *hclsyntax.Block) {
	switch i := slices.IndexFunc(g.children, func(c child) bool { return slices.Contains(c.blockTypes, block.Type) }); {
	case i >= 0:
		if n := g.children[i].open(block); n != nil {
			r.readBlock(n, block)
		} else {
			r.addAt(block.DefRange(), "there can be only one %s block here", block.Type)
		}
	case g.body == nil || block.Type == "provisioner" && len(block.Labels) > 0:
		r.reportUnexpected(g, block.TypeRange, "block", block.Type)
	default:
		nested := &Block{Type: block.Type}
		if block.Type == "dynamic" {
			nested.ForEach = &Expr{} // Selects the grammar of a dynamic block, which overwrites it.
			if len(block.Body.Blocks) != 1 {
				r.addAt(block.DefRange(), "a dynamic block needs exactly one content block")
			}
		}
		g.body.Blocks = append(g.body.Blocks, nested)
		r.readBlock(nested, block)
	}
}

func (r *reader) reportUnexpected(g grammar, at hcl.Range, kind, name string) {
	var settings, blocks []string
	for _, s := range g.settings {
		settings = append(settings, s.name)
	}
	for _, c := range g.children {
		blocks = append(blocks, c.blockTypes...)
	}
	switch {
	case slices.Contains(settings, name):
		r.addAt(at, "%q is an argument here: write %s = ...", name, name)
	case slices.Contains(blocks, name):
		r.addAt(at, "%q is a block here: write it without \"=\"", name)
	case unsupportedFeatures[name] != "" && name != "version":
		r.add(newUnsupportedError(at, name))
	default:
		r.addAt(at, "no %s %q is expected here%s", kind, name, adapt.Suggest(name, append(settings, blocks...)))
	}
}

func newUnsupportedError(at hcl.Range, name string) error {
	return newErrorAt(at, "%s cannot be used in a case: %s", name, unsupportedFeatures[name])
}

func (r *reader) readSetting(s setting, syntax hclsyntax.Expression) {
	var diags hcl.Diagnostics
	switch target := s.value.(type) {
	case **Expr:
		*target = newExpr(r.source, syntax)
	case *cty.Type:
		ty, defaults := r.readType(syntax)
		if *target = ty.WithoutOptionalAttributesDeep(); defaults != nil {
			r.addAt(syntax.Range(), "only the type of a variable can give an optional attribute a default")
		}
	case variableType:
		target.Type, target.AttributeDefaults = r.readType(syntax)
	case reference:
		*target = r.readReference(syntax)
	case references:
		var items []hcl.Expression
		items, diags = hcl.ExprList(syntax)
		for _, item := range items {
			*target = append(*target, r.readReference(item))
		}
	case providerAlias:
		name, alias, _ := strings.Cut(r.readReference(syntax), ".")
		if *target = alias; name != ProviderName {
			r.addAt(syntax.Range(), "provider must be %s or %[1]s.ALIAS", ProviderName)
		}
	case *Nesting:
		diags = r.decode(syntax, (*string)(target))
		if nestings := []string{"list", "set", "single", "map"}; !slices.Contains(nestings, string(*target)) {
			r.addAt(syntax.Range(), "nesting is list, set, single or map%s", adapt.Suggest(string(*target), nestings))
		}
	default:
		diags = r.decode(syntax, target)
	}
	if diags.HasErrors() {
		r.add(fromDiagnostics(diags[:1]))
	}
}

// decode evaluates a constant, within the cost limit, into the pointer target.
func (r *reader) decode(syntax hclsyntax.Expression, target any) hcl.Diagnostics {
	v, err := newExpr(r.source, syntax).Eval(Context(nil))
	if r.add(err); err != nil {
		return nil
	}
	v, _ = v.UnmarkDeep()
	return gohcl.DecodeExpression(hcl.StaticExpr(v, syntax.Range()), nil, target)
}

// readReference reads an address, such as disk.main or disk.main[0].
func (r *reader) readReference(syntax hcl.Expression) string {
	if parenthesized, ok := syntax.(*hclsyntax.ParenthesesExpr); ok {
		syntax = parenthesized.Expression
	}
	traversal, diags := hcl.AbsTraversalForExpr(syntax)
	if diags.HasErrors() {
		r.addAt(syntax.Range(), "an address such as disk.main or disk.main[0] is required, with no quotes around it")
		return ""
	}
	text := traversal.RootName()
	for _, step := range traversal[1:] {
		switch key := getStepKey(step); {
		case len(getTraversalNames(hcl.Traversal{step})) > 0:
			text += "." + key.AsString()
		case key.Type() == cty.String:
			text += formatStringKey(key.AsString())
		default:
			text += "[" + formatLiteral(key) + "]"
		}
	}
	return DecodeKeys(text)
}

// getTraversalNames returns the names that a traversal starts with, up to its first index.
func getTraversalNames(traversal hcl.Traversal) []string {
	var parts []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			parts = append(parts, step.Name)
		case hcl.TraverseAttr:
			parts = append(parts, step.Name)
		default:
			return parts
		}
	}
	return parts
}

package schemas

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/trace"
)

// Print returns c as a formatted case file that is self-contained: the schemas that "from" imports are inlined.
func (c *Case) Print() []byte {
	if c.Binary != nil {
		stripped := *c
		stripped.Provider, c = Provider{}, &stripped
	}
	var p printer
	p.printContent(c.grammar(), true)
	return hclwrite.Format([]byte(p.String()))
}

// Text returns the configuration as an apply step. Equal configurations have the same text.
func (c *Config) Text() string {
	return string((&Case{Steps: []*Step{{Kind: Apply, Config: c}}}).Print())
}

type printer struct{ strings.Builder }

func (p *printer) printBlock(blockType string, n node) {
	g := n.grammar()
	p.WriteString(blockType)
	for _, l := range g.labels {
		p.WriteString(" " + trace.Quote(l.text()))
	}
	var inner printer
	_, isStep := n.(*Step)
	_, isModule := n.(*Module)
	hasBlocks := inner.printContent(g, isStep || isModule)
	switch text := inner.String(); {
	case text == "":
		p.WriteString(" {}\n")
	case !hasBlocks && strings.Count(text, "\n") == 1 && len(text) < 60:
		p.WriteString(" { " + strings.TrimSuffix(text, "\n") + " }\n")
	default:
		p.WriteString(" {\n" + text + "}\n")
	}
}

// printContent prints the body of a block, with blank lines between its blocks if spaced.
func (p *printer) printContent(g grammar, spaced bool) (hasBlocks bool) {
	for _, s := range g.settings {
		if text := formatSetting(s); text != "" {
			p.WriteString(s.name + " = " + text + "\n")
		}
	}
	block := func(blockType string, n node) {
		if hasBlocks = true; spaced && p.Len() > 0 {
			p.WriteByte('\n')
		}
		p.printBlock(blockType, n)
	}
	if g.body != nil {
		g.attributes = &g.body.Attributes
	}
	if g.attributes != nil {
		for _, a := range *g.attributes {
			p.WriteString(a.Name + " = " + a.Expr.String() + "\n")
		}
	}
	if g.body != nil {
		for _, nested := range g.body.Blocks {
			if nested.ForEach != nil {
				block("dynamic", nested)
			} else {
				block(nested.Type, nested)
			}
		}
	}
	for _, c := range g.children {
		c.each(block)
	}
	return hasBlocks
}

// formatSetting returns "" for a setting that has its default value.
func formatSetting(s setting) string {
	textIf := func(set bool, text string) string {
		if set {
			return text
		}
		return ""
	}
	switch v := s.value.(type) {
	case *bool:
		return textIf(*v, "true")
	case **bool:
		if *v != nil {
			return strconv.FormatBool(**v)
		}
	case *int:
		return textIf(*v != 0, strconv.Itoa(*v))
	case *string:
		return textIf(*v != "" || s.required, trace.Quote(*v))
	case *Nesting:
		return textIf(*v != List, trace.Quote(string(*v)))
	case *[]string:
		return textIf(len(*v) > 0, trace.StringList(*v).String())
	case *map[string]string:
		entries := map[string]trace.Value{}
		for key, text := range *v {
			entries[key] = trace.StringValue(text)
		}
		return textIf(len(entries) > 0, trace.MapValue(entries).String())
	case **Expr:
		if *v != nil {
			return (*v).String()
		}
	case *cty.Type:
		return formatType(*v, nil)
	case variableType:
		return formatType(v.Type, v.AttributeDefaults)
	case reference:
		return *v
	case references:
		items := slices.Clone(*v)
		if len(items) > 0 && ParseAddress(items[0]).Type == "for" { // It would start a for expression.
			items[0] = "(" + items[0] + ")"
		}
		return textIf(len(items) > 0, "["+strings.Join(items, ", ")+"]")
	case providerAlias:
		return textIf(*v != "", ProviderName+"."+*v)
	}
	return ""
}

package tfdriver

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// RenderStepFiles returns each step's configuration as untagged Terraform files, keyed by slash-separated path. The
// entry is nil for a step without a configuration.
func RenderStepFiles(c *schemas.Case) []map[string][]byte {
	all := make([]map[string][]byte, len(c.Steps))
	var applied *schemas.Config
	for i := range c.Steps {
		if config, stub := getStepConfig(c.Steps[i], applied); c.Steps[i].Config != nil || stub != "" {
			all[i] = renderFiles(config)
		}
		if c.Steps[i].Kind == schemas.Apply {
			applied = c.Steps[i].Config
		}
	}
	return all
}

func renderFiles(config *schemas.Config) map[string][]byte {
	files := map[string][]byte{}
	w := &writer{files: files, used: map[string]bool{schemas.ProviderName: true}}
	w.writeModule(config)
	files["main.tf"] = []byte(renderRequiredProviders(w.used) + w.String())
	for name, text := range files {
		files[name] = hclwrite.Format(text)
	}
	return files
}

// A writer writes one module of one case.
type writer struct {
	strings.Builder
	names *namer
	// prefix is the module's address with a trailing dot, and dir its directory.
	prefix, dir string
	// files receives the child modules, and used the providers that this module references.
	files map[string][]byte
	used  map[string]bool
}

func renderRequiredProviders(names map[string]bool) string {
	var b strings.Builder
	b.WriteString("terraform {\nrequired_providers {\n")
	for _, name := range slices.Sorted(maps.Keys(names)) {
		fmt.Fprintf(&b, "%s = { source = %q }\n", name, providerSource+name)
	}
	return b.String() + "}\n}\n"
}

func (w *writer) openBlock(blockType string, labels ...string) {
	w.WriteString("\n" + blockType)
	for _, label := range labels {
		w.WriteString(" " + trace.Quote(label))
	}
	w.WriteString(" {\n")
}

func (w *writer) setAttribute(name, text string) { w.WriteString(name + " = " + text + "\n") }
func (w *writer) closeBlock()                    { w.WriteString("}\n") }

func (w *writer) useProvider(alias string) string {
	name := w.names.tagProvider(alias)
	w.used[name] = true
	return name
}

func (w *writer) writeModule(c *schemas.Config) {
	for _, p := range c.Providers {
		if w.names != nil && w.names.shared {
			break // The shared provider has no configuration, and allows only one block per run.
		}
		if w.openBlock("provider", w.useProvider(p.Alias)); w.names == nil && p.Alias != "" {
			w.setAttribute("alias", trace.Quote(p.Alias))
		}
		w.writeBody(&p.Body, nil)
		w.closeBlock()
	}
	for _, v := range c.Variables {
		w.writeVariable(v)
	}
	if len(c.Locals) > 0 {
		w.openBlock("locals")
		for _, local := range c.Locals {
			w.setAttribute(w.names.tagName(w.prefix, local.Name), w.renderExpr(local.Expr, nil))
		}
		w.closeBlock()
	}
	for _, r := range c.Resources {
		w.writeResource(r)
	}
	for _, m := range c.Modules {
		w.writeModuleCall(m)
	}
	for _, o := range c.Outputs {
		w.openBlock("output", w.names.tagName(w.prefix, o.Name))
		// Terraform rejects a sensitive value in an unmarked root output, and Pulumi does not.
		if w.setAttribute("value", w.renderExpr(o.Value, nil)); o.Sensitive || w.prefix == "" && w.names != nil {
			w.setAttribute("sensitive", "true")
		}
		w.closeBlock()
	}
	for _, i := range c.Imports {
		w.openBlock("import")
		w.setAttribute("to", w.formatReference("", i.To))
		w.setAttribute("id", trace.Quote(i.ID))
		w.closeBlock()
	}
	for _, m := range c.Moves {
		w.openBlock("moved")
		w.setAttribute("from", w.formatReference("", m.From))
		w.setAttribute("to", w.formatReference("", m.To))
		w.closeBlock()
	}
}

func (w *writer) writeVariable(v *schemas.Variable) {
	if w.openBlock("variable", w.names.tagName(w.prefix, v.Name)); v.Type != cty.NilType {
		w.setAttribute("type", v.FormatType())
	}
	if v.Default != nil {
		w.setAttribute("default", v.Default.String())
	}
	if v.Sensitive {
		w.setAttribute("sensitive", "true")
	}
	w.closeBlock()
}

func (w *writer) writeResource(r *schemas.Resource) {
	address := w.prefix + r.Address()
	w.openBlock(r.BlockType(), w.names.tagType(address), r.Name)
	if w.names == nil && r.ProviderAlias != "" {
		w.setAttribute("provider", schemas.ProviderName+"."+r.ProviderAlias)
	} else {
		w.setAttribute("provider", w.useProvider(r.ProviderAlias))
	}
	w.writeDependsOn(r.DependsOn)
	w.writeBody(&r.Body, nil)
	if r.CreateBeforeDestroy || r.IgnoreChanges != nil {
		if w.WriteString("lifecycle {\n"); r.CreateBeforeDestroy {
			w.setAttribute("create_before_destroy", "true")
		}
		if r.IgnoreChanges != nil {
			w.setAttribute("ignore_changes", r.IgnoreChanges.String())
		}
		w.closeBlock()
	}
	w.closeBlock()
}

func (w *writer) writeDependsOn(addresses []string) {
	references := make([]string, len(addresses))
	for i, address := range addresses {
		references[i] = w.formatReference(w.prefix, address)
	}
	if len(references) > 0 {
		w.setAttribute("depends_on", "["+strings.Join(references, ", ")+"]")
	}
}

func (w *writer) writeModuleCall(m *schemas.Module) {
	name := w.names.tagName(w.prefix, m.Name)
	w.openBlock("module", name)
	w.setAttribute("source", trace.Quote("./"+name))
	w.writeDependsOn(m.DependsOn)
	for _, argument := range m.Arguments {
		w.setAttribute(argument.Name, w.renderExpr(argument.Expr, nil))
	}
	w.closeBlock()
	inner := &writer{
		names: w.names, prefix: w.prefix + m.Address() + ".", dir: path.Join(w.dir, name),
		files: w.files, used: map[string]bool{},
	}
	inner.writeModule(&m.Config)
	maps.Copy(w.used, inner.used)
	w.files[path.Join(inner.dir, "main.tf")] = []byte(renderRequiredProviders(inner.used) + inner.String())
}

func (w *writer) writeBody(b *schemas.Body, bound []string) {
	for _, a := range b.Attributes {
		w.setAttribute(a.Name, w.renderExpr(a.Expr, bound))
	}
	for _, block := range b.Blocks {
		if block.ForEach == nil {
			w.WriteString(block.Type + " {\n")
			w.writeBody(&block.Body, bound)
			w.closeBlock()
			continue
		}
		w.WriteString("dynamic " + trace.Quote(block.Type) + " {\n")
		if w.setAttribute("for_each", w.renderExpr(block.ForEach, bound)); block.Iterator != "" {
			w.setAttribute("iterator", block.Iterator)
		}
		w.WriteString("content {\n")
		w.writeBody(&block.Body, append(slices.Clip(bound), block.IteratorName()))
		w.closeBlock()
		w.closeBlock()
	}
}

// formatReference returns the text by which the module at prefix refers to address.
func (w *writer) formatReference(prefix, address string) string {
	return schemas.EncodeKeys(w.names.tagReference(prefix, address))
}

// renderExpr returns e's source text with its references tagged.
func (w *writer) renderExpr(e *schemas.Expr, bound []string) string {
	var edits []schemas.Edit
	for _, r := range e.References(bound...) {
		edits = append(edits, schemas.Edit{Range: r.AddressRange(), Text: w.formatReference(w.prefix, r.Address)})
	}
	for _, call := range e.ProviderCalls() {
		edits = append(edits, schemas.Edit{
			Range: call.NameRange,
			Text:  "provider::" + w.useProvider("") + "::" + strings.TrimPrefix(call.Name, schemas.FunctionPrefix),
		})
	}
	return e.ApplyEdits(edits)
}

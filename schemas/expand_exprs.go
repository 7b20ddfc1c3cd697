package schemas

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/crosstest/crosstest/adapt"
)

// compressFunction is evaluated during expansion. Its bytes depend on the Go release that a program was
// built with, so the CLI and this process can compute different results.
const compressFunction = "base64gzip"

// A rewriter rewrites the expressions of one module instance to refer to expanded blocks.
type rewriter struct {
	*expander
	scope *planScope
	// target is the expanded module, which receives the locals that hold for_each values.
	target *Config
	// repeated holds the module's repeated resources and modules, by address.
	repeated map[string]Repetition
	// owner is the address of the block that is being copied, and instance the copy.
	owner      string
	instance   instance
	inRepeated bool
}

func (w *rewriter) rewriteAttributes(attributes []*Attribute, bound []string) []*Attribute {
	return cloneAll(attributes, func(a *Attribute) { a.Expr = w.rewrite(a.Expr, bound) })
}

func (w *rewriter) rewriteBody(b Body, bound []string) Body {
	return Body{Attributes: w.rewriteAttributes(b.Attributes, bound), Blocks: cloneAll(b.Blocks, func(block *Block) {
		inner := bound
		if block.ForEach != nil {
			block.ForEach, inner = w.rewrite(block.ForEach, bound), append(slices.Clip(bound), block.IteratorName())
		}
		w.size += len(block.Type)
		block.Body = w.rewriteBody(block.Body, inner)
	})}
}

// rewrite returns e without count, each and references to repeated blocks. e may be nil.
func (w *rewriter) rewrite(e *Expr, bound []string) *Expr {
	if e == nil || len(w.errors) > 0 || len(w.repeated) == 0 && !w.inRepeated && !strings.Contains(e.String(), compressFunction) {
		return e
	}
	references := e.References(bound...)
	edits := w.foldSubexpressions(e, references)
	folded := slices.Clone(edits)
	for _, r := range references {
		if !overlapsAny(folded, r.Traversal.SourceRange()) && w.size <= maxExpandedSize {
			if edit := w.replaceReference(r); edit.Text != "" {
				edits = append(edits, edit)
			}
		}
	}
	if w.inRepeated {
		w.size += len(e.String())
	}
	if w.size > maxExpandedSize {
		w.addAt(e.Range(), "the instances of this step are over the limit of %d MiB of expressions", maxExpandedSize>>20)
	}
	if len(edits) == 0 || len(w.errors) > 0 {
		return e
	}
	// No edit adds a line, so errors keep their line numbers.
	source, start := []byte(e.ApplyEdits(edits)+"\n"), e.Range().Start
	start.Byte, w.changed = 0, true
	syntax, diags := hclsyntax.ParseExpression(source, e.Range().Filename, start)
	if w.add(fromDiagnostics(diags)); diags.HasErrors() {
		return e
	}
	return newExpr(source, syntax)
}

func overlapsAny(edits []Edit, r hcl.Range) bool {
	return slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Range.Overlaps(r) })
}

// foldSubexpressions replaces each call of compressFunction, and each splat of a repeated block or index into one whose
// key is known. A reference to one attribute of one instance is known in a preview even if other instances are not.
func (w *rewriter) foldSubexpressions(e *Expr, references []Reference) (edits []Edit) {
	byOffset := map[int]Reference{}
	for _, r := range references {
		byOffset[r.Traversal.SourceRange().Start.Byte] = r
	}
	// evalKnown fails for a node that references the variable of an enclosing for expression or dynamic block.
	evalKnown := func(node hclsyntax.Expression) (cty.Value, bool) {
		if slices.ContainsFunc(node.Variables(), func(t hcl.Traversal) bool { return byOffset[t.SourceRange().Start.Byte].Address == "" }) {
			return cty.DynamicVal, false
		}
		value, err := w.scope.eval(e.Part(node), w.instance)
		return value, err == nil && value.IsWhollyKnown()
	}
	// getWholeAddress returns "" unless node is a reference with nothing after its address.
	getWholeAddress := func(node hclsyntax.Expression) string {
		if r := byOffset[node.Range().Start.Byte]; r.Address != "" && r.AddressRange() == node.Range() {
			return r.Address
		}
		return ""
	}
	_ = hclsyntax.VisitAll(e.Syntax(), func(node hclsyntax.Node) hcl.Diagnostics {
		if overlapsAny(edits, node.Range()) || w.size > maxExpandedSize {
			return nil
		}
		switch node := node.(type) {
		case *hclsyntax.IndexExpr:
			if address := getWholeAddress(node.Collection); w.repeated[address].IsRepeated() {
				if key, ok := evalKnown(node.Key); ok && w.findInstance(address, key) != "" {
					edits = append(edits, Edit{node.Range(), w.findInstance(address, key)})
				}
			}
		case *hclsyntax.SplatExpr:
			each, ok := node.Each.(*hclsyntax.RelativeTraversalExpr)
			if address := getWholeAddress(node.Source); ok && each.Source == node.Item && w.repeated[address].Count != nil {
				path := e.getText(each.Traversal.SourceRange())
				edits = append(edits, Edit{hcl.RangeBetween(node.Source.Range(), each.Traversal.SourceRange()), w.formatInstances(address, path)})
			}
		case *hclsyntax.FunctionCallExpr:
			if strings.TrimPrefix(node.Name, "core::") != compressFunction {
				break
			}
			if value, ok := evalKnown(node); ok {
				edits = append(edits, Edit{node.Range(), formatLiteral(value)})
			} else {
				w.addAt(node.Range(), "the argument of %s must be a string that is known at plan time, outside any loop: "+
					"the compressed bytes depend on the build of the CLI, so crosstest computes them once for both tools", compressFunction)
			}
		}
		return nil
	})
	return edits
}

// findInstance returns the reference to the instance of the repeated block at address that has key, or "".
func (w *rewriter) findInstance(address string, key cty.Value) string {
	key, err := convert.Convert(key, cty.String)
	if err != nil || key.IsMarked() || key.IsNull() {
		return ""
	}
	text := formatStringKey(key.AsString())
	if w.repeated[address].Count != nil {
		text = "[" + key.AsString() + "]"
	}
	instances, _ := w.scope.getInstances(address, w.repeated[address]) // visitInstances reports the error.
	if !slices.ContainsFunc(instances, func(in instance) bool { return in.key == text }) {
		return ""
	}
	return EncodeKeys(address + text)
}

// replaceReference returns an edit with no text if r needs none.
func (w *rewriter) replaceReference(r Reference) Edit {
	at := r.AddressRange()
	if value, ok := w.instance.variables[r.Address]; ok {
		text := formatLiteral(value)
		if text == "" {
			return Edit{at, w.formatEachValue()}
		}
		if len(r.Rest) > 0 && value.Type().IsPrimitiveType() || strings.HasPrefix(text, "-") {
			text = "(" + text + ")"
		}
		w.size += len(text)
		return Edit{at, text}
	}
	repetition := w.repeated[r.Address]
	if !repetition.IsRepeated() {
		return Edit{}
	}
	if len(r.Rest) > 0 {
		if text := w.findInstance(r.Address, getStepKey(r.Rest[0])); text != "" {
			return Edit{hcl.RangeBetween(at, r.Rest[0].SourceRange()), text}
		}
		if step, ok := r.Rest[0].(hcl.TraverseAttr); ok && repetition.Count != nil {
			w.addAt(at, "%s has count, so a reference to %q needs an index, as in %[1]s[0].%[2]s", r.Address, step.Name)
		}
	}
	return Edit{at, w.formatInstances(r.Address, "")}
}

// formatInstances returns a tuple or an object of the instances of the repeated block at address, each followed by path.
func (w *rewriter) formatInstances(address, path string) string {
	repetition := w.repeated[address]
	instances, err := w.scope.getInstances(address, repetition)
	w.add(err)
	items := make([]string, len(instances))
	for i, in := range instances {
		if items[i] = EncodeKeys(address+in.key) + path; repetition.ForEach != nil {
			items[i] = strings.Trim(in.key, "[]") + " = " + items[i]
		}
		w.size += len(items[i])
	}
	if repetition.ForEach != nil {
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// formatLiteral returns the literal that evaluates to exactly value, or "" if there is none.
func formatLiteral(value cty.Value) string {
	converted, err := adapt.FromCty(value, value.Type())
	if err != nil || converted.HasUnknown() {
		return ""
	}
	literal, err := ParseExpr(converted.String())
	if err != nil {
		return ""
	}
	if actual, err := literal.Eval(Context(nil)); err != nil || !actual.RawEquals(value) {
		return ""
	}
	return literal.String()
}

// formatEachValue returns an expression for an each.value that has no literal.
func (w *rewriter) formatEachValue() string {
	outer, forEach, key := *w, w.repeated[w.owner].ForEach, w.instance.variables["each.key"]
	outer.instance = instance{}
	switch syntax := forEach.Syntax().(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if r := forEach.References()[0]; len(r.Rest) == 0 && w.repeated[r.Address].IsRepeated() {
			return w.findInstance(r.Address, key)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range slices.Backward(syntax.Items) {
			other, _ := w.scope.eval(forEach.Part(item.KeyExpr), instance{}) // The whole has been evaluated.
			if other.Type() != cty.String {
				break
			}
			if value := forEach.Part(item.ValueExpr); other.RawEquals(key) && !strings.Contains(value.String(), "\n") {
				return "(" + outer.rewrite(value, nil).String() + ")"
			} else if other.RawEquals(key) {
				break
			}
		}
	}
	name := strings.ReplaceAll(w.owner, ".", "--") + "--for_each"
	if findByName(w.target.Locals, name) == nil {
		w.target.Locals = append(w.target.Locals, &Attribute{Source: Source{forEach.Range()}, Name: name, Expr: outer.rewrite(forEach, nil)})
	}
	return "local." + name + w.instance.key
}

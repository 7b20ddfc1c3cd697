package convert

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// A sourceEditor collects non-overlapping edits to HCL source text.
type sourceEditor struct {
	source []byte
	edits  []schemas.Edit
}

func (e *sourceEditor) getText(r hcl.Range) string { return string(r.SliceBytes(e.source)) }

func (e *sourceEditor) replace(r hcl.Range, text string) {
	e.edits = append(e.edits, schemas.Edit{Range: r, Text: text})
}

// remove deletes r but keeps its newlines, so that later errors have the line numbers of the original file.
func (e *sourceEditor) remove(r hcl.Range) {
	e.replace(r, strings.Repeat("\n", r.End.Line-r.Start.Line))
}

// render returns source[start:end] with the edits from the index firstEdit on, which must lie in that interval.
func (e *sourceEditor) render(start, end, firstEdit int) string {
	edits := slices.Clone(e.edits[firstEdit:])
	slices.SortStableFunc(edits, func(a, b schemas.Edit) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	var text strings.Builder
	for _, edit := range edits {
		text.Write(e.source[start:edit.Range.Start.Byte])
		text.WriteString(edit.Text)
		start = edit.Range.End.Byte
	}
	text.Write(e.source[start:end])
	return text.String()
}

// getLiteralString returns the value of a quoted string or a heredoc that has no interpolation.
func (e *sourceEditor) getLiteralString(expr hclsyntax.Expression) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok {
		return "", false
	}
	// The branch of a template directive is a TemplateExpr too, but has no delimiters.
	source := template.Range().SliceBytes(e.source)
	if !bytes.HasPrefix(source, []byte(`"`)) && !bytes.HasPrefix(source, []byte("<<")) ||
		len(template.Parts) > 0 && template.Parts[0].Range().Start == template.Range().Start {
		return "", false
	}
	var text strings.Builder
	for _, part := range template.Parts {
		literal, ok := part.(*hclsyntax.LiteralValueExpr)
		if !ok || literal.Val.Type() != cty.String {
			return "", false
		}
		text.WriteString(literal.Val.AsString())
	}
	return text.String(), true
}

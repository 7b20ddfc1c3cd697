package convert

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/internal/secretname"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

const (
	secretPrefix = "secret-placeholder-"
	// firstSecretNumber is the placeholder of the first secret, if that is a number.
	firstSecretNumber = 1001
	// A secret is always replaced where it is marked. Where it is not, replacing a short one would corrupt unrelated text.
	minWholeValueLength = 4
	minSubstringLength  = 8
)

// secrets assigns equal placeholders to equal secrets, and distinct placeholders to distinct secrets.
type secrets struct {
	indexes map[string]int
	// plaintexts has the strings that scrubCase replaces.
	plaintexts map[string]bool
	// replacer is nil when it is out of date.
	replacer *strings.Replacer
}

func (s *secrets) getIndex(key string) int {
	if s.indexes == nil {
		s.indexes, s.plaintexts = map[string]int{}, map[string]bool{}
	}
	if _, ok := s.indexes[key]; !ok {
		s.indexes[key] = len(s.indexes)
	}
	return s.indexes[key]
}

// getPlaceholder returns the placeholder for a key: a plaintext, or the location of a secret whose value is unavailable.
func (s *secrets) getPlaceholder(key string) string {
	return secretPrefix + strconv.Itoa(s.getIndex(key)+1)
}

// replaceValue replaces each nonempty string and each number in v.
func (s *secrets) replaceValue(v trace.Value) trace.Value {
	switch {
	case v.Kind == trace.Number:
		v.Text = strconv.Itoa(firstSecretNumber + s.getIndex(v.Text))
	case v.Kind == trace.String && v.Text != "":
		plaintext := v.Text
		v.Text = s.getPlaceholder(plaintext)
		overlapsPlaceholder := strings.Contains(secretPrefix, plaintext) || strings.HasPrefix(plaintext, secretPrefix)
		if len(plaintext) >= minWholeValueLength && !overlapsPlaceholder && !s.plaintexts[plaintext] {
			s.plaintexts[plaintext], s.replacer = true, nil
		}
	}
	return v.MapItems(s.replaceValue)
}

// isSecretField reports whether the values of f are secrets. Providers often leave their credentials unmarked.
func isSecretField(f *schemas.Field, inProvider bool) bool {
	hasStrings := !f.IsBlock() && (f.Type == cty.String || f.Type.IsCollectionType() && f.Type.ElementType() == cty.String)
	return f.Sensitive || f.WriteOnly || inProvider && hasStrings && secretname.Matches(f.Name)
}

// scrubText replaces the secrets that occur in text, verbatim or with HCL's escapes.
func (s *secrets) scrubText(text string) string {
	if s.plaintexts[text] {
		return s.getPlaceholder(text)
	}
	if s.replacer == nil {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
		for _, plaintext := range slices.SortedFunc(maps.Keys(s.plaintexts), longestFirst) {
			if len(plaintext) >= minSubstringLength {
				placeholder := s.getPlaceholder(plaintext)
				pairs = append(pairs, plaintext, placeholder, escapeTemplateText(plaintext), placeholder)
			}
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer.Replace(text)
}

// escapeTemplateText escapes text for use inside a quoted HCL string.
func escapeTemplateText(text string) string {
	quoted := trace.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// keywordSettings are the settings of a case file whose strings are names, not data.
var keywordSettings = []string{"alias", "nesting", "sdk"}

// scrubCase replaces the unmarked copies of secrets in the strings of a case file, such as a password in a URL.
func (s *secrets) scrubCase(text []byte) ([]byte, error) {
	if len(s.plaintexts) == 0 {
		return text, nil
	}
	file, diags := hclsyntax.ParseConfig(text, "the converted case", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, fmt.Errorf("replace secrets: %w", diags)
	}
	editor := sourceEditor{source: text}
	var skipped hcl.Range
	_ = hclsyntax.VisitAll(file.Body.(*hclsyntax.Body), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Attribute:
			if slices.Contains(keywordSettings, node.Name) {
				skipped = node.Range()
			}
		case *hclsyntax.TemplateExpr:
			if !skipped.ContainsOffset(node.Range().Start.Byte) {
				s.scrubTemplate(&editor, node)
			}
		}
		return nil
	})
	if len(editor.edits) == 0 {
		return text, nil
	}
	return hclwrite.Format([]byte(editor.render(0, len(text), 0))), nil
}

func (s *secrets) scrubTemplate(editor *sourceEditor, template *hclsyntax.TemplateExpr) {
	if literal, ok := editor.getLiteralString(template); ok {
		if scrubbed := s.scrubText(literal); scrubbed != literal {
			editor.replace(template.Range(), trace.Quote(scrubbed))
		}
		return
	}
	for _, part := range template.Parts {
		if _, ok := part.(*hclsyntax.LiteralValueExpr); ok {
			if source := editor.getText(part.Range()); s.scrubText(source) != source {
				editor.replace(part.Range(), s.scrubText(source))
			}
		}
	}
}

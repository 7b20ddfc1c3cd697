// Package redact finds the secrets of a case, and removes them from results and kept files.
package redact

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Mask replaces each secret with a numbered label, so that redacted values can still be compared.
type Mask struct {
	labels map[string]string
	// terms are sorted by descending length.
	terms []searchTerm
}

// A searchTerm is a secret, or one of its lines.
type searchTerm struct {
	text, label string
	// literal is a substring that no escaping changes, used as a prefilter.
	literal string
	pattern func() *regexp.Regexp
}

const (
	// A secret shorter than minWordLength is redacted only as a whole value, and one shorter than minSubstringLength only as
	// a whole word. Other matches are mostly false positives.
	minWordLength      = 4
	minSubstringLength = 8
)

func newMask(texts []string) *Mask {
	slices.Sort(texts)
	m := &Mask{labels: map[string]string{}}
	for i, text := range texts {
		m.labels[text] = fmt.Sprintf("(secret %d)", i+1)
		m.terms = append(m.terms, newSearchTerm(text, m.labels[text]))
		for line := range strings.SplitSeq(text, "\n") {
			if line != text && len(strings.TrimSpace(line)) >= minSubstringLength {
				m.terms = append(m.terms, newSearchTerm(line, m.labels[text]))
			}
		}
	}
	// One secret may contain another.
	slices.SortStableFunc(m.terms, func(a, b searchTerm) int { return len(b.text) - len(a.text) })
	return m
}

func newSearchTerm(text, label string) searchTerm {
	f := searchTerm{text: strings.TrimSpace(text), label: label}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) }) {
		if len(run) > len(f.literal) {
			f.literal = run
		}
	}
	if len(f.text) < minWordLength {
		f.label = `"` + label + `"`
	}
	f.pattern = sync.OnceValue(func() *regexp.Regexp { return compilePattern(f.text) })
	return f
}

func isAlphanumeric(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// compilePattern matches text as it is, and as HCL, JSON, YAML, Go or a URL would escape or wrap it.
func compilePattern(text string) *regexp.Regexp {
	const escaped = `(?:\\+(?:[xuU][0-9a-fA-F]{2,8}?|[abefnrtv0])|%[0-9a-fA-F]{2}){1,4}`
	var b strings.Builder
	var last rune
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		switch {
		case isAlphanumeric(r):
			b.WriteRune(r)
		case !unicode.IsSpace(r):
			fmt.Fprintf(&b, `(?:\\*%s{1,2}|%s)`, regexp.QuoteMeta(string(r)), escaped)
		case !unicode.IsSpace(last):
			b.WriteString(`(?:[\s\pZ│+]|` + escaped + `)+`)
		}
		last = r
	}
	switch pattern := b.String(); {
	case len(text) < minWordLength:
		return regexp.MustCompile(`"` + pattern + `"`)
	case len(text) < minSubstringLength && isAlphanumeric(rune(text[0])) && isAlphanumeric(last):
		return regexp.MustCompile(`\b` + pattern + `\b`)
	default:
		return regexp.MustCompile(pattern)
	}
}

// Text returns text without the secrets.
func (m *Mask) Text(text string) string {
	// Labels are substituted last, because a label could itself match a secret.
	const firstPlaceholder = '\U000F0000' // a private-use code point
	var labels []string
	for _, f := range m.terms {
		if strings.Contains(text, f.literal) {
			placeholder := string(firstPlaceholder + rune(len(labels)/2))
			text, labels = f.pattern().ReplaceAllLiteralString(text, placeholder), append(labels, placeholder, f.label)
		}
	}
	if labels == nil {
		return text
	}
	return strings.NewReplacer(labels...).Replace(text)
}

func (m *Mask) redactValue(v trace.Value) trace.Value {
	switch label, isSecret := m.labels[v.Text]; {
	case isSecret && (v.Kind == trace.String || v.Kind == trace.Number):
		v.Kind, v.Text = trace.String, label
	case v.Kind == trace.String:
		v.Text = m.Text(v.Text)
	case v.Kind == trace.Map && slices.ContainsFunc(v.Keys, func(key string) bool { return m.Text(key) != key }):
		entries := map[string]trace.Value{}
		for i, key := range v.Keys {
			entries[m.Text(key)] = v.Items[i]
		}
		redacted := trace.MapValue(entries)
		v.Keys, v.Items = redacted.Keys, redacted.Items
	}
	return v.MapItems(m.redactValue)
}

func (m *Mask) redactExpr(e *schemas.Expr) *schemas.Expr {
	text := m.Text(e.String())
	if text == e.String() {
		return e
	}
	if redacted, err := schemas.ParseExpr(text); err == nil {
		return redacted
	}
	return schemas.Literal(trace.StringValue(text)) // The secret was a number.
}

// Copy returns a redacted copy of data. It visits every exported field by reflection, so that new fields of a result or
// a trace are covered.
func Copy[T any](m *Mask, data T) T {
	if len(m.labels) > 0 {
		m.redactInPlace(reflect.ValueOf(&data).Elem())
	}
	return data
}

// redactInPlace replaces the contents of v with a redacted copy.
func (m *Mask) redactInPlace(v reflect.Value) {
	switch pointer := v.Addr().Interface().(type) {
	case *string:
		*pointer = m.Text(*pointer)
		return
	case *trace.Value:
		*pointer = m.redactValue(*pointer)
		return
	case **schemas.Expr:
		if *pointer != nil {
			*pointer = m.redactExpr(*pointer)
		}
		return
	}
	copyRedacted := func(original reflect.Value) reflect.Value {
		duplicate := reflect.New(original.Type()).Elem()
		duplicate.Set(original)
		m.redactInPlace(duplicate)
		return duplicate
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				m.redactInPlace(field)
			}
		}
	case v.IsZero():
	case kind == reflect.Pointer:
		v.Set(copyRedacted(v.Elem()).Addr())
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			m.redactInPlace(v.Index(i))
		}
	case kind == reflect.Map:
		entries := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, item := range v.Seq2() {
			entries.SetMapIndex(copyRedacted(key), copyRedacted(item))
		}
		v.Set(entries)
	}
}

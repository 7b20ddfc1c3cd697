package trace

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// String returns v in HCL syntax, on one line and ready to paste unless it holds an unknown.
func (v Value) String() string {
	var b strings.Builder
	v.write(&b)
	return b.String()
}

func (v Value) write(b *strings.Builder) {
	if v.Secret {
		b.WriteString("sensitive(")
		defer b.WriteString(")")
	}
	switch v.Kind {
	case Null:
		b.WriteString("null")
	case Unknown:
		b.WriteString("(unknown)")
	case Bool, Number:
		b.WriteString(v.Text)
	case String:
		b.WriteString(Quote(v.Text))
	case List, Set:
		b.WriteByte('[')
		for i, item := range v.Items {
			if i > 0 {
				b.WriteString(", ")
			}
			item.write(b)
		}
		b.WriteByte(']')
	case Map, Object:
		v.writeEntries(b)
	}
}

var identifierPattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (v Value) writeEntries(b *strings.Builder) {
	if len(v.Items) == 0 {
		b.WriteString("{}")
		return
	}
	b.WriteString("{ ")
	for i, key := range v.Keys {
		if i > 0 {
			b.WriteString(", ")
		}
		// A bare "for" would start a for expression, and a bare "null" is no key.
		if !identifierPattern.MatchString(key) || key == "for" || key == "null" {
			key = Quote(key)
		}
		b.WriteString(key + " = ")
		v.Items[i].write(b)
	}
	b.WriteString(" }")
}

// Quote returns s as an HCL string literal in which nothing is a template.
func Quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case (r == '$' || r == '%') && strings.HasPrefix(s[i+1:], "{"):
			b.WriteRune(r)
			b.WriteRune(r)
		// HCL misreads a "$" directly before an escaped "$${".
		case (r == '$' || r == '%') && strings.HasPrefix(strings.TrimLeft(s[i:], "$%"), "{"),
			!unicode.IsPrint(r) && r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// MarshalJSON gives the natural JSON form of v. An unknown is {"$unknown": true}.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.Kind {
	case Unknown:
		return []byte(`{"$unknown":true}`), nil
	case Bool:
		return []byte(v.Text), nil
	case Number:
		if json.Valid([]byte(v.Text)) {
			return []byte(v.Text), nil
		}
		return json.Marshal(v.Text) // an infinity
	case String:
		return json.Marshal(v.Text)
	case List, Set:
		return json.Marshal(append([]Value{}, v.Items...))
	case Map, Object:
		return json.Marshal(v.Entries())
	default:
		return []byte("null"), nil
	}
}

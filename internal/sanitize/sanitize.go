// Package sanitize escapes the characters that let a provider's or a user's text control a terminal or corrupt a report.
package sanitize

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Text replaces control characters, other than newline and tab, with \uXXXX. That escape has the same meaning inside
// a JSON, HCL or Go string. CRLF becomes LF, and invalid UTF-8 becomes U+FFFD.
func Text(text string) string {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\uFFFD")
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// isUnsafe includes the bidirectional controls, which reorder text, and the two noncharacters that XML forbids.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF
}

// A Writer applies [Text] to each write, which must not split a UTF-8 sequence.
type Writer struct{ Destination io.Writer }

func (w Writer) Write(data []byte) (int, error) {
	if _, err := io.WriteString(w.Destination, Text(string(data))); err != nil {
		return 0, err
	}
	return len(data), nil
}

// Package markdown escapes arbitrary text for Markdown.
package markdown

import (
	"regexp"
	"strings"

	"github.com/crosstest/crosstest/internal/sanitize"
)

var (
	specialCharacters = regexp.MustCompile("[\\\\`*\\[\\]<>&|~#$@]|\\b_|_\\b")
	backticks         = regexp.MustCompile("`+")
)

// Text escapes text as one line, which is also valid in a table cell.
func Text(text string) string {
	return specialCharacters.ReplaceAllString(sanitize.Text(strings.Join(strings.Fields(text), " ")), `\$0`)
}

// Block returns text as a fenced block.
func Block(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	return fence + language + "\n" + strings.TrimRight(sanitize.Text(text), "\n") + "\n" + fence + "\n"
}

// Package layout wraps and indents text for a terminal.
package layout

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// Wrap breaks text at spaces where it can.
func Wrap(text string, width int) []string {
	var rows []string
	for line := range strings.SplitSeq(text, "\n") {
		for {
			row := runewidth.Truncate(line[:min(len(line), 4*width+4)], width, "")
			if len(row) == len(line) || row == "" {
				break
			}
			if space := strings.LastIndexByte(row, ' '); space > 0 {
				row = row[:space+1]
			}
			rows, line = append(rows, strings.TrimRight(row, " ")), line[len(row):]
		}
		rows = append(rows, line)
	}
	return rows
}

// Indent prefixes each line of text with indent, and ends the last with a newline.
func Indent(text, indent string) string {
	var b strings.Builder
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		b.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
	return b.String()
}

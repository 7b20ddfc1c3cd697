package convert

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/crosstest/crosstest/schemas"
)

// A Note describes one thing that was changed or dropped.
type Note struct {
	File string
	// Line is 0 if the note applies to no single line.
	Line int
	Text string
}

func (n Note) String() string { return position{n.File, n.Line}.String() + ": " + n.Text }

// A position is a line of an input, or the whole input if line is 0.
type position struct {
	file string
	line int
}

func getPosition(r hcl.Range) position { return position{r.Filename, r.Start.Line} }

func (p position) String() string {
	if p.line == 0 {
		return p.file
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}

func (p position) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

func (p position) toSource() schemas.Source {
	return schemas.Source{Range: hcl.Range{Filename: p.file, Start: hcl.Pos{Line: max(p.line, 1), Column: 1}}}
}

// notes is a list without duplicates, which an input that is given twice would otherwise produce.
type notes struct {
	list []Note
	seen map[Note]bool
}

func (n *notes) addNote(at position, format string, args ...any) {
	note := Note{at.file, at.line, fmt.Sprintf(format, args...)}
	n.insert(note, note)
}

// addNoteOnce reports only the first line of a file with this text. A log repeats each resource in every operation.
func (n *notes) addNoteOnce(at position, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	n.insert(Note{File: at.file, Text: text}, Note{at.file, at.line, text})
}

func (n *notes) insert(key, note Note) {
	if n.seen == nil {
		n.seen = map[Note]bool{}
	}
	if !n.seen[key] {
		n.seen[key] = true
		n.list = append(n.list, note)
	}
}

package baseline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// Extension ends the name of every baseline file.
	Extension = ".baseline"

	magic         = "# crosstest baseline, format "
	formatVersion = "1"
	namePrefix    = "name: "
	previewsRow   = "previews: true"
	removedPrefix = "no longer "
	// continuation starts the second and later rows of a value.
	continuation = "    |"
	maxFileSize  = 64 << 20
)

// errForeignFile is the error for a file that has no baseline header.
var errForeignFile = errors.New("crosstest did not write this file, because it does not start with \"" + magic + formatVersion + "\"")

// A File is what a baseline stores for one case: the changes to a reference record. Where there is
// no reference, Added is the whole record.
type File struct {
	Name string
	// Previews is set if the record has [PreviewSections].
	Previews       bool
	Added, Removed Record
}

// newFile returns the file that turns reference into actual.
func newFile(name string, reference, actual Record) File {
	isDeterministic := func(line Line) bool { return !reference.contains(Line{line.Key, Nondeterministic}) }
	return File{Name: name, Added: actual.subtract(reference).filter(isDeterministic), Removed: reference.subtract(actual).filter(isDeterministic)}
}

// applyTo returns the record that f expects, given the reference.
func (f File) applyTo(reference Record) Record {
	return sortLines(append(reference.subtract(f.Removed), f.Added...))
}

// retain returns f with the changes of earlier that are still true of actual.
func (f File) retain(earlier File, actual Record) File {
	f.Added = sortLines(append(earlier.Added.filter(actual.contains), f.Added...))
	f.Removed = sortLines(append(earlier.Removed.subtract(actual), f.Removed...))
	return f
}

func (f File) isEmpty() bool { return len(f.Added)+len(f.Removed) == 0 && !f.Previews }

func (k Key) String() string {
	text := fmt.Sprintf("step %d %s %s", k.Step, k.Section, k.Topic)
	if k.Subject != "" {
		text += ": " + k.Subject
	}
	return text
}

// Format returns the text of the file.
func (f File) Format() []byte {
	text := fmt.Appendf(nil, "%s%s\n%s%s\n", magic, formatVersion, namePrefix, strconv.Quote(f.Name))
	if f.Previews {
		text = append(text, previewsRow+"\n"...)
	}
	text = append(text, '\n')
	for _, line := range sortLines(slices.Concat(f.Added, f.Removed)) {
		if f.Removed.contains(line) {
			text = append(text, removedPrefix...)
		}
		prefix := line.String() + " =>"
		for row := range strings.SplitSeq(line.Value, "\n") {
			text = append(text, strings.TrimRight(prefix+" "+row, " ")+"\n"...)
			prefix = continuation
		}
	}
	return text
}

var linePattern = regexp.MustCompile(`^(` + removedPrefix + `)?step (\d{1,9}) (\S+) (.+?)(?:: (.+?))? =>(?: (.*))?$`)

// Parse reads the text of a file. Errors start with path.
func Parse(path string, text []byte) (File, error) {
	text, _, err := transform.Bytes(xunicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	var f File
	var last *Line
	rows := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
	version, hasMagic := strings.CutPrefix(strings.TrimSpace(rows[0]), magic)
	if i := slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, "<<<<<<< ") }); i >= 0 && strings.Contains(string(text), magic) {
		return f, fmt.Errorf("%s:%d: the file has an unresolved merge conflict", path, i+1)
	} else if !hasMagic {
		return f, fmt.Errorf("%s:1: %w", path, errForeignFile)
	} else if version != formatVersion {
		return f, fmt.Errorf("%s:1: the file has format %q, and this release of crosstest reads format %s", path, version, formatVersion)
	}
	for i, row := range rows {
		row = strings.TrimRight(row, " \t")
		value, isContinuation := strings.CutPrefix(strings.TrimLeft(row, " \t"), "|")
		name, isName := strings.CutPrefix(row, namePrefix)
		switch {
		case row == "" || strings.HasPrefix(strings.TrimLeft(row, " \t"), "#"):
		case isContinuation && last != nil:
			last.Value += "\n" + strings.TrimPrefix(value, " ")
		case row == previewsRow:
			f.Previews = true
		case isName:
			if f.Name, err = strconv.Unquote(name); err != nil {
				return f, fmt.Errorf("%s:%d: the name must be a quoted string", path, i+1)
			}
		default:
			match := linePattern.FindStringSubmatch(row)
			if match == nil || !slices.Contains(sectionOrder, Section(match[3])) {
				return f, fmt.Errorf("%s:%d: expected \"step N SECTION TOPIC: SUBJECT => VALUE\", found %.60q", path, i+1, row)
			}
			lines := &f.Added
			if match[1] != "" {
				lines = &f.Removed
			}
			step, _ := strconv.Atoi(match[2]) // linePattern allows at most 9 digits.
			*lines = append(*lines, Line{Key{step, Section(match[3]), match[4], match[5]}, match[6]})
			last = &(*lines)[len(*lines)-1]
		}
	}
	if f.Name == "" {
		return f, fmt.Errorf("%s:2: the name line is missing", path)
	}
	f.Added, f.Removed = sortLines(f.Added), sortLines(f.Removed)
	return f, nil
}

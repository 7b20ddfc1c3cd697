package schemas

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Error is one error in a case, with its source range. Functions that find several join them with [errors.Join].
type Error struct {
	Range   hcl.Range
	Message string
}

func (e *Error) Error() string {
	if e.Range.Filename == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.Range.Filename, e.Range.Start.Line, e.Range.Start.Column, e.Message)
}

func newErrorAt(at hcl.Range, format string, args ...any) error {
	return &Error{Range: at, Message: fmt.Sprintf(format, args...)}
}

func fromDiagnostics(diags hcl.Diagnostics) error {
	var found errorList
	for _, d := range diags {
		if d.Severity != hcl.DiagError {
			continue
		}
		var at hcl.Range
		if d.Subject != nil {
			at = *d.Subject
		}
		found.addAt(at, "%s", strings.TrimSuffix(d.Summary+": "+d.Detail, ": "))
	}
	return found.err()
}

// errorList collects the errors of one case, up to maxErrorCount.
type errorList struct{ errors []error }

const maxErrorCount = 10

func (f *errorList) add(err error) {
	if err != nil && len(f.errors) < maxErrorCount {
		f.errors = append(f.errors, err)
	}
}

func (f *errorList) addAt(subject hcl.Range, format string, args ...any) {
	f.add(newErrorAt(subject, format, args...))
}

func (f *errorList) err() error { return errors.Join(f.errors...) }

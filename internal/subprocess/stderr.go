package subprocess

import (
	"regexp"
	"strings"
)

var crashLinePattern = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// A StderrTail is a writer that keeps the last Limit bytes, or the first Limit bytes of a Go crash report.
type StderrTail struct {
	Limit   int
	text    []byte
	crashed bool
}

func (t *StderrTail) Write(data []byte) (int, error) {
	t.text = append(t.text, data...)
	if match := crashLinePattern.FindIndex(t.text); match != nil && !t.crashed {
		t.text, t.crashed = t.text[match[0]:], true
	}
	if t.crashed {
		t.text = t.text[:min(len(t.text), t.Limit)]
	} else {
		t.text = t.text[max(0, len(t.text)-t.Limit):]
	}
	return len(data), nil
}

func (t *StderrTail) String() string {
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
}

// CrashLine returns the first line of the crash report, or "" if there is none.
func (t *StderrTail) CrashLine() string { return crashLinePattern.FindString(t.String()) }

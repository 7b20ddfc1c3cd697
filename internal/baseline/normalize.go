package baseline

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	stackTrace = regexp.MustCompile(`(?s)\s*goroutine \d+ \[.*`)
	goLocation = regexp.MustCompile(`(?:[A-Za-z]:)?[^\s"'(]*\.go:\d+`)
	// runSpecific matches pointers, and the UUIDs that the engine gives to providers.
	runSpecific = regexp.MustCompile(`\b0x[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`)
	bulletList  = regexp.MustCompile(`(?m)(?:^[ \t]*\* .*\n?){2,}`)
	secretLabel = regexp.MustCompile(`\(secret \d+\)`)
)

// normalizeMessage removes what depends on the run, the machine or the bridge's line numbers.
func normalizeMessage(text string) string {
	text = runSpecific.ReplaceAllString(goLocation.ReplaceAllString(stackTrace.ReplaceAllString(text, ""), "FILE.go"), "ID")
	// The SDKs collect errors in map iteration order.
	return strings.TrimSpace(bulletList.ReplaceAllStringFunc(text, func(list string) string {
		return strings.Join(slices.Sorted(strings.SplitSeq(strings.TrimSuffix(list, "\n"), "\n")), "\n") + "\n"
	}))
}

func normalizePreview(text string) string {
	return "\n" + strings.Trim(runSpecific.ReplaceAllString(text, "ID"), "\n")
}

// newLine returns a line that survives formatting, parsing and an editor's removal of trailing whitespace.
func newLine(key Key, value string) Line {
	key.Topic = escapeKey(key.Topic)
	key.Subject = strings.TrimSpace(escapeKey(secretLabel.ReplaceAllString(key.Subject, "(secret)")))
	rows := strings.Split(renumberSecrets(value), "\n")
	for i, row := range rows {
		rows[i] = strings.TrimRight(escapeControls(strings.ReplaceAll(row, "\t", "  ")), " ")
	}
	return Line{key, strings.TrimRight(strings.Join(rows, "\n"), "\n")}
}

func escapeKey(text string) string {
	return strings.ReplaceAll(escapeControls(text), "=>", `=\u003e`)
}

func escapeControls(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// renumberSecrets numbers the secrets of one value from 1. Their labels in a result also count the
// secrets in the environment, which differ between machines.
func renumberSecrets(value string) string {
	var labels []string
	return secretLabel.ReplaceAllStringFunc(value, func(label string) string {
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
		return fmt.Sprintf("(secret %d)", slices.Index(labels, label)+1)
	})
}

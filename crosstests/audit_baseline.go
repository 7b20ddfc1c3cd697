package crosstests

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/crosstest/crosstest/internal/baseline"
)

// An auditBaseline checks each case of an audit against its record, which is named TEST/TYPE/CASE.
type auditBaseline struct {
	directory baseline.Directory
	update    bool
	prefix    string

	mu sync.Mutex
	// failures maps the record name of each checked case to its failure message, or to "".
	failures map[string]string
}

// openAuditBaseline returns the baseline at path, or else the default one. It returns nil if there is none.
func openAuditBaseline(path, testName string) (*auditBaseline, error) {
	update, err := isUpdateRequested()
	b := &auditBaseline{update: update, prefix: testName + "/", failures: map[string]string{}}
	if err == nil && path != "" {
		b.directory, err = baseline.Open(path, update)
	} else if err == nil {
		b.directory, _, err = openBaseline("crosstest-audit")
	}
	if b.directory == "" {
		return nil, err
	}
	return b, err
}

func (b *auditBaseline) checkCase(t T, name string, result Result) {
	check := &baseline.Check{Directory: b.directory, Name: b.prefix + name, Update: b.update, Sections: baseline.FindingSections}
	failure := checkBaseline(t, check, result)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failures[check.Name] = failure
}

// formatFailures returns the differences, and the records whose case no longer exists. isPartial reports whether a row
// may have cases that did not run.
func (b *auditBaseline) formatFailures(isPartial func(rowName string) bool) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(b.failures)) {
		text.WriteString(strings.TrimSuffix(b.failures[name], updateHint))
	}
	stale, err := b.directory.FindStale(func(name string) bool {
		_, isChecked := b.failures[name]
		relative, isOwn := strings.CutPrefix(name, b.prefix)
		rowName, caseName, _ := strings.Cut(relative, "/")
		return isOwn && !isChecked && !strings.Contains(caseName, "/") && !isPartial(rowName)
	}, b.update)
	if err != nil {
		fmt.Fprintln(&text, err)
	}
	if !b.update {
		for _, path := range stale {
			fmt.Fprintf(&text, "%s is stale: the audit has no such case\n", path)
		}
	}
	if text.Len() > 0 && !b.update {
		text.WriteString(updateHint)
	}
	return text.String()
}

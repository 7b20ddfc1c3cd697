package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// rewordedErrors each match one kind of error in the wording of Terraform, of the SDKs and of the bridge.
var rewordedErrors = []*regexp.Regexp{
	regexp.MustCompile(`(?i)missing (required|a required configuration key|configuration for required|block)|insufficient \w+ blocks|must set a configuration value|is required|not enough list items|must contain at least|must have a configuration value`),
	regexp.MustCompile(`(?i)too many (\w+ blocks|list items)|must contain at most|multiple elements in array`),
	regexp.MustCompile(`(?i)cannot import non-existent remote object|does not exist`),
	regexp.MustCompile(`(?i)unsupported (argument|block type)|invalid or unknown key|not expected here`),
	regexp.MustCompile(`(?i)incorrect attribute value type|must be a (single value|list|map|whole number)|expected type|unexpected type|expected an? (array|object|string|number|bool)`),
	regexp.MustCompile(`(?i)unconfigurable attribute|read-only attribute|computed attributes? cannot be set`),
}

var (
	numberPattern     = regexp.MustCompile(`-?\d[\d.e+]*`)
	quotedNamePattern = regexp.MustCompile("[\"'`.]([A-Za-z_]\\w*)")
)

// compareFailureReasons reports a step that fails on both sides, but with errors that have no reason in common.
// One is enough, because Pulumi stops at its first error.
func (s *step) compareFailureReasons() {
	// If the sides fail in different phases, Pulumi's error is either in that finding, or must be the provider's.
	accountsForPulumi := func(f Finding) bool {
		return f.IsFailure() && (f.Pulumi.Kind != trace.Null || DisplaysProviderError(s.pu))
	}
	if s.tf.Failed == "" || s.pu.Failed == "" || slices.ContainsFunc(s.findings[s.first:], accountsForPulumi) {
		return
	}
	tf, pu := listErrors(s.tf), listErrors(s.pu)
	for _, a := range tf {
		if slices.ContainsFunc(pu, func(b string) bool { return s.haveSameReason(a, b) }) {
			return
		}
	}
	// With several resources, which provider error a tool reaches first depends on timing.
	if s.failedToPlan() && DisplaysProviderError(s.tf) && DisplaysProviderError(s.pu) && s.hasSeveralResources() {
		s.skip("", reasonFirstError)
		return
	}
	s.add(Finding{Aspect: Error, Part: PartReason, Terraform: textValue(s.tf.Error), Pulumi: textValue(s.pu.Error)})
}

// DisplaysProviderError reports whether a side displayed an error that its provider returned.
func DisplaysProviderError(side trace.Step) bool {
	return slices.ContainsFunc(side.ProviderDiagnostics, func(m trace.Diagnostic) bool { return !m.Warning && isDisplayed(side, m) })
}

func (s *step) hasSeveralResources() bool {
	count := len(s.tfBefore)
	if s.config != nil {
		for address := range s.config.AllResources() {
			if _, stored := s.tfBefore[address]; !stored {
				count++
			}
		}
	}
	return count > 1
}

func listErrors(side trace.Step) []string {
	messages := []string{collapseWhitespace(side.Error)}
	for _, m := range side.DisplayedDiagnostics {
		if !m.Warning {
			messages = append(messages, collapseWhitespace(m.Text))
		}
	}
	return messages
}

// haveSameReason compares an error of Terraform, which is "SUMMARY: DETAIL", with one of Pulumi.
func (s *step) haveSameReason(tf, pu string) bool {
	for _, m := range s.tf.ProviderDiagnostics {
		if text := collapseWhitespace(m.Text); !m.Warning && text != "" && strings.Contains(tf, text) && strings.Contains(pu, text) {
			return true
		}
	}
	// A crash quotes the number that overflowed, which each tool rounds in its own way.
	maskedTF, maskedPulumi := numberPattern.ReplaceAllString(tf, "0"), numberPattern.ReplaceAllString(pu, "0")
	summary, detail, _ := strings.Cut(maskedTF, ": ")
	if summary == "panic" { // What follows the message is often a path that depends on the order of a Go map.
		detail, _, _ = strings.Cut(detail, ": ")
	}
	if summary != "" && strings.Contains(maskedPulumi, summary) && strings.Contains(maskedPulumi, strings.TrimSuffix(detail, ".")) {
		return true
	}
	a, b := s.listMentionedFields(tf), s.listMentionedFields(pu)
	if len(a) > 0 && len(b) > 0 && !slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) }) {
		return false
	}
	return summary != "panic" && summary != "Provider error" && detail != "" && strings.Contains(maskedPulumi, summary) ||
		slices.ContainsFunc(rewordedErrors, func(kind *regexp.Regexp) bool { return kind.MatchString(tf) && kind.MatchString(pu) })
}

// listMentionedFields returns the fields of the schema that message quotes, in Terraform's or Pulumi's spelling.
func (s *step) listMentionedFields(message string) (names []string) {
	normalize := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "s")
	}
	for _, match := range quotedNamePattern.FindAllStringSubmatch(message, -1) {
		name := normalize(match[1])
		isNamed := func(field *schemas.Field) bool { return normalize(field.Name) == name }
		hasField := func(t *schemas.Type) bool { return t.Fields.Any(isNamed) }
		if s.release.ConfigFields().Any(isNamed) || slices.ContainsFunc(s.release.Resources, hasField) || slices.ContainsFunc(s.release.DataSources, hasField) {
			names = append(names, name)
		}
	}
	return names
}

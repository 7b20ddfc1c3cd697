package result

import (
	"slices"

	"github.com/crosstest/crosstest/internal/compare"
)

// SameSymptom reports whether two findings of one case have the same location and the same kinds of value.
func SameSymptom(f, other Finding) bool {
	return f.Location() == other.Location() &&
		classifyValue(f, f.Terraform) == classifyValue(f, other.Terraform) && classifyValue(f, f.Pulumi) == classifyValue(f, other.Pulumi)
}

// SameAcrossBridges is [compare.Finding.Equal] for findings from two bridges. It compares error
// messages after masking, because they contain memory addresses and line numbers.
func SameAcrossBridges(f, other Finding) bool {
	return f.Equal(other) || f.Aspect == compare.Error && SameSymptom(f, other)
}

// Reaches reports whether a finding has this severity or a higher one. It is false for the empty severity.
func (r Result) Reaches(severity compare.Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity.Reaches(severity) })
}

package tfdriver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crosstest/crosstest/trace"
)

// languageErrorSummaries identify the errors that the CLI finds in an expression or a declaration by itself. Errors that
// depend on a provider's schema or validation, such as a missing required argument, are absent: the bridge has to match those.
var languageErrorSummaries = slices.Concat(functionErrorSummaries, []string{
	"Attempt to get attribute from null value", "Attempt to index null value", "Invalid index", "Missing map element",
	"Unsupported attribute", "Splat of null value", "Invalid operand", "Operation failed", "Null condition",
	"Incorrect condition type", "Inconsistent conditional result types", "Invalid template interpolation value",
	"Null value as key", "Incorrect key type", "Ambiguous attribute key", "Invalid object key", "Duplicate object key",
	"Iteration over null value", "Iteration over non-iterable value", "Invalid 'for' condition", "Condition is null",
	"Invalid 'for' expression", "Invalid expression", "Invalid dynamic for_each value", "Incorrect attribute value type",
	"Invalid reference", "Unknown variable", "Variables not allowed", "Function calls not allowed", "Output refers to sensitive values",
	"Invalid variable name", "Invalid type specification", "Invalid default value for variable", "Invalid value for input variable",
})

// functionErrorSummaries are errors of the language unless the function is a provider's.
var functionErrorSummaries = []string{
	"Call to unknown function", "Error in function call", "Invalid function argument", "Invalid expanding argument value",
	"Not enough function arguments", "Too many function arguments",
}

// getLanguageError returns an error that quotes the expression if d, whose text is given, is an error of the Terraform
// language. It says nothing about the bridge, so the case cannot be compared.
func (m *member) getLanguageError(d *diagnostic, text string) error {
	isFromProvider := func(other trace.Diagnostic) bool { return other.Text != "" && strings.Contains(text, other.Text) }
	if d.Snippet == nil || !slices.Contains(languageErrorSummaries, d.Summary) || slices.ContainsFunc(m.step.ProviderDiagnostics, isFromProvider) {
		return nil
	}
	if slices.Contains(functionErrorSummaries, d.Summary) && strings.Contains(d.Detail+d.Snippet.Code+d.Snippet.FunctionCall.Name, "provider::") {
		return nil
	}
	location := strings.TrimSpace(d.Snippet.Code)
	if d.Snippet.Context != "" {
		location += " in " + d.Snippet.Context
	}
	return fmt.Errorf("the CLI cannot evaluate %s: %s", removeTags(location), text)
}

// snippet is the source of a diagnostic.
type snippet struct {
	Context, Code string
	FunctionCall  struct {
		Name string `json:"called_as"`
	} `json:"function_call"`
}

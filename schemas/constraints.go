package schemas

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Constraints relate a field to other fields, named by dotted paths from the top level.
type Constraints struct {
	// ExactlyOneOf and AtLeastOneOf implicitly include the field itself.
	ExactlyOneOf, AtLeastOneOf []string
	// RequiredWith must be set whenever the field is.
	RequiredWith []string
}

// Paths returns the paths of all constraints.
func (c Constraints) Paths() []string {
	return slices.Concat(c.ExactlyOneOf, c.AtLeastOneOf, c.RequiredWith)
}

func (c Constraints) clone() Constraints {
	return Constraints{slices.Clone(c.ExactlyOneOf), slices.Clone(c.AtLeastOneOf), slices.Clone(c.RequiredWith)}
}

// GetDefault returns the default in effect, or nil: the value of DefaultEnv's variable if it is set, and otherwise Default.
func (f *Field) GetDefault() *Expr {
	if GetEnvironmentText(f.DefaultEnv) != "" {
		return f.DefaultEnv
	}
	return f.Default
}

// GetEnvironmentText returns the content of the environment variable that a setting describes.
// It is empty if the variable is unset or the setting is nil.
func GetEnvironmentText(setting *Expr) string {
	if setting == nil {
		return ""
	}
	v, _ := setting.EvalAs(Context(nil), cty.String) // checked by Validate
	return v.Text
}

// validateEnvironmentText checks that the variable's content is a string that converts to ty.
func (v *validator) validateEnvironmentText(setting *Expr, ty cty.Type) {
	v.validateExpr(setting, cty.String, nil)
	if text := GetEnvironmentText(setting); strings.ContainsRune(text, 0) {
		v.addAt(setting.Range(), "an environment variable cannot contain a NUL character")
	} else if text != "" {
		v.validateExpr(setting, ty, nil)
	}
}

// validateSDKOptions checks a field's constraints and the settings that only one SDK has.
func (v *validator) validateSDKOptions(at hcl.Range, f *Field, enclosing fieldContext) {
	for _, path := range f.Paths() {
		root, _, _ := strings.Cut(path, ".")
		v.requireOneOf(at, "attribute", root, getNames(enclosing.topLevel)...)
	}
	v.rejectIf(at, f, len(f.Paths()) > 0 && f.IsComputedOnly(),
		"exactly_one_of, at_least_one_of and required_with are for a field that a configuration can set")
	v.requireSDK(SDKv2, at, f.Name+": default_env or suppress_diff_on_refresh", f.DefaultEnv != nil || f.SuppressDiffOnRefresh)
	v.rejectIf(at, f, f.SuppressDiffOnRefresh && f.SuppressDiff == nil, "suppress_diff_on_refresh needs suppress_diff")
	if f.DefaultEnv != nil {
		v.rejectIf(at, f, f.IsBlock() || !f.Type.IsPrimitiveType() || f.Computed || f.WriteOnly,
			"default_env is for a string, number or bool that is neither computed nor write-only")
		v.validateEnvironmentText(f.DefaultEnv, f.ValueType())
	}
	v.requireSDK(Framework, at, f.Name+": bits", f.Bits != 0)
	v.rejectIf(at, f, f.Bits != 0 && f.Bits != 32 && f.Bits != 64, "bits is 32 or 64")
}

func (v *validator) validateIdentity(t *Type) {
	fields := t.AllFields()
	for _, name := range t.Identity {
		if v.requireOneOf(t.Range, "attribute", name, getNames(fields)...) {
			f := fields.Get(name)
			v.rejectIf(t.Range, f, f.ValueType() != cty.String || f.WriteOnly || f.Sensitive, "identity is for strings that are neither sensitive nor write-only")
		}
	}
}

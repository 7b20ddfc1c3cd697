package schemas

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/crosstest/crosstest/adapt"
)

// UsesSDK reports whether the provider itself or one of its types is written with sdk. A
// provider that uses both SDKs is muxed.
func (p *Provider) UsesSDK(sdk SDK) bool {
	return p.SDKOf(nil) == sdk ||
		slices.ContainsFunc(slices.Concat(p.Resources, p.DataSources), func(t *Type) bool { return t.SDK == sdk })
}

// validateSDKName reports whether sdk, which may be empty, names an SDK.
func (v *validator) validateSDKName(at hcl.Range, sdk SDK) bool {
	valid := sdk == "" || sdk == SDKv2 || sdk == Framework
	if !valid {
		v.addAt(at, "sdk is %q or %q, not %q%s", SDKv2, Framework, sdk, adapt.Suggest(string(sdk), []string{string(SDKv2), string(Framework)}))
	}
	return valid
}

// selectSDKOf makes the following checks apply the rules of t's SDK.
func (v *validator) selectSDKOf(t *Type) {
	v.validateSDKName(t.Range, t.SDK)
	v.sdk = v.provider.SDKOf(t)
}

// validateUpgrade validates the release that an upgrade step produces.
func (v *validator) validateUpgrade(step *Step) {
	if v.validateSDKName(step.Range, step.Release.SDK) {
		// Inherited types are validated again, since their SDK or the provider's configuration may have changed.
		v.validateRelease(v.provider)
	}
}

// validateProviderConfig validates the provider's configuration for each SDK that serves it.
func (v *validator) validateProviderConfig(t *Type) {
	for _, sdk := range []SDK{SDKv2, Framework} {
		if v.sdk = sdk; v.provider.UsesSDK(sdk) && len(v.errors) == 0 {
			v.validateFields(t.Range, t.Fields, fieldContext{topLevel: t.Fields, reserved: reservedInProvider})
		}
	}
	if v.provider.UsesSDK(SDKv2) && v.provider.UsesSDK(Framework) {
		t.Fields.Any(func(f *Field) bool {
			v.rejectIf(cmp.Or(f.Range, t.Range), f, f.AsAttribute || f.Required && f.IsBlock(),
				"the SDKs declare this block differently, so a muxed provider's configuration cannot have it")
			return false
		})
	}
}

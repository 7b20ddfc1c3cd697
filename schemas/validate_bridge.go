package schemas

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A settingsOwner is what some field settings belong to.
type settingsOwner int

const (
	inResource settingsOwner = iota
	inDataSource
	inProvider
)

// maxRandomLength bounds the work of generating a name.
const maxRandomLength = 1000

var tokenName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

func (v *validator) validateBridge(b *Bridge) {
	v.requireSDK(Framework, b.Range, "accurate_previews", b.AccuratePreviews)
	if b.Tokens != "" {
		v.requireOneOf(b.Range, "token strategy", b.Tokens, SingleModule, KnownModules, InferredModules)
	}
	if config := v.provider.ConfigFields(); b.Provider != nil {
		v.sdk = v.provider.SDKOf(nil)
		v.validateExpr(b.Provider.PreConfigure, cty.String, map[string]cty.Type{"self": config.FilterPlain().ObjectType()})
		v.validateBridgedFields(config, b.Provider.Fields, inProvider)
	}
	requireUnique(v, "resource", b.Resources)
	for _, r := range b.Resources {
		if v.requireOneOf(r.Range, "resource type", r.Type, getNames(v.provider.Resources)...) {
			v.validateBridgedResource(v.provider.Type(false, r.Type), r)
		}
	}
	requireUnique(v, "data source", b.DataSources)
	for _, d := range b.DataSources {
		if d.DeleteBeforeReplace || d.Token != "" || d.Aliases != nil || cmp.Or(d.PreCheck, d.ComputeID) != nil {
			v.addAt(d.Range, "a data source's settings are only field blocks")
		}
		if v.requireOneOf(d.Range, "data source", d.Type, getNames(v.provider.DataSources)...) {
			v.selectSDKOf(v.provider.Type(true, d.Type))
			v.validateBridgedFields(v.provider.Type(true, d.Type).Fields, d.Fields, inDataSource)
		}
	}
}

func (v *validator) validateBridgedResource(t *Type, r *BridgedResource) {
	v.selectSDKOf(t)
	for i, name := range append([]string{r.Token}, r.Aliases...) {
		if (i > 0 || name != "") && !tokenName.MatchString(name) {
			v.addAt(r.Range, "%q is not a valid Pulumi type name: use letters and digits, and start with a capital letter", name)
		}
	}
	var inputs Fields
	for _, f := range t.Fields.FilterPlain() {
		if !f.IsComputedOnly() {
			inputs = append(inputs, f)
		}
	}
	v.validateExpr(r.PreCheck, inputs.ObjectType(),
		map[string]cty.Type{"self": inputs.ObjectType(), "provider": v.provider.ConfigFields().FilterPlain().ObjectType()})
	v.validateExpr(r.ComputeID, cty.String, map[string]cty.Type{"self": t.AllFields().FilterPlain().ObjectType()})
	v.requireSDK(Framework, r.Range, "compute_id", r.ComputeID != nil)
	if r.ComputeID != nil && t.Fields.Get("id") != nil {
		v.addAt(r.Range, "compute_id is for a type that does not declare id")
	}
	v.validateBridgedFields(t.Fields, r.Fields, inResource)
}

func (v *validator) validateBridgedFields(topLevel Fields, settings BridgedFields, owner settingsOwner) {
	requireUnique(v, "field", settings)
nextSetting:
	for _, setting := range settings {
		siblings, fields := topLevel, topLevel
		for name := range strings.SplitSeq(setting.Path, ".") {
			if !v.requireOneOf(setting.Range, "field", name, getNames(fields)...) {
				continue nextSetting
			}
			siblings, fields = fields, fields.Get(name).Fields
		}
		f := topLevel.GetByPath(setting.Path)
		v.validateBridgedField(f, setting, owner)
		v.validateBridgedDefault(f, siblings, setting, owner)
	}
}

func (v *validator) validateBridgedField(f *Field, s *BridgedField, owner settingsOwner) {
	ty, at, topLevel := f.ValueType(), s.Range, f.Name == s.Path
	primitive := ty.IsPrimitiveType() && !f.WriteOnly
	v.rejectIf(at, f, s.MaxItemsOne != nil && (!f.isSequence() || owner != inResource), "max_items_one is for a list or a set of a resource type")
	v.rejectIf(at, f, s.Type != "" && (s.Type != "string" || ty != cty.Number || !f.Integer), `type can only be "string", for an integer`)
	v.rejectIf(at, f, s.Secret != nil && (f.HasBlockSyntax() || f.WriteOnly || s.Path == "id"), "secret is not for a block, a write-only attribute or id")
	v.rejectIf(at, f, s.Omit && (!primitive || !topLevel || f.Required || owner != inResource),
		"omit is for a top-level string, number or bool of a resource type that is not required")
	v.rejectIf(at, f, s.Extra && (!primitive || !topLevel || f.Required || owner != inProvider),
		"extra is for a top-level string, number or bool of the provider that is not required")
	v.rejectIf(at, f, (s.ForceNew || cmp.Or(s.TransformOutputs, s.TransformFromState) != nil) && (!primitive || !topLevel || owner != inResource || f.Name == "id"),
		"force_new, transform_outputs and transform_from_state are for a top-level string, number or bool of a resource type, other than id")
	v.rejectIf(at, f, s.TransformOutputs != nil && !f.IsComputedOnly(), "transform_outputs is for a computed attribute that no configuration can set")
	v.rejectIf(at, f, s.Transform != nil && (!primitive || f.IsComputedOnly() || owner == inProvider),
		"transform is for a string, number or bool that a resource or a data source can set")
	v.rejectIf(at, f, s.SuppressEmptyMapElements && (!ty.IsListType() || !ty.ElementType().IsMapType() || owner == inProvider),
		"suppress_empty_map_elements is for a list of maps in a resource type or a data source")
	v.requireSDK(SDKv2, at, f.Name+": force_new, transform or suppress_empty_map_elements", s.ForceNew || s.Transform != nil || s.SuppressEmptyMapElements)
	if s.Asset != "" && v.requireOneOf(at, "kind of asset", s.Asset, FileAsset, FileArchive) {
		v.requireSDK(SDKv2, at, f.Name+": asset", true)
		v.rejectIf(at, f, ty != cty.String || !primitive || !topLevel || f.Computed || owner != inResource || f.GetDefault() != nil ||
			s.HasDefault() || s.Omit || cmp.Or(s.Transform, s.TransformFromState) != nil,
			"asset is for a top-level string of a resource type that is not computed and has no default, omit or transform")
	}
	for _, transform := range []*Expr{s.Transform, s.TransformOutputs, s.TransformFromState} {
		v.validateExpr(transform, ty, map[string]cty.Type{"value": ty})
	}
}

func (v *validator) validateBridgedDefault(f *Field, siblings Fields, s *BridgedField, owner settingsOwner) {
	ty := f.ValueType()
	v.rejectIf(s.Range, f, s.AutoName && (ty != cty.String || f.Name != s.Path || f.IsComputedOnly() || owner != inResource),
		"auto_name is for a top-level string that a configuration can set")
	if n := s.Naming; n != nil {
		v.rejectIf(n.Range, f, !s.AutoName, "naming needs auto_name = true")
		v.rejectIf(n.Range, f, n.RandomLength < 0 || n.RandomLength > maxRandomLength || n.MaxLength < 0,
			"random_length is between 0 and 1000, and max_length is not negative")
		v.validateExpr(n.Transform, cty.String, map[string]cty.Type{"value": cty.String})
		v.validateExpr(n.PostTransform, cty.String, map[string]cty.Type{"value": cty.String})
	}
	d := s.Default
	if d == nil {
		return
	}
	v.rejectIf(d.Range, f, s.AutoName || s.Omit || !ty.IsPrimitiveType() || f.IsComputedOnly() || f.WriteOnly,
		"default is for a string, number or bool that a configuration can set, without auto_name or omit")
	sourceCount := 0
	for _, used := range []bool{cmp.Or(d.Value, d.Env) != nil, d.Config != "", d.Compute != nil} {
		if used {
			sourceCount++
		}
	}
	v.rejectIf(d.Range, f, sourceCount != 1, "default takes value, env, both of them, config or compute")
	v.rejectIf(d.Range, f, d.Config != "" && owner == inProvider || d.Compute != nil && (owner != inResource || f.Name != s.Path),
		"config is not for the provider, and compute is for a top-level attribute of a resource type")
	v.validateExpr(d.Value, ty, nil)
	v.validateEnvironmentText(d.Env, ty)
	v.validateExpr(d.Compute, ty, map[string]cty.Type{"address": cty.String, "self": siblings.FilterPlain().ObjectType()})
	if config := v.provider.ConfigFields(); d.Config != "" && v.requireOneOf(d.Range, "provider attribute", d.Config, getNames(config)...) {
		v.rejectIf(d.Range, f, config.Get(d.Config).ValueType() != ty, "config names an attribute of another type")
	}
}

// validateBridgedStep rejects a step that the bridge's settings make impossible in Pulumi.
func (v *validator) validateBridgedStep(step *Step) {
	if r := v.provider.Bridge.Resource(ParseAddress(step.Address).Type); r != nil && r.ComputeID != nil {
		v.addAt(step.Range, "drift finds an object by its stored id, which compute_id replaces")
	}
	if step.Config == nil || v.provider.Bridge == nil {
		return
	}
	for _, r := range step.Config.AllResources() {
		for _, setting := range v.provider.Bridge.Resource(r.Type).GetFields() {
			if a := r.Attribute(setting.Path); a != nil && setting.Omit && !r.Data {
				v.addAt(a.Range, "%s has omit = true, so a Pulumi program cannot set it", a.Name)
			}
		}
	}
}

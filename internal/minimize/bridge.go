package minimize

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
)

func (k *reducer) reduceBridge(b *schemas.Bridge) {
	const location = "bridge"
	resetSetting(k, rankMember, location, "accurate_previews", &b.AccuratePreviews)
	resetSetting(k, rankMember, location, "raw_state_delta", &b.RawStateDelta)
	resetSetting(k, rankMember, location, "zero_default_schema_version", &b.ZeroDefaultSchemaVersion)
	resetSetting(k, rankMember, location, "auto_aliasing", &b.AutoAliasing)
	resetSetting(k, rankMember, location, "tokens", &b.Tokens)
	if resetSetting(k, rankMember, location, "provider", &b.Provider); b.Provider != nil {
		k.reduceOptionalExpr(location, "pre_configure", &b.Provider.PreConfigure)
		k.reduceBridgedFields(location+" provider", &b.Provider.Fields)
	}
	getType := func(r *schemas.BridgedResource) string { return r.Type }
	reduceList(k, rankMember, location+" resource", &b.Resources, getType, k.reduceBridgedResource)
	reduceList(k, rankMember, location+" data_source", &b.DataSources, getType, k.reduceBridgedResource)
}

func (k *reducer) reduceBridgedResource(location string, r *schemas.BridgedResource) {
	resetSetting(k, rankDetail, location, "delete_before_replace", &r.DeleteBeforeReplace)
	resetSetting(k, rankDetail, location, "token", &r.Token)
	reduceList(k, rankDetail, location+" aliases", &r.Aliases, nil, nil)
	k.reduceOptionalExpr(location, "pre_check", &r.PreCheck)
	k.reduceOptionalExpr(location, "compute_id", &r.ComputeID)
	k.reduceBridgedFields(location, &r.Fields)
}

func (k *reducer) reduceBridgedFields(location string, settings *schemas.BridgedFields) {
	getPath := func(f *schemas.BridgedField) string { return f.Path }
	reduceList(k, rankMember, location+" field", settings, getPath, func(location string, f *schemas.BridgedField) {
		k.recordIdentifiers(f.Path)
		resetSetting(k, rankDetail, location, "name", &f.Name)
		resetSetting(k, rankDetail, location, "type", &f.Type)
		resetSetting(k, rankDetail, location, "max_items_one", &f.MaxItemsOne)
		resetSetting(k, rankDetail, location, "secret", &f.Secret)
		resetSetting(k, rankDetail, location, "force_new", &f.ForceNew)
		resetSetting(k, rankDetail, location, "asset", &f.Asset)
		resetSetting(k, rankDetail, location, "omit", &f.Omit)
		resetSetting(k, rankDetail, location, "extra", &f.Extra)
		resetSetting(k, rankDetail, location, "suppress_empty_map_elements", &f.SuppressEmptyMapElements)
		k.reduceOptionalExpr(location, "transform", &f.Transform)
		k.reduceOptionalExpr(location, "transform_outputs", &f.TransformOutputs)
		k.reduceOptionalExpr(location, "transform_from_state", &f.TransformFromState)
		if resetSetting(k, rankDetail, location, "auto_name", &f.AutoName); !f.AutoName {
			f.Naming = nil
		}
		if resetSetting(k, rankDetail, location, "naming", &f.Naming); f.Naming != nil {
			k.reduceNaming(location+" naming", f.Naming)
		}
		if resetSetting(k, rankDetail, location, "default", &f.Default); f.Default != nil {
			k.recordIdentifiers(f.Default.Config)
			k.reduceOptionalExpr(location, "default value", &f.Default.Value)
			k.reduceOptionalExpr(location, "default env", &f.Default.Env)
			f.Default.Compute = k.reduceValue(location+" default", f.Default.Compute, shape{})
		}
	})
}

func (k *reducer) reduceNaming(location string, n *schemas.Naming) {
	resetSetting(k, rankDetail, location, "random_length", &n.RandomLength)
	resetSetting(k, rankDetail, location, "max_length", &n.MaxLength)
	resetSetting(k, rankDetail, location, "separator", &n.Separator)
	resetSetting(k, rankDetail, location, "charset", &n.Charset)
	k.reduceOptionalExpr(location, "transform", &n.Transform)
	k.reduceOptionalExpr(location, "post_transform", &n.PostTransform)
}

// repairBridge removes the settings of the types and fields that p lacks. b may be nil.
func repairBridge(b *schemas.Bridge, p *schemas.Provider) {
	if b == nil {
		return
	}
	repairFields := func(settings schemas.BridgedFields, fields schemas.Fields) schemas.BridgedFields {
		return slices.DeleteFunc(settings, func(setting *schemas.BridgedField) bool { return fields.GetByPath(setting.Path) == nil })
	}
	repairTypes := func(data bool, settings []*schemas.BridgedResource) []*schemas.BridgedResource {
		settings = slices.DeleteFunc(settings, func(r *schemas.BridgedResource) bool { return p.Type(data, r.Type) == nil })
		for _, r := range settings {
			r.Fields = repairFields(r.Fields, p.Type(data, r.Type).Fields)
		}
		return settings
	}
	b.Resources, b.DataSources = repairTypes(false, b.Resources), repairTypes(true, b.DataSources)
	if b.Provider != nil {
		b.Provider.Fields = repairFields(b.Provider.Fields, p.ConfigFields())
	}
}

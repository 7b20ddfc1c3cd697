package generate

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// Features of a provider's releases.
const (
	// Muxed is a release that uses both SDKs.
	Muxed Feature = "muxed"
	// SDKMigration is an upgrade that moves a type to the other SDK.
	SDKMigration Feature = "sdk-migration"
	// NoRawStateDelta is a release that stores state as bridges before v3.116 did.
	NoRawStateDelta          Feature = "no-raw-state-delta"
	ZeroDefaultSchemaVersion Feature = "zero-default-schema-version"
	// RenamedType is a resource type with a token of its own. Generated ones get it in an upgrade.
	RenamedType    Feature = "renamed-type"
	TypeAliases    Feature = "type-aliases"
	NoAutoAliasing Feature = "no-auto-aliasing"
)

var hasCustomToken = detectResourceSettings(func(r *schemas.BridgedResource) bool { return r.Token != "" })

var releaseVariations = []variation{
	{
		feature: SDKMigration, percent: 40, changesSchema: true, apply: (*variant).migrateToFramework,
		isUsed: func(c *schemas.Case) bool {
			return slices.ContainsFunc(c.Releases(), func(p *schemas.Provider) bool {
				return slices.ContainsFunc(c.Resources, func(t *schemas.Type) bool { return c.SDKOf(t) != p.SDKOf(p.Type(false, t.Name)) })
			})
		},
	},
	{
		feature: Muxed, percent: 5, changesSchema: true, apply: (*variant).addTypeOfOtherSDK,
		isUsed: func(c *schemas.Case) bool {
			return slices.ContainsFunc(c.Releases(), func(p *schemas.Provider) bool {
				return p.UsesSDK(schemas.SDKv2) && p.UsesSDK(schemas.Framework)
			})
		},
	},
	{
		feature: ZeroDefaultSchemaVersion, percent: 70,
		apply: func(v *variant) {
			if v.UsesSDK(schemas.SDKv2) && slices.ContainsFunc(listTypes(v.Case), func(t *schemas.Type) bool { return t.Version > 0 }) {
				v.editBridges(func(b *schemas.Bridge) { b.ZeroDefaultSchemaVersion = true })
			}
		},
		isUsed: detectBridge(func(b *schemas.Bridge) bool { return b.ZeroDefaultSchemaVersion }),
	},
	{
		feature: RenamedType, percent: 1, changesSchema: true, apply: func(v *variant) { v.renameSubject(false) },
		isUsed: hasCustomToken,
	},
	{
		feature: TypeAliases, percent: 1, changesSchema: true, apply: func(v *variant) { v.renameSubject(true) },
		isUsed: detectResourceSettings(func(r *schemas.BridgedResource) bool { return len(r.Aliases) > 0 }),
	},
	{
		feature: NoAutoAliasing, percent: 30,
		apply: func(v *variant) {
			// Without aliases, a renamed type is a different type.
			if next := v.splitBridge(); next != nil && !slices.ContainsFunc(next.Resources, func(r *schemas.BridgedResource) bool {
				return r.Token != "" && len(r.Aliases) == 0
			}) {
				next.AutoAliasing = new(false)
			}
		},
		isUsed: detectBridge(func(b *schemas.Bridge) bool { return b.AutoAliasing != nil && !*b.AutoAliasing }),
	},
	{
		feature: NoRawStateDelta, percent: 25,
		apply: func(v *variant) {
			if v.splitBridge() != nil {
				v.Bridge.RawStateDelta = new(false)
			}
		},
		isUsed: detectBridge(func(b *schemas.Bridge) bool { return b.RawStateDelta != nil && !*b.RawStateDelta }),
	},
}

func (v *variant) migrateToFramework() {
	// The Framework is too slow on the nested sets that an SDKv2 type may have, and it stores timeouts differently.
	if i := slices.IndexFunc(v.Steps, isUpgrade); i >= 0 && !detectBaseFeatures(v.Case).hasAny(DeepNesting, Timeouts) {
		// With a default provider, the earlier plugin would do the deletes, and the SDKs' callbacks are not comparable.
		v.Steps[i].Release.SDK, v.Pulumi.ExplicitProvider = schemas.Framework, true
	}
}

func (v *variant) addTypeOfOtherSDK() {
	t := &schemas.Type{Name: "peer", SDK: schemas.Framework, Fields: schemas.Fields{{Name: "label", Type: cty.String}}}
	if v.SDK == schemas.Framework {
		t.SDK = schemas.SDKv2
	}
	v.Resources = append(v.Resources, t)
	for _, config := range iterateConfigs(v.Case) {
		label := &schemas.Attribute{Name: "label", Expr: expr("%q", pick(v.randomSource, "a", "b"))}
		config.Resources = append(config.Resources, &schemas.Resource{Type: t.Name, Name: "main", Attributes: []*schemas.Attribute{label}})
	}
}

// splitBridge gives the first upgrade its own copy of the bridge settings and returns it, or nil if there is no upgrade.
func (v *variant) splitBridge() *schemas.Bridge {
	i := slices.IndexFunc(v.Steps, isUpgrade)
	if i < 0 {
		return nil
	}
	v.editBridges(func(*schemas.Bridge) {})
	if v.Steps[i].Release.Bridge == nil {
		v.Steps[i].Release.Bridge = v.Clone().Bridge
	}
	return v.Steps[i].Release.Bridge
}

// renameSubject changes the subject's token in an upgrade that keeps its schema. Without an explicit alias, it relies
// on auto-aliasing.
func (v *variant) renameSubject(withAlias bool) {
	if detectBaseFeatures(v.Case)[Moved] { // An alias covers a new type or a new name, not both.
		return
	}
	if v.insertUpgrade(); hasStep(v.Case, func(s *schemas.Step) bool { return isUpgrade(s) && len(s.Release.Resources) > 0 }) {
		return
	}
	next := v.splitBridge()
	v.editSubjectSettings(func(r *schemas.BridgedResource) { r.Token = "Former" })
	if next.Resource(v.subjectName).Token = "Current"; withAlias {
		next.Resource(v.subjectName).Aliases = []string{"Former"}
	}
}

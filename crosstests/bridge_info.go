package crosstests

import (
	"cmp"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"

	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/redact"
	"github.com/crosstest/crosstest/schemas"
)

// getBridgeInfo returns the part of the provider's Info that a release needs, or nil. It records the settings that
// affect the comparison in described, and the secret fields in secrets.
func (p Provider) getBridgeInfo(described *schemas.Provider, secrets *redact.Finder, pruned, isUpgrade bool) *info.Provider {
	if p.Info == nil {
		return nil
	}
	settings := *p.Info
	settings.MuxWith, settings.ExtraResources, settings.ExtraFunctions = nil, nil, nil
	if !p.Live { // These check credentials.
		settings.PreConfigureCallback, settings.PreConfigureCallbackWithLogger = nil, nil
	}
	recorded := &schemas.Bridge{AccuratePreviews: settings.EnableAccuratePFBridgePreview && p.Framework != nil}
	if isUpgrade { // The provider's own Info already has the result of its auto-aliasing.
		recorded.AutoAliasing = new(false)
	}
	reader := settingsReader{secrets: secrets, pruned: pruned, config: bridged.PlainMapping{Fields: described.ConfigFields(), Infos: &p.Info.Config}}
	if settings.Config = reader.readType(settings.Config, described.ConfigFields(), "pulumi:providers:"+schemas.ProviderName); reader.recorded != nil {
		recorded.Provider = &schemas.BridgedProvider{Fields: reader.recorded}
	}
	settings.Resources, settings.DataSources = map[string]*info.Resource{}, map[string]*info.DataSource{}
	for _, t := range described.DataSources {
		if given := p.Info.DataSources[t.Name]; given != nil {
			d := *given
			if d.Fields, settings.DataSources[t.Name] = reader.readType(d.Fields, t.AllFields(), string(d.Tok)), &d; reader.recorded != nil {
				recorded.DataSources = append(recorded.DataSources, &schemas.BridgedResource{Type: t.Name, Fields: reader.recorded})
			}
		}
	}
	for _, t := range described.Resources {
		if given := p.Info.Resources[t.Name]; given != nil {
			r := *given
			r.Fields, settings.Resources[t.Name] = reader.readType(r.Fields, t.AllFields(), string(r.Tok)), &r
			if r.DeleteBeforeReplace || reader.recorded != nil {
				recorded.Resources = append(recorded.Resources,
					&schemas.BridgedResource{Type: t.Name, DeleteBeforeReplace: r.DeleteBeforeReplace, Fields: reader.recorded})
			}
		}
	}
	if !reflect.ValueOf(*recorded).IsZero() {
		described.Bridge = recorded
	}
	return &settings
}

type settingsReader struct {
	secrets *redact.Finder
	// pruned drops the settings of fields that the minimizer has removed.
	pruned bool
	config bridged.PlainMapping
	// token and recorded belong to the type being read.
	token    string
	recorded schemas.BridgedFields
}

func (r *settingsReader) readType(given map[string]*info.Schema, fields schemas.Fields, token string) map[string]*info.Schema {
	r.token, r.recorded = cmp.Or(token, schemas.ProviderName+":index:Resource"), nil
	return r.read(given, fields, "")
}

// read returns a copy of the settings of some fields.
func (r *settingsReader) read(given map[string]*info.Schema, fields schemas.Fields, prefix string) map[string]*info.Schema {
	if given == nil {
		return nil
	}
	copies := map[string]*info.Schema{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		original, f := given[name], fields.Get(name)
		if original == nil || f == nil {
			if !r.pruned {
				copies[name] = original
			}
			continue
		}
		setting := *original
		copies[name] = &setting
		secret := setting.Secret != nil && *setting.Secret
		if secret {
			r.secrets.AddField(f)
		}
		if (secret || f.Sensitive) && setting.Default != nil {
			for _, variable := range setting.Default.EnvVars {
				r.secrets.Add(os.Getenv(variable))
			}
		}
		recorded := schemas.BridgedField{
			Name: setting.Name, MaxItemsOne: setting.MaxItemsOne, ForceNew: setting.ForceNew != nil && *setting.ForceNew && prefix == "",
		}
		if !f.HasBlockSyntax() {
			recorded.Secret = setting.Secret
		}
		setting.Default, recorded.Default = r.readDefault(setting.Default, f, bridged.PlainMapping{Fields: fields, Infos: &given})
		if recorded.AutoName = recorded.Default != nil && setting.Default.AutoNamed; recorded != (schemas.BridgedField{}) {
			recorded.Path = prefix + name
			r.recorded = append(r.recorded, &recorded)
		}
		if setting.Elem != nil && f.IsBlock() {
			element := *setting.Elem
			element.Fields, setting.Elem = r.read(element.Fields, f.Fields, prefix+name+"."), &element
		}
	}
	return copies
}

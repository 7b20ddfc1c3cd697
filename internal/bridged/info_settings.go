package bridged

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// applySettings writes a case file's bridge settings into provider, as a provider's resources.go would.
func applySettings(provider *info.Provider, described *schemas.Provider) {
	settings := described.Bridge
	if settings == nil {
		return
	}
	if settings.AccuratePreviews {
		enableFlag(provider, accuratePreviews)
	}
	if settings.ZeroDefaultSchemaVersion {
		enableFlag(provider, zeroDefaultSchemaVersion)
	}
	config := PlainMapping{Fields: described.ConfigFields(), Infos: &provider.Config}
	applyProviderSettings(provider, settings.GetProvider(), config)
	for _, r := range settings.Resources {
		target, t := provider.Resources[r.Type], described.Type(false, r.Type)
		applyResourceSettings(target, r, PlainMapping{Fields: t.AllFields(), Infos: &target.Fields, sdk: described.SDKOf(t)}, config)
	}
	for _, d := range settings.DataSources {
		applyFieldSettings(d.Fields, PlainMapping{Fields: described.Type(true, d.Type).AllFields(), Infos: &provider.DataSources[d.Type].Fields}, config)
	}
}

func applyProviderSettings(provider *info.Provider, settings schemas.BridgedProvider, config PlainMapping) {
	applyFieldSettings(settings.Fields, config, config)
	for _, setting := range settings.Fields {
		if !setting.Extra {
			continue
		}
		if provider.ExtraConfig == nil {
			provider.ExtraConfig = map[string]*info.Config{}
		}
		f := config.Fields.Get(setting.Path)
		valueType := map[cty.Type]schema.ValueType{cty.String: schema.TypeString, cty.Bool: schema.TypeBool, cty.Number: schema.TypeFloat}[f.Type]
		provider.ExtraConfig[config.GetPulumiName(f.Name)] = &info.Config{
			Info: provider.Config[f.Name], Schema: shimv2.NewSchema(&schema.Schema{Type: valueType, Optional: true}),
		}
	}
	if settings.PreConfigure != nil || settings.PreConfigureSecrets {
		provider.PreConfigureCallback = func(vars resource.PropertyMap, _ shim.ResourceConfig) error {
			for key, value := range vars {
				if settings.PreConfigureSecrets && key != "version" {
					vars[key] = resource.MakeSecret(value)
				}
			}
			return fixtures.EvalPreConfigure(settings.PreConfigure, config.FromProperties(vars))
		}
	}
}

func applyResourceSettings(r *info.Resource, settings *schemas.BridgedResource, self, config PlainMapping) {
	r.DeleteBeforeReplace = settings.DeleteBeforeReplace
	if settings.Token != "" {
		r.Tok = tokens.Type(formatToken(settings.Token))
	}
	for _, name := range settings.Aliases {
		r.Aliases = append(r.Aliases, info.Alias{Type: new(formatToken(name))})
	}
	applyFieldSettings(settings.Fields, self, config)
	r.TransformOutputs = self.newStateTransform(settings.Fields, func(f *schemas.BridgedField) *schemas.Expr { return f.TransformOutputs })
	r.TransformFromState = self.newStateTransform(settings.Fields, func(f *schemas.BridgedField) *schemas.Expr { return f.TransformFromState })
	if settings.PreCheck != nil {
		r.PreCheckCallback = func(_ context.Context, inputs, meta resource.PropertyMap) (resource.PropertyMap, error) {
			replaced, err := fixtures.EvalPreCheck(settings.PreCheck, self.FromProperties(inputs), config.FromProperties(meta))
			return self.withAttributes(inputs, replaced), err
		}
	}
	if settings.ComputeID != nil {
		r.ComputeID = func(_ context.Context, state resource.PropertyMap) (resource.ID, error) {
			id, err := fixtures.EvalComputeID(settings.ComputeID, self.FromProperties(state))
			return resource.ID(id), err
		}
	}
}

func applyFieldSettings(settings schemas.BridgedFields, self, config PlainMapping) {
	for _, setting := range settings {
		field, f := getOrCreateField(self.Infos, setting.Path), self.Fields.GetByPath(setting.Path)
		field.Name, field.Type, field.MaxItemsOne = setting.Name, tokens.Type(setting.Type), setting.MaxItemsOne
		field.Secret, field.Omit = setting.Secret, setting.Omit
		if setting.Asset != "" {
			field.Asset = &info.AssetTranslation{Kind: info.FileAsset}
		}
		if setting.Asset == schemas.FileArchive {
			field.Asset.Kind, field.Asset.Format = info.FileArchive, resource.ZIPArchive
		}
		if setting.ForceNew {
			field.ForceNew = new(true)
		}
		if setting.SuppressEmptyMapElements {
			field.SuppressEmptyMapElements = new(true)
		}
		if setting.Transform != nil {
			field.Transform = func(v resource.PropertyValue) (resource.PropertyValue, error) {
				return transformProperty(setting.Transform, v, f.Type)
			}
		}
		if setting.AutoName {
			field.Default = tfbridge.AutoNameWithCustomOptions("", newAutoNameOptions(setting.Naming)).Default
		} else if setting.Default != nil {
			field.Default = newDefault(setting.Default, f, self, config)
		}
	}
}

func getOrCreateField(infos *map[string]*info.Schema, path string) *info.Schema {
	name, rest, nested := strings.Cut(path, ".")
	if *infos == nil {
		*infos = map[string]*info.Schema{}
	}
	if (*infos)[name] == nil {
		(*infos)[name] = &info.Schema{}
	}
	field := (*infos)[name]
	if !nested {
		return field
	}
	if field.Elem == nil {
		field.Elem = &info.Schema{}
	}
	return getOrCreateField(&field.Elem.Fields, rest)
}

func newAutoNameOptions(naming *schemas.Naming) (options tfbridge.AutoNameOptions) {
	if naming == nil {
		return options
	}
	options.Randlen, options.Maxlen, options.Separator = naming.RandomLength, naming.MaxLength, naming.Separator
	if naming.Charset != "" {
		options.Charset = []rune(naming.Charset)
	}
	options.Transform = func(name string) string {
		v, _ := fixtures.EvalTransform(naming.Transform, trace.StringValue(name), cty.String) // Terraform's side reports the error.
		return v.Text
	}
	options.PostTransform = func(r *tfbridge.PulumiResource, name string) (string, error) {
		// A suffix of the wrong length or characters is kept, and so differs from Terraform's.
		runes := []rune(name)
		if start := len(runes) - naming.RandomLength; start >= 0 && strings.Trim(string(runes[start:]), string(fixtures.GetNameCharset(naming))) == "" {
			name = string(runes[:start]) + fixtures.GetNameSuffix(naming, r.Seed)
		}
		v, err := fixtures.EvalTransform(naming.PostTransform, trace.StringValue(name), cty.String)
		return v.Text, err
	}
	return options
}

func newDefault(settings *schemas.BridgedDefault, f *schemas.Field, self, config PlainMapping) *info.Default {
	d := &info.Default{}
	if settings.Value != nil {
		v, _ := settings.Value.EvalAs(schemas.Context(nil), f.Type) // checked by Validate
		d.Value = ToProperty(v).V
	}
	if settings.Env != nil {
		d.EnvVars = []string{fixtures.ExportEnvironmentVariable(settings.Env)}
	}
	if settings.Config != "" {
		d.Config = config.GetPulumiName(settings.Config)
	}
	if settings.Compute != nil {
		d.ComputeDefault = func(_ context.Context, options info.ComputeDefaultOptions) (any, error) {
			v, err := fixtures.EvalComputedDefault(settings.Compute, f.Type, options.URN.Name(), self.FromProperties(options.Properties))
			if v.Kind == trace.Unknown && self.sdk == schemas.Framework {
				return ToProperty(v), err
			} else if v.Kind == trace.Unknown {
				return tfbridge.TerraformUnknownVariableValue, err
			}
			return adapt.ToGo(v), err
		}
	}
	return d
}

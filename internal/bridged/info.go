// Package bridged puts the Pulumi Terraform bridge around a provider and serves it. It is
// all that depends on the bridge's version.
package bridged

import (
	"context"
	"maps"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
)

// Overrides are a user's own settings for the bridge, for each release. They are never changed.
type Overrides map[*fixtures.Release]*info.Provider

// DefaultInfo returns the settings that the bridge has when a user gives none.
func DefaultInfo() *info.Provider {
	provider := &info.Provider{}
	for _, setting := range defaultSettings {
		enableFlag(provider, setting)
	}
	return provider
}

func newShim(ctx context.Context, release *fixtures.Release, rt *fixtures.Runtime) shim.Provider {
	if release.IsMuxed() {
		return newMuxedShim(ctx, release, rt)
	}
	if release.IsFramework() {
		return newFrameworkShim(ctx, release, rt)
	}
	return newSDKv2Shim(release.SDKv2(rt))
}

// buildProviderInfo returns the settings of the release at step. Auto-aliasing is replayed over the
// releases before it, as a provider's metadata file carries their history.
func (s *Side) buildProviderInfo(ctx context.Context, step int) (provider info.Provider, err error) {
	described, releases := s.subject.Case.Releases(), s.subject.Releases
	first := step
	for first > 0 && (releases[first] == releases[first-1] || described[first].InheritsAliases()) {
		first--
	}
	metadata := info.NewProviderMetadata(nil)
	for i := first; i <= step && err == nil; i++ {
		if i > first && releases[i] == releases[i-1] {
			continue
		}
		provider, err = newProviderInfo(newShim(ctx, releases[i], s.rt), releases[i].Schema, s.overrides[releases[i]], metadata, getVersion(s.subject.Case, i))
		if err == nil && releases[first] != releases[step] {
			err = provider.ApplyAutoAliases()
		}
	}
	return provider, err
}

// newProviderInfo uses the overrides if there are any, and otherwise described's settings.
func newProviderInfo(p shim.Provider, described *schemas.Provider, overrides *info.Provider, metadata *info.Metadata, version string) (info.Provider, error) {
	fromCase := overrides == nil
	if fromCase {
		overrides = DefaultInfo()
	}
	provider := *overrides
	provider.P, provider.Name, provider.Version = p, schemas.ProviderName, version
	provider.MetadataInfo, provider.Config = metadata, copyFields(overrides.Config)
	provider.Resources, provider.DataSources = map[string]*info.Resource{}, map[string]*info.DataSource{}
	taken := tokenSet{"Provider": true}
	allocate := taken.allocate
	if described.Bridge != nil && described.Bridge.Tokens != "" {
		allocate = func(_, _ string) string { return "" }
	}
	for _, t := range described.Resources {
		var r info.Resource
		if given := overrides.Resources[t.Name]; given != nil {
			r = *given
		}
		r.Tok, r.Fields = tokens.Type(allocate("", t.Name)), copyFields(r.Fields)
		provider.Resources[t.Name] = &r
	}
	for _, t := range described.DataSources {
		var d info.DataSource
		if given := overrides.DataSources[t.Name]; given != nil {
			d = *given
		}
		d.Tok, d.Fields = tokens.ModuleMember(allocate("get", t.Name)), copyFields(d.Fields)
		provider.DataSources[t.Name] = &d
	}
	addFunctions(&provider, described.Functions, taken)
	if fromCase {
		applySettings(&provider, described)
	}
	strategy, err := newTokenStrategy(&provider, described)
	if err == nil { // This also applies the fix-ups that real providers get, such as for "id".
		err = provider.ComputeTokens(strategy)
	}
	return provider, err
}

func copyFields(fields map[string]*info.Schema) map[string]*info.Schema {
	copies := maps.Clone(fields)
	for name, field := range copies {
		copies[name] = copyField(field)
	}
	return copies
}

func copyField(field *info.Schema) *info.Schema {
	if field == nil {
		return nil
	}
	copied := *field
	copied.Elem, copied.Fields = copyField(field.Elem), copyFields(field.Fields)
	return &copied
}

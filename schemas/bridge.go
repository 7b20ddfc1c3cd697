package schemas

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/trace"
)

// Bridge holds the settings of the bridge's ProviderInfo. Package bridgemodel gives them their
// meaning on Terraform's side.
type Bridge struct {
	Source
	// AccuratePreviews turns on detailed diffs for Framework resources.
	AccuratePreviews bool
	// ZeroDefaultSchemaVersion treats stored SDKv2 state that has no schema version as version 0.
	ZeroDefaultSchemaVersion bool
	// RawStateDelta, if false, makes the release store state as bridges before v3.116 did.
	RawStateDelta *bool
	// AutoAliasing, if set, overrides the default of [Provider.InheritsAliases].
	AutoAliasing *bool
	// Tokens, if set, names the strategy by which the bridge computes tokens.
	Tokens string
	// Provider may be nil.
	Provider               *BridgedProvider
	Resources, DataSources []*BridgedResource
}

// The kinds of asset. The provider receives the path of a file.
const (
	FileAsset   = "file"
	FileArchive = "archive"
)

// The token strategies.
const (
	SingleModule    = "single_module"
	KnownModules    = "known_modules"
	InferredModules = "inferred_modules"
)

// Resource returns the settings of a resource type, or nil. The receiver may be nil.
func (b *Bridge) Resource(name string) *BridgedResource {
	if b == nil {
		return nil
	}
	return findByName(b.Resources, name)
}

// DataSource returns the settings of a data source, or nil. The receiver may be nil.
func (b *Bridge) DataSource(name string) *BridgedResource {
	if b == nil {
		return nil
	}
	return findByName(b.DataSources, name)
}

// GetProvider returns the settings of the provider's configuration. The receiver may be nil.
func (b *Bridge) GetProvider() BridgedProvider {
	if b == nil || b.Provider == nil {
		return BridgedProvider{}
	}
	return *b.Provider
}

// BridgedProvider holds the bridge's settings for the provider's configuration.
type BridgedProvider struct {
	Source
	// PreConfigure sees self, and yields an error message or null.
	PreConfigure *Expr
	// PreConfigureSecrets makes PreConfigureCallback mark each configured value as a secret.
	PreConfigureSecrets bool
	Fields              BridgedFields
}

// BridgedResource holds the bridge's settings for one resource type. A data source has only Type and Fields.
type BridgedResource struct {
	Source
	Type                string
	DeleteBeforeReplace bool
	// Token is the type's name in Pulumi, and Aliases are its former names.
	Token   string
	Aliases []string
	// PreCheck sees self and provider, and yields an object of inputs to replace.
	PreCheck *Expr
	// ComputeID sees self, and yields Pulumi's ID.
	ComputeID *Expr
	Fields    BridgedFields
}

func (r *BridgedResource) name() string { return r.Type }

// GetFields returns the field settings. The receiver may be nil.
func (r *BridgedResource) GetFields() BridgedFields {
	if r == nil {
		return nil
	}
	return r.Fields
}

// MayRewrite reports whether the settings can change a configured value of the top-level field name. The receiver may be nil.
func (r *BridgedResource) MayRewrite(name string) bool {
	return r != nil && r.PreCheck != nil || slices.ContainsFunc(r.GetFields(), func(f *BridgedField) bool {
		root, _, _ := strings.Cut(f.Path, ".")
		return root == name && (f.Transform != nil || f.Asset != "" || f.SuppressEmptyMapElements)
	})
}

// GetSettingsAt returns the settings of the resource or data source at address, or nil. The receiver may be nil.
func (b *Bridge) GetSettingsAt(address string) *BridgedResource {
	a := ParseAddress(address)
	if a.Data {
		return b.DataSource(a.Type)
	}
	return b.Resource(a.Type)
}

// BridgedFields are the field settings of one type.
type BridgedFields []*BridgedField

// Get returns the settings of the field at a dotted path, or nil.
func (fs BridgedFields) Get(path string) *BridgedField { return findByName(fs, path) }

// BridgedField holds the bridge's settings for one field.
type BridgedField struct {
	Source
	// Path is the field's name, after the names of its enclosing blocks, joined by dots.
	Path string
	// Name is the field's name in Pulumi, and Type overrides its type there.
	Name, Type          string
	MaxItemsOne, Secret *bool
	// AutoName makes Pulumi derive an omitted value from the resource's name. Naming may be nil.
	AutoName bool
	Naming   *Naming
	// Default may be nil.
	Default                                  *BridgedDefault
	ForceNew, Omit, SuppressEmptyMapElements bool
	// Asset, if set, makes a program pass the string as the content of a [FileAsset] or a [FileArchive].
	Asset string
	// Extra makes an attribute of the provider's configuration exist only in Pulumi.
	Extra bool
	// The transforms see value, which is known and not null.
	Transform, TransformOutputs, TransformFromState *Expr
}

func (f *BridgedField) name() string { return f.Path }

// HasDefault reports whether Pulumi supplies a value when the field is omitted.
func (f *BridgedField) HasDefault() bool { return f.AutoName || f.Default != nil }

// Naming holds the bridge's AutoNameOptions.
type Naming struct {
	Source
	RandomLength, MaxLength int
	Separator, Charset      string
	// Transform changes the resource's name before the suffix is added, and PostTransform the result. Both see value.
	Transform, PostTransform *Expr
}

// A BridgedDefault is a default that only Pulumi applies.
type BridgedDefault struct {
	Source
	// Env is the content of an environment variable, for which Value is the fallback.
	Value, Env *Expr
	// Config names an attribute of the provider's configuration.
	Config string
	// Compute sees address and self.
	Compute *Expr
	// Func replaces Compute for a provider written in Go.
	Func func(DefaultRequest) (trace.Value, error)
}

// A DefaultRequest is what a computed default depends on.
type DefaultRequest struct {
	Address string
	Seed    []byte
	// Inputs is the object that lacks the field.
	Inputs trace.Value
	// Prior is the field's previous input, or null.
	Prior trace.Value
}

// GetRandomSeed returns the seed of a resource's auto-names at a step. It replaces the engine's
// random seed, so that both sides can derive the same name.
func GetRandomSeed(address string, step int) []byte {
	seed := sha256.Sum256(fmt.Append(nil, step, " ", address))
	return seed[:]
}

// FilterPlain returns the attributes that have the same form in Terraform and in Pulumi: primitives
// and maps of them. The expressions of bridge settings see only these.
func (fs Fields) FilterPlain() Fields {
	return slices.DeleteFunc(slices.Clone(fs), func(f *Field) bool {
		return f.IsBlock() || f.WriteOnly || !f.Type.IsPrimitiveType() && (!f.Type.IsMapType() || !f.Type.ElementType().IsPrimitiveType())
	})
}

// GetByPath returns the field at a dotted path of names, or nil.
func (fs Fields) GetByPath(path string) (f *Field) {
	for name := range strings.SplitSeq(path, ".") {
		if f = fs.Get(name); f == nil {
			return nil
		}
		fs = f.Fields
	}
	return f
}

// findPath returns the dotted path of target, or "" if it is not among the fields at any depth.
func (fs Fields) findPath(target *Field) string {
	for _, f := range fs {
		if f == target {
			return f.Name
		}
		if inner := f.Fields.findPath(target); inner != "" {
			return f.Name + "." + inner
		}
	}
	return ""
}

// ApplySecrets returns the fields with Sensitive overridden by the settings' Secret. It does not modify fs.
func (fs Fields) ApplySecrets(settings BridgedFields) Fields {
	if !slices.ContainsFunc(settings, func(s *BridgedField) bool { return s.Secret != nil }) {
		return fs
	}
	fs = cloneAll(fs, (*Field).copyChildren)
	for _, setting := range settings {
		if f := fs.GetByPath(setting.Path); f != nil && setting.Secret != nil {
			f.Sensitive = *setting.Secret
		}
	}
	return fs
}

// GetMarkedFields returns the fields of the resource, data source or provider at address, with the overrides of [Fields.ApplySecrets].
func (p *Provider) GetMarkedFields(address string) Fields {
	switch a, t := ParseAddress(address), p.TypeAt(address); {
	case a.Kind == ProviderKind:
		return p.ConfigFields().ApplySecrets(p.Bridge.GetProvider().Fields)
	case t == nil:
		return nil
	default:
		return t.AllFields().ApplySecrets(p.Bridge.GetSettingsAt(address).GetFields())
	}
}

// BridgedField returns the bridge's settings for a field, at any depth, of a resource type, or nil.
func (p *Provider) BridgedField(typeName string, f *Field) *BridgedField {
	if t := p.Type(false, typeName); t != nil {
		for _, setting := range p.Bridge.Resource(typeName).GetFields() {
			if t.Fields.GetByPath(setting.Path) == f {
				return setting
			}
		}
	}
	return nil
}

func (f *Field) isSequence() bool {
	return f.Nesting == List || f.IsSet() || !f.IsBlock() && f.Type != cty.NilType && f.Type.IsListType()
}

// Flattens reports whether Pulumi holds the one element of a field in place of its list or set.
func (p *Provider) Flattens(typeName string, f *Field) bool {
	if setting := p.BridgedField(typeName, f); setting != nil && setting.MaxItemsOne != nil {
		return *setting.MaxItemsOne
	}
	if earlier := p.findInPrevious(typeName, f); earlier != nil {
		return p.previous.Flattens(typeName, earlier)
	}
	return f.MaxItems == 1 && f.isSequence() && (p.SDKOf(p.Type(false, typeName)) != Framework || f.HasBlockSyntax())
}

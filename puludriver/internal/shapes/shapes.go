// Package shapes converts values and paths between their Terraform and Pulumi forms. Names and types come
// from the generated Pulumi schema, as an SDK's do, because a bug in the bridge's own converters could cancel itself out.
package shapes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/pulumi/inflector"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/schemas"
)

type packageSpec struct {
	Provider  objectSpec
	Resources map[string]objectSpec
	Types     map[string]objectSpec
	Functions map[string]struct {
		Inputs              objectSpec
		Outputs, ReturnType *typeSpec
		MultiArgumentInputs []string
	}
}

type objectSpec struct {
	Properties, InputProperties map[string]*typeSpec
	Aliases                     []struct{ Type string }
}

type typeSpec struct {
	Type                        string
	Ref                         string `json:"$ref"`
	Items, AdditionalProperties *typeSpec
	Properties                  map[string]*typeSpec
	Secret                      bool
	Default                     any
	DefaultInfo                 struct{ Environment []string }
}

// A Package describes the Pulumi form of one release's values.
type Package struct {
	bridged.Package
	Release *fixtures.Release
	spec    packageSpec
	// resources and dataSources are keyed by Terraform name.
	resources, dataSources map[string]*Shape
	ProviderConfig         *Shape
}

// NewPackage parses the Pulumi schema of release.
func NewPackage(pkg bridged.Package, release *fixtures.Release) (*Package, error) {
	p := &Package{Package: pkg, Release: release, resources: map[string]*Shape{}, dataSources: map[string]*Shape{}}
	if err := json.Unmarshal(pkg.Schema, &p.spec); err != nil {
		return nil, fmt.Errorf("reading the Pulumi schema: %w", err)
	}
	root := func(model *fixtures.Model, member bridged.Member, specs ...map[string]*typeSpec) *Shape {
		all := map[string]*typeSpec{}
		for _, properties := range specs {
			maps.Copy(all, properties)
		}
		return &Shape{pkg: p, Type: model.ObjectType, Fields: model.Fields, spec: &typeSpec{Properties: all}, renames: member.Renames}
	}
	for _, t := range release.Schema.Resources {
		spec := p.spec.Resources[pkg.Resources[t.Name].Token]
		p.resources[t.Name] = root(release.Model(false, t.Name), pkg.Resources[t.Name], spec.Properties, spec.InputProperties)
	}
	for _, t := range release.Schema.DataSources {
		spec := p.spec.Functions[pkg.DataSources[t.Name].Token]
		outputs := cmp.Or(spec.ReturnType, spec.Outputs, &typeSpec{})
		p.dataSources[t.Name] = root(release.Model(true, t.Name), pkg.DataSources[t.Name], outputs.Properties, spec.Inputs.Properties)
	}
	p.ProviderConfig = root(release.ModelAt("provider"), pkg.Config, p.spec.Provider.InputProperties)
	return p, nil
}

// Lookup returns the shape and the token of the resource or data source at an address.
func (p *Package) Lookup(address string) (*Shape, string) {
	a := schemas.ParseAddress(address)
	if a.Data {
		return p.dataSources[a.Type], p.DataSources[a.Type].Token
	}
	return p.resources[a.Type], p.Resources[a.Type].Token
}

// A Shape pairs a Terraform type with its Pulumi type. It is expanded lazily, because a real schema can have tens of thousands
// of fields.
type Shape struct {
	pkg  *Package
	Type cty.Type
	// spec is nil where the Pulumi schema says nothing.
	spec *typeSpec
	// field is set if this is a field's whole value, and fields if the objects here are blocks.
	field  *schemas.Field
	Fields schemas.Fields
	// path is the prefix of this value's keys in renames: dotted, with a trailing dot.
	path    string
	renames map[string]string

	once sync.Once
	// element is for a collection. The properties are for an object or a tuple.
	element               *Shape
	byTerraform, byPulumi map[string]*property
}

type property struct {
	terraformName, pulumiName string
	// declared is set if the Pulumi schema has the property.
	declared bool
	*Shape
}

// Untyped is the shape of a value that is passed unchanged.
var Untyped = &Shape{Type: cty.DynamicPseudoType}

// IsFlattened reports whether Pulumi replaces this list or set with its single element.
func (s *Shape) IsFlattened() bool {
	if !s.Type.IsListType() && !s.Type.IsSetType() || s.spec == nil || strings.HasPrefix(s.spec.Ref, "pulumi.json#/Any") {
		return false
	}
	ty, spec := s.Type, s.spec
	for (ty.IsListType() || ty.IsSetType()) && spec != nil && spec.Type == "array" {
		ty, spec = ty.ElementType(), spec.Items
	}
	oneLevelShort := spec != nil && (ty.IsListType() || ty.IsSetType())
	return oneLevelShort && (s.spec.Type != "array" || s.field != nil && s.field.MaxItems <= 1)
}

func (s *Shape) expand() *Shape {
	s.once.Do(func() {
		switch {
		case s.Type.IsCollectionType():
			s.element = s.newChild(s.Type.ElementType(), s.getElementSpec(), s.path)
			s.element.Fields = s.Fields
		case s.Type.IsObjectType():
			s.expandProperties(s.Type.AttributeTypes())
		case s.Type.IsTupleType():
			types := map[string]cty.Type{}
			for i, ty := range s.Type.TupleElementTypes() {
				types[formatTupleKey(i)] = ty
			}
			s.expandProperties(types)
		}
	})
	return s
}

// formatTupleKey is the bridge's name for an element of a tuple, which it makes an object of.
func formatTupleKey(i int) string { return "t" + strconv.Itoa(i) }

func (s *Shape) newChild(ty cty.Type, spec *typeSpec, path string) *Shape {
	return &Shape{pkg: s.pkg, Type: ty, spec: spec, path: path, renames: s.renames}
}

func (s *Shape) getElementSpec() *typeSpec {
	switch {
	case s.spec == nil || s.IsFlattened():
		return s.spec
	case s.Type.IsMapType():
		return s.spec.AdditionalProperties
	default:
		return s.spec.Items
	}
}

func (s *Shape) expandProperties(types map[string]cty.Type) {
	specs := s.pkg.getProperties(s.spec)
	s.byTerraform, s.byPulumi = map[string]*property{}, map[string]*property{}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		pulumiName := cmp.Or(s.renames[s.path+name], ToCamelCase(name))
		if ty := types[name]; s.renames[s.path+name] == "" && (ty.IsListType() || ty.IsSetType()) {
			plural := inflector.Pluralize(name)
			_, pluralExists := types[plural]
			if specs[ToCamelCase(plural)] != nil && (!pluralExists || s.renames[s.path+plural] != "") && specs[pulumiName] == nil {
				pulumiName = ToCamelCase(plural)
			}
		}
		p := &property{name, pulumiName, specs[pulumiName] != nil, s.newChild(types[name], specs[pulumiName], s.path+name+".")}
		if p.field = s.Fields.Get(name); p.field != nil {
			p.Fields = p.field.Fields
		}
		s.byTerraform[name], s.byPulumi[pulumiName] = p, p
	}
}

// ToCamelCase keeps underscores at either end of a name.
func ToCamelCase(name string) string {
	core := strings.Trim(name, "_")
	if core == "" {
		return name
	}
	words := strings.FieldsFunc(core, func(r rune) bool { return r == '_' })
	for i := 1; i < len(words); i++ {
		if first := rune(words[i][0]); first <= unicode.MaxASCII {
			words[i] = string(unicode.ToUpper(first)) + words[i][1:]
		}
	}
	before, after, _ := strings.Cut(name, core)
	return before + strings.Join(words, "") + after[:min(1, len(after))]
}

// IsPlain reports whether the value has the same form in Terraform and in Pulumi.
func (s *Shape) IsPlain() bool {
	return s.Type.IsPrimitiveType() && !s.takesAsset() || s.Type.IsCollectionType() && !s.IsFlattened() && s.getElementShape().IsPlain()
}

// NewPrimitive returns the shape of a value of the primitive type ty.
func NewPrimitive(ty cty.Type) *Shape { return &Shape{Type: ty} }

// NewObject returns the shape of an object of untyped attributes. pulumiNames is keyed by Terraform name.
func NewObject(pulumiNames map[string]string) *Shape {
	types, specs := map[string]cty.Type{}, map[string]*typeSpec{}
	for name, pulumiName := range pulumiNames {
		types[name], specs[pulumiName] = cty.DynamicPseudoType, &typeSpec{}
	}
	return &Shape{Type: cty.Object(types), spec: &typeSpec{Properties: specs}, renames: pulumiNames}
}

// GetPulumiName returns the Pulumi name of the object attribute terraformName, and its shape.
func (s *Shape) GetPulumiName(terraformName string) (string, *Shape) {
	p := s.expand().byTerraform[terraformName]
	return p.pulumiName, p.Shape
}

// ListOutputNames returns the sorted Pulumi names of the properties that a program can read.
func (s *Shape) ListOutputNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.expand().byPulumi)),
		func(name string) bool { return !s.byPulumi[name].declared && name != "id" })
}

// getProperties returns the properties of an object type. spec may be nil, and so may p if spec is not a reference.
func (p *Package) getProperties(spec *typeSpec) map[string]*typeSpec {
	if spec == nil {
		return nil
	}
	if token, err := url.PathUnescape(strings.TrimPrefix(spec.Ref, "#/types/")); err == nil && token != "" {
		return p.spec.Types[token].Properties
	}
	return spec.Properties
}

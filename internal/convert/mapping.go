package convert

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// A mapping describes how a real provider is bridged. Its keys are Pulumi tokens.
type mapping interface {
	// findTypeName returns the Terraform type of a token, or "" if the mapping does not record it.
	findTypeName(key typeKey) string
	// listProperties returns a token's property names, if findTypeName cannot identify its type.
	listProperties(key typeKey) []string
	getTypeOverrides(key typeKey) overrideSource
	getConfigOverrides() overrideSource
}

// An overrideSource describes the fields of one object.
type overrideSource interface {
	// listOverrides returns the overrides by Terraform field name.
	listOverrides(fields schemas.Fields) map[string]override
}

// An override is what a mapping adds to Terraform's schema of a field.
type override struct {
	name string
	// candidateNames are the renamed properties that may be this field, if the mapping cannot tell.
	candidateNames               []string
	maxItemsOne                  *bool
	forceNew, integer, autoNamed bool
	nestedSource                 overrideSource
}

// readMapping reads the output of `pulumi package get-mapping` or `pulumi package get-schema`. It returns nil for no path.
func readMapping(path string) (mapping, error) {
	if path == "" {
		return nil, nil
	}
	text, err := openText(path, maxJSONSize)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	value, at, err := newJSONStream(path, text).readValue()
	if errors.Is(err, io.EOF) {
		return nil, at.errorf("the file is empty")
	}
	if err != nil {
		return nil, err
	}
	if bridge, err := decodeJSON[*bridgeMapping](value, at); err == nil && bridge.index() {
		return bridge, nil
	}
	schema, err := decodeJSON[*pulumiSchema](value, at)
	if err == nil && !schema.index() {
		err = at.errorf("this is neither a Pulumi schema (`pulumi package get-schema`) nor a bridge mapping (`pulumi package get-mapping terraform`)")
	}
	return schema, err
}

type tokenKey struct {
	token
	data bool
}

func newTokenKey(key typeKey) tokenKey { return tokenKey{parseToken(key.name), key.data} }

// A bridgeMapping is the bridge's MarshallableProviderInfo. It has the Terraform name of every token and field.
type bridgeMapping struct {
	Provider struct {
		Schema      map[string]*shimField            `json:"schema"`
		Resources   map[string]map[string]*shimField `json:"resources"`
		DataSources map[string]map[string]*shimField `json:"dataSources"`
	} `json:"provider"`
	Config      map[string]*fieldInfo `json:"config"`
	Resources   map[string]typeInfo   `json:"resources"`
	DataSources map[string]typeInfo   `json:"dataSources"`
	typeNames   map[tokenKey]string
}

type typeInfo struct {
	Token  string                `json:"tok"`
	Fields map[string]*fieldInfo `json:"fields"`
}

type fieldInfo struct {
	Name        string                `json:"name"`
	MaxItemsOne *bool                 `json:"maxItemsOne"`
	ForceNew    bool                  `json:"forceNew"`
	Element     *fieldInfo            `json:"element"`
	Fields      map[string]*fieldInfo `json:"fields"`
	Default     struct {
		AutoNamed bool `json:"autonamed"`
	} `json:"default"`
}

type shimField struct {
	Type     int  `json:"type"`
	ForceNew bool `json:"forceNew"`
	MaxItems int  `json:"maxItems"`
	Element  struct {
		Schema   *shimField            `json:"schema"`
		Resource map[string]*shimField `json:"resource"`
	} `json:"element"`
}

// shimTypeInt is the bridge's shim.TypeInt.
const shimTypeInt = 2

// index reports whether the file is a bridge mapping.
func (m *bridgeMapping) index() bool {
	if m == nil {
		return false
	}
	m.typeNames = map[tokenKey]string{}
	for data, types := range map[bool]map[string]typeInfo{false: m.Resources, true: m.DataSources} {
		for _, name := range slices.Sorted(maps.Keys(types)) {
			if types[name].Token != "" {
				m.typeNames[tokenKey{parseToken(types[name].Token), data}] = name
			}
		}
	}
	return len(m.typeNames) > 0
}

func (m *bridgeMapping) findTypeName(key typeKey) string { return m.typeNames[newTokenKey(key)] }

func (*bridgeMapping) listProperties(typeKey) []string { return nil }

func (m *bridgeMapping) getTypeOverrides(key typeKey) overrideSource {
	name := m.findTypeName(key)
	if key.data {
		return bridgeObject{m.DataSources[name].Fields, m.Provider.DataSources[name]}
	}
	return bridgeObject{m.Resources[name].Fields, m.Provider.Resources[name]}
}

func (m *bridgeMapping) getConfigOverrides() overrideSource {
	return bridgeObject{m.Config, m.Provider.Schema}
}

type bridgeObject struct {
	infos map[string]*fieldInfo
	shims map[string]*shimField
}

func (o bridgeObject) listOverrides(fields schemas.Fields) map[string]override {
	overrides := map[string]override{}
	for _, f := range fields {
		info, shim := cmp.Or(o.infos[f.Name], &fieldInfo{}), cmp.Or(o.shims[f.Name], &shimField{})
		result := override{name: info.Name, maxItemsOne: info.MaxItemsOne, forceNew: info.ForceNew || shim.ForceNew, autoNamed: info.Default.AutoNamed}
		if result.maxItemsOne == nil && o.shims[f.Name] != nil {
			result.maxItemsOne = new(shim.MaxItems == 1)
		}
		for info.Fields == nil && info.Element != nil {
			info = info.Element
		}
		for shim.Element.Schema != nil {
			shim = shim.Element.Schema
		}
		result.integer, result.nestedSource = shim.Type == shimTypeInt, bridgeObject{info.Fields, shim.Element.Resource}
		overrides[f.Name] = result
	}
	return overrides
}

// A pulumiSchema is a Pulumi package schema. It has no Terraform names, so fields are matched by name and type.
type pulumiSchema struct {
	Provider  objectSpec            `json:"provider"`
	Resources map[string]objectSpec `json:"resources"`
	Types     map[string]objectSpec `json:"types"`
	Functions map[string]struct {
		Inputs  objectSpec `json:"inputs"`
		Outputs objectSpec `json:"outputs"`
	} `json:"functions"`
	byToken map[tokenKey]map[string]*propertySpec
}

type objectSpec struct {
	Properties      map[string]*propertySpec `json:"properties"`
	InputProperties map[string]*propertySpec `json:"inputProperties"`
}

type propertySpec struct {
	Type                 string        `json:"type"`
	Ref                  string        `json:"$ref"`
	Items                *propertySpec `json:"items"`
	AdditionalProperties *propertySpec `json:"additionalProperties"`
	WillReplaceOnChanges bool          `json:"willReplaceOnChanges"`
}

func mergeProperties(outputs, inputs map[string]*propertySpec) map[string]*propertySpec {
	merged := map[string]*propertySpec{}
	maps.Copy(merged, outputs)
	maps.Copy(merged, inputs)
	maps.DeleteFunc(merged, func(_ string, spec *propertySpec) bool { return spec == nil })
	return merged
}

// index reports whether the file is a Pulumi schema.
func (s *pulumiSchema) index() bool {
	if s == nil {
		return false
	}
	s.byToken = map[tokenKey]map[string]*propertySpec{}
	for text, spec := range s.Resources {
		s.byToken[tokenKey{parseToken(text), false}] = mergeProperties(spec.Properties, spec.InputProperties)
	}
	for text, spec := range s.Functions {
		s.byToken[tokenKey{parseToken(text), true}] = mergeProperties(spec.Outputs.Properties, spec.Inputs.Properties)
	}
	return len(s.byToken) > 0
}

func (*pulumiSchema) findTypeName(typeKey) string { return "" }

func (s *pulumiSchema) listProperties(key typeKey) []string {
	return slices.Sorted(maps.Keys(s.byToken[newTokenKey(key)]))
}

func (s *pulumiSchema) getTypeOverrides(key typeKey) overrideSource {
	return schemaObject{s, s.byToken[newTokenKey(key)]}
}

func (s *pulumiSchema) getConfigOverrides() overrideSource {
	return schemaObject{s, mergeProperties(s.Provider.Properties, s.Provider.InputProperties)}
}

type schemaObject struct {
	schema     *pulumiSchema
	properties map[string]*propertySpec
}

func (o schemaObject) listOverrides(fields schemas.Fields) map[string]override {
	overrides, defaults := map[string]override{}, newPropertySet(fields, nil, false)
	var renamed []string
	for _, name := range slices.Sorted(maps.Keys(o.properties)) {
		matches := defaults.listMatches(name)
		if len(matches) == 1 && overrides[matches[0].field.Name].name == "" {
			overrides[matches[0].field.Name] = o.describe(name, matches[0].ty)
		} else {
			renamed = append(renamed, name)
		}
	}
	// A renamed property is identified if it and one remaining field are each other's only match by type.
	fieldCounts, candidates := map[string]int{}, map[*property][]string{}
	for _, p := range defaults.list {
		for _, name := range renamed {
			isImplicit := p.field.Name == "id" || p.field.Name == schemas.TimeoutsField
			if overrides[p.field.Name].name == "" && !isImplicit && o.isCompatible(o.properties[name], p.ty) {
				candidates[p] = append(candidates[p], name)
				fieldCounts[name]++
			}
		}
	}
	for p, names := range candidates {
		if overrides[p.field.Name] = (override{candidateNames: names}); len(names) == 1 && fieldCounts[names[0]] == 1 {
			overrides[p.field.Name] = o.describe(names[0], p.ty)
		}
	}
	return overrides
}

// getElement returns the innermost element of spec, and the number of arrays and maps around it.
func getElement(spec *propertySpec) (element *propertySpec, depth int) {
	for element = spec; cmp.Or(element.Items, element.AdditionalProperties) != nil; depth++ {
		element = cmp.Or(element.Items, element.AdditionalProperties)
	}
	return element, depth
}

func getCollectionDepth(ty cty.Type) (depth int) {
	for ; ty.IsCollectionType(); depth++ {
		ty = ty.ElementType()
	}
	return depth
}

func (o schemaObject) getReferencedType(spec *propertySpec) map[string]*propertySpec {
	name, _ := url.PathUnescape(strings.TrimPrefix(spec.Ref, "#/types/")) // An invalid reference names no type.
	return mergeProperties(o.schema.Types[name].Properties, nil)
}

func (o schemaObject) describe(name string, ty cty.Type) override {
	spec := o.properties[name]
	element, depth := getElement(spec)
	result := override{
		name: name, forceNew: spec.WillReplaceOnChanges, integer: element.Type == "integer",
		nestedSource: schemaObject{o.schema, o.getReferencedType(element)},
	}
	if !strings.HasSuffix(spec.Ref, "#/Any") {
		result.maxItemsOne = new(depth < getCollectionDepth(ty))
	}
	return result
}

func (o schemaObject) isCompatible(spec *propertySpec, ty cty.Type) bool {
	element, depth := getElement(spec)
	if missing := getCollectionDepth(ty) - depth; missing < 0 || missing > 1 || missing == 1 && !isSequence(ty) {
		return false
	}
	switch elementType := getElementType(ty); element.Type {
	case "string":
		return elementType == cty.String
	case "boolean":
		return elementType == cty.Bool
	case "integer", "number":
		return elementType == cty.Number
	default:
		return elementType.IsObjectType() == (len(o.getReferencedType(element)) > 0)
	}
}

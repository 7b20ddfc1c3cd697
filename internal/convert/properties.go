package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/inflector"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
)

// A property is a Terraform field as Pulumi presents it.
type property struct {
	field *schemas.Field
	// ty is the field's type. The objects of a block have the empty object type here, and their fields are in getNested.
	ty cty.Type
	override
	// flattened is set if Pulumi has the field's single element in place of the list or set (MaxItemsOne).
	flattened bool
	// isShapeKnown is set once a mapping or a value has determined flattened.
	isShapeKnown bool
	// isCustomizable is set on a declared field of a resource type, which a case can give settings and behavior.
	isCustomizable bool
	nested         *propertySet
}

// A propertySet maps the property names of one Pulumi object to Terraform fields.
type propertySet struct {
	fields schemas.Fields
	list   []*property
	found  map[string]*property
}

// newPropertySet applies the overrides in source, which may be nil, and the bridge's default rules to the other fields.
func newPropertySet(fields schemas.Fields, source overrideSource, isCustomizable bool) *propertySet {
	s := &propertySet{fields: fields, found: map[string]*property{}}
	var overrides map[string]override
	if source != nil {
		overrides = source.listOverrides(fields)
	}
	for _, f := range fields {
		p := &property{field: f, ty: getShallowType(f), override: overrides[f.Name], flattened: f.MaxItems == 1, isCustomizable: isCustomizable}
		if p.maxItemsOne != nil && isSequence(p.ty) {
			p.flattened, p.isShapeKnown = *p.maxItemsOne, true
		}
		if p.forceNew {
			p.markForceNew()
		}
		f.Integer = f.Integer || p.integer && !f.IsBlock() && getElementType(f.Type) == cty.Number
		s.list = append(s.list, p)
	}
	return s
}

func (p *property) markForceNew() {
	if p.isCustomizable && !p.field.IsComputedOnly() && !p.field.WriteOnly {
		p.field.ForceNew = true
	}
}

func getShallowType(f *schemas.Field) cty.Type {
	return (&schemas.Field{Type: f.Type, Nesting: f.Nesting}).ValueType()
}

func isSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() }

// getElementType returns ty without its enclosing collections.
func getElementType(ty cty.Type) cty.Type {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return ty
}

// getNestedFields returns the fields of the objects in f, which may be a block or an attribute with an object type.
func getNestedFields(f *schemas.Field) schemas.Fields {
	if f.IsBlock() || !getElementType(f.Type).IsObjectType() {
		return f.Fields
	}
	var fields schemas.Fields
	attributes := getElementType(f.Type).AttributeTypes()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		fields = append(fields, &schemas.Field{Name: name, Type: attributes[name]})
	}
	return fields
}

func (p *property) getNested() *propertySet {
	if p.nested == nil {
		p.nested = newPropertySet(getNestedFields(p.field), p.nestedSource, p.isCustomizable && p.field.IsBlock())
	}
	return p.nested
}

// toCamelCase is the bridge's conversion of a Terraform name, which keeps leading and trailing underscores.
func toCamelCase(name string) string {
	trimmed := strings.Trim(name, "_")
	words := strings.Split(trimmed, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):]
	}
	return strings.Replace(name, trimmed, strings.Join(words, ""), 1)
}

// getDefaultName returns the bridge's default Pulumi name for f. A list or set that is not flattened is pluralized,
// unless a sibling has the plural name.
func getDefaultName(f *schemas.Field, flattened bool, siblings schemas.Fields) string {
	if isSequence(getShallowType(f)) && !flattened {
		if plural := inflector.Pluralize(f.Name); siblings.Get(plural) == nil {
			return toCamelCase(plural)
		}
	}
	return toCamelCase(f.Name)
}

// listMatches returns the properties that name matches by the first rule that matches any.
func (s *propertySet) listMatches(name string) []*property {
	rules := []func(p *property) bool{
		func(p *property) bool {
			return p.name == name || p.name == "" && getDefaultName(p.field, p.flattened, s.fields) == name
		},
		func(p *property) bool { return slices.Contains(p.candidateNames, name) },
		// Terraform's schema does not have max_items for attributes, and providers override it for blocks.
		func(p *property) bool { return p.name == "" && getDefaultName(p.field, !p.flattened, s.fields) == name },
		func(p *property) bool {
			singular := inflector.Singularize(p.field.Name)
			return p.name == "" && (strings.EqualFold(toCamelCase(p.field.Name), toCamelCase(name)) || isSequence(p.ty) && toCamelCase(singular) == name)
		},
		// Providers often shorten an auto-named field such as function_name.
		func(p *property) bool {
			return p.name == "" && name == "name" && p.field.Required && strings.HasSuffix(p.field.Name, "_name")
		},
		// The bridge prefixes the names that Pulumi reserves.
		func(p *property) bool { return p.name == "" && p.field.Name == "urn" && strings.HasSuffix(name, "Urn") },
	}
	for _, rule := range rules {
		if matches := slices.DeleteFunc(slices.Clone(s.list), func(p *property) bool { return !rule(p) }); len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// An ambiguityError lists the fields that a property name may stand for.
type ambiguityError struct {
	name       string
	candidates []string
}

func (e ambiguityError) Error() string {
	return fmt.Sprintf("the property %q is ambiguous; the candidates are %s; pass the provider's mapping with --mapping",
		e.name, strings.Join(e.candidates, ", "))
}

// find returns the property with a Pulumi name.
func (s *propertySet) find(name string) (*property, error) {
	if p := s.found[name]; p != nil {
		return p, nil
	}
	var names []string
	switch matches := s.listMatches(name); len(matches) {
	case 1:
		s.found[name] = matches[0]
		return matches[0], nil
	case 0:
		for _, p := range s.list {
			names = append(names, s.getName(p))
		}
		return nil, fmt.Errorf("the property %q matches no Terraform field (if the provider renames it, pass --mapping)%s", name, adapt.Suggest(name, names))
	default:
		for _, p := range matches {
			names = append(names, p.field.Name)
		}
		return nil, ambiguityError{name, names}
	}
}

func (s *propertySet) getName(p *property) string {
	if p.name != "" {
		return p.name
	}
	return getDefaultName(p.field, p.flattened, s.fields)
}

// listBridgeSettings returns the names and shapes that differ from the bridge's defaults. The receiver may be nil.
func (s *propertySet) listBridgeSettings(pathPrefix string) (settings []*schemas.BridgedField) {
	if s == nil {
		return nil
	}
	for _, p := range s.list {
		if !p.isCustomizable {
			continue
		}
		setting := &schemas.BridgedField{Path: pathPrefix + p.field.Name}
		if isSequence(p.ty) && p.flattened != (p.field.MaxItems == 1) {
			setting.MaxItemsOne = new(p.flattened)
		}
		if s.getName(p) != getDefaultName(p.field, p.flattened, s.fields) {
			setting.Name = p.name
		}
		if setting.MaxItemsOne != nil || setting.Name != "" {
			settings = append(settings, setting)
		}
		settings = append(settings, p.nested.listBridgeSettings(setting.Path+".")...)
	}
	return settings
}

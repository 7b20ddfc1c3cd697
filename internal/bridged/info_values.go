package bridged

import (
	"context"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A PlainMapping converts an object's plain attributes, which ProviderInfo callbacks read and write, to and from Pulumi properties.
type PlainMapping struct {
	Fields schemas.Fields
	// Infos points to the fields' settings, which may still change.
	Infos *map[string]*info.Schema
	// sdk decides how a computed default is made unknown.
	sdk schemas.SDK
}

// GetPulumiName returns the property name of a plain attribute.
func (m PlainMapping) GetPulumiName(name string) string {
	return tfbridge.TerraformToPulumiNameV2(name, nil, *m.Infos)
}

// FromProperties returns the plain attributes among properties.
func (m PlainMapping) FromProperties(properties resource.PropertyMap) fixtures.PlainObject {
	attributes := map[string]trace.Value{}
	for _, f := range m.Fields.FilterPlain() {
		v := FromProperty(properties[resource.PropertyKey(m.GetPulumiName(f.Name))])
		if conformed, err := adapt.Conform(v, f.Type); err == nil {
			v = conformed
		}
		attributes[f.Name] = v
	}
	return fixtures.PlainObject{Fields: m.Fields, Value: trace.ObjectValue(attributes)}
}

// ToProperties returns the properties of object's plain attributes.
func (m PlainMapping) ToProperties(object trace.Value) resource.PropertyMap {
	attributes := map[string]trace.Value{}
	for _, f := range m.Fields.FilterPlain() {
		attributes[f.Name] = object.Get(f.Name)
	}
	return m.withAttributes(nil, attributes)
}

func (m PlainMapping) withAttributes(properties resource.PropertyMap, attributes map[string]trace.Value) resource.PropertyMap {
	properties = properties.Copy()
	for name, v := range attributes {
		key := resource.PropertyKey(m.GetPulumiName(name))
		v.Secret = v.Secret || properties[key].ContainsSecrets()
		if properties[key] = ToProperty(v); v.Kind == trace.Null {
			delete(properties, key)
		}
	}
	return properties
}

// newStateTransform returns the callback that applies one kind of the fields' transforms, or nil if none has it.
func (m PlainMapping) newStateTransform(settings schemas.BridgedFields, selectExpr func(*schemas.BridgedField) *schemas.Expr) info.PropertyTransform {
	settings = slices.DeleteFunc(slices.Clone(settings), func(f *schemas.BridgedField) bool { return selectExpr(f) == nil })
	if len(settings) == 0 {
		return nil
	}
	return func(_ context.Context, state resource.PropertyMap) (_ resource.PropertyMap, err error) {
		if len(state) == 0 {
			return state, nil
		}
		state = state.Copy()
		for _, setting := range settings {
			if key := resource.PropertyKey(m.GetPulumiName(setting.Path)); state.HasValue(key) && err == nil {
				state[key], err = transformProperty(selectExpr(setting), state[key], m.Fields.Get(setting.Path).Type)
			}
		}
		return state, err
	}
}

func transformProperty(e *schemas.Expr, v resource.PropertyValue, ty cty.Type) (resource.PropertyValue, error) {
	transformed, err := fixtures.EvalTransform(e, FromProperty(v), ty)
	transformed.Secret = v.IsSecret()
	return ToProperty(transformed), err
}

// FromProperty converts a primitive or a map of them.
func FromProperty(v resource.PropertyValue) trace.Value {
	switch {
	case v.IsSecret():
		inner := FromProperty(v.SecretValue().Element)
		inner.Secret = true
		return inner
	case v.IsComputed() || v.IsOutput():
		return trace.UnknownValue
	case v.IsObject():
		entries := map[string]trace.Value{}
		for key, item := range v.ObjectValue() {
			entries[string(key)] = FromProperty(item)
		}
		return trace.MapValue(entries)
	}
	plain, _ := adapt.FromGo(v.Mappable()) // What does not convert is null.
	return plain
}

// ToProperty converts a primitive or a map of them.
func ToProperty(v trace.Value) resource.PropertyValue {
	if v.Secret {
		v.Secret = false
		return resource.MakeSecret(ToProperty(v))
	}
	switch v.Kind {
	case trace.Unknown:
		return resource.MakeComputed(resource.NewStringProperty(""))
	case trace.Number:
		n, _ := strconv.ParseFloat(v.Text, 64) // On overflow the result is infinity, as in a Pulumi program.
		return resource.NewNumberProperty(n)
	case trace.Map:
		entries := resource.PropertyMap{}
		for i, key := range v.Keys {
			entries[resource.PropertyKey(key)] = ToProperty(v.Items[i])
		}
		return resource.NewObjectProperty(entries)
	default:
		return resource.NewPropertyValue(adapt.ToGo(v))
	}
}

package shapes

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/trace"
)

// A Class is the behavior of the class that a generated SDK has for a resource or provider.
// The zero Class adds nothing to a registration.
type Class struct {
	pkg  *Package
	spec objectSpec
}

// GetClass returns the class of the resource or provider with that token.
func (p *Package) GetClass(token string) Class {
	if token == p.Config.Token {
		return Class{p, p.spec.Provider}
	}
	return Class{p, p.spec.Resources[token]}
}

// ListSecretOutputs returns the additionalSecretOutputs option.
func (c Class) ListSecretOutputs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.spec.Properties)), func(name string) bool { return !c.spec.Properties[name].Secret })
}

// ListAliases returns the type tokens of the aliases option.
func (c Class) ListAliases() []string {
	var tokens []string
	for _, alias := range c.spec.Aliases {
		tokens = append(tokens, alias.Type)
	}
	return tokens
}

// PrepareInput applies the defaults of the input called name to v, and makes it a secret if the schema says so.
func (c Class) PrepareInput(name string, v trace.Value) trace.Value {
	spec := c.spec.InputProperties[name]
	if v = c.applyDefaults(spec, v); spec != nil && spec.Secret && v.Kind != trace.Null {
		v.Secret = true
	}
	return v
}

// PrepareInputs is PrepareInput for every input, including those that object lacks.
func (c Class) PrepareInputs(object trace.Value) trace.Value {
	return updateProperties(object, c.spec.InputProperties, c.PrepareInput)
}

// updateProperties replaces each declared property of object for which update returns a value that is not null.
func updateProperties(object trace.Value, specs map[string]*typeSpec, update func(string, trace.Value) trace.Value) trace.Value {
	if object.Kind != trace.Map && object.Kind != trace.Object || len(specs) == 0 {
		return object
	}
	entries := object.Entries()
	for name := range specs {
		if v := update(name, entries[name]); v.Kind != trace.Null {
			entries[name] = v
		}
	}
	updated := trace.MapValue(entries)
	updated.Secret = object.Secret
	return updated
}

// applyDefaults descends into objects but not into collections, as the SDKs do.
func (c Class) applyDefaults(spec *typeSpec, v trace.Value) trace.Value {
	if spec == nil {
		return v
	}
	if v.Kind != trace.Null {
		specs := c.pkg.getProperties(spec)
		return updateProperties(v, specs, func(name string, item trace.Value) trace.Value { return c.applyDefaults(specs[name], item) })
	}
	for _, name := range spec.DefaultInfo.Environment {
		if text := os.Getenv(name); text != "" {
			return convertPrimitive(trace.StringValue(text), cty.String, cmp.Or(primitives[spec.Type], cty.String))
		}
	}
	if spec.Default != nil {
		v, _ = adapt.FromGo(spec.Default) // Decoded JSON always converts.
	}
	return v
}

// ToTypedOutputs returns a resource's outputs as the fields of its class resolve. A field is a secret if any part
// is. In a preview it is unknown if any part is, and also if it is null.
func (c Class) ToTypedOutputs(outputs trace.Value, preview bool) trace.Value {
	return updateProperties(outputs, c.spec.Properties, func(_ string, v trace.Value) trace.Value {
		isSecret := v.HasSecret()
		if preview && (v.Kind == trace.Null && !isSecret || containsUnknown(v)) {
			v = trace.UnknownValue
		}
		v.Secret = isSecret
		return v
	})
}

func containsUnknown(v trace.Value) bool {
	return v.Contains(func(part trace.Value) bool { return part.Kind == trace.Unknown })
}

// EncodeProviderArguments encodes each argument whose type is not string as JSON, as the Node.js and Python SDKs do.
func (c Class) EncodeProviderArguments(arguments resource.PropertyMap) {
	for name, spec := range c.spec.InputProperties {
		if v := FromProperty(arguments[resource.PropertyKey(name)]); spec.Type != "string" && v.Kind != trace.Null {
			encoded := resource.MakeComputed(resource.NewProperty(""))
			if !containsUnknown(v) {
				encoded = resource.NewProperty(EncodeJSON(v))
			}
			if v.HasSecret() {
				encoded = resource.MakeSecret(encoded)
			}
			arguments[resource.PropertyKey(name)] = encoded
		}
	}
}

// EncodeJSON returns the JSON text of a known value in Pulumi form, with its secrets in plaintext.
func EncodeJSON(v trace.Value) string {
	encoded, _ := json.Marshal(adapt.ToGo(v)) // Every known value has a JSON form.
	return string(encoded)
}

package shapes

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/trace"
)

// FromProperty converts a property value to a trace.Value in Pulumi form.
func FromProperty(v resource.PropertyValue) trace.Value {
	switch {
	case v.IsSecret():
		inner := FromProperty(v.SecretValue().Element)
		inner.Secret = true
		return inner
	case v.IsComputed() || v.IsOutput() && !v.OutputValue().Known:
		return trace.UnknownValue
	case v.IsOutput():
		inner := FromProperty(v.OutputValue().Element)
		inner.Secret = inner.Secret || v.OutputValue().Secret
		return inner
	case v.IsAsset():
		return FromStored(v.AssetValue().Serialize())
	case v.IsArchive():
		return FromStored(v.ArchiveValue().Serialize())
	case v.IsArray():
		items := make([]trace.Value, len(v.ArrayValue()))
		for i, item := range v.ArrayValue() {
			items[i] = FromProperty(item)
		}
		return trace.ListValue(items...)
	case v.IsObject():
		entries := make(map[string]trace.Value, len(v.ObjectValue()))
		for key, item := range v.ObjectValue() {
			entries[string(key)] = FromProperty(item)
		}
		return trace.MapValue(entries)
	}
	plain, err := adapt.FromGo(v.V)
	if err != nil {
		return trace.StringValue(v.String()) // not a number
	}
	return plain
}

// ToProperty converts a known value in Pulumi form to a property value.
func ToProperty(v trace.Value) resource.PropertyValue {
	if v.Secret {
		v.Secret = false
		return resource.MakeSecret(ToProperty(v))
	}
	if content, isArchive, ok := GetAssetContent(v); ok {
		return fixtures.NewAssetProperty(content, isArchive)
	}
	switch v.Kind {
	case trace.List:
		items := make([]resource.PropertyValue, len(v.Items))
		for i, item := range v.Items {
			items[i] = ToProperty(item)
		}
		return resource.NewProperty(items)
	case trace.Map:
		entries := resource.PropertyMap{}
		for i, key := range v.Keys {
			entries[resource.PropertyKey(key)] = ToProperty(v.Items[i])
		}
		return resource.NewProperty(entries)
	default:
		return resource.NewPropertyValue(ToScalar(v))
	}
}

// ToScalar converts a null, bool, number or string to the Go value that Pulumi uses for it.
func ToScalar(v trace.Value) any {
	if v.Kind == trace.Number {
		n, _ := strconv.ParseFloat(v.Text, 64) // Pulumi has no other number type.
		return n
	}
	return adapt.ToGo(v)
}

// redactedSecret represents a secret whose plaintext an event omits.
var redactedSecret = trace.Value{Kind: trace.Unknown, Secret: true}

// FromStored converts a value from its serialized form in events and checkpoints.
func FromStored(stored any) trace.Value {
	switch x := stored.(type) {
	case *apitype.SecretV1:
		return fromSecret(x.Plaintext)
	case string:
		if x == plugin.UnknownStringValue {
			return trace.UnknownValue
		}
	case []any:
		items := make([]trace.Value, len(x))
		for i, item := range x {
			items[i] = FromStored(item)
		}
		return trace.ListValue(items...)
	case map[string]any:
		if x[resource.SigKey] == resource.SecretSig {
			plaintext, _ := x["plaintext"].(string)
			return fromSecret(plaintext)
		}
		entries := make(map[string]trace.Value, len(x))
		for key, item := range x {
			entries[key] = FromStored(item)
		}
		return trace.MapValue(entries)
	}
	v, _ := adapt.FromGo(stored) // The remaining case is a JSON scalar.
	return v
}

func fromSecret(plaintext string) trace.Value {
	var decoded any
	if json.Unmarshal([]byte(plaintext), &decoded) != nil {
		return redactedSecret
	}
	v := FromStored(decoded)
	v.Secret = true
	return v
}

// SecretPlaceholder replaces a secret of the stack's configuration wherever a string in an event contains it.
const SecretPlaceholder = "[secret]"

// IsRedacted reports whether v is a secret, or a string from which an event has filtered one.
func IsRedacted(v trace.Value) bool { return v.Secret || strings.Contains(v.Text, SecretPlaceholder) }

// RevealSecrets replaces the redacted parts of v with those of given, the same value in the bridge's response.
func RevealSecrets(v, given trace.Value) trace.Value {
	if v.Kind == trace.Unknown && v.Secret || given.Kind == trace.String && strings.Contains(v.Text, SecretPlaceholder) {
		given.Secret = v.Secret
		return given
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = RevealSecrets(item, given.At(trace.Path{}.Item(v, i)))
	}
	return v
}

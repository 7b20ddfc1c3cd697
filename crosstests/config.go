package crosstests

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A Config is the content of a resource, data or provider block: [Values], [Cty], [CtyObject] or
// [HCL], or several joined by [Merge]. What it leaves out is null. A nil Config is empty.
type Config interface{ fill(*block) error }

// A block is a resource, data or provider block under construction.
type block struct {
	*literalWriter
	fields   schemas.Fields
	body     *schemas.Body
	explicit **schemas.Expr
	parse    func(source []byte) error
}

func (b *block) add(config Config) error {
	if config == nil {
		return nil
	}
	return config.fill(b)
}

// Values is a Config of Go literals, by Terraform name. A value is nil, a bool, a string, a number,
// a slice, a map with string keys, a pointer to one of these, a cty.Value, or a [Marked] value. A
// block is a map, and several are a slice of maps.
type Values map[string]any

func (v Values) fill(b *block) error { return b.addLiteral(v) }

// Cty is a Config of cty values, by Terraform name.
type Cty map[string]cty.Value

func (c Cty) fill(b *block) error { return b.addLiteral(c) }

// CtyObject is a Config that is one cty object.
type CtyObject cty.Value

func (c CtyObject) fill(b *block) error { return b.addLiteral(cty.Value(c)) }

func (b *block) addLiteral(literal any) error {
	object, err := adapt.FromGo(literal)
	if err != nil {
		return err
	}
	return b.write(b.body, object, b.fields)
}

// HCL is Terraform's own syntax. As a [Config] it is the body of a block, and as a [Part] it is whole blocks, as
// in an apply step of a case file.
type HCL string

func (h HCL) fill(b *block) error { return b.parse([]byte(h)) }

type configFunc func(*block) error

func (f configFunc) fill(b *block) error { return f(b) }

// Merge joins configs, such as Values and a lifecycle block in HCL. Where two set one attribute or block type, the
// later one takes precedence.
func Merge(configs ...Config) Config {
	return configFunc(func(b *block) error {
		for _, config := range configs {
			earlier := *b.body
			*b.body = schemas.Body{}
			if err := b.add(config); err != nil {
				return err
			}
			isOverridden := func(name string) bool {
				only := b.body.SelectField(name)
				return len(only.Attributes)+len(only.Blocks) > 0
			}
			earlier.Attributes = slices.DeleteFunc(earlier.Attributes, func(a *schemas.Attribute) bool { return isOverridden(a.Name) })
			earlier.Blocks = slices.DeleteFunc(earlier.Blocks, func(nested *schemas.Block) bool { return isOverridden(nested.Type) })
			b.body.Attributes, b.body.Blocks = append(earlier.Attributes, b.body.Attributes...), append(earlier.Blocks, b.body.Blocks...)
		}
		return nil
	})
}

// WithPulumiInputs gives Pulumi these inputs, in its own names and shapes, in place of those
// that would be derived from config.
func WithPulumiInputs(config Config, inputs Values) Config {
	return configFunc(func(b *block) error {
		object, err := adapt.FromGo(inputs)
		if object.Kind == trace.Null {
			object = trace.MapValue(nil)
		}
		if err == nil {
			*b.explicit, err = toConstantExpr(object)
		}
		if err != nil {
			return fmt.Errorf("the Pulumi inputs: %w", err)
		}
		return b.add(config)
	})
}

func toConstantExpr(v trace.Value) (*schemas.Expr, error) {
	if v.HasUnknown() {
		return nil, errors.New("the value cannot contain an unknown")
	}
	return schemas.ParseExpr(v.String())
}

// Properties converts a Pulumi property map, with its secrets, for [WithPulumiInputs].
func Properties(properties resource.PropertyMap) Values {
	var special func(resource.PropertyValue) (any, bool)
	special = func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return Secret(v.SecretValue().Element.MapRepl(nil, special)), true
		}
		return cty.DynamicVal, v.IsComputed() || v.IsOutput()
	}
	return properties.MapRepl(nil, special)
}

// Marked is a value in [Values] that is secret or not yet known.
type Marked = adapt.Deferred

// Secret makes a value sensitive in Terraform and secret in Pulumi.
func Secret(value any) Marked {
	return func() (trace.Value, error) {
		v, err := adapt.FromGo(value)
		v.Secret = true
		return v, err
	}
}

// Unknown makes a value, or a block, unknown while its step is planned. It comes from a resource of
// the type crosstest_helper, which the step creates.
func Unknown(value any) Marked {
	return func() (trace.Value, error) {
		v, err := adapt.FromGo(value)
		return trace.Value{Kind: trace.Unknown, Secret: v.Secret, Items: []trace.Value{v}}, err
	}
}

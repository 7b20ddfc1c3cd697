package bridgemodel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/fixtures"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A checker derives the inputs that the bridge's Check would give the provider from one configuration.
type checker struct {
	model    *Model
	fields   schemas.Fields
	settings *schemas.BridgedResource
	sdk      schemas.SDK
	address  string
	// provider is the provider's configuration.
	provider fixtures.PlainObject
	// validating makes every default unknown. A validator then neither misses nor rejects a value that only Pulumi has.
	validating bool
	// prior is the object's state, or null if it is new, and priorInputs its stored inputs.
	prior       trace.Value
	priorInputs storedInputs

	// inputs receives the inputs to store.
	inputs storedInputs
	err    error
}

// A location is a field within one object.
type location struct {
	field   *schemas.Field
	setting *schemas.BridgedField
	path    trace.Path
	// siblings are the fields of object.
	siblings schemas.Fields
	object   trace.Value
}

// transformSettings returns object with change applied to each field that has settings.
func transformSettings(fields schemas.Fields, settings schemas.BridgedFields, object trace.Value, change func(location, trace.Value) trace.Value) trace.Value {
	var walk func(fields schemas.Fields, prefix string, path trace.Path, object trace.Value) trace.Value
	walk = func(fields schemas.Fields, prefix string, path trace.Path, object trace.Value) trace.Value {
		if object.Kind != trace.Object {
			return object
		}
		for _, f := range fields {
			v, inner, dotted := object.Get(f.Name), path.Attr(f.Name), prefix+f.Name
			if slices.ContainsFunc(settings, func(s *schemas.BridgedField) bool { return strings.HasPrefix(s.Path, dotted+".") }) {
				collection, index := v, -1
				v = f.MapObjects(v, func(element trace.Value) trace.Value {
					if index++; f.Nesting == schemas.Single {
						return walk(f.Fields, dotted+".", inner, element)
					}
					return walk(f.Fields, dotted+".", inner.Item(collection, index), element)
				})
				object = object.With(f.Name, v)
			}
			if setting := settings.Get(dotted); setting != nil {
				object = object.With(f.Name, change(location{f, setting, inner, fields, object}, v))
			}
		}
		return object
	}
	return walk(fields, "", nil, object)
}

func (c *checker) check(config trace.Value) (trace.Value, error) {
	c.inputs = storedInputs{}
	if c.settings.PreCheck != nil && config.Kind == trace.Object {
		replaced, err := fixtures.EvalPreCheck(c.settings.PreCheck, fixtures.PlainObject{Fields: c.fields, Value: config}, c.provider)
		entries := config.Entries()
		maps.Copy(entries, replaced)
		config, c.err = trace.ObjectValue(entries), err
	}
	config = transformSettings(c.fields, c.settings.Fields, config, c.checkField)
	return config, c.err
}

func (c *checker) checkField(at location, v trace.Value) trace.Value {
	var err error
	isDefault := v.Kind == trace.Null
	switch s := at.setting; {
	case isDefault && s.HasDefault():
		v, err = c.getDefault(at)
	case s.Asset != "" && v.Kind == trace.String:
		v = trace.StringValue(fixtures.GetContentPath(v.Text, s.Asset == schemas.FileArchive))
	case s.SuppressEmptyMapElements && v.Kind == trace.List:
		v = trace.ListValue(slices.DeleteFunc(slices.Clone(v.Items), func(item trace.Value) bool { return item.Kind == trace.Null || item.IsEmpty() })...)
	}
	if err == nil {
		v, err = fixtures.EvalTransform(at.setting.Transform, v, at.field.ValueType())
	}
	if c.err = errors.Join(c.err, err); v.Kind != trace.Null {
		c.inputs[at.path.String()] = storedInput{v, isDefault}
	}
	return v
}

func (c *checker) getDefault(at location) (trace.Value, error) {
	f, d := at.field, cmp.Or(at.setting.Default, &schemas.BridgedDefault{})
	isConstant := cmp.Or(d.Value, d.Env) != nil
	switch {
	case isExcluded(at), c.sdk == schemas.SDKv2 && f.Deprecated != "" && !f.Required && !isConstant:
		return trace.Value{}, nil
	case c.validating:
		return trace.UnknownValue, nil
	case c.prior.Kind == trace.Null && !f.Required && !c.model.allowOptionalDefault():
		return trace.Value{}, nil
	}
	previous, stored := c.priorInputs[at.path.String()]
	if !stored && !f.Computed { // An earlier release had no settings for the field.
		previous.value = c.prior.At(at.path)
	}
	request := schemas.DefaultRequest{Address: c.address, Seed: schemas.GetRandomSeed(c.address, c.model.step), Inputs: at.object, Prior: previous.value}
	switch {
	case isConstant:
		return fixtures.EvalConstantDefault(d, f.Type)
	case c.sdk == schemas.SDKv2 && previous.isDefault:
		return previous.value, nil
	case d.Config != "":
		return c.provider.Value.Get(d.Config), nil
	case d.Func != nil:
		return d.Func(request)
	case d.Compute != nil:
		return fixtures.EvalComputedDefault(d.Compute, f.Type, c.address, fixtures.PlainObject{Fields: at.siblings, Value: at.object})
	default:
		return getAutoName(cmp.Or(at.setting.Naming, &schemas.Naming{}), request)
	}
}

// isExcluded reports whether the object sets a field that the one at a location conflicts with.
func isExcluded(at location) bool {
	excludes := func(f *schemas.Field, name string) bool {
		return slices.Contains(f.ConflictsWith, name) || slices.Contains(f.ExactlyOneOf, name)
	}
	return slices.ContainsFunc(at.siblings, func(other *schemas.Field) bool {
		v := at.object.Get(other.Name)
		isSet := v.Kind != trace.Null && (!other.HasBlockSyntax() || !v.IsEmpty())
		return isSet && (excludes(at.field, other.Name) || excludes(other, at.field.Name))
	})
}

func getAutoName(naming *schemas.Naming, request schemas.DefaultRequest) (trace.Value, error) {
	if request.Prior.Kind == trace.String {
		return request.Prior, nil
	}
	name, err := fixtures.EvalTransform(naming.Transform, trace.StringValue(request.Address), cty.String)
	if err != nil {
		return name, fmt.Errorf("auto-name of %s: %w", request.Address, err)
	}
	if naming.RandomLength > 0 {
		if naming.MaxLength > 0 && len(name.Text+naming.Separator)+naming.RandomLength > naming.MaxLength {
			return trace.Value{}, nil // Terraform needs no name, so the failure is Pulumi's alone.
		}
		name.Text += naming.Separator + fixtures.GetNameSuffix(naming, request.Seed)
	}
	return fixtures.EvalTransform(naming.PostTransform, name, cty.String)
}

// refreshInputs returns the stored inputs after a read that returned state. stored is nil for an import.
func refreshInputs(fields schemas.Fields, settings schemas.BridgedFields, stored storedInputs, state trace.Value) storedInputs {
	refreshed := storedInputs{}
	transformSettings(fields, settings, state, func(at location, v trace.Value) trace.Value {
		switch previous, wasInput := stored[at.path.String()]; {
		case wasInput && (previous.value.Equal(v) || at.field.StateFunc != nil):
			refreshed[at.path.String()] = previous
		case wasInput || stored == nil:
			refreshed[at.path.String()] = storedInput{value: v}
		}
		return v
	})
	return refreshed
}

// updateProposedState applies to proposed, which Terraform derived from config, the changes from config to inputs.
func updateProposedState(fields schemas.Fields, proposed, prior, config, inputs trace.Value) trace.Value {
	for _, f := range fields {
		before, after, current := config.Get(f.Name), inputs.Get(f.Name), proposed.Get(f.Name)
		switch {
		case before.Equal(after):
			continue
		case f.Nesting == schemas.Single && current.Kind == trace.Object:
			current = updateProposedState(f.Fields, current, prior.Get(f.Name), before, after)
		case f.IsBlock() && f.Nesting != schemas.Set && len(current.Items) == len(after.Items):
			current.Items = slices.Clone(current.Items)
			for i, item := range current.Items {
				current.Items[i] = updateProposedState(f.Fields, item, trace.Value{}, before.Items[i], after.Items[i])
			}
		case after.Kind == trace.Null && f.Computed:
			current = prior.Get(f.Name)
		default:
			current = after
		}
		proposed = proposed.With(f.Name, current)
	}
	return proposed
}

package schemas

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/trace"
)

// Type is a resource type, a data source, or the provider's own configuration.
type Type struct {
	Source
	Name   string
	Fields Fields
	// ID is the id that Create assigns, from self.
	ID        *Expr
	Version   int
	Upgraders []*Upgrader
	Importer  *Importer
	Failures  []*Outcome
	Warnings  []*Outcome
	PlanRules []*PlanRule
	// Private is the Framework private state that Create saves.
	Private map[string]string
	// Identity names the attributes that form the resource identity.
	Identity []string
	// Timeouts are the declared operation timeouts.
	Timeouts map[string]string
	// WithoutID is set on the description of a type written in Go that has no id attribute.
	WithoutID bool
	// NoResult makes a data source's Read return no object and no error.
	NoResult bool
	// SDK, if set, overrides the provider's.
	SDK SDK

	// from and fromProvider are set only while a file is read: the fields that they name are merged into Fields.
	from, fromProvider string
}

func (t *Type) name() string { return t.Name }

// TimeoutsField is the name of the block in which a configuration sets timeouts.
const TimeoutsField = "timeouts"

// AllFields returns the fields that Terraform sees in a resource type or a data source:
// the declared ones, an id unless one is declared, and the timeouts block.
func (t *Type) AllFields() Fields {
	fields := slices.Clip(t.Fields)
	if fields.Get("id") == nil && !t.WithoutID {
		fields = append(fields, &Field{Name: "id", Type: cty.String, Computed: true})
	}
	if len(t.Timeouts) > 0 {
		block := &Field{Name: TimeoutsField, Nesting: Single}
		for _, operation := range sortedKeys(t.Timeouts) {
			block.Fields = append(block.Fields, &Field{Name: operation, Type: cty.String})
		}
		fields = append(fields, block)
	}
	return fields
}

// Nesting is the nesting mode of a block.
type Nesting string

// The nestings.
const (
	List   Nesting = "list"
	Set    Nesting = "set"
	Single Nesting = "single"
	Map    Nesting = "map"
)

// A Field is an attribute, which has a Type, or a block, which has a Nesting and Fields.
type Field struct {
	Source
	Name string

	Type cty.Type
	// Integer makes the numbers in Type integers.
	Integer bool
	// Bits is 32 for the Framework's Int32 and Float32. Zero means 64.
	Bits int

	Nesting     Nesting
	Fields      Fields
	AsAttribute bool

	// With none of Required, Optional and Computed the field is optional.
	Required, Optional, Computed   bool
	ForceNew, Sensitive, WriteOnly bool
	Deprecated                     string
	MinItems, MaxItems             int
	ConflictsWith                  []string
	PlanModifiers                  []string

	Constraints
	SuppressDiffOnRefresh bool
	// DefaultEnv is the content of the environment variable that an SDKv2 DefaultFunc reads: see [Field.GetDefault].
	DefaultEnv *Expr

	Default, Value, Normalize, Valid, StateFunc, SuppressDiff, Hash *Expr
}

// The Framework plan modifiers that a Field can name.
const (
	RequiresReplace    = "requires_replace"
	UseStateForUnknown = "use_state_for_unknown"
)

func (f *Field) name() string { return f.Name }

// IsBlock reports whether f has nested fields.
func (f *Field) IsBlock() bool { return f.Nesting != "" }

// IsOptional reports whether a configuration may both set and omit f.
func (f *Field) IsOptional() bool { return f.Optional || !f.Required && !f.Computed }

// IsComputedOnly reports whether no configuration may set f.
func (f *Field) IsComputedOnly() bool { return f.Computed && !f.Optional && !f.Required }

// HasBlockSyntax reports whether Terraform takes f as a block, which is never null when it repeats.
func (f *Field) HasBlockSyntax() bool { return f.IsBlock() && !f.AsAttribute && !f.IsComputedOnly() }

// ValueType returns the type of f's value.
func (f *Field) ValueType() cty.Type {
	switch f.Nesting {
	case List:
		return cty.List(f.Fields.ObjectType())
	case Set:
		return cty.Set(f.Fields.ObjectType())
	case Map:
		return cty.Map(f.Fields.ObjectType())
	case Single:
		return f.Fields.ObjectType()
	default:
		return f.Type
	}
}

// EmptyBlockValue returns the value that Terraform gives the block f when none is written.
func (f *Field) EmptyBlockValue() trace.Value {
	switch f.Nesting {
	case Single:
		return trace.Value{}
	case Set:
		return trace.SetValue()
	default:
		return trace.ListValue()
	}
}

// MapObjects applies transform to each object in v, the value of the block f.
func (f *Field) MapObjects(v trace.Value, transform func(trace.Value) trace.Value) trace.Value {
	known := func(object trace.Value) trace.Value {
		if object.Kind != trace.Object {
			return object
		}
		return transform(object)
	}
	if f.Nesting == Single {
		return known(v)
	}
	return v.MapItems(known)
}

// Fields are the attributes and blocks of one object.
type Fields []*Field

// Get returns the field of that name, or nil.
func (fs Fields) Get(name string) *Field { return findByName(fs, name) }

// ObjectType returns the type of an object that has these fields.
func (fs Fields) ObjectType() cty.Type {
	attributes := make(map[string]cty.Type, len(fs))
	for _, f := range fs {
		attributes[f.Name] = f.ValueType()
	}
	return cty.Object(attributes)
}

// ResolvePath returns the fields that path traverses, outermost first.
func (fs Fields) ResolvePath(path trace.Path) Fields {
	var resolved Fields
	for _, step := range path {
		if step.In != trace.Object {
			continue
		}
		f := fs.Get(step.Key)
		if f == nil {
			break
		}
		resolved, fs = append(resolved, f), f.Fields
	}
	return resolved
}

// Any reports whether test is true for a field at any depth.
func (fs Fields) Any(test func(*Field) bool) bool {
	return slices.ContainsFunc(fs, func(f *Field) bool { return test(f) || f.Fields.Any(test) })
}

// Transform returns the object with transform applied to the value of each field, at any
// depth and innermost first. transform also receives the enclosing object.
func (fs Fields) Transform(object trace.Value, transform func(f *Field, v, self trace.Value) trace.Value) trace.Value {
	if object.Kind != trace.Object {
		return object
	}
	entries := object.Entries()
	for _, f := range fs {
		v := entries[f.Name]
		if f.IsBlock() {
			v = f.MapObjects(v, func(inner trace.Value) trace.Value { return f.Fields.Transform(inner, transform) })
		}
		entries[f.Name] = transform(f, v, object)
	}
	transformed := trace.ObjectValue(entries)
	transformed.Secret = object.Secret
	return transformed
}

// MarkSensitive returns the object with the values of its sensitive fields marked secret.
func (fs Fields) MarkSensitive(object trace.Value) trace.Value {
	if !fs.Any(func(f *Field) bool { return f.Sensitive }) {
		return object
	}
	return fs.Transform(object, func(f *Field, v, _ trace.Value) trace.Value {
		// Terraform's own blocks have no such flag: the SDK drops it.
		v.Secret = v.Secret || f.Sensitive && !f.HasBlockSyntax()
		return v
	})
}

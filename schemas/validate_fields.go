package schemas

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
)

var (
	reservedInResource = []string{"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"}
	reservedInProvider = []string{"alias", "version", "count", "depends_on", "for_each", "source"}
	reservedInModule   = []string{"source", "version", "providers"}
	fieldName          = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
)

// fieldContext describes the position of a list of fields within a type.
type fieldContext struct {
	topLevel Fields
	reserved []string
	// managed is set in a resource type.
	managed bool
	// parent is the enclosing block, if any.
	parent *Field
	// inCollection and inSet are set if any enclosing block is one.
	inCollection, inSet bool
}

func (v *validator) validateFields(owner hcl.Range, fields Fields, enclosing fieldContext) {
	requireUnique(v, "field", fields)
	for _, f := range fields {
		at := cmp.Or(f.Range, owner) // An imported field has no source range.
		switch {
		case !fieldName.MatchString(f.Name):
			v.addAt(at, "%q is not a valid field name: use lower-case letters, digits and underscores", f.Name)
		case slices.Contains(enclosing.reserved, f.Name) || f.Name == "dynamic" && f.IsBlock():
			v.addAt(at, "Terraform reserves the name %q", f.Name)
		case !f.IsBlock() && f.Type == cty.NilType:
			v.addAt(at, "attribute %q needs a type%s", f.Name, adapt.Suggest(f.Name,
				slices.DeleteFunc(getNames(fields), func(name string) bool { return name == f.Name })))
			return
		}
		if f.IsBlock() {
			inner := enclosing
			inner.reserved, inner.parent = nil, f
			inner.inCollection = enclosing.inCollection || f.Nesting != Single
			inner.inSet = enclosing.inSet || f.Nesting == Set
			v.validateFields(at, f.Fields, inner)
		}
	}
	if len(v.errors) > 0 {
		return
	}
	for _, f := range fields {
		at := cmp.Or(f.Range, owner)
		v.validateFlags(at, f, enclosing)
		if v.sdk == SDKv2 {
			v.validateSDKv2Field(at, f)
		} else {
			v.validateFrameworkField(at, f, enclosing)
		}
		v.validateSDKOptions(at, f, enclosing)
		v.validateFieldExprs(f, fields, enclosing)
	}
}

func (v *validator) rejectIf(at hcl.Range, f *Field, invalid bool, reason string) {
	if invalid {
		v.addAt(at, "%s: %s", f.Name, reason)
	}
}

func (f *Field) isCollection() bool {
	return f.IsBlock() && f.Nesting != Single || !f.IsBlock() && f.Type.IsCollectionType()
}

// IsSet reports whether f is a set, of blocks or of values.
func (f *Field) IsSet() bool { return f.Nesting == Set || !f.IsBlock() && f.Type.IsSetType() }

func (v *validator) validateFlags(at hcl.Range, f *Field, enclosing fieldContext) {
	v.rejectIf(at, f, f.Required && (f.Optional || f.Computed), "a required field cannot be optional or computed")
	v.rejectIf(at, f, f.Required && f.Default != nil && f.DefaultEnv == nil, "a required field cannot have a default")
	v.rejectIf(at, f, f.Value != nil && !f.Computed, "value is for a computed field")
	v.rejectIf(at, f, (f.MinItems != 0 || f.MaxItems != 0) && !f.isCollection(), "min_items and max_items are for collections")
	v.rejectIf(at, f, f.MinItems < 0 || f.MaxItems < 0 || f.MaxItems > 0 && f.MinItems > f.MaxItems,
		"min_items and max_items must be a range of counts")
	v.rejectIf(at, f, f.Hash != nil && !f.IsSet(), "hash is for a set")
	v.rejectIf(at, f, f.WriteOnly && (f.Computed || f.Default != nil), "a write-only field cannot be computed or have a default")
	v.rejectIf(at, f, f.WriteOnly && (enclosing.inSet || f.IsSet()), "a write-only field cannot be a set or be inside one")
	v.rejectIf(at, f, !enclosing.managed && (f.WriteOnly || f.ForceNew || len(f.PlanModifiers) > 0),
		"write_only, force_new and plan_modifiers are for resource types")
	v.rejectIf(at, f, enclosing.parent != nil && enclosing.parent.AsAttribute && f.HasBlockSyntax(),
		"a block inside an attribute needs as_attribute = true too")
	for _, other := range f.ConflictsWith {
		root, _, _ := strings.Cut(other, ".")
		if v.requireOneOf(at, "attribute", root, getNames(enclosing.topLevel)...) && v.sdk == SDKv2 {
			target := enclosing.topLevel.Get(other)
			v.rejectIf(at, f, f.Required || target == f || target != nil && target.Required,
				"in SDKv2 conflicts_with joins two different fields, neither of them required")
		}
	}
	v.rejectIf(at, f, f.Computed && f.Fields.Any(func(inner *Field) bool { return inner.WriteOnly }),
		"a computed block cannot hold a write-only field")
}

func (v *validator) validateSDKv2Field(at hcl.Range, f *Field) {
	v.requireSDK(Framework, at, f.Name+": plan_modifiers", len(f.PlanModifiers) > 0)
	v.requireSDK(Framework, at, f.Name+": nesting = \""+string(f.Nesting)+"\"", f.Nesting == Single || f.Nesting == Map)
	v.requireSDK(Framework, at, f.Name+": this type", !f.IsBlock() && !isSDKv2Type(f.Type))
	primitive := !f.IsBlock() && f.Type.IsPrimitiveType()
	v.rejectIf(at, f, f.Default != nil && f.Computed, "in SDKv2 a computed attribute cannot have a default")
	v.rejectIf(at, f, f.Default != nil && !primitive, "in SDKv2 only a string, number or bool can have a default")
	v.rejectIf(at, f, f.StateFunc != nil && !primitive, "state_func is for a string, number or bool")
	v.rejectIf(at, f, f.Valid != nil && !primitive && (f.IsBlock() || !f.Type.IsMapType()), "SDKv2 validates no lists or sets")
	v.rejectIf(at, f, f.WriteOnly && (!primitive || f.ForceNew), "in SDKv2 write_only is for a string, number or bool without force_new")
	counted := f.MinItems != 0 || f.MaxItems != 0
	v.rejectIf(at, f, counted && !f.IsBlock() && f.Type.IsMapType(), "SDKv2 has no min_items or max_items for a map")
	v.rejectIf(at, f, f.IsComputedOnly() && (counted || len(f.ConflictsWith) > 0 || cmp.Or(f.Valid, f.StateFunc, f.SuppressDiff) != nil),
		"in SDKv2 a computed-only field has no min_items, max_items, conflicts_with, valid, state_func or suppress_diff")
}

func isSDKv2Type(ty cty.Type) bool {
	if !ty.IsCollectionType() {
		return ty.IsPrimitiveType()
	}
	element := ty.ElementType()
	if !element.IsObjectType() || ty.IsMapType() {
		return isSDKv2Type(element)
	}
	for _, attribute := range element.AttributeTypes() {
		if !isSDKv2Type(attribute) {
			return false
		}
	}
	return true
}

func (v *validator) validateFrameworkField(at hcl.Range, f *Field, enclosing fieldContext) {
	v.requireSDK(SDKv2, at, f.Name+": state_func, suppress_diff or hash", f.StateFunc != nil || f.SuppressDiff != nil || f.Hash != nil)
	for _, modifier := range f.PlanModifiers {
		v.requireOneOf(at, "plan modifier", modifier, RequiresReplace, UseStateForUnknown)
	}
	v.rejectIf(at, f, f.Default != nil && !enclosing.managed, "in the Framework only a resource type has defaults")
	if f.IsBlock() && !f.AsAttribute {
		v.rejectIf(at, f, f.Nesting == Map || f.Computed || f.Sensitive || f.WriteOnly || f.Default != nil,
			"a Framework block cannot be a map, computed, sensitive, write-only or have a default; add as_attribute = true")
	}
	v.rejectIf(at, f, f.WriteOnly && f.Fields.Any(func(inner *Field) bool { return !inner.WriteOnly }),
		"every field inside a write-only one must be write-only too")
	if !f.IsBlock() {
		v.validateFrameworkType(at, f.Type)
		v.rejectIf(at, f, f.Type.IsTupleType(), "the Framework has no tuple attributes; a tuple can stand inside another type")
		v.rejectIf(at, f, enclosing.inCollection && f.Type.HasDynamicTypes(), "the Framework allows no dynamic type inside a collection")
	}
}

func (v *validator) validateFrameworkType(at hcl.Range, ty cty.Type) {
	if ty.IsCollectionType() && ty.HasDynamicTypes() {
		v.addAt(at, "the Framework allows no dynamic type inside a collection")
	}
}

func (v *validator) validateFieldExprs(f *Field, siblings Fields, enclosing fieldContext) {
	if cmp.Or(f.Default, f.Value, f.Normalize, f.Valid, f.StateFunc, f.SuppressDiff, f.Hash) == nil {
		return
	}
	if enclosing.parent == nil {
		siblings = (&Type{Fields: siblings}).AllFields()
	}
	ty := f.ValueType()
	value := map[string]cty.Type{"value": ty}
	scope := v.newBehaviorScope(siblings)
	v.validateExpr(f.Default, ty, nil)
	v.validateExpr(f.Value, ty, scope)
	scope["value"] = ty
	v.validateExpr(f.Normalize, ty, scope)
	v.validateExpr(f.Valid, cty.Bool, value)
	v.validateExpr(f.StateFunc, cty.String, value)
	v.validateExpr(f.SuppressDiff, cty.Bool, map[string]cty.Type{"old": cty.String, "new": cty.String, "key": cty.String})
	if f.IsSet() {
		v.validateExpr(f.Hash, cty.String, map[string]cty.Type{"self": ty.ElementType()})
	}
}

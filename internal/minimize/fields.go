package minimize

import (
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
)

// A fieldAction is the effect of the selected reductions on a field, in the schema and in every value.
type fieldAction int

const (
	keepField fieldAction = iota
	removeField
	// hoistField replaces a block with its fields.
	hoistField
	// unwrapField replaces a collection with its element, or an object with its first attribute.
	unwrapField
	// retypeField changes an attribute's type to string.
	retypeField
)

// A scope is the unreduced fields of one object.
type scope struct {
	owner *schemas.Type
	// path is the type's path and the names of the blocks, joined by dots.
	path   string
	fields schemas.Fields
}

func (s scope) pathOf(f *schemas.Field) string { return s.path + "." + f.Name }

func (s scope) inside(f *schemas.Field) scope { return scope{s.owner, s.pathOf(f), f.Fields} }

func (k *reducer) canDrop(s scope, f *schemas.Field) bool {
	return !k.opts.FreezeSchema || k.opts.CanDrop != nil && k.opts.CanDrop(s.owner, strings.Split(s.pathOf(f), ".")[1:])
}

func newDropReduction(path string) reduction {
	return reduction{key: path + ": drop", rank: rankMember}
}

const keepOnly = ": keep only"

func (k *reducer) getFieldAction(s scope, f *schemas.Field) fieldAction {
	path := s.pathOf(f)
	switch {
	case k.offeredKeys != nil:
		return keepField
	case k.selected[newDropReduction(path).key], k.isOutsideRetainedPath(path) && k.canDrop(s, f):
		return removeField
	case k.selected[path+": hoist"] && f.IsBlock():
		return hoistField
	case k.selected[path+": string"] && !f.IsBlock():
		return retypeField
	case k.selected[path+": unwrap"] && !f.IsBlock() && innerType(f.Type) != cty.NilType:
		return unwrapField
	default:
		return keepField
	}
}

// isOutsideRetainedPath reports whether an exclusive reduction on the same type removes path.
func (k *reducer) isOutsideRetainedPath(path string) bool {
	root, _, _ := strings.Cut(path, ".")
	for _, retained := range k.retainedPaths {
		if strings.HasPrefix(retained, root+".") && !strings.HasPrefix(retained+".", path+".") && !strings.HasPrefix(path, retained+".") {
			return true
		}
	}
	return false
}

// innerType returns the type that unwrapping gives, or cty.NilType.
func innerType(ty cty.Type) cty.Type {
	switch {
	case ty.IsCollectionType():
		return ty.ElementType()
	case ty.IsTupleType() && ty.Length() > 0:
		return ty.TupleElementType(0)
	case ty.IsObjectType() && len(ty.AttributeTypes()) > 0:
		return ty.AttributeType(attributeNames(ty)[0])
	default:
		return cty.NilType
	}
}

// offerFieldActions offers the reductions that getFieldAction reads.
func (k *reducer) offerFieldActions(s scope, f *schemas.Field) {
	path, size := s.pathOf(f), 1+countFields(f.Fields)
	if k.canDrop(s, f) {
		drop := newDropReduction(path)
		drop.weight = size
		k.offer(drop)
	}
	// In a large schema this isolates the relevant field in the fewest rounds.
	if rest := k.typeFieldCount - size; rest > 8 && k.configuredPaths[path] && f.IsBlock() {
		k.offer(reduction{key: path + keepOnly, rank: rankMember, weight: rest / (1 + strings.Count(path, ".")), exclusive: true})
	}
	switch {
	case k.opts.FreezeSchema:
	case f.IsBlock():
		k.shouldReduce(rankMember, path, "hoist")
	case f.Type != cty.String:
		k.shouldReduce(rankDetail, path, "string")
		if innerType(f.Type) != cty.NilType {
			k.shouldReduce(rankDetail, path, "unwrap")
		}
	}
}

func (k *reducer) reduceFields(s scope) schemas.Fields {
	var out schemas.Fields
	for _, f := range s.fields {
		if k.offeredKeys != nil {
			k.offerFieldActions(s, f)
		}
		action := k.getFieldAction(s, f)
		if action == removeField {
			continue
		}
		if f.Fields = k.reduceFields(s.inside(f)); action == hoistField {
			out = append(out, f.Fields...)
			continue
		}
		if action != keepField {
			if f.Type = innerType(f.Type); action == retypeField {
				f.Type, f.Integer, f.Bits = cty.String, false, 0
			}
			f.MinItems, f.MaxItems, f.Hash = 0, 0, nil
		}
		if !k.opts.FreezeSchema {
			k.reduceFieldSettings(s, f, action)
		}
		out = append(out, f)
	}
	return out
}

func (k *reducer) reduceFieldSettings(s scope, f *schemas.Field, action fieldAction) {
	location := s.pathOf(f)
	for _, setting := range []struct {
		name string
		on   *bool
	}{
		{"required", &f.Required}, {"force_new", &f.ForceNew}, {"sensitive", &f.Sensitive},
		{"write_only", &f.WriteOnly}, {"integer", &f.Integer}, {"as_attribute", &f.AsAttribute},
		{"suppress_diff_on_refresh", &f.SuppressDiffOnRefresh},
	} {
		resetSetting(k, rankDetail, location, setting.name, setting.on)
	}
	if f.Computed && k.shouldReduce(rankDetail, location, "no computed") {
		f.Computed, f.Value = false, nil
	}
	f.Optional = f.Optional && f.Computed
	if f.Optional && k.shouldReduce(rankDetail, location, "computed only") {
		f.Optional = false
	}
	resetSetting(k, rankDetail, location, "deprecated", &f.Deprecated)
	resetSetting(k, rankDetail, location, "min_items", &f.MinItems)
	resetSetting(k, rankDetail, location, "max_items", &f.MaxItems)
	resetSetting(k, rankDetail, location, "bits", &f.Bits)
	for _, constraint := range listConstraints(f) {
		if len(*constraint.paths) > 1 && k.shouldReduce(rankDetail, location, "no "+constraint.name) {
			*constraint.paths = nil
		}
		reduceList(k, rankDetail, location+" "+constraint.name, constraint.paths, nil, nil)
	}
	reduceList(k, rankDetail, location+" plan_modifiers", &f.PlanModifiers, nil, nil)
	switch {
	case f.IsSet() && k.shouldReduce(rankDetail, location, "list"):
		if f.Hash = nil; f.IsBlock() {
			f.Nesting = schemas.List
		} else {
			f.Type = cty.List(f.Type.ElementType())
		}
	case f.Nesting == schemas.Single && !f.AsAttribute && k.shouldReduce(rankDetail, location, "list"):
		f.Nesting = schemas.List
	}
	for _, setting := range []struct {
		name string
		expr **schemas.Expr
	}{
		{"default", &f.Default}, {"value", &f.Value}, {"normalize", &f.Normalize}, {"valid", &f.Valid},
		{"state_func", &f.StateFunc}, {"suppress_diff", &f.SuppressDiff}, {"hash", &f.Hash},
		{"default_env", &f.DefaultEnv},
	} {
		k.reduceOptionalExpr(location, setting.name, setting.expr)
	}
	f.SuppressDiffOnRefresh = f.SuppressDiffOnRefresh && f.SuppressDiff != nil
	f.Default = k.reduceFieldValue(location+" default", f.Default, s, f, action)
	f.Value = k.reduceFieldValue(location+" value", f.Value, s, f, action)
}

type constraint struct {
	name  string
	paths *[]string
}

// listConstraints returns the settings of f that name other fields.
func listConstraints(f *schemas.Field) []constraint {
	return []constraint{
		{"conflicts_with", &f.ConflictsWith}, {"exactly_one_of", &f.ExactlyOneOf},
		{"at_least_one_of", &f.AtLeastOneOf}, {"required_with", &f.RequiredWith},
	}
}

var identifierPattern = regexp.MustCompile(`\w+`)

func (k *reducer) recordIdentifiers(texts ...string) {
	if k.offeredKeys == nil {
		return
	}
	for _, text := range texts {
		for _, w := range identifierPattern.FindAllString(text, -1) {
			k.identifiers[w] = true
		}
	}
}

// reduceOptionalExpr offers to drop an expression, which may be nil.
func (k *reducer) reduceOptionalExpr(location, operation string, e **schemas.Expr) {
	if resetSetting(k, rankMember, location, operation, e); *e != nil {
		k.recordIdentifiers((*e).String())
	}
}

// findUnusedFields returns a reduction for each field more than levels below those that c references. The reducer must
// have enumerated c.
func (k *reducer) findUnusedFields(c *schemas.Case, levels int) []reduction {
	var reductions []reduction
	var walk func(s scope, remainingLevels int)
	walk = func(s scope, remainingLevels int) {
		for _, f := range s.fields {
			switch {
			case k.configuredPaths[s.pathOf(f)] || k.identifiers[f.Name] && remainingLevels == levels:
				walk(s.inside(f), levels)
			case remainingLevels > 0 || !k.canDrop(s, f):
				walk(s.inside(f), remainingLevels-1)
			default:
				reductions = append(reductions, newDropReduction(s.pathOf(f)))
			}
		}
	}
	for path, t := range allTypes(c) {
		walk(scope{t, path, t.Fields}, levels)
	}
	return reductions
}

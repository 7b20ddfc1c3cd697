// Package bugshape statically detects the case shapes that trigger three bugs of old bridges. Tests of the generator
// and the minimizer use it instead of those bridges.
package bugshape

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// An update is one resource in two consecutive apply steps, with literal configurations.
type update struct {
	fields        schemas.Fields
	resource      *schemas.Resource
	before, after trace.Value
}

func anyUpdate(c *schemas.Case, predicate func(update) bool) bool {
	releases := c.Releases()
	for i := 1; i < len(c.Steps); i++ {
		if c.Steps[i-1].Kind != schemas.Apply || c.Steps[i].Kind != schemas.Apply {
			continue
		}
		for _, r := range c.Steps[i].Config.Resources {
			old := c.Steps[i-1].Config.Resource(r.Address())
			if old == nil || r.Data {
				continue
			}
			fields := releases[i].Type(false, r.Type).AllFields()
			before, errBefore := old.Eval(schemas.Context(nil), fields)
			after, errAfter := r.Eval(schemas.Context(nil), fields)
			if errBefore == nil && errAfter == nil && predicate(update{fields, r, before, after}) {
				return true
			}
		}
	}
	return false
}

// EmptyBlockInSet detects aws-3880: an unchanged set block contains a block, which contains an empty block whose
// schema has a nested block.
func EmptyBlockInSet(c *schemas.Case) bool {
	anyBlock := func(fields schemas.Fields, object trace.Value, predicate func(*schemas.Field, trace.Value) bool) bool {
		return slices.ContainsFunc(fields, func(f *schemas.Field) bool {
			return f.HasBlockSyntax() && slices.ContainsFunc(object.Get(f.Name).Items, func(v trace.Value) bool { return predicate(f, v) })
		})
	}
	return c.SDK != schemas.Framework && anyUpdate(c, func(u update) bool {
		return u.before.Equal(u.after) && anyBlock(u.fields, u.after, func(set *schemas.Field, v trace.Value) bool {
			return set.IsSet() && anyBlock(set.Fields, v, func(outer *schemas.Field, v trace.Value) bool {
				return outer.MaxItems == 1 && anyBlock(outer.Fields, v, func(inner *schemas.Field, v trace.Value) bool {
					return inner.MaxItems == 1 && v.IsEmpty() && slices.ContainsFunc(inner.Fields, (*schemas.Field).HasBlockSyntax)
				})
			})
		})
	})
}

// NeedlessReplace detects an update of a resource with an unset computed attribute whose plan modifiers are
// RequiresReplace and then UseStateForUnknown.
func NeedlessReplace(c *schemas.Case) bool {
	return anyUpdate(c, func(u update) bool {
		changed, replaces, hasTrigger := false, false, false
		for _, f := range u.fields {
			differs := !u.before.Get(f.Name).Equal(u.after.Get(f.Name))
			changed = changed || differs && f.Name != schemas.TimeoutsField
			replaces = replaces || differs && (f.ForceNew || slices.Contains(f.PlanModifiers, schemas.RequiresReplace))
			hasTrigger = hasTrigger || f.Computed && u.after.Get(f.Name).Kind == trace.Null &&
				slices.Equal(f.PlanModifiers, []string{schemas.RequiresReplace, schemas.UseStateForUnknown})
		}
		return changed && hasTrigger && !replaces && u.resource.IgnoreChanges == nil
	})
}

// IgnoredNewIndex detects a list that gains a string at an index in ignore_changes.
func IgnoredNewIndex(c *schemas.Case) bool {
	return c.SDK != schemas.Framework && anyUpdate(c, func(u update) bool {
		paths, _ := u.resource.IgnoredPaths(u.fields)
		return slices.ContainsFunc(paths, func(p trace.Path) bool {
			return len(p) == 2 && p[1].In == trace.List && u.before.At(p[:1]).Kind == trace.List &&
				u.before.At(p).Kind == trace.Null && u.after.At(p).Kind == trace.String && u.after.At(p).Text != ""
		})
	})
}

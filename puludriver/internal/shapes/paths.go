package shapes

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/trace"
)

// ToPulumiPath translates a path. It also returns the shape at its end. There is no
// translation for an element after the first of a flattened list.
func (s *Shape) ToPulumiPath(path trace.Path) (resource.PropertyPath, *Shape) {
	var out resource.PropertyPath
	for _, step := range path {
		key := step.Key
		if s.expand().Type.IsTupleType() {
			key = formatTupleKey(step.Index)
		}
		switch p := s.byTerraform[key]; {
		case p != nil:
			out, s = append(out, p.pulumiName), p.Shape
		case step.In != trace.List:
			out, s = append(out, key), s.getElementShape()
		case s.IsFlattened() && step.Index > 0:
			return nil, s.element
		case s.IsFlattened():
			s = s.element
		default:
			out, s = append(out, step.Index), s.getElementShape()
		}
	}
	return out, s
}

// ParsePath parses a key of a detailed diff. As in the display, a key that does not parse is one property name.
func ParsePath(key string) resource.PropertyPath {
	steps, err := resource.ParsePropertyPath(key)
	if err != nil {
		return resource.PropertyPath{key}
	}
	return steps
}

// ToTerraformPath translates a key of a detailed diff. It stops inside a dynamic value.
func (s *Shape) ToTerraformPath(key string) trace.Path { return s.translatePath(ParsePath(key), false) }

// ToOrderedPath translates steps to a path into a result of [Shape.FromPulumiOrdered].
func (s *Shape) ToOrderedPath(steps resource.PropertyPath) trace.Path {
	return s.translatePath(steps, true)
}

func (s *Shape) translatePath(steps resource.PropertyPath, keepOrder bool) trace.Path {
	var path trace.Path
	into := func(i int) {
		if s.Type.IsSetType() && !keepOrder {
			path = path.Element()
		} else {
			path = path.Index(i)
		}
		s = s.element
	}
	for _, step := range steps {
		for s.expand().IsFlattened() {
			into(0)
		}
		name, isName := step.(string)
		index, _ := step.(int)
		switch p := s.byPulumi[name]; {
		case p != nil && s.Type.IsTupleType():
			index, _ = strconv.Atoi(name[1:])
			path, s = path.Index(index), p.Shape
		case p != nil:
			path, s = path.Attr(p.terraformName), p.Shape
		case s.Type.IsMapType() && isName:
			path, s = path.Key(name), s.element
		case s.element != nil && !isName:
			into(index)
		case s.Type == cty.DynamicPseudoType && keepOrder && isName:
			path = path.Attr(name)
		case s.Type == cty.DynamicPseudoType && keepOrder:
			path = path.Index(index)
		case s.Type.IsObjectType():
			return path.Attr(name)
		default:
			return path
		}
	}
	return path
}

// FormatPath is path.String, except that it quotes an empty key, as a user must.
func FormatPath(path resource.PropertyPath) string {
	at := slices.Index(path, any(""))
	if at < 0 {
		return path.String()
	}
	const anyName = "x"
	return path[:at].String() + `[""]` + strings.TrimPrefix(FormatPath(append(resource.PropertyPath{anyName}, path[at+1:]...)), anyName)
}

// GetDiffPaths returns the paths that change and those that force replacement.
func (s *Shape) GetDiffPaths(m apitype.StepEventMetadata) (paths, replacePaths []trace.Path) {
	changed, replacing := m.Diffs, m.Keys
	if len(m.DetailedDiff) > 0 {
		changed, replacing = slices.Sorted(maps.Keys(m.DetailedDiff)), nil
		for _, key := range changed {
			if strings.HasSuffix(string(m.DetailedDiff[key].Kind), "-replace") {
				replacing = append(replacing, key)
			}
		}
	}
	translate := func(keys []string) (paths []trace.Path) {
		for _, key := range keys {
			if key != trace.MetaKey { // how the bridge forces a replacement that it has no path for
				paths = append(paths, s.ToTerraformPath(key))
			}
		}
		return paths
	}
	return translate(changed), translate(replacing)
}

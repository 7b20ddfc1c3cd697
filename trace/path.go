package trace

import (
	"slices"
	"strconv"
	"strings"
)

// A Path leads to a part of a resource, in Terraform's names. The empty Path is the whole.
type Path []PathStep

// A PathStep names an attribute, a map key, a list index or some element of a set.
type PathStep struct {
	// In is the kind of value that the step goes into: Object, Map, List or Set.
	In    Kind
	Key   string
	Index int
}

func (p Path) with(step PathStep) Path { return append(slices.Clip(p), step) }

// Attr returns the path to an attribute of the object at p.
func (p Path) Attr(name string) Path { return p.with(PathStep{In: Object, Key: name}) }

// Key returns the path to an element of the map at p.
func (p Path) Key(key string) Path { return p.with(PathStep{In: Map, Key: key}) }

// Index returns the path to an element of the list at p.
func (p Path) Index(i int) Path { return p.with(PathStep{In: List, Index: i}) }

// Element returns the path to some element of the set at p.
func (p Path) Element() Path { return p.with(PathStep{In: Set}) }

// Item returns the path to v.Items[i], where v is the value at p.
func (p Path) Item(v Value, i int) Path {
	switch v.Kind {
	case Object, Map:
		return p.with(PathStep{In: v.Kind, Key: v.Keys[i]})
	case Set:
		return p.Element()
	default:
		return p.Index(i)
	}
}

// CutAtSet returns the path to the first set that p goes into, or p.
func (p Path) CutAtSet() Path {
	if i := slices.IndexFunc(p, func(step PathStep) bool { return step.In == Set }); i >= 0 {
		return p[:i]
	}
	return p
}

// Related reports whether one path is a prefix of the other.
func (p Path) Related(other Path) bool {
	n := min(len(p), len(other))
	return slices.Equal(p[:n], other[:n])
}

// String gives p as Terraform would write it, with [*] for an element of a set.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch step.In {
		case Object:
			if i > 0 {
				b.WriteByte('.')
			}
			b.WriteString(step.Key)
		case Map:
			b.WriteString("[" + Quote(step.Key) + "]")
		case Set:
			b.WriteString("[*]")
		default:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		}
	}
	return b.String()
}

// MarshalJSON gives p as a string.
func (p Path) MarshalJSON() ([]byte, error) { return StringValue(p.String()).MarshalJSON() }

// At returns the part of v at a path that goes into no set, or null.
func (v Value) At(p Path) Value {
	for _, step := range p {
		switch {
		case v.Kind == Unknown:
			return v
		case step.In == Object || step.In == Map:
			v = v.Get(step.Key)
		case v.Kind == List && step.Index < len(v.Items):
			v = v.Items[step.Index]
		default:
			return Value{}
		}
	}
	return v
}

package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/puludriver/internal/shapes"
	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// renderPlaceholder returns the interpolation that yields the value of h in the shape to.
func (w *yamlWriter) renderPlaceholder(h *placeholder, to *shapes.Shape) string {
	if h.direct && len(h.indices) == 0 {
		r := h.references[0]
		from := w.getSourceShape(r.Address)
		if path, _, err := schemas.TypedPath(from.Type, r.Rest); err == nil {
			if steps, at := from.ToPulumiPath(path); at.IsPlain() && to.IsPlain() && at.Type.Equals(to.Type) {
				return w.formatAccess(r.Address, steps)
			}
		}
	}
	// Each argument is one property, since YAML waits for the whole of each to be known.
	var sources []argumentSource
	var arguments []yamlNode
	for _, r := range h.references {
		from := w.getSourceShape(r.Address)
		for _, name := range w.listUsedProperties(r) {
			if from.IsAssetProperty(name) { // YAML passes an asset to an invoke as an empty object.
				w.recordError(InexpressibleError("a reference to an asset"))
			}
			var steps resource.PropertyPath
			if name != "" {
				steps = resource.PropertyPath{name}
			}
			sources, arguments = append(sources, argumentSource{r.Address, name, from}), append(arguments, w.formatAccess(r.Address, steps))
		}
	}
	index := w.expressions.add(func(given []trace.Value) (trace.Value, error) {
		v, err := h.evaluate(w.decodeArguments(sources, given))
		for _, i := range h.indices {
			if i >= len(v.Items) {
				return trace.Value{}, err // The part has turned out null.
			}
			v = v.Items[i]
		}
		if err != nil {
			return v, err
		}
		return to.ToPulumi(v, nil)
	})
	result := w.addVariable("expression", yamlMap{"fn::invoke": yamlMap{
		"function": evaluateToken, "arguments": yamlMap{"expression": index, "values": arguments},
	}})
	return strings.TrimSuffix(result, "}") + ".value}"
}

func (w *yamlWriter) formatAccess(address string, steps resource.PropertyPath) string {
	w.yamlAccesses = append(w.yamlAccesses, propertyAccess{address, steps})
	text := "${" + w.getKey(address)
	for _, step := range steps {
		if name, ok := step.(string); !ok {
			text += fmt.Sprintf("[%d]", step)
		} else if needsQuotes := strings.ContainsFunc(name, func(r rune) bool { return !isWordRune(r) }) || name == ""; needsQuotes && schemas.ParseAddress(address).Kind != schemas.ModuleKind {
			text += `["` + strings.ReplaceAll(name, `"`, `\"`) + `"]`
		} else {
			text += "." + name
		}
	}
	return text + "}"
}

func isWordRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// listUsedProperties returns the Pulumi properties that a reference reads. "" is the whole value.
func (w *yamlWriter) listUsedProperties(r schemas.Reference) []string {
	from := w.getSourceShape(r.Address)
	if declared := w.Config.Resource(r.Address); declared != nil && declared.Data || w.calls[r.Address].Result != nil {
		return []string{""}
	}
	if path, _, _ := schemas.TypedPath(from.Type, r.Rest); len(path) > 0 {
		name, _ := from.GetPulumiName(path[0].Key)
		return []string{name}
	}
	return from.ListOutputNames()
}

type argumentSource struct {
	address, property string
	shape             *shapes.Shape
}

func (w *yamlWriter) decodeArguments(sources []argumentSource, given []trace.Value) map[string]cty.Value {
	gathered := map[string]trace.Value{}
	values := map[string]cty.Value{}
	for i, source := range sources {
		v := given[i]
		if source.property != "" {
			entries := gathered[source.address].Entries()
			entries[source.property] = v
			v = trace.MapValue(entries)
		}
		gathered[source.address], values[source.address] = v, toCty(source.shape.FromPulumi(v), w.getSourceType(source))
	}
	return values
}

type propertyAccess struct {
	address string
	steps   resource.PropertyPath
}

// CheckYAMLAccesses returns an InexpressibleError if the rendered YAML reads, from the outputs of the resource at
// address, a known list or map with a secret inside. The YAML host turns each such secret into {}.
func (p *Program) CheckYAMLAccesses(address string, outputs trace.Value) error {
	for _, access := range p.yamlAccesses {
		if access.address != address {
			continue
		}
		v := outputs
		for _, step := range access.steps {
			if index, isIndex := step.(int); isIndex {
				v = v.At(trace.Path{}.Index(index))
			} else {
				v = v.Get(step.(string))
			}
		}
		isUnknown := func(part trace.Value) bool { return part.Kind == trace.Unknown && !part.Secret }
		if slices.ContainsFunc(v.Items, trace.Value.HasSecret) && !v.Contains(isUnknown) {
			return InexpressibleError(fmt.Sprintf("a reference to %s of %s, because it turns each secret inside a list or map into {}",
				shapes.FormatPath(access.steps), address))
		}
	}
	return nil
}

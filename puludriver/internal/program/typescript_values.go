package program

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	identifierPattern = regexp.MustCompile(`^[A-Za-z_]\w*`)
	stringPattern     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	// outputPattern matches, in a value without its strings, a reference or a secret. Both are outputs.
	outputPattern = regexp.MustCompile(`pulumi\.secret\(|\w_\w+[.,\]\s]`)
)

// quoteTypeScript returns a string literal. JSON escapes the line separators that would end a comment.
func quoteTypeScript(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(b.String(), "\n")
}

func unescapeYAML(text string) string { return strings.ReplaceAll(text, "$$", "$") }

// formatObject returns an object literal of formatted values, which is indented by depth levels.
func formatObject(entries map[string]string, depth int) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		formattedKey := key
		if key == "__proto__" { // Only a computed key does not set the prototype.
			formattedKey = "[" + quoteTypeScript(key) + "]"
		} else if key == "" || identifierPattern.FindString(key) != key {
			formattedKey = quoteTypeScript(key)
		}
		items = append(items, formattedKey+": "+entries[key])
	}
	const maxLineLength = 80
	line, indent := strings.Join(items, ", "), "\n"+strings.Repeat("    ", depth)
	switch {
	case len(items) == 0:
		return "{}"
	case len(line) <= maxLineLength && !strings.Contains(line, "\n"):
		return "{ " + line + " }"
	default:
		return "{" + indent + "    " + strings.Join(items, ","+indent+"    ") + "," + indent + "}"
	}
}

// formatNode returns the expression for a value, and adds the dependencies of its references to carried.
func (w *typeScriptWriter) formatNode(node yamlNode, carried *[]string, depth int) string {
	switch node := node.(type) {
	case string:
		return w.formatInterpolation(node, carried)
	case *yaml.Node:
		return quoteTypeScript(unescapeYAML(node.Value))
	case []yamlNode:
		items := make([]string, len(node))
		for i, item := range node {
			items[i] = w.formatNode(item, carried, depth)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case yamlMap:
		if secret, isSecret := node["fn::secret"]; isSecret {
			return "pulumi.secret(" + w.formatNode(secret, carried, depth) + ")"
		}
		entries := map[string]string{}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			text := key
			if name, isVariable := strings.CutPrefix(key, "${"); isVariable { // See escapeMapKey.
				text = w.document.Variables[strings.TrimSuffix(name, "}")].(string)
			}
			entries[unescapeYAML(text)] = w.formatNode(node[key], carried, depth+1)
		}
		return formatObject(entries, depth)
	default:
		encoded, err := json.Marshal(node)
		w.recordError(err)
		return string(encoded)
	}
}

// formatInterpolation declares what ${name.path} refers to. An output lifts property access, so the syntax is the same.
func (w *typeScriptWriter) formatInterpolation(interpolation string, carried *[]string) string {
	access := strings.TrimSuffix(strings.TrimPrefix(interpolation, "${"), "}")
	name := identifierPattern.FindString(access)
	if address, isResource := w.addresses[name]; isResource {
		w.declareResource(address)
	} else if w.declareInvoke(name); strings.HasPrefix(name, "expression_") {
		access = name // evaluate has unwrapped the value.
	}
	*carried = append(*carried, w.carried[name]...)
	return access
}

// declareInvoke declares a variable of the yamlWriter: an expression, or the call of a provider function.
func (w *typeScriptWriter) declareInvoke(name string) {
	w.declare(name, func(carried *[]string) string {
		invoke := w.document.Variables[name].(yamlMap)["fn::invoke"].(yamlMap)
		token, arguments := invoke["function"].(string), invoke["arguments"].(yamlMap)
		if token == evaluateToken {
			w.usesEvaluate = true
			return fmt.Sprintf("evaluate(%d, %s)", arguments["expression"], w.formatNode(arguments["values"], carried, 0))
		}
		var positional []string
		for address, signature := range w.calls {
			for _, parameter := range signature.ParameterNames {
				if w.keys[address] == name {
					positional = append(positional, w.formatNode(arguments[parameter], carried, 0))
				}
			}
		}
		return fmt.Sprintf("%sOutput(%s)", formatMember(token), strings.Join(positional, ", "))
	})
}

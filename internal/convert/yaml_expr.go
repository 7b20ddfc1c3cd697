package convert

import (
	"cmp"
	"encoding/json/jsontext"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/crosstest/crosstest/internal/hcleval"
)

// A yamlParser converts a YAML document to nodes. Aliases share their anchor's node.
type yamlParser struct {
	path   string
	parsed map[*yaml.Node]*node
}

func (p *yamlParser) parse(source *yaml.Node, depth int) (*node, error) {
	at := position{p.path, source.Line}
	switch {
	case depth > hcleval.MaxNesting: // This also stops an anchor that contains itself.
		return nil, at.errorf("%w", errTooDeep)
	case source.Kind == yaml.AliasNode:
		return p.parse(source.Alias, depth+1)
	case source.Kind == yaml.ScalarNode:
		return parseYAMLScalar(source, at)
	case p.parsed[source] != nil:
		return p.parsed[source], nil
	}
	n, lines := &node{kind: listNode, line: source.Line}, map[string]int{}
	if source.Kind == yaml.MappingNode {
		n.kind = objectNode
	}
	var merged []*node
	for i, child := range source.Content {
		if n.kind == objectNode && i%2 == 0 {
			continue
		}
		item, err := p.parse(child, depth+1)
		if err != nil {
			return nil, err
		}
		if n.kind == objectNode {
			key := source.Content[i-1]
			if key.ShortTag() == "!!merge" {
				merged = append(merged, item.getItems()...)
				continue
			}
			if lines[key.Value] > 0 {
				return nil, position{p.path, key.Line}.errorf("the key %q is already defined at line %d", key.Value, lines[key.Value])
			}
			n.keys, lines[key.Value] = append(n.keys, key.Value), key.Line
		}
		n.items = append(n.items, item)
	}
	for _, object := range merged {
		for key, item := range object.entries {
			if lines[key] == 0 {
				n.keys, n.items, lines[key] = append(n.keys, key), append(n.items, item), source.Line
			}
		}
	}
	p.parsed[source] = n
	return n, nil
}

func parseYAMLScalar(source *yaml.Node, at position) (*node, error) {
	n := &node{kind: stringNode, line: source.Line, text: source.Value}
	switch source.ShortTag() {
	case "!!null":
		n.kind, n.text = nullNode, ""
	case "!!bool":
		n.kind, n.text = boolNode, strings.ToLower(source.Value)
	case "!!int", "!!float":
		var number float64
		if err := source.Decode(&number); err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, at.errorf("%s is not a finite number", source.Value)
		}
		// A decimal integer is kept exactly, even beyond the precision of a float.
		if n.kind = numberNode; source.ShortTag() != "!!int" || !jsontext.Value(n.text).IsValid() {
			n.text = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return n, nil
}

// evaluate resolves the interpolations and built-in functions in n.
func (y *yamlReader) evaluate(n *node) (*node, error) {
	if result, started := y.evaluated[n]; started {
		if result == nil {
			return nil, y.getPosition(n).errorf("this value refers to itself")
		}
		return result, nil
	}
	if y.depth++; y.depth > hcleval.MaxOperators {
		return nil, y.getPosition(n).errorf("this value is more than %d references deep", hcleval.MaxOperators)
	}
	defer func() { y.depth-- }()
	y.evaluated[n] = nil
	result := new(*n)
	result.items = make([]*node, len(n.items))
	var err error
	for i, item := range n.items {
		if result.items[i], err = y.evaluate(item); err != nil {
			return nil, err
		}
	}
	switch {
	case n.kind == stringNode:
		result, err = y.interpolate(n)
	case len(n.keys) == 1 && strings.HasPrefix(strings.ToLower(n.keys[0]), "fn::"):
		result, err = y.callFunction(n.keys[0][len("fn::"):], result.items[0], n.line)
	}
	y.evaluated[n] = result
	return result, err
}

func (y *yamlReader) interpolate(n *node) (*node, error) {
	var parts []*node
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			parts = append(parts, &node{kind: stringNode, line: n.line, text: literal.String()})
			literal.Reset()
		}
	}
	for rest := n.text; rest != ""; {
		if !strings.HasPrefix(rest, "${") {
			literal.WriteByte(rest[0])
			if strings.HasPrefix(rest, "$$") { // An escaped dollar sign.
				rest = rest[1:]
			}
			rest = rest[1:]
			continue
		}
		access, after, closed := strings.Cut(rest[len("${"):], "}")
		path, err := parsePropertyPath(strings.TrimSpace(access))
		if !closed || err != nil {
			return nil, y.getPosition(n).errorf("invalid interpolation; write $${ for a literal ${")
		}
		value, err := y.resolveName(path[0].key, n)
		if err == nil {
			value, err = y.selectPath(value, path[1:], n.line)
		}
		if err != nil {
			return nil, err
		}
		flush()
		parts, rest = append(parts, value), after
	}
	flush()
	switch len(parts) {
	case 0:
		return n, nil
	case 1:
		return parts[0], nil
	default:
		return &node{kind: templateNode, line: n.line, items: parts}, nil
	}
}

// resolveName returns the value of a variable, a configuration key or a resource, which user refers to.
func (y *yamlReader) resolveName(name string, user *node) (*node, error) {
	if variable := y.variables[name]; variable != nil {
		outerName := y.invokeName
		defer func() { y.invokeName = outerName }()
		y.invokeName = name
		return y.evaluate(variable)
	}
	if value := y.values[strings.TrimPrefix(name, y.project+":")]; value != nil {
		return value, nil
	}
	if name != "pulumi" {
		return &node{kind: missingNode, line: user.line, text: name}, nil
	}
	var builtIn *node
	for key, text := range map[string]string{"project": y.project, "stack": y.stack, "organization": "organization", "cwd": ".", "rootDirectory": "."} {
		builtIn = builtIn.with(key, &node{kind: stringNode, text: text})
	}
	return builtIn, nil
}

// selectPath returns the part of n at path.
func (y *yamlReader) selectPath(n *node, path propertyPath, line int) (*node, error) {
	if len(path) == 0 {
		return n, nil
	}
	step, selected := path[0], new(*n)
	selected.line = line
	switch {
	case n.kind == referenceNode:
		selected.path = append(slices.Clip(n.path), step)
	case n.kind == missingNode:
		if n.text != "" {
			selected.text += "." + cmp.Or(step.key, strconv.Itoa(step.index))
		}
	case n.kind == callNode && step.isIndex:
		selected.text, selected.items = "%s["+strconv.Itoa(step.index)+"]", []*node{n}
	case n.kind == listNode && step.isIndex && step.index < len(n.items):
		selected = n.items[step.index]
	case !step.isIndex && n.get(step.key) != nil:
		selected = n.get(step.key)
	default:
		return nil, position{y.path, line}.errorf("the value has no element %q", cmp.Or(step.key, strconv.Itoa(step.index)))
	}
	if n.secret {
		selected = selected.markSecret()
	}
	return y.selectPath(selected, path[1:], line)
}

// yamlFunctions has the HCL equivalent of each built-in function, with a %s for each argument.
var yamlFunctions = map[string]string{
	"tojson": "jsonencode(%s)", "tobase64": "base64encode(%s)", "frombase64": "base64decode(%s)", "sha1": "sha1(%s)",
	"length": "length(%s)", "singleornone": "one(%s)", "unsecret": "nonsensitive(%s)",
	"join": "join(%s, %s)", "split": "split(%s, %s)", "select": "element(%[2]s, %[1]s)",
}

func (y *yamlReader) callFunction(name string, argument *node, line int) (*node, error) {
	at := position{y.path, line}
	switch lowerName := strings.ToLower(name); {
	case lowerName == "secret":
		return argument.markSecret(), nil
	case lowerName == "invoke":
		return y.addInvoke(argument.get("function").getText(), argument, line)
	case strings.Contains(name, ":"):
		return y.addInvoke(name, new(node).with("arguments", argument), line)
	case fileFunctions[strings.TrimPrefix(lowerName, "read")] != nil:
		return y.readFile(strings.TrimPrefix(lowerName, "read"), argument, at), nil
	case yamlFunctions[lowerName] == "":
		if strings.HasSuffix(lowerName, "asset") || strings.HasSuffix(lowerName, "archive") {
			return &node{kind: missingNode, line: line, text: assetDescription}, nil
		}
		return &node{kind: missingNode, line: line, text: "fn::" + name}, nil
	default:
		call := &node{kind: callNode, line: line, text: yamlFunctions[lowerName], items: []*node{argument}}
		if strings.Count(call.text, "%") == 1 {
			return call, nil
		}
		if call.items = argument.items; argument.kind != listNode || len(call.items) != 2 {
			return nil, at.errorf("fn::%s takes a list of two arguments", name)
		}
		if index, err := strconv.Atoi(call.items[0].getText()); lowerName == "select" && err == nil && index >= 0 {
			return y.selectPath(call.items[1], propertyPath{{index: index, isIndex: true}}, line)
		}
		return call, nil
	}
}

// readFile evaluates the Terraform function that corresponds to fn::readFile or a similar function.
func (y *yamlReader) readFile(function string, argument *node, at position) *node {
	path := argument.getText()
	if argument.kind == templateNode && !slices.ContainsFunc(argument.items, func(part *node) bool { return !part.isPrimitive() }) {
		path = strings.Join((&node{kind: listNode, items: argument.items}).listTexts(), "")
	}
	content, err := readFileInside(filepath.Dir(y.path), path)
	if err != nil || function == "file" && !utf8.Valid(content) {
		return &node{kind: missingNode, line: at.line, text: "file " + path}
	}
	y.addNote(at, "inlined the file %q", path)
	return &node{kind: stringNode, line: at.line, text: fileFunctions[function](content)}
}

func (y *yamlReader) addInvoke(token string, call *node, line int) (*node, error) {
	r := &resource{
		position: position{y.path, line}, key: "invoke " + strconv.Itoa(len(y.apply.resources)), token: token,
		name: cmp.Or(y.invokeName, "invoke"), isInvoke: true, inputs: call.get("arguments"),
	}
	if token == "" {
		return nil, r.errorf("fn::invoke needs a function")
	}
	readYAMLOptions(r, call.get("options"))
	y.apply.resources = append(y.apply.resources, r)
	result := &node{kind: referenceNode, line: line, text: r.key}
	if property := call.get("return").getText(); property != "" {
		result.path = propertyPath{{key: property}}
	}
	return result, nil
}
